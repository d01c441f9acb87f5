package posterior

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/posterior/internal/counts"
	"github.com/crvsim/crvsim/posterior/internal/cubature"
)

// A latent is the law of the rates U, as a density over the groups whose rate is not known.
//
// A group's observations make its rate latent. A group with none, or with an exposure, has a
// known rate. Its next observation then comes after a further, latent, exposure.
type latent struct {
	*Posterior
	logKnown []float64 // each group's known rate
	free     []int     // the groups that are integrated over
	axes     []counts.Axis
	start    []float64
	// next is the group whose further exposure is the last of the free ones, or noGroup.
	next int
}

const noGroup = -1

func (p *Posterior) isLatent(group int) bool {
	return p.data.Exposure == nil && p.observations[group] > 0
}

func (p *Posterior) newLatent(next int) *latent {
	l := &latent{Posterior: p, next: next, logKnown: slices.Repeat([]float64{counts.LogNoRate}, len(p.observations))}
	for i := range p.observations {
		if p.isLatent(i) {
			l.free = append(l.free, i)
		} else if p.data.Exposure != nil && p.data.Exposure[i] > 0 {
			l.logKnown[i] = math.Log(p.data.Exposure[i])
		}
	}
	if next != noGroup {
		l.free = append(l.free, next)
	}
	for _, i := range l.free {
		axis, typical := p.counts.Axis(i)
		if !p.isLatent(i) && l.logKnown[i] > counts.LogNoRate {
			axis, typical = counts.Axis{}, l.logKnown[i]-math.Log(1+p.observations[i])
		} else if axis == (counts.Axis{}) {
			typical += math.Log(1 + p.observations[i])
		}
		l.axes, l.start = append(l.axes, axis), append(l.start, typical)
	}
	return l
}

// rounding is the relative error of a term of the log-density.
const rounding = 4e-16

// noise bounds the error of the log-density: each species' quadrature, and the rounding of terms
// that grow with the counts.
func (l *latent) noise() float64 {
	const usualLog = 10
	observations := slice.Sum(l.observations)
	return l.counts.Accuracy()*(usualLog+2*l.seen) + rounding*observations*(usualLog+math.Log1p(observations))
}

func (l *latent) findPeak(ctx context.Context) (*cubature.Peak, error) {
	peak, err := cubature.FindPeak(ctx, cubature.Density{
		New:   func() cubature.Function { return l.newPoint() },
		Start: l.start, Noise: l.noise(), Finest: l.counts.Finest(), Work: l.counts.Work(), Workers: l.workers,
	})
	return peak, l.explain(ctx, err)
}

// integrate returns the rule of the latent rates. Its integral is the evidence.
func (l *latent) integrate(ctx context.Context) (*cubature.Rule, error) {
	if len(l.free) == 0 {
		logValue := l.newPoint().Log(nil)
		if math.IsNaN(logValue) || math.IsInf(logValue, 0) {
			return nil, l.explain(ctx, cubature.ErrRange)
		}
		if l.seen == 0 && slices.Max(l.logKnown) == counts.LogNoRate {
			logValue = 0 // nothing was looked at: the tiny rate that stands for none must leave no trace
		}
		return &cubature.Rule{LogIntegral: logValue, Points: [][]float64{nil}, Weights: []float64{1}}, nil
	}
	peak, err := l.findPeak(ctx)
	if err != nil {
		return nil, err
	}
	rule, err := peak.Integrate(ctx)
	return rule, l.explain(ctx, err)
}

func (l *latent) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("the posterior of %s has a latent variable that is out of reach: %w", l.model, err)
}

// A point evaluates the density of the latent rates, for one goroutine.
type point struct {
	*latent
	rates    *counts.Rates
	logRates []float64
	z        []float64 // where it was last moved to
	// logFurther is the logarithm of the next group's further exposure.
	logFurther float64
	// totals holds the mean of Σ uᵢ·sᵢ over all atoms for each group, and unseen that over the unseen.
	totals, unseen []float64
}

func (l *latent) newPoint() *point {
	dim := len(l.logKnown)
	return &point{latent: l, rates: l.counts.NewRates(), logRates: slices.Clone(l.logKnown), totals: make([]float64, dim), unseen: make([]float64, dim)}
}

