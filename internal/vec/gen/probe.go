package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { kernels = append(kernels, offer, parabolaMargin, likeliest, tangentMargin) }

// less returns the lanes where a < b, in a mask register or a vector.
func (s isa) less(a, b reg.VecVirtual) reg.Register {
	var mask reg.Register = s.vector()
	if s.wide() {
		mask = K()
	}
	VCMPPD(U8(lessThan), b, a, mask)
	return mask
}

func (s isa) jumpIfNone(mask reg.Register, label string) {
	if s.wide() {
		KORTESTB(mask, mask)
	} else {
		VTESTPD(mask, mask)
	}
	JZ(LabelRef(label))
}

// choose returns a in the lanes of the mask, and b in the others.
func (s isa) choose(mask reg.Register, a, b reg.VecVirtual) reg.VecVirtual {
	out := s.vector()
	if s.wide() {
		VBLENDMPD(a, b, mask, out)
	} else {
		VBLENDVPD(mask, a, b, out)
	}
	return out
}

// slack follows Slack, with the signs of its two-sum folded in.
func (s isa) slack(cost reg.VecVirtual, u, v Mem) reg.VecVirtual {
	hi := s.load(u)
	sum := s.apply(VSUBPD, cost, hi)
	t := s.apply(VSUBPD, sum, cost)
	lost := s.apply(VSUBPD, s.apply(VSUBPD, cost, s.apply(VSUBPD, sum, t)), s.apply(VADDPD, hi, t))
	lo := s.apply(VSUBPD, lost, u.Offset(packBytes))
	return s.apply(VADDPD, s.apply(VSUBPD, sum, s.spread(v)), s.apply(VSUBPD, lo, s.spread(v.Offset(8))))
}

// offer takes u as the start of a Probe, and best as that of its list.
func offer(s isa) {
	TEXT("offer"+s.name, NOSPLIT, "func(u, best *[16]float64, size int, costs [][16]float64, v *float64, upper []float64, first float64)")
	Pragma("noescape")
	one := s.constant(1)
	for _, part := range s.parts() {
		u, costs, v, upper := pointer("u").Offset(part), elements("costs").Offset(part), pointer("v"), elements("upper")
		last := Load(Param("size"), GP64())
		SHLQ(U8(8), last) // each Arcs has two packs
		ADDQ(pointer("best").Base, last)
		limits := Mem{Base: last, Disp: part - 2*packBytes}
		limit, above, point := s.load(limits), s.load(u.Offset(2*packBytes)), s.spread(Load(Param("first"), XMM()))
		eachOf("costs", fmt.Sprint("point", part), func() {
			cost, next, place := s.load(costs), fmt.Sprint("next", part), fmt.Sprint("place", part)
			near := s.less(s.apply(VSUBPD, s.apply(VSUBPD, cost, s.spread(upper)), above), limit)
			s.jumpIfNone(near, next)
			slack, to, best := s.choose(near, s.slack(cost, u, v), s.constant(math.Inf(1))), s.vector(), pointer("best").Offset(part)
			VMOVAPD(point, to)

			Label(place)
			oldSlack, oldTo := s.load(best), s.load(best.Offset(packBytes))
			better := s.less(slack, oldSlack)
			VMINPD(oldSlack, slack, limit)
			VMOVUPD(limit, best)
			VMOVUPD(s.choose(better, to, oldTo), best.Offset(packBytes))
			VMAXPD(slack, oldSlack, slack)
			VMOVAPD(s.choose(better, oldTo, to), to)
			advance(best, 2*packBytes)
			CMPQ(best.Base, last)
			JB(LabelRef(place))

			Label(next)
			VADDPD(one, point, point)
			advance(costs, packBytes)
			advance(v, 16)
			advance(upper, 8)
		})
	}
	VZEROUPPER()
	RET()
}

// The offsets of the fields of an Axis, and its size.
const (
	centre = 8 * iota
	half
	pull
	bend
	unbend
	axisBytes
)

// eachAxis gives body the distance d of one part of x from the box's centre, and a
// way to read the axis.
func (s isa) eachAxis(part int, body func(d reg.VecVirtual, field func(int) reg.VecVirtual)) {
	x, box := elements("x").Offset(part), pointer("box")
	field := func(offset int) reg.VecVirtual { return s.spread(box.Offset(offset)) }
	eachOf("x", fmt.Sprint("axis", part), func() {
		body(s.apply(VSUBPD, s.load(x), field(centre)), field)
		advance(x, packBytes)
		advance(box, axisBytes)
	})
}

