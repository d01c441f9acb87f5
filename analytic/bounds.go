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
	best := bound.Least(r.Order, r.MeanGap, norm)
	if !(best.Value < math.Inf(1)) {
		return fmt.Errorf("the bound of order %g is beyond floating point: bring the rate or the mass nearer to 1", r.Order)
	}
	r.Bound, r.HasBound, r.Hypothesis = best.Value, true, best.Words
	return nil
}

// lineNorm returns the norms of the coupling by rank, for a pair that has a formula.
// Off a line that is known only at the order of the result, which is then 2.
func (r *DistanceResult) lineNorm(a, b crv.Model) func(k float64) float64 {
	return func(k float64) float64 {
		if k == r.Order {
			return r.Extended + r.Error
		}
		if onOneLine(a, b) && !math.IsInf(a.Marginal().Moment(k)+b.Marginal().Moment(k), 1) {
			if cost, err := lineCost(a.Marginal(), b.Marginal(), k, 0, 0); err == nil {
				return math.Sqrt(float64(a.Dim())) * math.Pow(cost.high(), 1/k)
			}
		}
		return math.Inf(1)
	}
}
