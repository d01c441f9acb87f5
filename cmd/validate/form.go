package main

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/sim"
)

// A form is the flags that say what simulate writes, and so what check reads.
type form struct {
	cmd                  *cobra.Command
	jumps, path          *int
	tolerance, threshold *float64
	remainder            string
	sets                 []float64
	atoms, normalize     *bool
}

func formFlags(cmd *cobra.Command) *form {
	f := &form{
		cmd: cmd,
		tolerance: numberFlag(cmd, "tolerance", sim.DefaultTolerance, fraction,
			"root mean squared error, as a share of the standard deviation"),
		jumps:     wholeFlag(cmd, "jumps", "", 0, 1, sim.MaxWorkPerDraw, "keep so many of the largest jumps"),
		threshold: numberFlag(cmd, "threshold", 0, positive, "keep the jumps above this size"),
		path:      wholeFlag(cmd, "path", "", 0, 1, sim.MaxSets, "the measure up to each of so many equally spaced locations"),
		atoms:     cmd.Flags().Bool("atoms", false, "a row for each jump, with its location"),
		normalize: cmd.Flags().Bool("normalize", false, "each coordinate over its total; needs --sets, --path or --atoms"),
	}
	choiceFlag(cmd, &f.remainder, "remainder", []string{"law", "mean", "drop"},
		"the jumps left out: drawn from their law, replaced by their mean, or dropped "+
			"(default law; mean with --jumps or --threshold; drop with --atoms)")
	cmd.Flags().Var(&checkedValue{"N|A,B", "", f.setShares}, "sets",
		"the measures of N equal intervals, or of consecutive ones with these shares of the locations")
	return f
}

// formNames lists the flags of a form.
func formNames() (names []string) {
	var cmd cobra.Command
	formFlags(&cmd)
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	return names
}

func (f *form) setShares(text string) (_ string, err error) {
	f.sets, err = layout.ParseShares(text)
	return text, err
}

// options refuses flags that do not go together. Tolerance is 0 unless it was given.
func (f *form) options() (opt sim.Options, atoms bool, err error) {
	given := f.cmd.Flags().Changed
	series := given("jumps") || given("threshold")
	opt = sim.Options{
		Truncation: sim.Truncation{Jumps: *f.jumps, Threshold: *f.threshold, Mean: f.remainder == "mean", Drop: f.remainder == "drop"},
		Sets:       f.sets, Path: *f.path, Normalize: *f.normalize, RemainderRow: *f.atoms && f.remainder == "mean",
	}
	if given("tolerance") {
		opt.Truncation.Tolerance = *f.tolerance
	}
	switch {
	case given("given") && f.remainder == "law":
		err = errors.New("--remainder law does not apply to --given: a posterior's cut adds the mean or, with --atoms, may drop it")
	case given("given"):
		err = refuse(f.cmd, "does not apply to --given: a posterior's sets are its species, and its cut is a --tolerance",
			"sets", "path", "jumps", "threshold")
	case series && given("tolerance") || given("jumps") && given("threshold"):
		err = errors.New("give only one of --tolerance, --jumps and --threshold")
	case f.remainder == "law" && (series || *f.atoms):
		err = errors.New("--remainder law does not apply to --jumps, --threshold or --atoms, which are pure series: give mean or drop")
	case *f.atoms:
		err = refuse(f.cmd, "does not apply to --atoms: their locations give any set's measure", "sets", "path")
	case given("sets") && given("path"):
		err = errors.New("give only one of --sets and --path")
	case *f.normalize && !given("sets") && !given("path"):
		err = errors.New("--normalize needs --sets, --path or --atoms: the whole space always has probability 1")
	}
	return opt, *f.atoms, err
}
