package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/plots"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check MODEL FILE",
		Short: "Test whether draws made elsewhere come from a model",
		Long: `Test whether FILE holds independent draws of the model. It may hold whatever simulate
writes, under the same flags: totals, sets, a path or atoms, normalized or not, and
from a series that is cut as stated. FILE is CSV or other delimited text, or .npy;
- is standard input. With --wide it is a stick-breaking sampler's matrix, a draw a row.

With --given, the rows are posterior draws, as simulate --given writes them. For the
output of a Markov chain, drop its burn-in and give --thin auto.

The verdict is pass (exit status 0), fail (1) or inconclusive (3).`,
		Example: `  validate check additive:d=3,z=0.5 draws.csv
  validate check gamma:mass=10 chain.csv --columns total --thin 20 --plot check.png
  validate check gamma:mass=3 dirichlet.csv --sets 0.2,0.3,0.5 --normalize
  validate check dirichlet:mass=2 sticks.npy --wide --normalize --remainder last
  validate check hierarchical:alpha=2 chain.npy --given counts.csv --thin auto
  python sampler.py | validate check compound:phi=2 - --atoms --jumps 40`,
		Args: arguments(2, 2),
	}
	level := levelFlag(cmd)
	form := formFlags(cmd)
	cmd.Flags().BoolVar(&form.wide, "wide", false, "a row for each draw, with its atoms side by side: sticks, unless another cut is given")
	reading := readingFlags(cmd)
	given := a.givenFlags(cmd)
	thin := thinFlag(cmd)
	a.resultFlags(cmd)
	a.seedFlag(cmd)
	a.plotFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, file := cmd.Context(), args[1]
		drawn, atoms, err := form.options()
		if err != nil {
			return err
		}
		opt := compare.SampleOptions{
			Level: *level, Thin: *thin, Seed: a.seed, Workers: a.workers,
			Sets: drawn.Sets, Path: drawn.Path, Normalize: drawn.Normalize, Truncation: drawn.Truncation, Atoms: atoms, Wide: form.wide,
		}
		if given.path == "-" && file == "-" {
			return errors.New("the draws and the counts cannot both come from standard input")
		}
		model, data, err := given.load(ctx, args[0], a.set)
		if err != nil {
			return err
		}
		if given.isSet() {
			opt.Given = &data
		}
		d, err := a.newDelivery(file)
		if err != nil {
			return err
		}
		defer d.abort()
		table, err := a.readSample(ctx, file, opt.Reading(model, *reading))
		if err != nil {
			return err
		}
		r, err := await(ctx, func() (compare.SampleResult, error) { return compare.CheckTable(ctx, model, table, opt) })
		if err != nil {
			return err
		}
		d.figure = func([]results.Record) (chart.Figure, error) {
			arranged, err := opt.Arrange(model, table)
			if err != nil {
				return chart.Figure{}, err
			}
			quantiles, err := compare.SampleQuantiles(ctx, model, sampleOf(arranged), opt)
			if err != nil {
				return chart.Figure{}, err
			}
			return plots.Quantiles(r.Model, quantiles), nil
		}
		body := results.FromSample(r, file)
		body.Given = given.path
		return d.send(ctx, []results.Record{{Meta: a.meta("check"), Body: body}})
	}
	return cmd
}

func thinFlag(cmd *cobra.Command) *int {
	thin := 1
	whole := wholeValue(&thin, 1, math.MaxInt32)
	cmd.Flags().Var(&checkedValue{"N|auto", whole.text, func(text string) (string, error) {
		if text == "auto" {
			thin = compare.AutoThin
			return text, nil
		}
		text, err := whole.set(text)
		if err != nil {
			return "", fmt.Errorf("%w, or auto", err)
		}
		return text, nil
	}}, "thin", "keep one draw in so many, as for a Markov chain; auto chooses how many")
	return &thin
}
