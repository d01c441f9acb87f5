package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { kernels = append(kernels, squaredDistances, powers) }

// packBytes is the size of a Pack.
const packBytes = 8 * 16

// parts returns the offset in a Pack of each of its vectors.
func (s isa) parts() (offsets []int) {
	for offset := 0; offset < packBytes; offset += 8 * s.width {
		offsets = append(offsets, offset)
	}
	return offsets
}

// apply returns a new vector with a op b.
func (s isa) apply(op func(...Op), a reg.VecVirtual, b Op) reg.VecVirtual {
	out := s.vector()
	op(b, a, out)
	return out
}

func (s isa) load(from Mem) reg.VecVirtual {
	out := s.vector()
	VMOVUPD(from, out)
	return out
}

// spread returns a vector with one float in every lane.
func (s isa) spread(from Op) reg.VecVirtual {
	out := s.vector()
	VBROADCASTSD(from, out)
	return out
}

func (s isa) zeros() reg.VecVirtual {
	out := s.vector()
	VXORPD(out, out, out)
	return out
}

func (s isa) constant(x float64) reg.VecVirtual { return s.splat(math.Float64bits(x)) }

// pointer and elements return the memory that a parameter refers to.
func pointer(name string) Mem  { return Mem{Base: Load(Param(name), GP64())} }
func elements(name string) Mem { return Mem{Base: Load(Param(name).Base(), GP64())} }

// eachOf repeats body once for each element of a slice, which is not empty.
func eachOf(slice, label string, body func()) {
	left := Load(Param(slice).Len(), GP64())
	Label(label)
	body()
	DECQ(left)
	JNZ(LabelRef(label))
}

func advance(m Mem, bytes int) { ADDQ(U32(bytes), m.Base) }

// squaredDistances takes several points at a time while it can, as they share the loads of x.
func squaredDistances(s isa) {
	TEXT("squaredDistances"+s.name, NOSPLIT, "func(lengths, x [][16]float64, points []float64)")
	Pragma("noescape")
	lengths, points := elements("lengths"), elements("points")
	left, stride := Load(Param("lengths").Len(), GP64()), Load(Param("x").Len(), GP64())
	SHLQ(U8(3), stride)
	for _, count := range []int{8 / len(s.parts()), 1} {
		again, done := fmt.Sprint("points", count), fmt.Sprint("done", count)
		Label(again)
		CMPQ(left, U8(count))
		JL(LabelRef(done))
		s.distancesTo(count, lengths, points, stride)
		SUBQ(U8(count), left)
		JMP(LabelRef(again))
		Label(done)
	}
	VZEROUPPER()
	RET()
}

// distancesTo does so many points, and moves lengths and points past them.
func (s isa) distancesTo(count int, lengths, points Mem, stride reg.Register) {
	x, one, rows, sums := elements("x"), s.constant(1), []Mem{}, []reg.VecVirtual{}
	for range count {
		row := Mem{Base: GP64()}
		MOVQ(points.Base, row.Base)
		ADDQ(stride, points.Base)
		rows = append(rows, row)
		for range s.parts() {
			sums = append(sums, s.zeros())
		}
	}
	eachOf("x", fmt.Sprint("axis", count), func() {
		var parts []reg.VecVirtual
		for _, part := range s.parts() {
			parts = append(parts, s.load(x.Offset(part)))
		}
		for j, row := range rows {
			y := s.spread(row)
			for k, part := range parts {
				d, sum := y, sums[j*len(parts)+k]
				if s.wide() && k == 1 {
					VFMSUB231PD(one, part, d) // 1·x − y has the bits of x − y, and spares the adders
				} else {
					d = s.apply(VSUBPD, part, y)
				}
				VADDPD(s.apply(VMULPD, d, d), sum, sum)
			}
			advance(row, 8)
		}
		advance(x, packBytes)
	})
	for k, sum := range sums {
		VMOVUPD(sum, lengths.Offset(8*s.width*k))
	}
	advance(lengths, count*packBytes)
}

func powers(s isa) {
	TEXT("powers"+s.name, NOSPLIT, "func(x [][16]float64, quarters int)")
	Pragma("noescape")
	values, left, one := elements("x"), Load(Param("x").Len(), GP64()), s.constant(1)
	IMUL3Q(U8(len(s.parts())), left, left)

	Label("vector")
	x, y, root, bits := s.load(values), s.vector(), s.vector(), Load(Param("quarters"), GP64())
	VMOVAPD(one, y)
	ifAny := func(mask uint32, end string, body func()) {
		TESTQ(U32(mask), bits)
		JZ(LabelRef(end))
		body()
		Label(end)
	}
	ifAny(3, "whole", func() {
		VSQRTPD(x, root)
		ifAny(2, "quarter", func() { VMOVAPD(root, y) })
		ifAny(1, "rooted", func() {
			VSQRTPD(root, root)
			VMULPD(root, y, y)
		})
	})
	ifAny(math.MaxInt32-3, "done", func() {
		ifAny(4, "square", func() { VMULPD(x, y, y) })
		VMULPD(x, x, x)
		SHRQ(U8(1), bits)
		JMP(LabelRef("whole"))
	})
	VMOVUPD(y, values)
	advance(values, 8*s.width)
	DECQ(left)
	JNZ(LabelRef("vector"))
	VZEROUPPER()
	RET()
}
