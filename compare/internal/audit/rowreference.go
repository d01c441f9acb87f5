package audit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/tally"
)

// byReference holds rows against reference draws of their law, by two-sample tests.
func (t *rows) byReference(ctx context.Context, r *report, level float64) error {
	reference, err := t.reference(ctx, referenceDraws(r.draws))
	if err != nil {
		return err
	}
	err = t.twoSample(ctx, r, t.features(), t.sample, reference, (1-distributionAlpha)*level)
	if err != nil {
		return err
	}
	return t.byColumns(ctx, r, reference, distributionAlpha*level)
}

// reference draws up to n rows of the claim.
func (t *rows) reference(ctx context.Context, n int) (empirical.Sample, error) {
	sampler, err := t.Law.NewSampler(t.cheapest())
	if err != nil {
		return empirical.Sample{}, fmt.Errorf("the reference draws: %w", err)
	}
	width := float64(t.row().Width(t.layout.Dim))
	n = affordable(n, sampler.JumpsPerDraw()*float64(t.layout.Dim)+width, width)
	values, err := sampler.Sample(ctx, n)
	return empirical.Sample{Dim: t.sample.Dim, Points: t.withMass(t.steps(values))}, err
}

// features lists each column, the sum and the difference of each pair, and the row's sum.
func (t *rows) features() (features []feature) {
	units := slices.Repeat([]float64{1}, t.sample.Dim)
	if !t.Normalize && t.hasLevyMeasure() {
		series := series.New(t.model(), false)
		for c := range units {
			units[c] = series.SpreadOf(0) / series.SpreadOf(c%t.layout.Dim)
		}
	}
	add := func(family, name string, columns []int, factors []float64) {
		combination := func(row []float64) tally.Span {
			var sum, errorBound float64
			for k, c := range columns {
				sum, errorBound = sum+factors[k]*row[c], errorBound+math.Abs(factors[k])*t.rounding.ErrorBound(row[c])
			}
			return tally.Around(sum, errorBound)
		}
		features = append(features, feature{family: family, name: name, boundsEffect: len(columns) == 1, of: combination})
	}
	for c := range units {
		add("marginals", t.columnName(c), []int{c}, []float64{1})
	}
	for i, j := range t.layout.Pairs {
		family := pick(i/t.layout.Dim == j/t.layout.Dim, "dependence", "sets")
		pair := t.layout.Pair(i, j) + pick(units[i] == units[j], "", ", on one scale,")
		add(family, "the sum of "+pair, []int{i, j}, []float64{1, units[j] / units[i]})
		add(family, "the difference of "+pair, []int{i, j}, []float64{1, -units[j] / units[i]})
	}
	if len(units) > 2 && !t.Normalize {
		add("joint law", "the sum of a row", evenlySpaced(len(units), len(units)), units)
	}
	return features
}

// storedReference draws up to n rows of the claim, as a file would hold them. It prefers
// a short plain series, which keeps the ties that a table of the remainder may not.
func (t *rows) storedReference(ctx context.Context, n int) (empirical.Sample, error) {
	const longestSeries = 1e4
	opt := t.Options
	opt.Truncation.Mean = !opt.Truncation.Drop
	sampler, err := t.Law.NewSampler(opt)
	if err != nil || sampler.JumpsPerDraw() > longestSeries {
		sampler, err = t.Law.NewSampler(t.Options)
	}
	if err != nil {
		return empirical.Sample{}, err
	}
	width := float64(t.row().Width(t.layout.Dim))
	values, err := sampler.Sample(ctx, min(n, affordable(n, sampler.WorkPerDraw()+width, width)))
	return empirical.Sample{Dim: int(width), Points: values}, err
}
