//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/sim"
)

func init() { sections["Checking samples"] = checks }

func checks() []benchmark { return []benchmark{check(1e4), check(1e6)} }

func check(n int) benchmark {
	model, path := "additive:d=3,z=0.5", fmt.Sprintf("sample%d.csv", n)
	return benchmark{
		name: fmt.Sprintf("`check`, CSV of %d rows, d = 3", n), commands: []string{"check " + model + " " + path},
		peer: "check " + path + " 1", baseline: "pandas and SciPy `kstest`",
		prepare: func(ctx context.Context) (func() error, error) {
			return func() error {
				_, err := compare.Case{Model: model, File: path}.Run(ctx, compare.RunOptions{})
				return err
			}, writeDraws(ctx, model, sim.Options{Seed: 1}, n, path)
		},
	}
}
