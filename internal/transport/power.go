package transport

import "math"

// A power raises numbers to a fixed positive exponent. Multiples of a quarter,
// which cover the usual orders, avoid the logarithm.
type power struct {
	exponent float64
	quarters int // 4·exponent if that is a whole number, else 0
}

func newPower(exponent float64) power {
	p := power{exponent: exponent}
	if q := 4 * exponent; q == math.Trunc(q) {
		p.quarters = int(q)
	}
	return p
}

// of returns x to the power, for x ≥ 0.
func (p power) of(x float64) float64 {
	if p.quarters == 4 {
		return x
	}
	return p.general(x)
}

func (p power) general(x float64) float64 {
	switch p.quarters {
	case 0:
		return math.Exp(p.exponent * math.Log(x))
	case 2:
		return math.Sqrt(x)
	case 8:
		return x * x
	}
	y := 1.0
	if p.quarters&3 != 0 {
		root := math.Sqrt(x)
		if p.quarters&2 != 0 {
			y = root
		}
		if p.quarters&1 != 0 {
			y *= math.Sqrt(root)
		}
	}
	for k := p.quarters >> 2; k > 0; k >>= 1 {
		if k&1 != 0 {
			y *= x
		}
		x *= x
	}
	return y
}

// lengthExponent returns e such that length/2^e is in [1/2, 1), as far as 2^-e
// is a float.
func lengthExponent(length float64) int {
	_, e := math.Frexp(length)
	return max(e, -1022)
}
