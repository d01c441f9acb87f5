package clayton

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/quad"
)

const (
	// frailtyTolerance is relative to the rough size of the result. It is asked of
	// cautious estimates of the error, and the true error is far smaller.
	frailtyTolerance = 3e-12
	// lowestFrailty keeps the tails that go with a frailty within float64.
	lowestFrailty = -450
	// An exponential has no chance to speak of below e^leastLogE.
	leastLogE = -50
)

// A mixture integrates over the frailty, and over one coordinate given it.
// Frailties are shifted by log Γ(1+a), so that their measure is e^τ dτ.
type mixture struct {
	*Copula
	// Coordinates at levels above the cutoff count as zero.
	cutoff float64
}

// expect returns E f(s₁) given the frailty. f changes fast only near the marked levels.
func (m mixture) expect(f func(x float64) float64, frailty, absTol float64, marks []float64) float64 {
	unit := frailty + m.logGamma // the level at which E = 1
	from, to := max(m.theta*(unit-m.cutoff), leastLogE), math.Log(m.largestE())
	breaks := append(make([]float64, 0, 24), -24, -9, -2.5, 0.5, 2.3)
	for _, level := range marks {
		breaks = append(breaks, m.theta*(unit-level))
	}
	// Under finite activity the sizes end in a root of the distance to the cutoff.
	// A sixth power across the first panel smooths that out.
	smoothed := from
	if !math.IsInf(m.total, 1) && from > leastLogE {
		smoothed = min(from+min(m.theta, 1), to)
	}
	breaks = append([]float64{from}, between(smoothed, to, breaks)...)
	value, _ := quad.Adaptive(func(logE float64) float64 {
		stretch := 1.0
		if logE < smoothed {
			w := (logE - from) / (smoothed - from)
			fifth := w * w * w * w * w
			logE, stretch = from+(logE-from)*fifth, 6*fifth
		}
		e := math.Exp(logE)
		return stretch * e * math.Exp(-e) * f(m.size.At(math.Exp(unit-m.a*logE)))
	}, breaks, frailtyTolerance/10, absTol)
	return value - f(0)*math.Expm1(-math.Exp(from))
}

// integrate returns ∫ f(τ) e^τ dτ from lowest on. The bulk of it is near the marked levels.
func (m mixture) integrate(f func(frailty float64) float64, lowest, absTol float64, marks []float64) float64 {
	// A level is reached from the frailties at which E is about 1 + a.
	shift := m.a*math.Log1p(m.a) - m.logGamma
	var breaks []float64
	for _, level := range marks {
		breaks = append(breaks, level+shift)
	}
	for step := 4.0; step < -lowestFrailty; step *= 3 {
		breaks = append(breaks, marks[0]+shift-step)
	}
	// At large θ a kink, or the end of finite activity, is only just rounded off.
	for _, level := range append(m.kinkLevels(), m.cutoff) {
		breaks = append(breaks, level+shift)
		if m.a < 0.1 {
			breaks = append(breaks, level-30*m.a, level+4*m.a)
		}
	}
	highest := m.cutoff + m.a*math.Log(m.largestE()) - m.logGamma
	value, _ := quad.Adaptive(func(frailty float64) float64 { return math.Exp(frailty) * f(frailty) },
		between(lowest, highest, breaks), frailtyTolerance, absTol)
	return value
}

// kinkLevels returns the levels of the kinks inside the support, and of the
// upper ends that hold so much mass that they are nearly atoms.
func (c *Copula) kinkLevels() (levels []float64) {
	for _, kink := range c.kinks {
		at, justBelow := c.exactLevel(kink), c.exactLevel(kink*(1-1e-13))
		if !math.IsInf(at, -1) {
			levels = append(levels, at)
		}
		if justBelow > c.exactLevel(kink/2)-1 {
			levels = append(levels, justBelow)
		}
	}
	return levels
}

