package study

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// Arrivals relate the time of all a model's series together to that of each part.
//
// The two are linked by size. But where a density has a pole at the end of its support,
// many sizes round to that end. Those ties are shared out here by their number.
type Arrivals struct {
	*series.Series
	logKinks []float64 // nil if each part has a fixed share of the arrivals
}

// NewArrivals returns the arrivals of a model, whose remainder has its mean added.
func NewArrivals(model crv.Model) *Arrivals {
	a := &Arrivals{Series: series.New(model, false)}
	if slices.ContainsFunc(a.Parts, func(p series.Part) bool { return p.Share == 0 }) {
		for _, kink := range a.Sizes.Kinks() {
			a.logKinks = append(a.logKinks, math.Log(kink))
		}
	}
	return a
}

// logSizesAround returns log sizes above and below all those that arrive between two
// times, with room for the error of the inverse tail.
func (a *Arrivals) logSizesAround(from, to float64) (above, below float64) {
	const rounding = 2e-14
	above, below = a.Sizes.LogInverseTail(from), a.Sizes.LogInverseTail(to)
	return max(above+rounding, above*(1+rounding), above*(1-rounding)), below - rounding*max(math.Abs(below), 1)
}

// Shares returns, for each part, the share of the arrivals between two times that are in one of its series.
func (a *Arrivals) Shares(from, to float64) []float64 {
	above, below := a.logSizesAround(from, to)
	shares, all := make([]float64, len(a.Parts)), 0.0
	for i, p := range a.Parts {
		shares[i] = max(p.Size.TailAtLog(below)-p.Size.TailAtLog(above), 0)
		all += shares[i] * float64(len(p.Groups))
	}
	for i := range shares {
		if shares[i] > 0 {
			shares[i] /= all
		}
	}
	return shares
}

// ties returns a log size just above that at a time, and how many jumps below it each
// part's series has made by then. The latter is nil unless the size is at a kink.
func (a *Arrivals) ties(time float64) (logSize float64, arrived []float64) {
	if a.logKinks == nil {
		return 0, nil
	}
	const near = 1e-9
	logSize, _ = a.logSizesAround(time, time)
	if !slices.ContainsFunc(a.logKinks, func(kink float64) bool { return math.Abs(logSize-kink) < near }) {
		return 0, nil
	}
	arrived, count := a.Shares(time, time), max(time-a.Sizes.TailAtLog(logSize), 0)
	for i := range arrived {
		arrived[i] *= count
	}
	return logSize, arrived
}

// Horizon returns how many jumps one of a part's series is expected to have made by a time.
func (a *Arrivals) Horizon(part int, time float64) float64 {
	logSize, arrived := a.ties(time)
	if arrived == nil {
		return a.Series.Horizon(part, time)
	}
	return a.Parts[part].Size.TailAtLog(logSize) + arrived[part]
}

// Arrival is the inverse of Horizon. It rises with a part's own time even among
// ties, so that a threshold at the end of the support keeps none of them.
func (a *Arrivals) Arrival(part int, own float64) float64 {
	p := &a.Parts[part]
	logSize, time := p.Size.LogInverseTail(own), own*float64(len(p.Groups))
	for i, other := range a.Parts {
		if i != part {
			time += other.Size.TailAtLog(logSize) * float64(len(other.Groups))
		}
	}
	return time
}

// After returns the remainder when all the series stop at a time.
func (a *Arrivals) After(time float64) series.Remainder {
	logSize, arrived := a.ties(time)
	if arrived == nil {
		return a.Series.After(time)
	}
	return func(part, k int) float64 {
		p := &a.Parts[part]
		gone := 0.0
		if arrived[part] > 0 {
			gone = arrived[part] * math.Exp(float64(k)*logSize-p.Size.LogMomentBelow(k, logSize))
		}
		return p.LogMomentBelow(k, logSize) + math.Log1p(-min(gone, 1))
	}
}

// LogErrorAfter returns the log variance of that remainder, over all coordinates.
func (a *Arrivals) LogErrorAfter(time float64) float64 {
	if _, arrived := a.ties(time); arrived == nil {
		return a.Series.LogErrorAfter(time)
	}
	return math.Log(a.ErrorOf(a.Missed(a.After(time))).MeanSquared)
}
