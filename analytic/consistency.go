package analytic

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// leastCost bounds W*_p^p from below by exact moments alone. By the triangle inequality through
// the zero measure, the distance between two marginals is at least |M₁^(1/p) − M₂^(1/p)|.
func leastCost(a, b crv.Model, order float64) float64 {
	var sum float64
	for _, class := range series.Classes(a, b) {
		root := func(m crv.Measure) Estimate { return momentRoot(m.Moment(order), m.Accuracy(), order) }
		gap := root(a.MarginalOf(class[0])).leastGap(root(b.MarginalOf(class[0])))
		sum += float64(len(class)) * math.Pow(gap, max(order, 2))
	}
	if math.IsInf(sum, 1) {
		return 0 // beyond floating point, where 0 is a bound too
	}
	// Below order 2 this is Minkowski's inequality; above, ‖x‖ᵖ ≥ Σ|xᵢ|ᵖ.
	return math.Pow(sum, min(1, order/2))
}

// momentRoot returns M^(1/p), the distance of a measure from the zero measure.
func momentRoot(moment, accuracy, order float64) Estimate {
	root := math.Pow(moment, 1/order)
	return Estimate{root, root * 4 * (accuracy + quadTolerance)}
}

// leastCostOnRays is the same bound for M = ∫‖s‖ᵖ dν, which is known if all jumps lie on rays.
// It is 0 for other models. At order 1 it is the cost between two masses of one model.
func leastCostOnRays(a, b crv.Model, order float64) float64 {
	var roots [2]Estimate
	for side, m := range [2]crv.Model{a, b} {
		var moment, accuracy float64
		for _, part := range series.Parts(m) {
			if !part.OnRay() {
				return 0
			}
			moment += float64(len(part.Groups)) * math.Exp(part.LogNormMomentBelow(order, math.Inf(1)))
			accuracy = max(accuracy, part.Size.Accuracy())
		}
		roots[side] = momentRoot(moment, accuracy, order)
	}
	return math.Pow(roots[0].leastGap(roots[1]), order)
}

// checkCost returns an error if the exact moments rule out the whole of a cost's range.
func checkCost(a, b crv.Model, order float64, cost Estimate) error {
	if least := leastCost(a, b, order); !(cost.high() >= least) {
		return fmt.Errorf("the distance cannot be computed for this pair: its cost came out at most %.6g, and the moments force at least %.6g",
			cost.high(), least)
	}
	return nil
}

// boundSlack is the relative error of the lower bound on W_p, which comes of differences of moments.
const boundSlack = 1e-3

// orderBounds makes sure that the upper bound on W_p is not below the lower. The two can
// be equal, and then cross by their errors; further apart, one of them is wrong.
func (r *DistanceResult) orderBounds() error {
	if r.Lower > r.Bound*(1+boundSlack)+r.Error {
		return fmt.Errorf("the bounds cannot be computed for this pair: the upper came out at %.6g, below the lower, %.6g", r.Bound, r.Lower)
	}
	r.Lower, r.Bound = min(r.Lower, r.Bound), max(r.Lower, r.Bound)
	return nil
}
