package series

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mathext"

	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/special"
)

// Stops says at what time all the series stop, in a draw whose mass has some Factor. The number
// of jumps is then Poisson, given the factor. It is safe for concurrent use.
type Stops struct {
	series *Representation
	// edges are increasing log factors. They split the factor's range into intervals.
	edges []float64
	// Either a draw in each interval expects so many jumps, or all stop at one time.
	jumps []float64
	time  float64
}

// StopsAbove keeps the jumps above a size, whatever the mass.
func (s *Representation) StopsAbove(threshold float64) *Stops {
	return &Stops{series: s, edges: s.Factor.edges(), time: s.Sizes.Tail(threshold)}
}

// StopsWithin keeps the promise of LogThresholds at every mass. One threshold could not: a small
// mass has a small total, beside which far smaller jumps count. The jumps that a draw needs
// grow with its mass, or level off, so an interval takes the larger need of its two ends.
func (s *Representation) StopsWithin(tolerance float64, normalizing bool) *Stops {
	stops := &Stops{series: s, edges: s.Factor.edges()}
	needs := make([]float64, len(stops.edges))
	for k, logFactor := range stops.edges {
		needs[k] = s.jumpsWithinAt(logFactor, tolerance, normalizing)
	}
	for k := range needs[1:] {
		stops.jumps = append(stops.jumps, max(needs[k], needs[k+1]))
	}
	return stops
}

// jumpsWithinAt returns the expected number of jumps that a tolerance needs at one factor.
func (s *Representation) jumpsWithinAt(logFactor, tolerance float64, normalizing bool) float64 {
	given, factor := *s, math.Exp(logFactor)
	given.Factor = Factor{}
	left := func(logThreshold float64) Remainder { return s.Below(logThreshold).times(logFactor) }
	least := math.Inf(1)
	for _, c := range s.classes {
		least = min(least, given.logThreshold(c, s.logAllowed(c, factor, tolerance, normalizing), left))
	}
	// Where the sizes fall too steeply for a threshold to follow, a draw needs only its first jump.
	return max(factor*s.Sizes.TailAtLog(least), -math.Log(FailureChance(tolerance, normalizing)))
}

// edges returns log factors that span LogRange. They lie closest together near the mean.
func (f Factor) edges() []float64 {
	const growth = 1.3
	low, high := f.LogRange()
	edges := []float64{low, 0, high}
	for step, at := f.LogDeviation()/2, 0.0; at < -low; step *= growth {
		at += step
		edges = append(edges, max(-at, low), min(at, high))
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

// Time returns when the series stop at a factor.
func (p *Stops) Time(factor float64) float64 {
	if p.jumps == nil {
		return p.time
	}
	interval := sort.SearchFloat64s(p.edges[1:len(p.jumps)], math.Log(factor))
	return min(p.jumps[interval]/factor, p.series.activity)
}

// Latest returns about the time by which the series stop in all but some share of the draws.
func (p *Stops) Latest(share float64) float64 {
	return max(p.Time(p.series.Factor.Quantile(share)), p.Time(p.series.Factor.Quantile(1-share)))
}

// Quantile returns the factor's quantile at a chance in (0, 1).
func (f Factor) Quantile(chance float64) float64 {
	if !f.Random() {
		return 1
	}
	var logs [1]float64
	special.LogGammaQuantiles(f.Shape, []float64{chance}, logs[:])
	return max(math.Exp(logs[0])/f.Rate, LeastFactor)
}

// mean averages over the factor a value that is given by its logarithm.
func (p *Stops) mean(logValue func(logFactor, time float64) float64) float64 {
	const relTol = 1e-7
	at := func(u float64) float64 { return logValue(u, p.Time(math.Exp(u))) }
	shape, low := p.series.Factor.Shape, p.edges[0]
	density := func(u float64) float64 { return Factor{}.LogArrivalDensity(shape, u) } // of a log-gamma variable
	value, _ := quad.Adaptive(func(u float64) float64 { return math.Exp(density(u) + at(u)) }, p.edges, relTol, 1e-300)
	if low == math.Log(LeastFactor) {
		value += mathext.GammaIncReg(shape, shape*LeastFactor) * math.Exp(at(low))
	}
	return value
}

// ExpectedJumps returns those of one of a part's series.
func (p *Stops) ExpectedJumps(part int) float64 {
	if slices.Contains(p.jumps, math.Inf(1)) || math.IsInf(p.time, 1) {
		return math.Inf(1)
	}
	return p.mean(func(logFactor, time float64) float64 {
		return logFactor + special.Log(p.series.ExpectedJumps(part, time))
	})
}

// Error compares a draw with the whole vector.
func (p *Stops) Error() Error {
	s, known := p.series, map[float64][]float64{} // the classes' quadratures share most of their nodes
	logErrors := make([]float64, len(s.classes))
	for i := range s.classes {
		logErrors[i] = special.Log(p.mean(func(logFactor, time float64) float64 {
			if known[logFactor] == nil {
				known[logFactor] = s.logErrors(s.missedGiven(Factor{}, s.After(time).times(logFactor)))
			}
			return known[logFactor][i]
		}))
	}
	return s.summed(logErrors)
}

// ShareLeftOut returns the mean of ShareOf for the jumps after the stop.
func (p *Stops) ShareLeftOut() float64 {
	return p.mean(func(logFactor, time float64) float64 {
		return special.Log(p.series.ShareOf(p.series.After(time).times(logFactor)))
	})
}
