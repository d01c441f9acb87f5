package audit

import (
	"context"
	"fmt"

	"github.com/crvsim/crvsim/compare/internal/weights"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/sim"
)

// mostMoments is the most columns whose exact moments are computed. The reference sees all.
const mostMoments = 6

// byMoments tests normalised weights against their exact moments.
func (c Claim) byMoments(ctx context.Context, r *report, columns []weights.Column, level float64) error {
	result, err := weights.Test(ctx, columns, level, c.Workers)
	if result != nil {
		r.add("moments", result.Statistic)
		r.alsoDetects(result.Mass)
		if factor := result.MassFactor; factor > 0 && c.hasLevyMeasure() {
			c.suspectMass(r, factor, fmt.Sprintf("%s, as if the mass, or concentration, were %.3g times that of the model",
				result.Finding, factor))
		}
	}
	return err
}

// alsoDetects notes an error in the mass that would be caught, where a pass does not rest on it.
func (r *report) alsoDetects(mass func(times float64) float64) {
	r.effects = append(r.effects, func(times float64, u *Unseen) {
		if size := mass(times); size < 1 {
			u.Mass = size
		}
	})
}

// coordinates shares the work on moments among the coordinates of a class.
func (c Claim) coordinates() []*weights.Coordinate {
	coordinates := make([]*weights.Coordinate, c.Law.Dim())
	model, _ := c.mixedModel()
	for _, class := range series.Classes(model) {
		shared := weights.NewCoordinate(model.MarginalOf(class[0]), series.FactorOf(model))
		for _, i := range class {
			coordinates[i] = shared
		}
	}
	return coordinates
}

// weights picks the columns whose moments are tested.
func (t *rows) weights() (columns []weights.Column) {
	coordinates := t.coordinates()
	from, to := t.Law.Set()
	for _, c := range evenlySpaced(t.sample.Dim, mostMoments) {
		set, i := t.sets[c/t.layout.Dim], c%t.layout.Dim
		a, b := set.Set()
		column := weights.Column{
			Name: "the weight of " + t.layout.Name(c), Coordinate: coordinates[i], Share: (b - a) / (to - from),
			Values: Column(t.sample, c), Cut: sim.DefaultTolerance, Rounding: t.rounding.ErrorBound(1),
		}
		if model, _ := t.mixedModel(); !model.Homogeneous() {
			column.Set = new(set.MarginalOf(i))
		}
		columns = append(columns, column)
	}
	return columns
}

// squares gives the sums of some coordinates' squared weights, whose mean is known.
func (m atomSample) squares() (columns []weights.Column) {
	coordinates := m.coordinates()
	for _, i := range evenlySpaced(m.dim, mostMoments) {
		c := weights.Column{
			Name:       "the sum of the squared weights" + pick(m.dim > 1, fmt.Sprintf(" of coordinate %d", i+1), ""),
			Coordinate: coordinates[i], Squares: true, Cut: sim.DefaultTolerance,
		}
		for draw := range m.draws() {
			squares := m.product(draw, i, i)
			c.Values, c.Rounding = append(c.Values, squares.Middle()), max(c.Rounding, squares.Radius())
		}
		columns = append(columns, c)
	}
	return columns
}
