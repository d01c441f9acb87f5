package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { kernels = append(kernels, below) }

func below(s isa) {
	TEXT("below"+s.name, NOSPLIT, "func(flags, xs []float64, limit float64)")
	Pragma("noescape")
	flags, xs, left := Load(Param("flags").Base(), GP64()), Load(Param("xs").Base(), GP64()), Load(Param("xs").Len(), GP64())
	one, limit, flag := s.splat(math.Float64bits(1)), s.vector(), s.vector()
	VBROADCASTSD(Load(Param("limit"), XMM()), limit)
	Label("round")
	if s.wide() {
		mask := K()
		VCMPPD(U8(greaterThan), Mem{Base: xs}, limit, mask)
		VMOVAPD_Z(one, mask, flag)
	} else {
		VCMPPD(U8(greaterThan), Mem{Base: xs}, limit, flag)
		VANDPD(one, flag, flag)
	}
	VMOVUPD(flag, Mem{Base: flags})
	ADDQ(U8(8*s.width), flags)
	ADDQ(U8(8*s.width), xs)
	SUBQ(U8(s.width), left)
	JG(LabelRef("round"))
	VZEROUPPER()
	RET()
}
