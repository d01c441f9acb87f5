package analytic

import (
	"context"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/analytic/internal/discrete"
	"github.com/crvsim/crvsim/crv"
)

// DistanceResult is the extended Wasserstein distance W*_p between two Lévy
// measures, and what it says of the ordinary distance W_p between the two
// random vectors. All but Cost and CostError are on the scale of W_p.
type DistanceResult struct {
	// Order is p.
	Order float64 `json:"order"`
	// Extended is W*_p, and Error estimates its absolute error.
	Extended float64 `json:"extended"`
	Error    float64 `json:"error"`
	// Cost is W*_p^p, and CostError estimates its absolute error.
	Cost      float64 `json:"cost"`
	CostError float64 `json:"cost_error"`
	// MeanGap is ‖Δm‖, the distance between the two means.
	MeanGap float64 `json:"mean_gap"`
	// Lower bounds W_p from below: Gelbrich's bound at order 2, else MeanGap.
	Lower float64 `json:"lower"`
	// Bound bounds W_p from above, the error of W*_p included. It is 0 and
	// means nothing unless HasBound is set.
	Bound    float64 `json:"bound"`
	HasBound bool    `json:"-"`
	// Hypothesis says in words which upper bound applies, or that none does.
	Hypothesis string `json:"hypothesis"`
	// Method says how W*_p was found.
	Method string `json:"method"`
}

// HasFormula reports whether Distance has a formula for the pair: in one
// dimension, or at order 2 when one side is comonotone. The marginals may differ.
func HasFormula(a, b crv.Model, order float64) bool {
	if sameDimension(a, b) != nil {
		return false
	}
	return a.Dim() == 1 || order == 2 && (a.IsComonotone() || b.IsComonotone())
}

// Distance returns W*_p between the Lévy measures of a and b, with bounds on W_p
// between the vectors. The order p is from 1 to 100, and both models need a
// finite moment of that order.
//
// Where HasFormula holds, or both vectors are comonotone, the result is a
// quadrature with about 11 digits. Otherwise the measures are discretised and
// transported numerically, which is far slower and coarser: read Error.
func Distance(ctx context.Context, a, b crv.Model, order float64) (DistanceResult, error) {
	if err := validOrder(order); err != nil {
		return DistanceResult{}, err
	}
	if err := sameDimension(a, b); err != nil {
		return DistanceResult{}, err
	}
	for _, m := range []crv.Model{a, b} {
		if err := finiteMoment(m, order, fmt.Sprintf("distance of order %g", order)); err != nil {
			return DistanceResult{}, err
		}
	}
	cost, method, err := extendedCost(ctx, a, b, order)
	if err != nil {
		return DistanceResult{}, err
	}
	extended := cost.root(order)
	r := DistanceResult{
		Order: order, Extended: extended.Value, Error: extended.Error,
		Cost: cost.Value, CostError: cost.Error, MeanGap: meanGap(a, b), Method: method,
	}
	if err := r.setLower(a, b); err != nil {
		return DistanceResult{}, err
	}
	if order > 2 && !onOneLine(a, b) {
		r.Hypothesis = "no closed bound is known without the other moments of the coupling"
		return r, nil
	}
	if err := r.setBoundByRank(a, b); err != nil {
		return DistanceResult{}, err
	}
	return r, nil
}

// extendedCost returns W*_p^p, and names the method.
func extendedCost(ctx context.Context, a, b crv.Model, order float64) (Estimate, string, error) {
	if err := ctx.Err(); err != nil {
		return Estimate{}, "", err
	}
	var method string
	switch {
	case onOneLine(a, b):
		method = "formula for measures on a line (Proposition 2)"
	case HasFormula(a, b, order):
		method = "formula against a comonotone vector (Proposition 3)"
	default:
		r, err := discrete.Cost(ctx, a, b, order)
		return Estimate{r.Cost, r.Error}, "transport between discretised Lévy measures (Proposition 1)", err
	}
	cost, err := exactCost(a, b, order)
	return cost, method, err
}

// onOneLine reports whether the jumps of both vectors lie on the diagonal, so
// that all results for one dimension apply.
func onOneLine(a, b crv.Model) bool { return a.IsComonotone() && b.IsComonotone() }

// exactCost returns W*_p^p for a pair with a comonotone side.
func exactCost(a, b crv.Model, order float64) (Estimate, error) {
	if !b.IsComonotone() {
		a, b = b, a
	}
	t, err := NewTransport(a, b)
	if err != nil {
		return Estimate{}, err
	}
	cost, err := t.cost(order)
	if err != nil {
		return Estimate{}, err
	}
	// Nearly equal measures give "zero, to within the error", which is an answer.
	floor := math.Pow(1e-8*math.Sqrt(float64(a.Dim())), order) * a.Marginal().Moment(order)
	return cost, cost.useful("the distance", floor)
}
