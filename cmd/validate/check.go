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
		Long: `Test whether the rows of FILE are independent draws of the model: their marginals,
their dependence and their joint law. FILE is CSV or other delimited text, or .npy;
- is standard input.

The verdict is pass (exit status 0), fail (1) or inconclusive (3).`,
		Example: `  validate check additive:d=3,z=0.5 draws.csv
  validate check gamma:mass=10 draws.csv --columns total --plot quantiles.png
  python sampler.py | validate check compound:phi=2 -`,
		Args: arguments(2, 2),
	}
	level := levelFlag(cmd)
	reading := readingFlags(cmd)
	thin := wholeFlag(cmd, "thin", "", 1, 1, math.MaxInt32, "keep one draw in so many, as for a Markov chain")
	a.resultFlags(cmd)
	a.seedFlag(cmd)
	a.plotFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, file := cmd.Context(), args[1]
		model, err := await(ctx, func() (crv.Model, error) { return a.parseModel(args[0]) })
		if err != nil {
			return err
		}
		d, err := a.newDelivery(file)
		if err != nil {
			return err
		}
		defer d.abort()
		table, err := a.readSample(ctx, file, *reading)
		if err != nil {
			return err
		}
		opt := compare.SampleOptions{Level: *level, Thin: *thin, Seed: a.seed, Workers: a.workers}
		r, err := await(ctx, func() (compare.SampleResult, error) { return compare.CheckSample(ctx, model, sampleOf(table), opt) })
		if err != nil {
			return err
		}
		d.figure = func([]results.Record) (chart.Figure, error) {
			quantiles, err := compare.SampleQuantiles(ctx, model, sampleOf(table), opt)
			if err != nil {
				return chart.Figure{}, err
			}
			return plots.Quantiles(r.Model, quantiles), nil
		}
		return d.send(ctx, []results.Record{{Meta: a.meta("check"), Body: results.FromSample(r, file)}})
	}
	return cmd
}
