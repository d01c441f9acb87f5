package main

import (
	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/results"
)

func (a *app) indexCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "index MODEL", Short: "Compute the Wasserstein index of dependence", Args: arguments(1, 1)}
	a.resultFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.deliver(cmd.Context(), func() ([]results.Record, error) {
			model, err := crv.Parse(args[0])
			if err != nil {
				return nil, err
			}
			r, err := analytic.Index(model)
			return []results.Record{{Meta: a.meta("index"), Body: &results.Index{
				Model: model.String(), Index: results.Number(r.Index), Error: results.Number(r.Error),
				DistanceSq: results.Number(r.DistanceSq), IndependenceSq: results.Number(r.IndependenceSq),
			}}}, err
		})
	}
	return cmd
}