// returnMargin ends a kernel, given the bound for each part of the pack.
func (s isa) returnMargin(bound func(part int) reg.VecVirtual) {
	least := s.constant(math.Inf(1))
	for _, part := range s.parts() {
		margin := s.apply(VSUBPD, s.apply(VSUBPD, bound(part), pointer("upper").Offset(part)), pointer("limit").Offset(part))
		VMINPD(least, margin, least)
	}
	s.returnLeast(least)
}

// returnLeast ends a kernel with the least lane of a vector.
func (s isa) returnLeast(least reg.VecVirtual) {
	other := s.vector()
	if s.wide() {
		VEXTRACTF64X4(U8(1), least, other.AsY())
		VMINPD(other.AsY(), least.AsY(), least.AsY())
	}
	VEXTRACTF128(U8(1), least.AsY(), other.AsX())
	VMINPD(other.AsX(), least.AsX(), least.AsX())
	VUNPCKHPD(least.AsX(), least.AsX(), other.AsX())
	VMINSD(other.AsX(), least.AsX(), least.AsX())
	VZEROUPPER()
	Store(least.AsX(), ReturnIndex(0))
	RET()
}

// signless is the mask that takes the absolute value of a float.
const signless = 1<<63 - 1

func parabolaMargin(s isa) {
	TEXT("parabolaMargin"+s.name, NOSPLIT, "func(x [][16]float64, box *float64, upper, limit *[16]float64, keep float64) float64")
	Pragma("noescape")
	keep, absolute := s.spread(Load(Param("keep"), XMM())), s.splat(signless)
	s.returnMargin(func(part int) reg.VecVirtual {
		length, rest := s.zeros(), s.zeros()
		s.eachAxis(part, func(d reg.VecVirtual, field func(int) reg.VecVirtual) {
			e := s.apply(VANDPD, s.apply(VSUBPD, d, field(pull)), absolute)
			z := s.apply(VMINPD, s.apply(VMULPD, e, field(unbend)), field(half))
			VADDPD(s.apply(VMULPD, d, d), length, length)
			VADDPD(s.apply(VMULPD, z, s.apply(VSUBPD, s.apply(VMULPD, z, field(bend)), s.apply(VADDPD, e, e))), rest, rest)
		})
		return s.apply(VADDPD, s.apply(VMULPD, length, keep), rest)
	})
}

// likeliestPlace follows Axis.likeliest.
func (s isa) likeliestPlace(d reg.VecVirtual, field func(int) reg.VecVirtual) (z, move reg.VecVirtual) {
	high := field(half)
	z = s.apply(VMINPD, s.apply(VMAXPD, s.apply(VSUBPD, d, field(pull)), s.apply(VSUBPD, s.zeros(), high)), high)
	return z, s.apply(VSUBPD, z, d)
}

func likeliest(s isa) {
	TEXT("likeliest"+s.name, NOSPLIT, "func(x [][16]float64, box *float64, lengths *[16]float64)")
	Pragma("noescape")
	for _, part := range s.parts() {
		length := s.zeros()
		s.eachAxis(part, func(d reg.VecVirtual, field func(int) reg.VecVirtual) {
			_, move := s.likeliestPlace(d, field)
			VADDPD(s.apply(VMULPD, move, move), length, length)
		})
		VMOVUPD(length, pointer("lengths").Offset(part))
	}
	VZEROUPPER()
	RET()
}

func tangentMargin(s isa) {
	TEXT("tangentMargin"+s.name, NOSPLIT, "func(x [][16]float64, box *float64, upper, limit, lengths, costs *[16]float64, order, rounding float64) float64")
	Pragma("noescape")
	order, rounding := s.spread(Load(Param("order"), XMM())), s.spread(Load(Param("rounding"), XMM()))
	absolute, shortest := s.splat(signless), s.constant(0x1p-1000)
	s.returnMargin(func(part int) reg.VecVirtual {
		costs := pointer("costs").Offset(part)
		factor := s.apply(VDIVPD, s.apply(VMULPD, order, costs), s.apply(VMAXPD, shortest, pointer("lengths").Offset(part)))
		rest, size := s.zeros(), s.load(costs)
		s.eachAxis(part, func(d reg.VecVirtual, field func(int) reg.VecVirtual) {
			z, move := s.likeliestPlace(d, field)
			gradient := s.apply(VMULPD, factor, move)
			overHalf := func(slope reg.VecVirtual) reg.VecVirtual {
				return s.apply(VMULPD, s.apply(VANDPD, slope, absolute), field(half))
			}
			VADDPD(s.apply(VADDPD, s.apply(VMULPD, gradient, z), overHalf(s.apply(VSUBPD, gradient, field(bend)))), rest, rest)
			VADDPD(overHalf(gradient), size, size)
		})
		return s.apply(VSUBPD, s.apply(VSUBPD, s.load(costs), rest), s.apply(VMULPD, rounding, size))
	})
}
