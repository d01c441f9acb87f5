package main

import (
	"context"
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/studies"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/restrict"
	"github.com/crvsim/crvsim/posterior"
)

func (a *app) borrowingCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "borrowing MODEL... --given FILE",
		Short: "Which family? Posteriors of priors with equal indexes",
		Long: `Calibrate each family to each index, and give it a table of counts. A row shows the
evidence, and the chances that a group's next observation is a new species, or is
borrowed: a species seen only in other groups. Each MODEL leaves out its dependence
parameter, as for calibrate. With --species and --observations the masses are matched too.`,
		Example: `  validate study borrowing additive compound --given counts.csv --plot borrowing.svg
  validate study borrowing thinned hierarchical --given counts.csv --species 15 --observations 100`,
	}
	indexes := gridFlag(cmd, "indexes", false, between(0, 1), "indexes (default: 0.1 to 0.9)")
	target, given := speciesFlags(cmd), a.givenFlags(cmd)
	a.runStudy(cmd, studies.BorrowingKind, func(ctx context.Context, _ string) (rows []results.Body, err error) {
		if !given.isSet() {
			return nil, errors.New("--given is missing: the study needs a table of counts")
		}
		if err := target.check(); err != nil {
			return nil, err
		}
		texts := cmd.Flags().Args()
		families := make([]crv.Family, len(texts))
		var data posterior.Data
		for k, text := range texts {
			if families[k], data, err = given.loadFamily(ctx, text, a.set); err != nil {
				return nil, err
			}
		}
		points, err := compare.StudyBorrowing(ctx, families, data, compare.BorrowingOptions{
			Indexes: *indexes, Species: *target.species, Observations: *target.observations,
			Workers: a.workers, Progress: a.progress.update,
		})
		for _, p := range points {
			rows = append(rows, &studies.Borrowing{Family: texts[p.Family], BorrowingPoint: p})
		}
		return rows, err
	})
	cmd.Args = arguments(1, math.MaxInt)
	return cmd
}

// loadFamily is load for a model whose dependence parameter is free.
func (g *countsFile) loadFamily(ctx context.Context, text, set string) (crv.Family, posterior.Data, error) {
	family, err := restrict.ParseFamily(text, set)
	if err != nil {
		return family, posterior.Data{}, err
	}
	member, err := family.At(family.High)
	if err != nil {
		return family, posterior.Data{}, err
	}
	fitted, data, err := g.fit(ctx, text, member.Dim())
	if err == nil && fitted != text {
		family, err = restrict.ParseFamily(fitted, set)
	}
	return family, data, err
}
