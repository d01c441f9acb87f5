package main

import (
	"fmt"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { kernels = append(kernels, mapTable, sumLanes) }

const (
	terms = 6  // the number of coefficients in a cell
	chunk = 32 // rounds
)

// A table evaluates a piecewise polynomial. It loads each lane's cell whole and
// transposes, which is several times as fast as a gather for each coefficient.
type table struct {
	isa
	cells  reg.Register
	layout Mem
	notes  reg.Register // on the stack, for each round of a chunk: where the cells are, and the places in them
	// The fields of the layout, in every lane: in registers, or on the stack under AVX2.
	shift, first, span, mirror Op
}

func loadTable(s isa) *table {
	t := &table{isa: s, cells: Load(Param("cells"), GP64()), layout: Mem{Base: Load(Param("layout"), GP64())}}
	// An access that straddles two cache lines is slow.
	t.notes = GP64()
	LEAQ(AllocLocal(64+2*8*s.width*chunk).Offset(63), t.notes)
	ANDQ(I8(-64), t.notes)
	for i, field := range []*Op{&t.shift, &t.first, &t.span, &t.mirror} {
		all := s.vector()
		VPBROADCASTQ(t.layout.Offset(8*i), all)
		if *field = all; !s.wide() {
			*field = AllocLocal(32)
			VMOVUPD(all, *field)
		}
	}
	return t
}

// rounds evaluates the table so many times. next gives a round's arguments, and
// what to add to their cells' numbers, or nil; use takes its values.
//
// It finds the cells of a chunk of rounds before it evaluates any. In one loop the
// chain would be too long for the processor to overlap the rounds.
func (t *table) rounds(name string, left reg.Register, next func() (x, side reg.VecVirtual), use func(value reg.VecVirtual)) {
	count := GP64()
	eachRound := func(label string, body func(note Mem)) {
		note, i := GP64(), GP64()
		MOVQ(t.notes, note)
		MOVQ(count, i)
		Label(name + label)
		body(Mem{Base: note})
		ADDQ(U32(2*8*t.width), note)
		DECQ(i)
		JG(LabelRef(name + label))
	}
	Label(name)
	MOVQ(U32(chunk), count)
	CMPQ(left, count)
	CMOVQLT(left, count)
	eachRound("Locate", func(note Mem) {
		x, side := next()
		t.locate(x, side, note)
	})
	eachRound("Evaluate", func(note Mem) { use(t.evaluate(note)) })
	SUBQ(count, left)
	JG(LabelRef(name))
}

func (t *table) locate(x, side reg.VecVirtual, note Mem) {
	key, u := t.vector(), t.vector()
	VPSRLVQ(t.shift, x, key)
	VPSLLVQ(t.shift, key, u)
	VSUBPD(u, x, u)
	// Keys have 32 bits, and one below the first wraps round to above the span.
	VPSUBD(t.first, key, key)
	VPMINUD(t.span, key, key)
	if side != nil {
		VPADDQ(side, key, key)
	}
	VPSLLQ(U8(6), key, key)
	VMOVUPD(key, note)
	VMOVUPD(u, note.Offset(8*t.width))
}

func (t *table) evaluate(note Mem) reg.VecVirtual {
	u := t.vector()
	VMOVUPD(note.Offset(8*t.width), u)
	cell := func(lane int) Mem {
		offset := GP64()
		MOVQ(note.Offset(8*lane), offset)
		return Mem{Base: t.cells, Index: offset, Scale: 1}
	}
	transpose := t.narrowCoefficients
	if t.wide() {
		transpose = t.wideCoefficients
	}
	coefficient := transpose(cell)
	pair := func(k int) reg.VecVirtual {
		value := coefficient(k + 1)
		VMULPD(u, value, value)
		VADDPD(coefficient(k), value, value)
		return value
	}
	value, square := pair(terms-2), t.vector()
	VMULPD(u, u, square)
	for k := terms - 4; k >= 0; k -= 2 {
		VMULPD(square, value, value)
		VADDPD(pair(k), value, value)
	}
	return value
}

// narrowCoefficients gives the coefficients of four cells, from the highest down.
func (t *table) narrowCoefficients(cell func(lane int) Mem) func(k int) reg.VecVirtual {
	cells := [4]Mem{cell(0), cell(1), cell(2), cell(3)}
	var pairs [2]reg.VecVirtual // two coefficients, of the even lanes and of the odd
	return func(k int) reg.VecVirtual {
		c := t.vector()
		if k%2 == 0 {
			VUNPCKLPD(pairs[1], pairs[0], c)
			return c
		}
		for lane := range pairs {
			pairs[lane] = t.vector()
			VBROADCASTF128(cells[lane].Offset(8*(k-1)), pairs[lane])
			VINSERTF128(U8(1), cells[lane+2].Offset(8*(k-1)), pairs[lane], pairs[lane])
		}
		VUNPCKHPD(pairs[1], pairs[0], c)
		return c
	}
}

// wideCoefficients gives the coefficients of eight cells.
func (t *table) wideCoefficients(cell func(lane int) Mem) func(k int) reg.VecVirtual {
	// Each quarter of pairs[parity][p] is one coefficient of lanes 2p and 2p + 1.
	var pairs [2][4]reg.VecVirtual
	for p := range 4 {
		left, right := t.vector(), t.vector()
		VMOVUPD(cell(2*p), left)
		VMOVUPD(cell(2*p+1), right)
		pairs[0][p], pairs[1][p] = t.vector(), t.vector()
		VUNPCKLPD(right, left, pairs[0][p])
		VUNPCKHPD(right, left, pairs[1][p])
	}
	const evenQuarters, oddQuarters = 0x88, 0xdd
	pick := func(quarters uint8, a, b reg.VecVirtual) reg.VecVirtual {
		picked := t.vector()
		VSHUFF64X2(U8(quarters), b, a, picked)
		return picked
	}
	var all [terms]reg.VecVirtual
	for parity, p := range pairs {
		low, high := pick(evenQuarters, p[0], p[1]), pick(evenQuarters, p[2], p[3])
		all[parity], all[4+parity] = pick(evenQuarters, low, high), pick(oddQuarters, low, high)
		all[2+parity] = pick(evenQuarters, pick(oddQuarters, p[0], p[1]), pick(oddQuarters, p[2], p[3]))
	}
	return func(k int) reg.VecVirtual { return all[k] }
}

// mapTable returns a nonzero word if it left a NaN.
func mapTable(s isa) {
	TEXT("map"+s.name, 0, "func(layout *[4]uint64, cells *float64, values, xs []float64) uint32")
	Pragma("noescape")
	t := loadTable(s)
	values, xs, left := Load(Param("values").Base(), GP64()), Load(Param("xs").Base(), GP64()), Load(Param("xs").Len(), GP64())
	otherSide, mirror, checksum := s.splat(1), s.vector(), s.splat(0)
	VPADDQ(t.span, otherSide, otherSide)
	VMOVUPD(t.mirror, mirror)

	SHRQ(U8(bits.TrailingZeros(uint(s.width))), left)
	t.rounds("chunk", left, func() (x, side reg.VecVirtual) {
		x, side = s.vector(), s.vector()
		far := s.vector()
		VMOVUPD(Mem{Base: xs}, x)
		ADDQ(U8(8*s.width), xs)
		VSUBPD(x, mirror, far)
		if s.wide() {
			upper := K()
			VCMPPD(U8(lessThan), x, far, upper)
			VMOVAPD_Z(otherSide, upper, side)
		} else {
			VCMPPD(U8(lessThan), x, far, side)
			VPAND(otherSide, side, side)
		}
		VMINPD(far, x, x)
		return x, side
	}, func(value reg.VecVirtual) {
		VMOVUPD(value, Mem{Base: values})
		ADDQ(U8(8*s.width), values)
		VADDPD(value, checksum, checksum)
	})

	missed := GP32()
	if s.wide() {
		nan := K()
		VCMPPD(U8(unordered), checksum, checksum, nan)
		KMOVW(nan, missed)
	} else {
		VCMPPD(U8(unordered), checksum, checksum, checksum)
		VMOVMSKPD(checksum, missed)
	}
	Store(missed, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// Predicates of VCMPPD.
const (
	lessThan    = 1
	unordered   = 3
	greaterThan = 14
)

func sumLanes(s isa) {
	TEXT("sumLanes"+s.name, 0, "func(layout *[4]uint64, cells *float64, state *[4][8]uint64, sums, horizons *[8]float64, counts *[8]int64, steps int64)")
	Pragma("noescape")
	t := loadTable(s)
	for first := 0; first < lanes; first += s.width {
		ofLanes := func(name string) Mem { return Mem{Base: Load(Param(name), GP64()), Disp: 8 * first} }
		g, horizons, steps := loadGenerators(s, first), ofLanes("horizons"), Load(Param("steps"), GP64())
		sum, minusOne, surplus := s.splat(0), s.splat(1<<64-1), s.splat(0)
		// surplus is the steps taken less the count: a lane adds while it is negative.
		VPSUBQ(ofLanes("counts"), surplus, surplus)
		t.rounds(fmt.Sprint("chunk", first), steps, func() (x, side reg.VecVirtual) {
			x = g.next()
			VMULPD(horizons, x, x)
			return x, nil
		}, func(value reg.VecVirtual) {
			if s.wide() {
				busy := K()
				VPMOVQ2M(surplus, busy)
				VADDPD(value, sum, busy, sum)
			} else {
				VADDPD(value, sum, value)
				VBLENDVPD(surplus, value, sum, sum)
			}
			VPSUBQ(minusOne, surplus, surplus)
		})
		VMOVUPD(sum, ofLanes("sums"))
		g.store()
	}
	VZEROUPPER()
	RET()
}
