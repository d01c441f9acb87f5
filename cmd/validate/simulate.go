package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"sync/atomic"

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
	draws, jumps         *int
	tolerance, threshold *float64
	remainder            string
	sets                 []float64
	atoms, normalize     *bool
}

// A drawer is a sim.Sampler or a sim.AtomSampler.
type drawer interface {
	Stream(ctx context.Context, n int, encode sim.Encoder, w io.Writer) error
	JumpsPerDraw() float64
	RelativeError() float64
}

func (a *app) simulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate MODEL",
		Short: "Draw from a model",
		Long: `Draw from a model, a row each, as CSV with a header or, if --out ends in .npy, as
a NumPy array. The series of jumps is cut by one of --tolerance, --jumps and
--threshold, and the error of that cut is reported on standard error.`,
		Example: `  validate simulate additive:d=3,z=0.5 -n 1e6 --out draws.npy
  validate simulate gamma:mass=10 --jumps 100 --remainder drop
  validate simulate compound:phi=2 --sets 0.2,0.3,0.5 --normalize
  validate simulate clayton:theta=2,mass=5 --atoms --plot atoms.png`,
		Args: arguments(1, 1),
	}
	s := &simulation{
		app:       a,
		draws:     wholeFlag(cmd, "draws", "n", 0, 1, maxDraws, "number of draws (default 1000, or 1 with --atoms)"),
		tolerance: numberFlag(cmd, "tolerance", sim.DefaultTolerance, fraction, "root mean squared error, as a share of the standard deviation"),
		jumps:     wholeFlag(cmd, "jumps", "", 0, 1, sim.MaxWorkPerDraw, "keep so many of the largest jumps"),
		threshold: numberFlag(cmd, "threshold", 0, positive, "keep the jumps above this size"),
		atoms:     cmd.Flags().Bool("atoms", false, "write each jump and its location, uniform on (0, 1)"),
		normalize: cmd.Flags().Bool("normalize", false, "divide each coordinate by its total; needs --sets or --atoms"),
	}
	choiceFlag(cmd, &s.remainder, "remainder", []string{"mean", "drop"}, "add the mean of the jumps left out (default), or drop them")
	cmd.Flags().Var(&checkedValue{"A,B", "", s.setShares}, "sets", "evaluate on disjoint sets with these shares of the mass")
	choiceFlag(cmd, &a.format, "format", []string{"csv", "npy"}, "how to write draws (default: by the ending of --out, else csv)")
	textFlag(cmd, &a.out, "out", "FILE", "write to this file, not to standard output")
	textFlag(cmd, &a.plot, "plot", "FILE", "with --atoms, draw the first draw in this .svg, .png or .pdf file")
	a.seedFlag(cmd)
	a.workFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := s.settle(cmd); err != nil {
			return err
		}
		return s.run(cmd.Context(), args[0])
	}
	return cmd
}

func (s *simulation) setShares(text string) (string, error) {
	s.sets = nil
	for word := range strings.SplitSeq(text, ",") {
		share, err := positive.parse(word)
		if err != nil {
			return "", errors.New("give shares above 0 that add up to at most 1, as in 0.2,0.3,0.5")
		}
		s.sets = append(s.sets, share)
	}
	return text, nil
}

// settle refuses flags that do not go together, and fills in the defaults.
func (s *simulation) settle(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	if given("jumps") || given("threshold") {
		if given("tolerance") || given("jumps") && given("threshold") {
			return errors.New("give only one of --tolerance, --jumps and --threshold")
		}
		*s.tolerance = 0
	}
	if s.format == "" && samplefile.FormatOf(s.out) == samplefile.NPY {
		s.format = "npy"
	}
	switch {
	case s.format == "" && results.FormatOf(s.out) == results.JSON:
		return errors.New("simulate writes CSV or .npy, not JSON: give --out one of those endings")
	case *s.normalize && !*s.atoms && s.sets == nil:
		return errors.New("--normalize needs --sets or --atoms: the whole space always has probability 1")
	case *s.atoms && s.remainder == "mean":
		return errors.New("--remainder mean does not apply to --atoms: a list of jumps has no place for it")
	case *s.atoms:
		*s.draws = max(*s.draws, 1)
		return refuse(cmd, "does not apply to --atoms: their locations give any set's measure", "sets")
	case !given("draws"):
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
	if s.format == "npy" && *s.atoms && (d.out == nil || d.out.isStream()) {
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
	opt := sim.Options{
		Truncation: sim.Truncation{Tolerance: *s.tolerance, Jumps: *s.jumps, Threshold: *s.threshold, Drop: s.remainder == "drop"},
		Sets:       s.sets, Normalize: *s.normalize, Seed: s.seed, Workers: s.workers,
	}
	if withBar {
		opt.Progress = s.progress.update
	}
	if *s.atoms {
		return sim.NewAtoms(model, nil, opt)
	}
	return sim.New(model, opt)
}

func (s *simulation) columns(dim int) []string {
	var names []string
	if *s.atoms {
		names = []string{"draw", "location"}
	}
	for set := range max(1, len(s.sets)) {
		prefix := "x"
		if s.sets != nil {
			prefix = fmt.Sprintf("set%d_x", set+1)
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
	var values atomic.Int64
	out := &headedWriter{w, encoder.Header(int64(*s.draws))}
	err = sampler.Stream(ctx, *s.draws, func(dst []byte, rows []float64) []byte {
		values.Add(int64(len(rows)))
		return encoder.Append(dst, rows)
	}, out)
	if err == nil {
		_, err = out.Write(nil) // there may have been no atoms
	}
	if err == nil && format == samplefile.NPY && *s.atoms {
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

// describe reports what the rows cannot hold: their origin and their error.
func (s *simulation) describe(model crv.Model, sampler drawer) {
	if s.quiet {
		return
	}
	remainder := "mean added"
	if *s.atoms || s.remainder == "drop" {
		remainder = "dropped"
	}
	scale := "the standard deviation"
	if math.IsInf(model.Covariance(0, 0), 1) {
		scale = "a typical largest jump"
	}
	if *s.normalize {
		scale += ", before normalizing"
	}
	jumps := sampler.JumpsPerDraw()
	s.say("%s, seed %d: %s jumps a draw, remainder %s", model, s.seed, results.Exact(math.Round(jumps*10)/10), remainder)
	s.say("truncation error (root mean square): %.2g of %s", sampler.RelativeError(), scale)
}
