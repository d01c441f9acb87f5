package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { kernels = append(kernels, uniforms) }

// lanes is the number of generators. AVX2 takes them in two passes.
const lanes = 8

// generators holds the state of one pass's lanes in registers.
type generators struct {
	isa
	home           Mem
	words          [4]reg.VecVirtual
	one, almostOne reg.VecVirtual
}

func loadGenerators(s isa, firstLane int) *generators {
	g := &generators{isa: s, home: Mem{Base: Load(Param("state"), GP64()), Disp: 8 * firstLane}}
	g.one, g.almostOne = s.splat(math.Float64bits(1)), s.splat(math.Float64bits(1-0x1p-53))
	for i := range g.words {
		g.words[i] = s.vector()
		VMOVUPD(g.home.Offset(8*lanes*i), g.words[i])
	}
	return g
}

func (g *generators) store() {
	for i, word := range g.words {
		VMOVUPD(word, g.home.Offset(8*lanes*i))
	}
}

func (g *generators) rotate(by uint8, x reg.VecVirtual) {
	if g.wide() {
		VPROLQ(U8(by), x, x)
		return
	}
	high := g.vector()
	VPSLLQ(U8(by), x, high)
	VPSRLQ(U8(64-by), x, x)
	VPOR(high, x, x)
}

// next steps the generators, and returns their uniform numbers.
func (g *generators) next() reg.VecVirtual {
	a, b, c, d := g.words[0], g.words[1], g.words[2], g.words[3]
	u, shifted := g.vector(), g.vector()
	VPADDQ(a, d, u)
	g.rotate(23, u)
	VPADDQ(a, u, u)
	VPSRLQ(U8(12), u, u)
	VORPD(g.one, u, u)
	VSUBPD(g.almostOne, u, u)

	VPSLLQ(U8(17), b, shifted)
	VXORPD(a, c, c)
	VXORPD(b, d, d)
	VXORPD(c, b, b)
	VXORPD(d, a, a)
	VXORPD(shifted, c, c)
	g.rotate(45, d)
	return u
}

func uniforms(s isa) {
	TEXT("uniforms"+s.name, NOSPLIT, "func(state *[4][8]uint64, values []float64)")
	Pragma("noescape")
	for first := 0; first < lanes; first += s.width {
		g := loadGenerators(s, first)
		values, left := Load(Param("values").Base(), GP64()), Load(Param("values").Len(), GP64())
		loop := fmt.Sprint("round", first)
		Label(loop)
		VMOVUPD(g.next(), Mem{Base: values, Disp: 8 * first})
		ADDQ(U8(8*lanes), values)
		SUBQ(U8(lanes), left)
		JG(LabelRef(loop))
		g.store()
	}
	VZEROUPPER()
	RET()
}
