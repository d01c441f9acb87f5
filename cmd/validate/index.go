package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
)

func (a *app) indexCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "index MODEL",
		Short: "Compute the Wasserstein index of dependence",
		Long: `Compute the Wasserstein index of dependence: 0 for independent coordinates, and 1
for identical ones. The coordinates must have equal marginals.`,
		Example: `  validate index compound:d=3,phi=1
  validate index additive --vary d=2,3,5 --vary z=0:1:21 --plot index.svg`,
		Args: arguments(1, 1),
	}
	j := a.jobFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return j.runGrid(cmd, args, sweepable{}, func(p point) (task, error) {
			return task{a.replayMeta(p.set, "index", p.model), p.index}, p.vet()
		})
	}
	a.indexFrom(cmd)
	return cmd
}

func (p point) index(context.Context, int, func(done, total int64)) (results.Body, error) {
	model, _, err := p.models()
	if err != nil {
		return nil, err
	}
	r, err := analytic.Index(model)
	return &results.Index{Model: model.String(), IndexResult: r}, err
}
