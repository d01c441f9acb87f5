package coupling

import (
	"math"

	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/series"
)

// A cutPart is a part of a model, cut at an arrival time.
type cutPart struct {
	series.Part
	ownQuantiles  bool    // its law changes shape with the size, so no table of quantiles serves
	logMoment     float64 // of the problem's order
	medianArrival float64 // the arrival time by which half of its moment has come
	// It is cut at lastArrival. That is after its ownLastArrival if the other model's like part needs it.
	lastArrival, ownLastArrival float64
}

func (s *cutPart) logCut() float64 { return s.Size.LogInverseTail(s.lastArrival) }

// newCutPart cuts a part where the rest of its moment of the given order is slight.
func newCutPart(part series.Part, order float64) *cutPart {
	s := &cutPart{Part: part.LargestFirst(order), ownQuantiles: part.ClosedUnderConvolution()}
	s.logMoment = s.LogNormMomentBelow(order, math.Inf(1))
	s.medianArrival = arrivalLeaving(&s.Part, order, s.logMoment-math.Ln2)
	s.lastArrival = min(arrivalLeaving(&s.Part, order, s.logMoment+order*math.Log(cutShare/order)), maxDepth*s.medianArrival)
	s.ownLastArrival = s.lastArrival
	return s
}

// representable reports whether floating point holds the part's moment and the masses of its boxes.
func (s *cutPart) representable() bool {
	return s.medianArrival > 1e-200 && math.Abs(s.logMoment) < maxLog
}

// arrivalLeaving returns the time after which a series' jumps have the given moment.
// A series that does not go on much longer is kept whole.
func arrivalLeaving(part *series.Part, order, logMoment float64) float64 {
	const logLimit = 600
	activity := part.Size.Activity()
	last := min(math.Log(activity), logLimit)
	arrival := math.Exp(roots.Crossing(func(logT float64) float64 {
		return min(logMoment-part.LogNormMomentBelow(order, part.Size.LogInverseTail(math.Exp(logT))), logLimit)
	}, min(0, last-1), -logLimit, last))
	if arrival > 0.9*activity {
		return activity
	}
	return arrival
}
