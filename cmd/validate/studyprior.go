package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/studies"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/internal/restrict"
)

func (a *app) priorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prior MODEL",
		Short: "Which prior? A law of the parameter against that of the index",
		Long: `Show what a prior on a dependence parameter implies for the index and the
correlation, or which prior gives a wanted law of the index. MODEL leaves out the
parameter, as for calibrate. A row is a quantile, and the study ends with the closest
standard law. Nothing is simulated.

A LAW is one of
  ` + strings.ReplaceAll(compare.PriorSyntax(), ", ", "\n  "),
		Example: `  validate study prior additive:d=3 --prior 'beta(2,2)'
  validate study prior compound:d=3 --index-prior 'uniform(0,1)' --plot prior.svg`,
	}
	var opt compare.PriorOptions
	onParameter := lawFlag(cmd, &opt.Prior, "prior", "the prior on the parameter")
	onIndex := lawFlag(cmd, &opt.IndexPrior, "index-prior", "the wanted law of the index")
	probabilities := gridFlag(cmd, "probabilities", false, fraction, "the quantiles to show (default: from 0.01 to 0.99)")
	a.runStudy(cmd, studies.PriorKind, func(ctx context.Context, text string) (rows []results.Body, err error) {
		if (opt.Prior == nil) == (opt.IndexPrior == nil) {
			return nil, errors.New("give exactly one of --prior and --index-prior: for example --prior 'beta(2,2)'")
		}
		family, err := restrict.ParseFamily(text, a.set)
		if err != nil {
			return nil, err
		}
		opt.Probabilities, opt.Workers, opt.Progress = *probabilities, a.workers, a.progress.update
		study, err := compare.StudyPrior(ctx, family, opt)
		for _, p := range study.Points {
			rows = append(rows, &studies.Prior{
				Model: text, Prior: onParameter.text, IndexPrior: onIndex.text, PriorPoint: p, PriorSummary: study.PriorSummary,
			})
		}
		return rows, err
	})
	return cmd
}

func lawFlag(cmd *cobra.Command, law *compare.Prior, name, usage string) *checkedValue {
	value := &checkedValue{"LAW", "", func(text string) (_ string, err error) {
		*law, err = compare.ParsePrior(text)
		return strings.Join(strings.Fields(text), ""), err
	}}
	cmd.Flags().Var(value, name, usage)
	return value
}