// move sets the rates at z, and returns the logarithm of the Jacobian.
func (p *point) move(z []float64) (logJacobian float64) {
	p.z = append(p.z[:0], z...)
	for k, i := range p.free {
		logRate, logSlope := p.axes[k].LogRate(z[k])
		if i == p.next {
			p.logFurther, logRate = logRate, special.LogAdd(logRate, p.logKnown[i])
		}
		p.logRates[i] = logRate
		logJacobian += logSlope
	}
	return logJacobian
}

// evaluate returns the log-density of log U at the rates. With means, it sets totals and unseen.
func (p *point) evaluate(withMeans bool) float64 {
	if math.IsInf(slices.Max(p.logRates), 1) {
		return math.NaN()
	}
	r, given := p.rates, p.counts.Rows[:p.counts.Given]
	r.Set(p.logRates, withMeans)
	sum := p.logConstant + p.mass.logFactorAt(p.seen, r)
	for k, row := range given {
		sum += float64(len(row.Species)) * r.LogIntegrals[k]
	}
	if !withMeans {
		return sum
	}
	for i := range p.totals {
		p.unseen[i] = p.mass.meanOf(r.LogIntegrals[len(given)+i], p.seen, r)
	}
	copy(p.totals, p.unseen)
	for k, row := range given {
		for i, mean := range r.Means[k*len(p.totals):][:len(p.totals)] {
			p.totals[i] += float64(len(row.Species)) * mean
		}
	}
	return sum
}

// drawMass draws the mass given the rates. If that could underflow, it first lowers all rates alike.
// The jumps that matter are then still far below 1e-90, where a Lévy density is a power, so the law
// of the normalized measures stays as it was.
func (p *point) drawMass(random *rand.Rand) float64 {
	const share = 0.9 // of the logarithm of a huge exponent, which is about in proportion to z
	for len(p.z) > 0 && p.mass.isTinyAt(p.rates) {
		floats.AddConst(slices.Max(p.z)*(share*math.Log(hugeExponent)/p.rates.LogExponent()-1), p.z)
		p.Log(p.z)
	}
	return p.mass.draw(p.seen, p.rates.Exponent, random)
}

// logNext is the factor that turns the density at the rates into that of a first observation
// after the further exposure.
func (p *point) logNext() float64 {
	i := p.next
	return math.Log(p.totals[i]) + p.logFurther - p.logRates[i] + p.observations[i]*(p.logKnown[i]-p.logRates[i])
}

// Log implements cubature.Function.
func (p *point) Log(z []float64) float64 {
	sum := p.move(z)
	sum += p.evaluate(p.next != noGroup)
	if p.next != noGroup && !math.IsInf(sum, -1) {
		sum += p.logNext()
	}
	return sum
}

// Gradient implements cubature.Function. In log uᵢ the slope is Nᵢ less the mean total.
func (p *point) Gradient(z, gradient []float64) float64 {
	const step = 1e-5
	var further []float64 // the totals at a little more of the next group's rate
	if p.next != noGroup {
		beside := slices.Clone(z)
		beside[len(z)-1] += step
		p.Log(beside)
		further = slices.Clone(p.totals)
	}
	logRateThere := p.logRates[max(p.next, 0)]
	sum := p.move(z) + p.evaluate(true)
	for k, i := range p.free {
		slope := p.observations[i] - p.totals[i]
		if p.next != noGroup {
			slope = p.slopeWithNext(i, (further[i]-p.totals[i])/(logRateThere-p.logRates[p.next]))
		}
		_, logSlope := p.axes[k].LogRate(z[k])
		_, above := p.axes[k].LogRate(z[k] + step)
		gradient[k] = slope*math.Exp(logSlope) + (above-logSlope)/step
	}
	if p.next != noGroup {
		sum += p.logNext()
	}
	return sum
}

// slopeWithNext adds the slope of logNext. The totals are a gradient, so the next group's changes
// with log uᵢ as group i's does with the next group's rate: by the given amount.
func (p *point) slopeWithNext(i int, change float64) float64 {
	if i != p.next {
		return p.observations[i] - p.totals[i] + change/p.totals[p.next]
	}
	return 1 + math.Exp(p.logFurther-p.logRates[i])*(change/p.totals[i]-p.totals[i]-1)
}
