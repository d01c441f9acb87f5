package main

import (
	"math"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/plots"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check MODEL FILE",
		Short: "Test whether draws made elsewhere come from a model",
		Long: `Test whether FILE holds independent draws of the model. It may hold whatever simulate
writes, under the same flags: totals, sets, a path or atoms, normalized or not, and
from a series that is cut as stated. FILE is CSV or other delimited text, or .npy;
- is standard input.

The verdict is pass (exit status 0), fail (1) or inconclusive (3).`,
		Example: `  validate check additive:d=3,z=0.5 draws.csv
  validate check gamma:mass=10 chain.csv --columns total --thin 20 --plot check.png
  validate check gamma:mass=3 dirichlet.csv --sets 0.2,0.3,0.5 --normalize
  python sampler.py | validate check compound:phi=2 - --atoms --jumps 40`,
		Args: arguments(2, 2),
	}
	level := levelFlag(cmd)
	form := formFlags(cmd)
	reading := readingFlags(cmd)
	thin := wholeFlag(cmd, "thin", "", 1, 1, math.MaxInt32, "keep one draw in so many, as for a Markov chain")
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
			Sets: drawn.Sets, Path: drawn.Path, Normalize: drawn.Normalize, Truncation: drawn.Truncation, Atoms: atoms,
		}
		model, err := await(ctx, func() (crv.Model, error) { return a.parseModel(args[0]) })
		if err != nil {
			return err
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
		return d.send(ctx, []results.Record{{Meta: a.meta("check"), Body: results.FromSample(r, file)}})
	}
	return cmd
}
