package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { kernels = append(kernels, addRows) }

func addRows(s isa) {
	TEXT("addRows"+s.name, NOSPLIT, "func(rows []float64, stride int, owners []int32, factors, values []float64, width int) (left int)")
	Pragma("noescape")
	rows, last, stride := Load(Param("rows").Base(), GP64()), Load(Param("rows").Len(), GP64()), Load(Param("stride"), GP64())
	owners, left := Load(Param("owners").Base(), GP64()), Load(Param("owners").Len(), GP64())
	factors, values, width := Load(Param("factors").Base(), GP64()), Load(Param("values").Base(), GP64()), Load(Param("width"), GP64())
	row, rest, factor, sum := GP64(), GP64(), s.vector(), s.vector()
	SUBQ(width, last)
	Label("row")
	MOVLQSX(Mem{Base: owners}, row)
	IMULQ(stride, row)
	CMPQ(row, last)
	JA(LabelRef("done"))
	LEAQ(Mem{Base: rows, Index: row, Scale: 8}, row)
	VBROADCASTSD(Mem{Base: factors}, factor)
	MOVQ(width, rest)
	// Whole vectors, then halves of them down to one number.
	for lanes := s.width; lanes >= 1; lanes /= 2 {
		again, next := fmt.Sprint("by", lanes), fmt.Sprint("after", lanes)
		f, x := Op(factor), Op(sum)
		if lanes <= 2 {
			f, x = factor.AsX(), sum.AsX()
		} else if lanes == 4 {
			f, x = factor.AsY(), sum.AsY()
		}
		CMPQ(rest, U8(lanes))
		JL(LabelRef(next))
		Label(again)
		if lanes == 1 {
			VMULSD(Mem{Base: values}, f, x)
			VADDSD(Mem{Base: row}, x, x)
			VMOVSD(x, Mem{Base: row})
		} else {
			VMULPD(Mem{Base: values}, f, x)
			VADDPD(Mem{Base: row}, x, x)
			VMOVUPD(x, Mem{Base: row})
		}
		ADDQ(U8(8*lanes), values)
		ADDQ(U8(8*lanes), row)
		SUBQ(U8(lanes), rest)
		if lanes == s.width {
			CMPQ(rest, U8(lanes))
			JGE(LabelRef(again))
		}
		Label(next)
	}
	ADDQ(U8(4), owners)
	ADDQ(U8(8), factors)
	DECQ(left)
	JG(LabelRef("row"))
	Label("done")
	Store(left, Return("left"))
	VZEROUPPER()
	RET()
}
