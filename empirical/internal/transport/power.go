package transport

import (
	"math"

	"github.com/crvsim/crvsim/internal/vec"
)

// A power raises numbers to a fixed positive exponent, to a few units in the last
// place and many times faster than math.Pow.
type power struct {
	exponent float64
	quarters int     // 4·exponent if that is a whole number, else 0
	tables   *tables // for other exponents, up to 16
}

// tables split x into 2^e · m · (1+t), with m one of 64 values and |t| ≤ 1/128.
type tables struct {
	octave   [2048]float64 // the power of 2^e, by the bits of e
	middle   [64]struct{ inverse, power float64 }
	binomial [9]float64 // the series of the power of 1+t
}

func newPower(exponent float64) power {
	p := power{exponent: exponent}
	if q := 4 * exponent; q == math.Trunc(q) {
		p.quarters = int(q)
	} else if exponent <= 16 {
		p.tables = newTables(exponent)
	}
	return p
}

func newTables(exponent float64) *tables {
	t := new(tables)
	// Each octave is the product of two factors, so that few need computing.
	var fine [32]float64
	for k := range fine {
		fine[k] = twoTo(k, exponent)
	}
	for e := 0; e < 1024; e += len(fine) {
		up, down := twoTo(e, exponent), twoTo(-e, exponent)
		for k, f := range fine {
			t.octave[1023+e+k], t.octave[1023-e-k] = up*f, down/f
		}
	}
	for k := range t.middle {
		m := 1 + (float64(k)+0.5)/64
		t.middle[k].inverse, t.middle[k].power = 1/m, math.Pow(m, exponent)
	}
	t.binomial[0] = 1
	for k := 1; k < len(t.binomial); k++ {
		t.binomial[k] = t.binomial[k-1] * (exponent - float64(k-1)) / float64(k)
	}
	return t
}

// twoTo returns 2^(e·exponent), allowing for the rounding of the product.
func twoTo(e int, exponent float64) float64 {
	product := float64(float64(e) * exponent)
	return math.Exp2(product) * (1 + math.Ln2*math.FMA(float64(e), exponent, -product))
}

// of returns x to the power, for x ≥ 0.
func (p *power) of(x float64) float64 {
	if p.quarters == 4 {
		return x
	}
	return p.general(x)
}

func (p *power) general(x float64) float64 {
	switch {
	case p.quarters == 2:
		return math.Sqrt(x)
	case p.quarters == 8:
		return x * x
	case p.quarters > 0:
		return vec.Power(x, p.quarters)
	case p.tables == nil || !(x >= 0x1p-1022 && x <= math.MaxFloat64):
		return math.Pow(x, p.exponent)
	}
	const one, fraction, tail = 1023 << 52, 1<<52 - 1, 1<<46 - 1
	bits, c := math.Float64bits(x), &p.tables.binomial
	middle := &p.tables.middle[bits>>46&63]
	m := bits&fraction | one
	t := (math.Float64frombits(m) - math.Float64frombits(m&^tail|1<<45)) * middle.inverse
	t2 := t * t
	series := t * ((c[1] + c[2]*t) + t2*(c[3]+c[4]*t) + t2*t2*((c[5]+c[6]*t)+t2*(c[7]+c[8]*t)))
	return (1 + series) * middle.power * p.tables.octave[bits>>52&2047]
}

// raise replaces each number by its power.
func (p *power) raise(packs []vec.Pack) {
	switch p.quarters {
	case 4:
	case 0:
		for j := range packs {
			for lane, x := range &packs[j] {
				packs[j][lane] = p.general(x)
			}
		}
	default:
		vec.Powers(packs, p.quarters)
	}
}

// lengthExponent returns e such that length/2^e is in [1/2, 1), as far as 2^-e
// is a float.
func lengthExponent(length float64) int {
	_, e := math.Frexp(length)
	return max(e, -1022)
}
