package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/sim"
)

// A form is the flags that say what simulate writes, and so what check reads.
type form struct {
	cmd                  *cobra.Command
	jumps, sticks, path  *int
	tolerance, threshold *float64
	remainder            string
	sets                 []float64
	atoms, normalize     *bool
	wide                 bool // a flag of check alone
}

func formFlags(cmd *cobra.Command) *form {
	f := &form{
		cmd: cmd,
		tolerance: numberFlag(cmd, "tolerance", sim.DefaultTolerance, fraction,
			"root mean squared error, as a share of the standard deviation"),
		jumps:     wholeFlag(cmd, "jumps", "", 0, 1, sim.MaxWorkPerDraw, "keep so many of the largest jumps"),
		sticks:    wholeFlag(cmd, "sticks", "", 0, 1, sim.MaxWorkPerDraw, "keep so many atoms in size-biased order, as stick-breaking does"),
		threshold: numberFlag(cmd, "threshold", 0, positive, "keep the jumps above this size"),
		path:      wholeFlag(cmd, "path", "", 0, 1, sim.MaxColumns, "the measure up to each of so many equally spaced locations"),
		atoms:     cmd.Flags().Bool("atoms", false, "a row for each jump, with its location"),
		normalize: cmd.Flags().Bool("normalize", false, "each coordinate over its total; needs --sets, --path or --atoms"),
	}
	choiceFlag(cmd, &f.remainder, "remainder", []string{"law", "mean", "drop", "last"},
		"the jumps left out: drawn from their law, replaced by their mean, dropped, or given to the last stick "+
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
	atoms = *f.atoms || f.wide
	cuts := slices.DeleteFunc([]string{"tolerance", "jumps", "threshold", "sticks"}, func(name string) bool { return !given(name) })
	series := given("jumps") || given("threshold")
	// With no other cut, a wide row holds sticks.
	sticks := given("sticks") || f.wide && len(cuts) == 0
	orWide := ""
	if f.cmd.Flags().Lookup("wide") != nil {
		orWide = "; if a row holds one draw's atoms side by side, give --wide"
	}
	opt = sim.Options{
		Truncation: sim.Truncation{
			Jumps: *f.jumps, Threshold: *f.threshold, Sticks: *f.sticks,
			Mean: f.remainder == "mean", Drop: f.remainder == "drop", Last: f.remainder == "last",
		},
		Sets: f.sets, Path: *f.path, Normalize: *f.normalize, RemainderRow: atoms && f.remainder == "mean",
	}
	if given("tolerance") {
		opt.Truncation.Tolerance = *f.tolerance
	}
	switch {
	case given("given") && (f.remainder == "law" || f.remainder == "last"):
		err = fmt.Errorf("--remainder %s does not apply to --given: a posterior's cut adds the mean or, with --atoms, may drop it", f.remainder)
	case given("given"):
		err = refuse(f.cmd, "does not apply to --given: a posterior's sets are its species, and its cut is a --tolerance",
			"sets", "path", "jumps", "threshold", "sticks", "wide")
	case len(cuts) > 1:
		err = errors.New("give only one of --tolerance, --jumps, --threshold and --sticks")
	case sticks && !atoms:
		err = fmt.Errorf("--sticks needs --atoms%s", orWide)
	case f.remainder == "last" && !sticks:
		err = fmt.Errorf("--remainder last needs --atoms and --sticks%s", orWide)
	case f.remainder == "law" && (series || atoms):
		err = errors.New("--remainder law does not apply to --jumps, --threshold or --atoms, which are pure series: give mean or drop")
	case f.wide:
		err = refuse(f.cmd, "does not apply to --wide, whose rows hold atoms", "sets", "path")
	case atoms:
		err = refuse(f.cmd, "does not apply to --atoms: their locations give any set's measure", "sets", "path")
	case given("sets") && given("path"):
		err = errors.New("give only one of --sets and --path")
	case *f.normalize && !given("sets") && !given("path"):
		err = fmt.Errorf("--normalize needs --sets, --path or --atoms: the whole space always has probability 1%s", orWide)
	}
	return opt, atoms, err
}