// LaplaceExponent returns ∫ (1 − e^(−λ·s)) dν, where λ has counts[i] entries equal
// to rates[i] > 0 and the rest zero.
func (c *Copula) LaplaceExponent(rates, counts []float64) float64 {
	if len(rates) == 0 {
		return 0
	}
	fastest := slices.Max(rates)
	least := c.marginal.LaplaceExponent(fastest)
	if len(rates) == 1 && counts[0] == 1 || !(least > 0) || math.IsInf(least, 1) {
		return least
	}
	// Coordinates below this size act linearly, whatever the others do.
	logSmall := math.Log(1e-14/float64(c.dim)) - math.Log(fastest)
	m := mixture{c, math.Log(c.marginal.TailAtLog(logSmall))}
	linear, moving := 0.0, 0.0
	marks := make([][]float64, len(rates))
	for i, rate := range rates {
		linear += counts[i] * rate * math.Exp(c.marginal.LogMomentBelow(1, logSmall))
		moving += counts[i]
		marks[i] = append(c.kinkLevels(), c.exactLevel(30/rate), c.exactLevel(0.3/rate), c.exactLevel(1e-5/rate))
	}
	tolerance := frailtyTolerance * least
	return linear + m.integrate(func(frailty float64) float64 {
		logMiss, absTol := 0.0, tolerance*math.Exp(-frailty)/(30*moving)
		for i, rate := range rates {
			hit := m.expect(func(x float64) float64 { return -math.Expm1(-rate * x) }, frailty, absTol, marks[i])
			logMiss += counts[i] * math.Log1p(-min(hit, 1))
		}
		return -math.Expm1(logMiss)
	}, math.Log(least)-34, tolerance, append([]float64{math.Log(least)}, marks[slices.Index(rates, fastest)]...))
}

// A conditional gives the moments of one coordinate at one frailty.
type conditional struct {
	mean    float64
	central func(order int) float64 // of order 2 or 4
}

// overFrailty integrates f, a quantity of the given degree in the sizes whose
// integral is about fraction times the marginal's moment of that order.
func (c *Copula) overFrailty(degree, fraction float64, f func(conditional) float64) float64 {
	moment := c.marginal.Moment(degree)
	if math.IsInf(moment, 1) {
		return moment
	}
	typical := c.typicalSize()
	m, kinks := mixture{c, c.exactLevel(1e-17 * typical)}, c.kinkLevels()
	marks := append(kinks, c.exactLevel(typical), c.exactLevel(typical/10), c.exactLevel(typical/1e5))
	at := func(frailty float64) float64 {
		// A coordinate of this size, at every frailty near this one, would make up the moment.
		scale := math.Exp((math.Log(fraction*moment) - frailty) / degree)
		mean := m.expect(func(x float64) float64 { return x }, frailty, frailtyTolerance/30*scale, marks)
		return f(conditional{mean, func(order int) float64 {
			return m.expect(func(x float64) float64 {
				square := (x - mean) * (x - mean)
				if order == 4 {
					return square * square
				}
				return square
			}, frailty, frailtyTolerance/30*math.Pow(scale, float64(order)), marks)
		}})
	}
	centre := c.exactLevel(typical)
	lowest := centre - 30
	for lowest > lowestFrailty && lowest+degree*c.marginal.LogInverseTail(math.Exp(lowest)) > math.Log(1e-16*moment) {
		lowest -= 10
	}
	value := m.integrate(at, lowest, frailtyTolerance*fraction*moment, append([]float64{centre}, marks...))
	if lowest <= lowestFrailty {
		// A tail this heavy goes on as a power law.
		end, before := at(lowest), at(lowest+10)
		if end > 0 {
			value += math.Exp(lowest) * end / max(1+math.Log(before/end)/10, 0)
		}
	}
	return value
}

// Covariance returns ∫ s₁s₂ dν.
func (c *Copula) Covariance() float64 {
	return c.overFrailty(2, 1, func(x conditional) float64 { return x.mean * x.mean })
}

// Scatter returns ∫ ‖s − s̄·1‖² dν. Given the frailty, that norm is d − 1 times
// the sample variance of independent coordinates.
func (c *Copula) Scatter() float64 {
	return float64(c.dim-1) * c.overFrailty(2, min(1, c.a*c.a), func(x conditional) float64 { return x.central(2) })
}

// ScatterVariance returns ∫ ‖s − s̄·1‖⁴ dν, from the second moment of a sample variance.
func (c *Copula) ScatterVariance() float64 {
	d := float64(c.dim)
	return (d - 1) / d * c.overFrailty(4, min(1, c.a*c.a), func(x conditional) float64 {
		variance := x.central(2)
		return (d-1)*x.central(4) + (d*d-2*d+3)*variance*variance
	})
}
