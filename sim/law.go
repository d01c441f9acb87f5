package sim

import (
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/divisible"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
)

// The shares of a tolerance that go to the pooled rests and to the other parts.
// Their errors are uncorrelated, so the squares add up to 1.
const lawShare, seriesShare = 0.6, 0.8

// useLaws gives the parts that pool their sizes a pooled rest, where that is quicker
// or more faithful than the mean.
func (s *truncated) useLaws(c thresholdCut, how plan) {
	var untabulated []int
	for i := range c {
		p := &s.parts[i]
		if p.ClosedUnderConvolution() && !s.pool(&c[i], newLawRequest(p, lawShare*how.Tolerance*s.series.Allowance(i), how), how.sets*len(c)) {
			untabulated = append(untabulated, i)
		}
	}
	if s.byLaw {
		isCut := func(part int) bool { return c[part].pooled == nil }
		s.setThresholds(c, s.series.SplitTolerance(seriesShare*how.Tolerance, how.normalizing, isCut), false)
	}
	// The law may be a comb, whose teeth a mean would shift by more than their width.
	// Such a law has few small jumps, and a slightly longer series holds all that show.
	const longer, rounding = 1.01, 0x1p-53
	for _, i := range untabulated {
		if sizes := s.parts[i].Size; c[i].pooled == nil {
			logSize := max(sizes.LogInverseTail(longer*c[i].horizon), math.Log(rounding)+sizes.LogInverseTail(c[i].horizon/2))
			c[i] = s.thresholdAt(i, min(logSize, c[i].logSize), false)
		}
	}
}

// pool reports false if the part needs a table and none meets the tolerance.
func (s *truncated) pool(t *threshold, r lawRequest, tables int) (ok bool) {
	// A kernel's mean would hide the small values that it gives the rest.
	if r.variance > 0 {
		*t = r.meanOfSizes()
	}
	// A table costs about as much to set up as a million jumps.
	worth := t.horizon > max(2, float64(tables-1))
	// A short endless series falls steeply, and a sum's inverse tail is slow to tabulate.
	steep := tables == 1 && len(levy.Split(r.sizes)) > 1 && math.IsInf(r.sizes.Activity(), 1)
	ok = true
	if worth || steep {
		var tabulated threshold
		if tabulated, ok = r.tabulate(t.horizon); ok {
			*t = tabulated
		}
	}
	s.byLaw = s.byLaw || t.pooled != nil
	return ok || !worth
}

// A lawRequest says how near the sum of a part's sizes must come to its law.
type lawRequest struct {
	plan
	sizes crv.Measure
	// A unit of size gives a coordinate this mean and variance.
	mean, variance float64
	allowed        float64 // root mean squared error of a coordinate
}

func newLawRequest(p *part, allowed float64, how plan) lawRequest {
	r := lawRequest{plan: how, sizes: p.Size, allowed: allowed}
	r.mean, r.variance = p.Kernel.(kernel.Convolution).PerSize()
	return r
}

// coordinateError turns the mean and the root mean square of an error in the sum of
// the sizes into a coordinate's root mean squared error. That error may be a bias,
// and a path adds up its steps' biases, so it is counted √steps times in each.
func (r lawRequest) coordinateError(absolute, rootSquared float64) float64 {
	return math.Sqrt(r.variance*absolute + float64(r.summed)*r.mean*r.mean*rootSquared*rootSquared)
}

func (r lawRequest) threshold(logSize float64, rest *pooledRest, rootSquared float64) threshold {
	none := math.Inf(-1)
	return threshold{logSize: logSize, horizon: r.sizes.TailAtLog(logSize), logMean: none, pooled: rest, missed: [2]float64{math.Log(rootSquared), none}}
}

// meanOfSizes keeps the series of the sizes, and adds the mean of the rest to their sum.
func (r lawRequest) meanOfSizes() threshold {
	// The error δ at which coordinateError(δ, δ) is what is allowed.
	square := float64(r.summed) * r.mean * r.mean
	delta := 2 * r.allowed * r.allowed / (r.variance + math.Sqrt(r.variance*r.variance+4*square*r.allowed*r.allowed))
	series := series.New(crv.Scalar(r.sizes), false)
	logSize := min(series.LogThreshold(math.Log(delta)), series.LogThresholds(r.Tolerance, r.normalizing)[0])
	deviation := math.Exp(r.sizes.LogMomentBelow(2, logSize) / 2)
	return r.threshold(logSize, &pooledRest{logMean: r.sizes.LogMomentBelow(1, logSize)}, r.coordinateError(deviation, deviation))
}

// tabulate leaves a few of the largest jumps to the series, and tabulates the law of
// the rest. It fails if that cannot be done with well under so many jumps.
func (r lawRequest) tabulate(jumps float64) (t threshold, ok bool) {
	if r.normalizing && series.LogSmallSum(r.sizes, series.Rare(r.Tolerance, true)) < -600 {
		return t, false // the table holds sizes, not their logarithms
	}
	// The table need not reach far into a heavy tail, nor span rare large jumps.
	spread := series.New(crv.Scalar(r.sizes), false).Spread()
	largest := min(r.sizes.InverseTail(3e-5), 32*spread)
	for range 3 {
		if !(largest > 1e-100 && r.sizes.Tail(largest) < jumps/2) {
			break
		}
		if q, e, ok := divisible.Tabulate(r.sizes, largest, lawShare*r.Tolerance, r.excess); ok {
			// The polynomials that stand in for the quantiles add a little to their error.
			slack := min(e.W1, r.Tolerance*spread) / 10
			law := lookup.Quantiles(q.At, func(x float64) float64 { return min(slack, r.Tolerance/1e3*x) + 1e-14*x + 1e-300 })
			return r.threshold(math.Log(largest), &pooledRest{law: law}, r.coordinateError(e.W1+slack, e.W2+slack)), true
		}
		// Jumps that crowd at the end of their support make a law too spiky for the lattice.
		largest = min(largest/2, r.sizes.InverseTail(4*r.sizes.Tail(largest)))
	}
	return t, false
}

// excess is a table's error over what can be accepted. A tolerance says nothing of
// the distribution function, but a test of fit would see that first.
func (r lawRequest) excess(e divisible.Error) float64 {
	// With room for the polynomials' slack.
	ratio, share := r.coordinateError(1.1*e.W1, 1.1*e.W2)/r.allowed, lawShare*r.Tolerance
	return max(
		ratio*ratio,
		e.Kolmogorov/(r.Tolerance/20),
		e.Exceedance/(share*share),
	)
}
