package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/plots"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/outfile"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

// A simulation is the flags of simulate.
type simulation struct {
	*app
	draws *int
	opt   sim.Options
	atoms bool
}

// A drawer is a sim.Sampler or a sim.AtomSampler.
type drawer interface {
	Stream(ctx context.Context, n int, encode sim.Encoder, w io.Writer) error
	JumpsPerDraw() float64
	RelativeError() float64
	Seed() uint64
	Seconds(n int, perValue float64) float64
}

func (a *app) simulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate MODEL",
		Short: "Draw from a model",
		Long: `Draw from a model, a row each, as CSV with a header or, if --out ends in .npy, as
a NumPy array. The series of jumps is cut by one of --tolerance, --jumps and
--threshold, --remainder says what stands in for the rest, and the error that
remains is reported on standard error. So is the seed, which is a fresh one unless
--seed gives it.`,
		Example: `  validate simulate additive:d=3,z=0.5 -n 1e6 --out draws.npy
  validate simulate gamma:mass=10 --jumps 100 --remainder drop
  validate simulate compound:phi=2 --sets 0.2,0.3,0.5 --normalize
  validate simulate beta:c=1+x --path 40 -n 20
  validate simulate clayton:theta=2,mass=5 --atoms --plot atoms.png`,
		Args: arguments(1, 1),
	}
	s := &simulation{app: a, draws: wholeFlag(cmd, "draws", "n", 0, 1, maxDraws, "number of draws (default 1000, or 1 with --atoms)")}
	form := formFlags(cmd)
	choiceFlag(cmd, &a.format, "format", []string{"csv", "npy"}, "how to write draws (default: by the ending of --out, else csv)")
	textFlag(cmd, &a.out, "out", "FILE", "write to this file, not to standard output")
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
	if s.opt, s.atoms, err = form.options(); err != nil {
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
	case s.atoms:
		*s.draws = max(*s.draws, 1)
		return nil
	case *s.draws == 0:
		*s.draws = 1000
	}
	return refuse(cmd, "needs --atoms", "plot")
}

func (s *simulation) run(ctx context.Context, text string) error {
	d, err := s.newDelivery()
	if err != nil {
		return err
	}
	defer d.abort()
	if s.format == "npy" && s.atoms && (d.out == nil || d.out.isStream()) {
		return errors.New("--atoms as .npy needs --out with a file: the number of rows is known only at the end")
	}
	var model crv.Model
	sampler, err := await(ctx, func() (_ drawer, err error) {
		if model, err = s.parseModel(text); err != nil {
			return nil, err
		}
		return s.newDrawer(model, d.out != nil || !isTerminal(s.screen()))
	})
	if err != nil {
		return err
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
		return plots.Atoms(model.String(), model.Dim(), first[0].Locations, first[0].Jumps), nil
	}
	if err := d.finish(ctx, nil); err != nil {
		return err
	}
	s.describe(model, sampler)
	return nil
}

// newDrawer prepares the draws. A bar would garble rows that go to the screen.
func (s *simulation) newDrawer(model crv.Model, withBar bool) (drawer, error) {
	opt := s.opt
	opt.Workers = s.workers
	if withBar {
		opt.Progress = s.progress.update
	}
	if sets := max(len(opt.Sets), opt.Path); sets >= 50 && !model.Homogeneous() && !s.quiet {
		s.say("each of the %d sets needs tables of its own, which may take some seconds; fewer --sets or a shorter --path would shorten it", sets)
	}
	if s.atoms {
		return sim.NewAtoms(model, nil, opt)
	}
	return sim.New(model, opt)
}

func (s *simulation) columns(dim int) []string {
	var names []string
	if s.atoms {
		names = []string{"draw", "location"}
	}
	for set := range max(1, len(s.opt.Sets), s.opt.Path) {
		prefix := "x"
		if s.opt.Sets != nil {
			prefix = fmt.Sprintf("set%d_x", set+1)
		} else if s.opt.Path > 0 {
			prefix = fmt.Sprintf("t%d_x", set+1)
		}
		for i := range dim {
			names = append(names, prefix+strconv.Itoa(i+1))
		}
	}
	return names
}

