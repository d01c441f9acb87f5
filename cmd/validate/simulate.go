package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/plots"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

// A simulation is the flags of simulate.
type simulation struct {
	*app
	draws *int
	opt   sim.Options
	atoms bool
	given *countsFile
	// namesPath is --names, and namesFile its file. That is nil without the flag.
	namesPath string
	namesFile *target
	// further holds the observations in a table of counts, or is nil if the draws are no tables.
	further *[]int
}

// A rowSource is any sampler, of a prior or a posterior.
type rowSource interface {
	Stream(ctx context.Context, n int, encode sim.Encoder, w io.Writer) error
	JumpsPerDraw() float64
	Seed() uint64
}

// A drawer is a sim.Sampler or a sim.AtomSampler.
type drawer interface {
	rowSource
	RelativeError() float64
	Seconds(n int, perValue float64) float64
}

func (a *app) simulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate MODEL",
		Short: "Draw from a model",
		Long: `Draw from a model, a row each, as CSV with a header or, if --out ends in .npy, as
a NumPy array. The series of jumps is cut by one of --tolerance, --jumps,
--threshold and --sticks, --remainder says what stands in for the rest, and the error
that remains is reported on standard error. So is the seed, which is a fresh one unless
--seed gives it.

With --given, the draws are of the posterior. A row holds each species' weight in each
group, and last that of all the unseen; with --atoms, a species' location is its number.

With --observations, a draw is a table of counts: a row for each species that it shows,
with the draw's number and its own. With --given too, these are further observations.`,
		Example: `  validate simulate additive:d=3,z=0.5 -n 1e6 --out draws.npy
  validate simulate gamma:mass=10 --jumps 100 --remainder drop
  validate simulate compound:phi=2 --sets 0.2,0.3,0.5 --normalize
  validate simulate beta:c=1+x --path 40 -n 20
  validate simulate clayton:theta=2,mass=5 --atoms --plot atoms.png
  validate simulate dirichlet:mass=2 --atoms --normalize --sticks 50 --remainder last
  validate simulate hierarchical:alpha=2 --given counts.csv -n 1e4
  validate simulate compound:phi=1 --observations 100,50`,
		Args: arguments(1, 1),
	}
	s := &simulation{app: a, draws: wholeFlag(cmd, "draws", "n", 0, 1, maxDraws, "number of draws (default 1000, or 1 with --atoms or --observations)")}
	form := formFlags(cmd)
	s.given = a.givenFlags(cmd)
	s.further = furtherFlag(cmd, "draw tables of counts with so many observations")
	choiceFlag(cmd, &a.format, "format", []string{"csv", "npy"}, "how to write draws (default: by the ending of --out, else csv)")
	textFlag(cmd, &a.out, "out", "FILE", "write to this file, not to standard output")
	textFlag(cmd, &s.namesPath, "names", "FILE", "write the columns' names, which .npy lacks, to this file as a JSON list")
	textFlag(cmd, &a.plot, "plot", "FILE", "with --atoms, draw the first draw in this .svg, .png or .pdf file")
	cmd.Flags().Var(a.seedValue(""), "seed", "seed of the random numbers (default: a fresh one, which is reported)")
	a.workFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := s.settle(cmd, form); err != nil {
			return err
		}
		return s.run(cmd.Context(), args[0])
	}
	return cmd
}

// settle refuses flags that do not go together, and fills in the defaults.
func (s *simulation) settle(cmd *cobra.Command, form *form) (err error) {
	if *s.further != nil {
		const reason = "does not apply to --observations, which draws tables of counts, with no cut"
		if err := refuse(cmd, reason, append(formNames(), "plot")...); err != nil {
			return err
		}
	}
	s.opt, s.atoms, err = form.options()
	if err != nil {
		return err
	}
	if err := s.given.settle(); err != nil {
		return err
	}
	if cmd.Flags().Changed("seed") {
		s.opt.Seed, s.opt.FixedSeed = s.seed, true
	}
	if s.format == "" && samplefile.FormatOf(s.out) == samplefile.NPY {
		s.format = "npy"
	}
	switch {
	case s.format == "" && results.FormatOf(s.out) == results.JSON:
		return errors.New("simulate writes CSV or .npy, not JSON: give --out one of those endings")
	case s.ragged():
		*s.draws = max(*s.draws, 1)
		return nil
	case *s.draws == 0:
		*s.draws = 1000
	}
	return refuse(cmd, "needs --atoms", "plot")
}

// ragged reports whether a draw takes any number of rows, and not one.
func (s *simulation) ragged() bool { return s.atoms || *s.further != nil }

func (s *simulation) run(ctx context.Context, text string) error {
	d, err := s.newDelivery()
	if err != nil {
		return err
	}
	defer d.abort()
	if s.namesFile, err = d.add(s.namesPath); err != nil {
		return err
	}
	if s.format == "npy" && s.ragged() && (d.out == nil || d.out.isStream()) {
		return errors.New("--atoms or --observations as .npy needs --out with a file: the number of rows is known only at the end")
	}
	if s.given.isSet() || *s.further != nil {
		return s.runGiven(ctx, d, text)
	}
	var model crv.Model
	sampler, err := await(ctx, func() (_ drawer, err error) {
		model, err = s.parseModel(text)
		if err != nil {
			return nil, err
		}
		return s.newDrawer(model, s.options(d))
	})
	if err != nil {
		return s.withFlags(err)
	}
	if err := s.admitRows(sampler); err != nil {
		return err
	}
	s.warnIfLong(sampler)
	if err := d.write(func(w io.Writer) error { return s.stream(ctx, sampler, s.columns(model.Dim()), w) }); err != nil {
		return err
	}
	s.progress.stop()
	d.figure = func([]results.Record) (chart.Figure, error) {
		first, err := sampler.(*sim.AtomSampler).Sample(ctx, 1)
		if err != nil {
			return chart.Figure{}, err
		}
		from, to := model.Set()
		return plots.Atoms(model.String(), model.Dim(), from, to, first[0].Locations, first[0].Jumps), nil
	}
	if err := d.finish(ctx, nil); err != nil {
		return err
	}
	s.describe(model, sampler)
	return nil
}

// options returns those of the sampler. A bar would garble rows that go to the screen.
func (s *simulation) options(d *delivery) sim.Options {
	opt := s.opt
	opt.Workers = s.workers
	if d.out != nil || !isTerminal(s.screen()) {
		opt.Progress = s.progress.update
	}
	return opt
}

func (s *simulation) newDrawer(model crv.Model, opt sim.Options) (drawer, error) {
	const manySets = 50
	if sets := max(len(opt.Sets), opt.Path); sets >= manySets && !model.Homogeneous() && !sim.HasExactSums(model, opt) && !s.quiet {
		s.say("each of the %d sets needs tables of its own, which may take some seconds; "+
			"fewer --sets or a shorter --path would shorten it", sets)
	}
	if s.atoms {
		return sim.NewAtoms(model, nil, opt)
	}
	return sim.New(model, opt)
}
