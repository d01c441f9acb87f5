package analytic

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/analytic/internal/coupling"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// Couple brackets W*_p as Distance does for a pair with no formula, and returns the
// coupling whose cost is the upper end. One Poisson process on it draws both vectors,
// each with its own law. The order is at most 20, and the dimension at most 1,000.
func Couple(ctx context.Context, a, b crv.Model, order float64) (DistanceResult, crv.Coupling, error) {
	if err := checkPair(ctx, a, b, order); err != nil {
		return DistanceResult{}, crv.Coupling{}, err
	}
	r, solution, err := byCoupling(ctx, a, b, order)
	if err != nil {
		return DistanceResult{}, crv.Coupling{}, err
	}
	drawn, err := solution.Coupling(ctx)
	return r, drawn, err
}

func byCoupling(ctx context.Context, a, b crv.Model, order float64) (DistanceResult, *coupling.Solution, error) {
	s, err := coupling.Solve(ctx, a, b, order, max(marginalCost(a, b, order), leastCostOnRays(a, b, order)), coupling.Full)
	if err != nil {
		return DistanceResult{}, nil, err
	}
	r, err := newDistanceResult(a, b, order, Estimate{(s.Lower + s.Upper) / 2, max((s.Upper-s.Lower)/2, s.Quadrature)})
	if err != nil {
		return DistanceResult{}, nil, err
	}
	r.CostLower, r.CostUpper, r.QuadratureError = s.Lower, s.Upper, s.Quadrature
	r.Method = "a computed coupling from above, and a dual potential from below"
	err = r.setBound(s.Norm)
	return r, s, err
}

// marginalCost bounds W*_p^p from below by the costs between the coordinates, which
// have a formula. It counts where two models are too close for cells to tell apart.
func marginalCost(a, b crv.Model, order float64) float64 {
	var sum float64
	for _, class := range series.Classes(a, b) {
		// A coordinate whose cost cannot be computed counts as 0, which is a bound too.
		cost, _ := lineCost(a.MarginalOf(class[0]), b.MarginalOf(class[0]), order, 0)
		sum += float64(len(class)) * math.Pow(max(0, cost.Value-cost.Error), max(1, 2/order))
	}
	// Below order 2 this is Minkowski's inequality; above, ‖x‖ᵖ ≥ Σ|xᵢ|ᵖ.
	return math.Pow(sum, min(1, order/2))
}
