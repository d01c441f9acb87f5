package paired

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/gelbrich"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/verdict"
)

// solvedDraws returns how many draws the exact distance is taken between.
func (r *run) solvedDraws() int {
	a, b := r.models[0], r.models[1]
	switch d := a.Dim(); {
	case d == 1 || r.opt.Order == 2 && (a.IsComonotone() || b.IsComonotone()):
		return 100_000 // the solver only sorts
	case d <= 3:
		return 4096
	}
	return 1024
}

// addBounds holds the exact distance between the two samples between the bounds on W.
func (r *run) addBounds(ctx context.Context, coupling crv.Coupling, vectors [2][]float64) error {
	d := coupling.Dim
	draws := min(len(vectors[0])/d, r.solvedDraws())
	if draws == 0 {
		r.Empirical = math.NaN()
		return nil
	}
	x, y := vectors[0][:draws*d], vectors[1][:draws*d]
	distance, err := empirical.Wasserstein(ctx, empirical.Sample{Dim: d, Points: x}, empirical.Sample{Dim: d, Points: y},
		empirical.Options{Order: r.opt.Order, Workers: r.opt.Workers})
	if err != nil {
		return err
	}
	r.Empirical = distance.Distance

	// The drawn vectors' numerical error, in the p-th mean; a long sum rounds a little.
	const summation = 1e-11
	errorBound := coupling.ErrorBound + empirical.MaxGap*r.Empirical
	for side, rest := range coupling.Rest {
		errorBound += rest.Deviation + (summation+rest.Accuracy)*floats.Norm(means(r.models[side]), 2)
	}
	errorX, errX := r.momentError(0, x)
	errorY, errY := r.momentError(1, y)
	if err := cmp.Or(errX, errY); err != nil {
		return err
	}
	lower := verdict.Judge("lower bound", r.Empirical, r.Theory.Lower, errorX+errorY+empirical.MaxGap*(r.Empirical+r.Theory.Lower), verdict.AtLeast)
	bound := r.bound()
	most := (bound + errorBound) * math.Pow(1+r.excess(x, y, bound+errorBound), 1/r.opt.Order)
	upper := verdict.Judge("upper bound", r.Empirical, bound, most-bound, verdict.AtMost)
	if draws < r.Draws {
		upper.Note = fmt.Sprintf("the empirical distance is between the first %d draws", draws)
	}
	r.Checks = append(r.Checks, lower, upper)
	return nil
}

// bound is the upper bound under test. Only at order 2 does it follow from a claimed
// cost alone; the coupling may cost more than that by the width of the bracket.
func (r *run) bound() float64 {
	if r.opt.Claim == nil || r.opt.Order != 2 {
		return r.Theory.Bound
	}
	return math.Hypot(math.Sqrt(*r.opt.Claim+r.Theory.CostUpper-r.Theory.CostLower), r.Theory.MeanGap)
}

func means(model crv.Model) []float64 {
	all := make([]float64, model.Dim())
	for _, class := range series.Classes(model) {
		mean := model.MarginalOf(class[0]).Moment(1)
		for _, i := range class {
			all[i] = mean
		}
	}
	return all
}

// momentError returns how far a sample's moments are from its model's, in the metric of the
// lower bound. That bound holds for the samples too, so by the triangle inequality
// their distance falls short of the models' bound by no more than the two such errors.
func (r *run) momentError(side int, rows []float64) (float64, error) {
	model := r.models[side]
	mean := make([]float64, model.Dim())
	for row := range slices.Chunk(rows, model.Dim()) {
		floats.Add(mean, row)
	}
	floats.Scale(float64(model.Dim())/float64(len(rows)), mean)
	want := means(model)
	meanError := floats.Distance(mean, want, 2) + 1e-11*floats.Norm(want, 2)
	if r.opt.Order < 2 {
		return meanError, nil
	}
	classes := gelbrich.Classes(r.models[0], r.models[1], series.Classes(r.models[:]...))
	spread, err := gelbrich.Distance(gelbrich.OfLaw(model, classes), gelbrich.OfRows(rows, mean, classes))
	return math.Hypot(meanError, spread), err
}

// excess bounds the share by which the mean of ‖x − y‖ᵖ over coupled draws exceeds
// boundᵖ, if its expectation does not. The samples' cost is at most that mean.
//
// With ξ = ‖x − y‖ᵖ/boundᵖ − 1 ≥ −1 and 0 < λ < 1, exp(λξ − λ²ξ²/(2−2λ)) ≤ 1 + λξ. So
// Markov's inequality gives a margin in which the variance is the one observed. The
// best λ = 2⁻ᵏ is chosen afterwards, and has the fraction 1/(k(k+1)) of the level.
func (r *run) excess(x, y []float64, bound float64) float64 {
	const largest = 1e140 // a right bound is never passed by this factor
	d, squares := r.models[0].Dim(), 0.0
	n := len(x) / d
	for i := range n {
		xi := min(math.Pow(floats.Distance(x[i*d:][:d], y[i*d:][:d], 2)/bound, r.opt.Order), largest) - 1
		squares += xi * xi
	}
	least, exponent := math.Inf(1), -math.Log(boundAlpha*r.opt.Level)
	for k, lambda := 1.0, 0.5; lambda > 1/largest/largest; k, lambda = k+1, lambda/2 {
		least = min(least, (exponent+math.Log(k*(k+1)))/lambda+lambda*squares/(2-2*lambda))
	}
	return least / float64(n)
}
