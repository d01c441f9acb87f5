package series

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// ShareOf returns a remainder's mean as a share of a coordinate's mean, for the
// coordinate where that is largest. If a coordinate has no mean, the remainder's
// and the spread together stand for it.
func (s *Representation) ShareOf(left Remainder) (share float64) {
	for _, c := range s.classes {
		logMeans := make([]float64, len(c.moves))
		for i, m := range c.moves {
			logMeans[i] = left(m.part, 1) + math.Log(m.factor)
		}
		lacking, whole := math.Exp(floats.LogSumExp(logMeans)), s.model.MarginalOf(c.first).Moment(1)
		if math.IsInf(whole, 1) {
			whole = lacking + c.spread()
		}
		share = max(share, lacking/whole)
	}
	return share
}

// ShareAfter returns the mean of ShareOf for what the n largest jumps leave out.
func (s *Representation) ShareAfter(n float64) float64 { return s.meanShare(n, s.After) }

// ShareAfterSticks is ShareAfter for n Sticks.
func (s *Representation) ShareAfterSticks(n float64) float64 { return s.meanShare(n, s.AfterSticks) }

func (s *Representation) meanShare(n float64, after func(arrival float64) Remainder) float64 {
	share, _ := s.Factor.overLastArrival(n, s.lastArrivalBreaks(n), func(arrival float64) float64 {
		return math.Log(s.ShareOf(after(arrival).times(s.Factor.Given(n, arrival).LogMoment(1))))
	})
	return share
}
