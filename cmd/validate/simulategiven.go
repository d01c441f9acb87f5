package main

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/plots"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/sim"
)

// A posteriorDrawer is any sampler of package posterior.
type posteriorDrawer interface {
	rowSource
	LatentError() float64
}

// runGiven writes draws of the posterior, or tables of counts. Those need no data.
func (s *simulation) runGiven(ctx context.Context, d *delivery, text string) error {
	post, err := s.given.posterior(ctx, text, s.set, s.workers)
	if err != nil {
		return err
	}
	model, opt := post.Model(), s.options(d)
	further, err := forEachGroup("--observations", *s.further, model.Dim())
	if err != nil {
		return err
	}
	sampler, err := await(ctx, func() (posteriorDrawer, error) {
		switch {
		case further != nil:
			return post.NewTableSampler(ctx, further, opt)
		case s.atoms:
			return post.NewAtomSampler(ctx, opt)
		}
		return post.NewSampler(ctx, opt)
	})
	if err != nil {
		return s.withFlags(err)
	}
	if err := s.admitRows(sampler); err != nil {
		return err
	}
	names := s.posteriorColumns(post.Data(), model.Dim())
	if err := d.write(func(w io.Writer) error { return s.stream(ctx, sampler, names, w) }); err != nil {
		return err
	}
	s.progress.stop()
	title := model.String()
	if s.given.isSet() {
		title += " given " + s.given.name()
	}
	d.figure = func([]results.Record) (chart.Figure, error) {
		first, err := sampler.(*posterior.AtomSampler).Sample(ctx, 1)
		if err != nil {
			return chart.Figure{}, err
		}
		return plots.PosteriorAtoms(title, names[len(atomColumns):], first[0].Locations, first[0].Jumps), nil
	}
	if err := d.finish(ctx, nil); err != nil || s.quiet {
		return err
	}
	if further != nil {
		s.say("%s, seed %d: tables of counts", title, sampler.Seed())
		s.say("%s0 (no series is cut)", truncationNote)
	} else {
		s.say("%s, seed %d: %s jumps a draw", title, sampler.Seed(), jumpsPerDraw(sampler))
		s.say("%sat most %.2g of the unseen jumps' root sum of squares", truncationNote, cmp.Or(opt.Truncation.Tolerance, sim.DefaultTolerance))
	}
	if latent := sampler.LatentError(); latent > 0 {
		s.say("error of the latent rates' law (total variation): about %.1g", latent)
	}
	return nil
}

// posteriorColumns returns the header: SPECIES_GROUP for a row of weights, and otherwise the groups.
// Where the table's names would give two columns one name, numbers stand in.
func (s *simulation) posteriorColumns(data posterior.Data, dim int) []string {
	groups := data.GroupColumns(dim)
	var names []string
	switch {
	case *s.further != nil:
		names = slices.Concat([]string{"draw", "species"}, groups)
	case s.atoms:
		names = slices.Concat(atomColumns, groups)
	default:
		return data.Columns(dim)
	}
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		return s.posteriorColumns(posterior.Data{Counts: data.Counts}, dim)
	}
	return names
}
