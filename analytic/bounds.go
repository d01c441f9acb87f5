package analytic

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/analytic/internal/bound"
	"github.com/crvsim/crvsim/crv"
)

// setBound sets the upper bound on W_p from one coupling π of the two Lévy
// measures. norm(k) bounds (∫‖δ‖ᵏ dπ)^(1/k), for δ the difference of two coupled
// jumps, and is +Inf where nothing is known.
func (r *DistanceResult) setBound(norm func(k float64) float64) error {
	return r.adopt(bound.Least(r.Order, r.MeanGap, norm, nil))
}

func (r *DistanceResult) adopt(best bound.Bound) error {
	if !(best.Value < math.Inf(1)) {
		return fmt.Errorf("the bound of order %g is beyond floating point: bring the rate or the mass nearer to 1", r.Order)
	}
	r.Bound, r.Hypothesis = best.Value, best.Words
	return r.orderBounds()
}

// setBoundByRank is setBound for a pair that has a formula, whose coupling is by rank.
// Off a line its moments are known only at the order of the result, which is then 2.
func (r *DistanceResult) setBoundByRank(a, b crv.Model) error {
	measures, root := [2]crv.Measure{a.Marginal(), b.Marginal()}, math.Sqrt(float64(a.Dim()))
	cost := func(k float64, oneSided bool) Estimate {
		if onOneLine(a, b) && !math.IsInf(measures[0].Moment(k)+measures[1].Moment(k), 1) {
			if cost, err := (&lineIntegral{measures: measures, order: k, oneSided: oneSided}).cost(0); err == nil {
				return cost
			}
		}
		return Estimate{Error: math.Inf(1)}
	}
	norm := func(k float64) float64 {
		if k == r.Order {
			return r.Extended + r.Error
		}
		return root * math.Pow(cost(k, false).high(), 1/k)
	}
	signed := func(k float64) float64 {
		whole, positive := cost(k, false), cost(k, true)
		return root * math.Pow(math.Abs(2*positive.Value-whole.Value)+2*positive.Error+whole.Error, 1/k)
	}
	return r.adopt(bound.Least(r.Order, r.MeanGap, norm, signed))
}
