package main

import (
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/plots"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/posterior"
)

// A posteriorDrawer is a posterior.Sampler or a posterior.AtomSampler.
type posteriorDrawer interface {
	rowSource
	LatentError() float64
}

// runGiven writes draws of the posterior.
func (s *simulation) runGiven(ctx context.Context, d *delivery, text string) error {
	post, err := s.given.posterior(ctx, text, s.set, s.workers)
	if err != nil {
		return err
	}
	opt := s.options(d)
	sampler, err := await(ctx, func() (posteriorDrawer, error) {
		if s.atoms {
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
	model, names := post.Model(), posteriorColumns(post.Data(), s.atoms)
	if err := d.write(func(w io.Writer) error { return s.stream(ctx, sampler, names, w) }); err != nil {
		return err
	}
	s.progress.stop()
	title := model.String() + " given " + s.given.name()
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
	s.say("%s, seed %d: %d species in %d groups, %s jumps a draw", title, sampler.Seed(), len(post.Data().Counts), model.Dim(), jumpsPerDraw(sampler))
	if latent := sampler.LatentError(); latent > 0 {
		s.say("error of the latent rates' law (total variation): about %.1g", latent)
	}
	return nil
}

// posteriorColumns returns the header of posterior draws: SPECIES_GROUP, or the groups of atoms.
// Where the table's names would give two columns one name, numbers stand in.
func posteriorColumns(data posterior.Data, atoms bool) []string {
	groups := orNumbered(data.Groups, "x", len(data.Counts[0]))
	var names []string
	if atoms {
		names = slices.Concat(atomColumns, groups)
	} else {
		for _, species := range slices.Concat(orNumbered(data.Species, "species", len(data.Counts)), []string{"unseen"}) {
			for _, group := range groups {
				names = append(names, species+"_"+group)
			}
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		return posteriorColumns(posterior.Data{Counts: data.Counts}, atoms)
	}
	return names
}

func orNumbered(names []string, prefix string, count int) []string {
	if names != nil {
		return names
	}
	for k := range count {
		names = append(names, prefix+strconv.Itoa(k+1))
	}
	return names
}
