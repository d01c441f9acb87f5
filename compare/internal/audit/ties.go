package audit

import (
	"context"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

// storedReference draws up to n rows of the claim, as a file would hold them. It prefers
// a short plain series, which keeps the ties that a table of the remainder may not.
func (t *rows) storedReference(ctx context.Context, n int) (empirical.Sample, error) {
	const longestSeries = 1e4
	opt := t.Options
	opt.Truncation.Mean = !opt.Truncation.Drop
	sampler, err := sim.New(t.Model, opt)
	if err != nil || sampler.JumpsPerDraw() > longestSeries {
		sampler, err = sim.New(t.Model, t.Options)
	}
	if err != nil {
		return empirical.Sample{}, err
	}
	width := float64(sampler.Width())
	values, err := sampler.Sample(ctx, min(n, affordable(n, sampler.WorkPerDraw()+width, width)))
	return empirical.Sample{Dim: sampler.Width(), Points: values}, err
}

// summarisedReference draws the summaries of up to n measures of the claim.
func (m atomSample) summarisedReference(ctx context.Context, n int) (empirical.Sample, error) {
	reference, err := m.referenceAtoms(ctx, n)
	if err != nil {
		return empirical.Sample{}, err
	}
	return reference.summary(), nil
}
