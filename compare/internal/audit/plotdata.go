package audit

import (
	"context"
	"errors"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/sim"
)

// A View holds a sample and reference draws, with a row for each draw, to be plotted.
type View struct {
	Sample, Reference empirical.Sample
	Names             []string
	// Pairs lists a few pairs of columns, if the reference has their dependence.
	Pairs []NamedPair
}

// A NamedPair is two columns.
type NamedPair struct {
	Name string
	I, J int
}

const (
	viewDraws     = 1 << 16
	leastViewed   = 1000
	mostViewPairs = 3
)

// NewView returns the columns of the sample or, for atoms, each coordinate's largest jump.
func NewView(ctx context.Context, c Claim, sample empirical.Sample) (View, error) {
	c, err := c.withWidth(sample.Dim)
	if err != nil {
		return View{}, err
	}
	if c.Thin == AutoThin {
		c.Thin = 1 // quantiles need no independence
	}
	if err := c.admit(ctx, sample); err != nil {
		return View{}, err
	}
	c.Seed = referenceSeed(c.Seed, sample.Points)
	if law, ok := c.Law.(Posterior); ok {
		return c.viewPosterior(ctx, law, sample)
	}
	if c.Atoms {
		return c.viewAtoms(ctx, sample)
	}
	byHand := c.cutByHand()
	if !byHand {
		c.Truncation = sim.Truncation{Tolerance: 0.01} // finer than a plot shows
	}
	t, _, err := c.readRows(sample)
	if err != nil {
		return View{}, err
	}
	if t.layout.Sets == 0 {
		return View{}, errors.New("the model has no mass on these sets, so there is nothing to plot")
	}
	v := newView(t.layout, "")
	v.Sample = t.sample
	v.Reference, err = t.reference(ctx, viewDraws)
	if (err != nil || v.Reference.Len() < leastViewed) && !byHand && c.hasLevyMeasure() {
		// Independent coordinates cost the same at any mass.
		t.Law, v.Pairs = Prior{t.model().Independent()}, nil
		v.Reference, err = t.reference(ctx, viewDraws)
	}
	return v, err
}

func newView(layout laplace.Layout, prefix string) (v View) {
	for c := range layout.Width() {
		v.Names = append(v.Names, prefix+layout.Name(c))
	}
	for i, j := range layout.Pairs {
		v.Pairs = append(v.Pairs, NamedPair{layout.Pair(i, j), i, j})
		if len(v.Pairs) == mostViewPairs {
			break
		}
	}
	return v
}

// viewPosterior shows the first few pools, which start with each group's unseen.
func (c Claim) viewPosterior(ctx context.Context, law Posterior, sample empirical.Sample) (View, error) {
	const mostViewed = 8
	t, err := c.readPosterior(law, sample)
	if err != nil {
		return View{}, err
	}
	sampler, err := t.newSampler(ctx)
	if err != nil {
		return View{}, err
	}
	t.pools = t.pools[:min(len(t.pools), mostViewed)]
	v := View{Sample: t.summarise(t.sample), Names: slice.Map(t.pools, t.place)}
	for a, b := range t.pairs {
		if len(v.Pairs) < mostViewPairs {
			v.Pairs = append(v.Pairs, NamedPair{v.Names[a] + " and " + v.Names[b], a, b})
		}
	}
	v.Reference, err = t.reference(ctx, sampler, min(viewDraws, referenceDraws(t.sample.Len())))
	return v, err
}

func (c Claim) viewAtoms(ctx context.Context, sample empirical.Sample) (View, error) {
	m, err := c.readAtomSample(sample)
	if err != nil {
		return View{}, err
	}
	reference, err := m.referenceAtoms(ctx, min(viewDraws, referenceDraws(m.draws())))
	if err != nil {
		return View{}, err
	}
	v := newView(laplace.Layout{Dim: m.dim, Sets: 1}, "largest of ")
	v.Sample, v.Reference = m.largestJumps(), reference.largestJumps()
	return v, nil
}

func (a *atoms) largestJumps() empirical.Sample {
	rows := empirical.Sample{Dim: a.dim}
	for draw := range a.draws() {
		for i := range a.dim {
			rows.Points = append(rows.Points, a.largest(draw, i))
		}
	}
	return rows
}
