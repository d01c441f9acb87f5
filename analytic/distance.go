package analytic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/crv"
)

// DistanceResult is the extended Wasserstein distance W*_p between two Lévy
// measures, and what it says of the ordinary distance W_p between the two
// random vectors. Costs are on the scale of W*_p^p, and the rest on that of W_p.
type DistanceResult struct {
	// Order is p.
	Order float64 `json:"order"`
	// Extended is W*_p, and Error estimates its absolute error.
	Extended float64 `json:"extended"`
	Error    float64 `json:"error"`
	// Cost is W*_p^p, and CostError estimates its absolute error.
	Cost      float64 `json:"cost"`
	CostError float64 `json:"cost_error"`
	// CostLower and CostUpper bracket W*_p^p, and Cost is their middle. With no
	// formula they are the value of a dual potential and the cost of a coupling.
	CostLower float64 `json:"cost_lower"`
	CostUpper float64 `json:"cost_upper"`
	// QuadratureError is what each end allows for the error of its integral. With
	// no formula both ends are estimates by sampling, and this is four standard errors.
	QuadratureError float64 `json:"quadrature_error"`
	// MeanGap is ‖Δm‖, the distance between the two means.
	MeanGap float64 `json:"mean_gap"`
	// Lower bounds W_p from below: Gelbrich's bound from order 2 on, else MeanGap.
	Lower float64 `json:"lower"`
	// Bound bounds W_p from above, the error of W*_p included.
	Bound float64 `json:"bound"`
	// Hypothesis says in words which upper bound applies.
	Hypothesis string `json:"hypothesis"`
	// Method says how W*_p was found.
	Method string `json:"method"`
}

// HasFormula reports whether Distance has a formula for the pair: in one
// dimension, or at order 2 when one side is comonotone. The marginals may differ.
// The formula needs the other side's Total; on crv.ErrNoTotal, Distance does without.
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
// quadrature with about 11 digits. Otherwise it is the bracket of Couple, which
// takes up to a few seconds and aims at a width of 1% of the cost.
func Distance(ctx context.Context, a, b crv.Model, order float64) (DistanceResult, error) {
	if err := checkPair(ctx, a, b, order); err != nil {
		return DistanceResult{}, err
	}
	if byRank(a, b, order) {
		if err := cmp.Or(a.Prepare(ctx), b.Prepare(ctx)); err != nil && !errors.Is(err, crv.ErrNoTotal) {
			return DistanceResult{}, err
		}
		if r, err := byFormula(a, b, order); !errors.Is(err, crv.ErrNoTotal) {
			return r, err
		}
	}
	r, _, err := byCoupling(ctx, a, b, order)
	return r, err
}

// checkPair checks that a distance exists.
func checkPair(ctx context.Context, a, b crv.Model, order float64) error {
	if err := cmp.Or(validOrder(order), sameDimension(a, b), ctx.Err()); err != nil {
		return err
	}
	for _, m := range []crv.Model{a, b} {
		if err := finiteMoment(m, order, fmt.Sprintf("distance of order %g", order)); err != nil {
			return err
		}
	}
	return nil
}

func byFormula(a, b crv.Model, order float64) (DistanceResult, error) {
	cost, err := exactCost(a, b, order)
	if err != nil {
		return DistanceResult{}, err
	}
	r, err := newDistanceResult(a, b, order, cost)
	if err != nil {
		return DistanceResult{}, err
	}
	r.Method = "formula against a comonotone vector (Proposition 3)"
	if onOneLine(a, b) {
		r.Method = "formula for measures on a line (Proposition 2)"
	}
	err = r.setBoundByRank(a, b)
	return r, err
}

// newDistanceResult sets all but the upper bound on W_p and the method.
func newDistanceResult(a, b crv.Model, order float64, cost Estimate) (DistanceResult, error) {
	if err := checkCost(a, b, order, cost); err != nil {
		return DistanceResult{}, err
	}
	extended := cost.root(order)
	r := DistanceResult{
		Order: order, Extended: extended.Value, Error: extended.Error, MeanGap: meanGap(a, b),
		Cost: cost.Value, CostError: cost.Error,
		CostLower: max(0, cost.Value-cost.Error), CostUpper: cost.high(), QuadratureError: cost.Error,
	}
	err := r.setLower(a, b)
	return r, err
}

// byRank reports whether it is optimal to match jumps by the rank of their sums.
func byRank(a, b crv.Model, order float64) bool { return onOneLine(a, b) || HasFormula(a, b, order) }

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
	// At a gap in the support, the error of a tail counts in full.
	share := max(math.Pow(1e-8, order), 100*order*(a.Marginal().Accuracy()+b.Marginal().Accuracy()))
	floor := share * math.Pow(float64(a.Dim()), order/2) * a.Marginal().Moment(order)
	return cost, cost.useful("the distance", floor)
}
