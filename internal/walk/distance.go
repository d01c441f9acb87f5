package walk

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/internal/randmodel"
)

// A pairProperty is a property of the distance between a model and another of its dimension.
type pairProperty func(r *request, m randmodel.Model) error

// onLine tests it in one dimension, where the distance has a formula.
func onLine(p pairProperty) func(*request) error {
	return func(r *request) error { return p(r, r.model("model", randmodel.Options{Dim: 1})) }
}

// onVectors tests it in more, where the distance is mostly a bracket.
func onVectors(p pairProperty) func(*request) error {
	return func(r *request) error { return p(r, r.model("model", randmodel.Options{MinDim: 2})) }
}

func (r *request) order(m randmodel.Model) float64 {
	if m.Dim() == 1 {
		return randmodel.Pick(r.Source, "order", 2, 2, 1, 1.5, 3, 4, randmodel.MaxOrder)
	}
	return randmodel.Pick(r.Source, "order", 2, 2, 2, 1, 1.5, 3, 4)
}

// distance runs the command on m and another model. It checks that the result does not contradict itself,
// and that its bracket on the cost meets the one from low to high. An end that is NaN is not known.
func (r *request) distance(m randmodel.Model, low, high float64, args ...string) (row, error) {
	d, err := r.row(append([]string{"distance"}, args...)...)
	if err != nil {
		return nil, err
	}
	cost, costError := d.number("cost"), d.number("cost_error")
	errs := []error{
		ordered("the bracket on the cost", 0, d.number("cost_lower"), cost, d.number("cost_upper")),
		ordered("the bounds on W", 0, d.number("lower"), d.number("bound")),
	}
	root := 1 / d.number("order")
	if !math.IsNaN(low) {
		errs = append(errs,
			ordered("the true cost and its upper end", low, min(d.number("cost_upper"), cost+costError)),
			ordered("the true W* and its upper end", math.Pow(low, root), d.number("extended")+d.number("error")))
	}
	if !math.IsNaN(high) {
		errs = append(errs,
			ordered("the lower end and the true cost", max(d.number("cost_lower"), cost-costError), high),
			ordered("the lower end and the true W*", d.number("extended")-d.number("error"), math.Pow(high, root)))
	}
	if d.has("sup_upper") {
		errs = append(errs,
			ordered("the bracket on the supremum", d.number("sup_lower"), d.number("sup_upper")),
			ordered("W* and its supremum", d.number("extended")-d.number("error"), d.number("sup_upper")))
	}
	return d, cmp.Or(errors.Join(errs...), r.sharp(m, d))
}

// sharp finds a distance between ordinary models inconclusive if its error is too large for it to say much.
func (r *request) sharp(m randmodel.Model, d row) error {
	share := 0.1
	if m.Dim() == 1 {
		share = 1e-7
	}
	_, moment := m.NormMoment(d.number("order"))
	if !r.Ends && d.number("cost_error") > share*max(moment, d.number("cost")) {
		return finding{Inconclusive, fmt.Sprintf("the cost is %g ± %g", d.number("cost"), d.number("cost_error"))}
	}
	return nil
}

// meanGap returns the distance between the means of two models, less what rounding may add.
func meanGap(a, b randmodel.Model) float64 {
	gap := 0.0
	for i := range a.Dim() {
		x, y := a.Moment(i, 1), b.Moment(i, 1)
		gap = math.Hypot(gap, max(0, math.Abs(x-y)-randmodel.Accuracy*(x+y)))
	}
	return gap
}

// doubledJumps: moving each jump s to 2s costs ∫‖s‖ᵖ dν, and the triangle inequality through the
// zero measure shows that nothing costs less.
func doubledJumps(r *request, m randmodel.Model) error {
	p, doubled := r.order(m), m.Scaled(2)
	args := []string{m.String(), doubled.String(), "--order", randmodel.Format(p)}
	if r.Chance("on a set", 0.15) {
		m, doubled, args = m.From(0.25), doubled.From(0.25), append(args, "--set", "0.25:1")
	}
	low, high := m.NormMoment(p)
	d, err := r.distance(m, low, high, args...)
	if err != nil {
		return err
	}
	return ordered("the gap of the means and the bound on W", meanGap(m, doubled), d.number("bound"))
}

// multipliedMass: at order 1 the cost depends on the difference of the measures alone, so
// k times the mass costs (k − 1)·∫‖s‖ dν.
func multipliedMass(r *request, m randmodel.Model) error {
	k := randmodel.Pick(r.Source, "factor", 2, 1.25, 1+1.0/256, 10)
	low, high := m.NormMoment(1)
	_, err := r.distance(m, (k-1)*low, (k-1)*high, m.String(), m.Times(k).String(), "--order", "1")
	return err
}

// twoSpellings: two strings for one law are at distance 0.
func twoSpellings(r *request, m randmodel.Model) error {
	other := m.Respelled(r.Source, randmodel.Options{Ends: r.Ends})
	_, err := r.distance(m, 0, 0, m.String(), other, "--order", randmodel.Format(r.order(m)))
	return err
}

// anyPair: the distance is symmetric, and lies between the difference of the two models'
// distances from the zero measure and the cost of passing through it.
func anyPair(r *request, a randmodel.Model) error {
	b, p := r.model("other", randmodel.Options{Dim: a.Dim()}), r.order(a)
	lowA, highA := a.NormMoment(p)
	lowB, highB := b.NormMoment(p)
	least := max(0, math.Pow(lowA, 1/p)-math.Pow(highB, 1/p), math.Pow(lowB, 1/p)-math.Pow(highA, 1/p))
	forth, err := r.distance(a, math.Pow(least, p), highA+highB, a.String(), b.String(), "--order", randmodel.Format(p))
	if err != nil {
		return err
	}
	if a.Dim() == 1 {
		_, err = r.distance(a, forth.number("cost_lower"), forth.number("cost_upper"), b.String(), a.String(), "--order", randmodel.Format(p))
	}
	return cmp.Or(ordered("the gap of the means and the bound on W", meanGap(a, b), forth.number("bound")), err)
}

// moments returns ∫‖s‖² dν, and the part of it that lies across the diagonal, less what rounding
// may add. The second is NaN if a covariance has no closed form.
func moments(m randmodel.Model) (total, across float64) {
	const mostCoordinates = 12 // each pair takes a quadrature
	total, _ = m.NormMoment(2)
	if m.Dim() > mostCoordinates {
		return total, math.NaN()
	}
	along := 0.0
	for i := range m.Dim() {
		for j := range m.Dim() {
			along += m.Covariance(i, j) / float64(m.Dim())
		}
	}
	return total, max(0, total-along-randmodel.Accuracy*total)
}

// againstComonotone: reaching the diagonal costs at least the second moment across it, and
// at most the passage through the zero measure.
func againstComonotone(r *request) error {
	m := r.model("model", randmodel.Options{MinDim: 2})
	total, across := moments(m)
	_, err := r.distance(m, across, 2*total, m.String())
	return err
}
