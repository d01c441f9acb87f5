package transport

import (
	"math"
	"math/big"
	"slices"
)

// A problem is a pair of measures with the same total mass.
type problem struct {
	a, b        measure
	unit        float64 // one unit of mass weighs unit·2^unitExp
	unitExp     int
	roundedMass float64 // the fraction of the mass by which rounding may have changed very small weights
}

// newProblem turns positive weights into whole masses.
func newProblem(a, b Cloud, extended bool) *problem {
	expA, expB := weightExponent(a), weightExponent(b)
	if extended {
		expA = max(expA, expB)
		expB = expA
	}
	p := new(problem)
	p.a = p.quantize(a, massBits-expA)
	p.b = p.quantize(b, massBits-expB)
	if slices.Equal(a.Weights, b.Weights) && slices.Equal(a.Points, b.Points) {
		p.roundedMass = 0 // the distance is zero however the weights are rounded
	}
	if extended {
		p.unit, p.unitExp = 1, expA-massBits
		// The reservoir holds more than could ever be drawn, so some of it stays
		// put and its two potentials add up to zero.
		totalA, totalB := p.a.total(), p.b.total()
		spare := totalA.plus(totalB)
		p.a.addReservoir(totalB.plus(spare))
		p.b.addReservoir(totalA.plus(spare))
		return p
	}
	balance(&p.a, &p.b)
	p.unit = 1 / p.a.total().float()
	return p
}

// weightExponent returns e such that the weights add up to about 2^e at most,
// and to at least a quarter of that. It does not overflow.
func weightExponent(c Cloud) int {
	if len(c.Weights) == 0 {
		_, e := math.Frexp(float64(c.len()))
		return e
	}
	_, top := math.Frexp(slices.Max(c.Weights))
	scale := newScaling(-top)
	var sum float64
	for _, w := range c.Weights {
		sum += scale.of(w)
	}
	_, e := math.Frexp(sum)
	return top + e
}

// A scaling multiplies by a power of two that need not fit in one float.
type scaling struct{ first, second float64 }

func newScaling(exp int) scaling {
	return scaling{math.Ldexp(1, exp/2), math.Ldexp(1, exp-exp/2)}
}

func (s scaling) of(x float64) float64 { return x * s.first * s.second }

// quantize multiplies the weights by 2^exp and rounds them up.
func (p *problem) quantize(c Cloud, exp int) measure {
	m := measure{dim: c.Dim, points: c.Points}
	scale := newScaling(exp)
	convert := func(w float64, count int) mass {
		x := max(scale.of(w), 1)
		if x < 0x1p56 {
			p.roundedMass += float64(count) * math.Ldexp(16, -massBits)
		}
		return massOf(x)
	}
	switch {
	case len(c.Weights) == 0:
		m.each = convert(1, c.len())
	case slices.Min(c.Weights) == slices.Max(c.Weights):
		m.each = convert(c.Weights[0], c.len())
	default:
		m.masses = make([]mass, len(c.Weights))
		for i, w := range c.Weights {
			m.masses[i] = convert(w, 1)
		}
	}
	return m
}

func (m *measure) addReservoir(w mass) {
	m.masses = append(m.allMasses(), w)
	m.points = slices.Concat(m.points, make([]float64, m.dim))
}

// balance gives the two sides the same total. Weights in a ratio of small whole
// numbers stay exactly so; others move by about one part in 2^massBits of the
// total.
func balance(a, b *measure) {
	oddA, spareA := a.oddTotal()
	oddB, spareB := b.oddTotal()
	common := new(big.Int).GCD(nil, nil, oddA, oddB)
	factorA, factorB := new(big.Int).Quo(oddB, common), new(big.Int).Quo(oddA, common)
	if new(big.Int).Mul(oddA, factorA).BitLen() <= massBits+1 {
		a.multiply(spareA, massOfBig(factorA))
		b.multiply(spareB, massOfBig(factorB))
		return
	}
	if a.total().less(b.total()) {
		a, b = b, a
	}
	a.shrink(b.total())
}

// oddTotal returns the total after the largest power of two that divides every
// mass has been taken out, and the exponent of that power.
func (m *measure) oddTotal() (total *big.Int, exp uint) {
	exp = m.each.trailingZeros()
	for _, w := range m.masses {
		exp = min(exp, w.trailingZeros())
	}
	return m.total().shifted(exp).big(), exp
}

// multiply replaces each mass w by w·factor/2^exp.
func (m *measure) multiply(exp uint, factor mass) {
	m.update(func(w mass) mass {
		_, product := w.shifted(exp).times(factor)
		return product
	})
}

// shrink scales the masses down to the given total. The heaviest point takes up
// the rounding.
func (m *measure) shrink(total mass) {
	ratio := new(big.Int).Lsh(total.big(), 126)
	factor := massOfBig(ratio.Quo(ratio, m.total().big()))
	m.masses = m.allMasses()
	m.update(func(w mass) mass {
		w = w.plus(w)
		upper, _ := w.plus(w).times(factor)
		return upper.plus(mass{lo: 1})
	})
	k := m.heaviest()
	m.masses[k] = m.masses[k].plus(total).minus(m.total())
}

func (m *measure) heaviest() int {
	best := 0
	for i, w := range m.masses {
		if m.masses[best].less(w) {
			best = i
		}
	}
	return best
}
