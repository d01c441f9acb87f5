package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
)

func (a *app) distanceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "distance MODEL [MODEL]",
		Short: "Compute W* between two Lévy measures, and the bounds on W",
		Long: `Compute the extended Wasserstein distance W* between the Lévy measures of two
models, and the bounds that it gives on the ordinary distance W between the random
vectors. With one model, the second is the comonotone vector with its marginals, or
with their average if they differ.`,
		Example: `  validate distance additive:d=3,z=0.5
  validate distance gamma:mass=10 gamma:mass=10,rate=2 --order 1
  validate distance gamma gengamma --vary other.sigma=0.1:0.9:9`,
		Args: arguments(1, 2),
	}
	order := orderFlag(cmd)
	j := a.jobFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return j.runGrid(cmd, args, order, func(p point) (task, error) {
			return task{a.replayMeta(p.set, "distance", p.model, p.other, "--order", decimal(p.number)), p.distance}, p.vet()
		})
	}
	return cmd
}

func orderFlag(cmd *cobra.Command) sweepable {
	return sweepable{"order", numberFlag(cmd, "order", 2, orders, "order p of the distance, from 1 to 100"), orders}
}

func (p point) distance(ctx context.Context, _ int, _ func(done, total int64)) (results.Body, error) {
	model, other, err := p.models()
	if err != nil {
		return nil, err
	}
	if p.other == "" {
		other = model.Comonotone()
	}
	r, err := analytic.Distance(ctx, model, other, p.number)
	d := &results.Distance{Model: model.String(), Other: other.String(), DistanceResult: r}
	if err == nil && (!model.Homogeneous() || !other.Homogeneous()) {
		var lower, upper float64
		lower, upper, err = analytic.SupremumFrom(ctx, model, other, r)
		d.SupLower, d.SupUpper = &lower, &upper
	}
	return d, err
}