func (s *simulation) stream(ctx context.Context, sampler drawer, names []string, w io.Writer) error {
	format := samplefile.CSV
	if s.format == "npy" {
		format = samplefile.NPY
	}
	encoder, err := samplefile.NewEncoder(format, names)
	if err != nil {
		return err
	}
	if file, ok := w.(*outfile.File); ok && format == samplefile.NPY && !s.atoms {
		file.Reserve(8 * int64(*s.draws) * int64(len(names)))
	}
	var values atomic.Int64
	out := &headedWriter{w, encoder.Header(int64(*s.draws))}
	err = sampler.Stream(ctx, *s.draws, func(dst []byte, rows []float64) []byte {
		values.Add(int64(len(rows)))
		return encoder.Append(dst, rows)
	}, out)
	if err == nil {
		_, err = out.Write(nil) // there may have been no atoms
	}
	if err == nil && format == samplefile.NPY && s.atoms {
		_, err = w.(io.WriterAt).WriteAt(encoder.Header(values.Load()/int64(len(names))), 0)
	}
	return err
}

// A headedWriter holds its header back, so that a refused request prints nothing.
type headedWriter struct {
	w      io.Writer
	header []byte
}

func (h *headedWriter) Write(p []byte) (int, error) {
	if h.header != nil {
		if _, err := h.w.Write(h.header); err != nil {
			return 0, err
		}
		h.header = nil
	}
	if len(p) == 0 {
		return 0, nil
	}
	return h.w.Write(p)
}

// warnIfLong says what would shorten a request that will take more than a few seconds.
func (s *simulation) warnIfLong(sampler drawer) {
	const patience, textPerValue = 4, 70e-9 // seconds
	drawing := sampler.Seconds(*s.draws, 0)
	seconds := drawing
	if s.format != "npy" {
		seconds = sampler.Seconds(*s.draws, textPerValue)
	}
	cut, advice := s.opt.Truncation, "a larger --tolerance"
	switch {
	case s.quiet || seconds < patience:
		return
	case seconds > 2*drawing:
		advice = "--out FILE.npy"
	case sampler.JumpsPerDraw() < 30*float64(max(1, len(s.opt.Sets), s.opt.Path)):
		advice = "a smaller -n"
	case cut.Jumps > 0:
		advice = "fewer --jumps"
	case cut.Threshold > 0:
		advice = "a larger --threshold"
	case s.atoms && !cut.Mean:
		advice = "--remainder mean, or a larger --tolerance,"
	case !s.atoms && (cut.Mean || cut.Drop):
		advice = "--remainder law, or a larger --tolerance,"
	}
	s.say("this will take about %v, at %s jumps a draw; %s would shorten it", roughly(seconds), jumpsPerDraw(sampler), advice)
}

// roughly keeps two digits of a time.
func roughly(seconds float64) time.Duration {
	unit := max(1, math.Pow(10, math.Floor(math.Log10(seconds))-1))
	return time.Duration(math.Round(seconds/unit)*unit) * time.Second
}

func jumpsPerDraw(sampler drawer) string {
	jumps := sampler.JumpsPerDraw()
	if jumps < 1 {
		return strconv.FormatFloat(jumps, 'g', 2, 64)
	}
	return strconv.FormatFloat(math.Round(jumps*10)/10, 'f', -1, 64)
}

// describe reports what the rows cannot hold: their origin and their error.
func (s *simulation) describe(model crv.Model, sampler drawer) {
	if s.quiet {
		return
	}
	remainder, bound := "mean added", ""
	totals, _ := sampler.(*sim.Sampler)
	switch {
	case s.opt.RemainderRow:
		remainder = "mean in the rows at location -1"
	case s.atoms || s.opt.Truncation.Drop:
		remainder = "dropped"
	case totals.ByLaw():
		remainder, bound = "drawn from its law", "at most "
	}
	scale := "the standard deviation"
	if math.IsInf(model.Marginal().Moment(2), 1) {
		scale = "a typical largest jump"
	}
	if s.opt.Normalize {
		scale += ", before normalizing"
	}
	name := model.String()
	if s.set != "" {
		name += " on " + s.set
	}
	s.say("%s, seed %d: %s jumps a draw, remainder %s", name, sampler.Seed(), jumpsPerDraw(sampler), remainder)
	s.say("truncation error (root mean square): %s%.2g of %s", bound, sampler.RelativeError(), scale)
	if atoms, ok := sampler.(*sim.AtomSampler); ok && !s.opt.RemainderRow {
		s.warnIfCoarse(atoms)
	}
}
