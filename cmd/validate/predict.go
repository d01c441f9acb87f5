package main

import (
	"context"
	"errors"
	"sync"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/posterior"
)

func (a *app) predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict MODEL",
		Short: "Compute the evidence of a table of counts, and the species still to come",
		Long: `Condition the model on a table of counts. The result is the log-evidence and, for each
group, the chance that its next observation is each of the species, or a new one.

The counts are observations from the normalized measures or, with --exposure, Poisson
counts. The file is CSV or other delimited text, or .npy; - is standard input.`,
		Example: `  validate predict hierarchical:alpha=2 --given counts.csv
  validate predict compound:phi=1 --given plots.csv --transpose --plot chances.svg
  validate predict additive --given counts.csv --vary z=0.1:1:10 --plot evidence.svg`,
		Args: arguments(1, 1),
	}
	j := a.jobFlags(cmd)
	given := a.givenFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !given.isSet() {
			return errors.New("predict needs a table of counts: give --given FILE")
		}
		return j.runGrid(cmd, args, sweepable{}, func(p point) (task, error) {
			return a.predictTask(cmd.Context(), p, given)
		})
	}
	return cmd
}

// predictTask checks that the point's model can produce the table.
func (a *app) predictTask(ctx context.Context, p point, given *countsFile) (task, error) {
	workers := max(1, a.workers/p.cases)
	condition := func() (*posterior.Posterior, error) { return given.posterior(ctx, p.model, p.set, workers) }
	if p.cases <= keptModels {
		condition = sync.OnceValues(condition)
	}
	if _, err := condition(); err != nil {
		return task{}, err
	}
	meta := a.replayMeta(p.set, "predict", append([]string{p.model}, given.words()...)...)
	if p.swept {
		meta.Job = given.digest // so that --resume and report notice other counts
	}
	return task{meta, func(ctx context.Context, _ int, _ func(done, total int64)) (results.Body, error) {
		post, err := condition()
		if err != nil {
			return nil, err
		}
		prediction, err := post.Predict(ctx)
		return &results.Prediction{Conditioning: given.conditioning(post), Prediction: prediction}, err
	}}, nil
}

func (g *countsFile) conditioning(post *posterior.Posterior) results.Conditioning {
	return results.Conditioning{Model: post.Model().String(), Given: g.path, Exposure: post.Data().Exposure}
}
