package main

import (
	"context"
	"errors"
	"sync"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/posterior"
)

// A prediction is the flags of predict.
type prediction struct {
	*app
	cmd     *cobra.Command
	given   *countsFile
	further *[]int // nil without --observations
	draws   *int
}

func (a *app) predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict MODEL",
		Short: "Compute the evidence of a table of counts, and the species still to come",
		Long: `Condition the model on a table of counts. The result is the log-evidence and, for each
group, the chance that its next observation is each of the species, or a new one.
With --observations it also says how many species so many further observations will
show, and then needs no table. That is exact for one group, and otherwise simulated.

The counts are observations from the normalized measures or, with --exposure, Poisson
counts. The file is CSV or other delimited text, or .npy; - is standard input.`,
		Example: `  validate predict hierarchical:alpha=2 --given counts.csv
  validate predict compound:phi=1 --given plots.csv --transpose --plot chances.svg
  validate predict additive --given counts.csv --vary z=0.1:1:10 --plot evidence.svg
  validate predict gengamma:sigma=0.3 --observations 100`,
		Args: arguments(1, 1),
	}
	j := a.jobFlags(cmd)
	p := &prediction{app: a, cmd: cmd, given: a.givenFlags(cmd)}
	p.further = furtherFlag(cmd, "forecast the species in so many further observations")
	p.draws = wholeFlag(cmd, "draws", "n", 0, 100, maxDraws, "number of tables, where --observations simulates (default: what a few seconds allow)")
	a.seedFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := p.settle(); err != nil {
			return err
		}
		return j.runGrid(cmd, args, sweepable{}, func(at point) (task, error) { return p.task(cmd.Context(), at) })
	}
	return cmd
}

// settle refuses flags that do not go together.
func (p *prediction) settle() error {
	switch {
	case *p.further != nil:
		return p.given.settle()
	case !p.given.isSet():
		return errors.New("predict needs a table of counts, as --given FILE, or a number of --observations")
	}
	return refuse(p.cmd, "needs --observations: nothing else is simulated", "draws", "seed")
}

// task checks that the point's model can produce the table.
func (p *prediction) task(ctx context.Context, at point) (task, error) {
	workers := max(1, p.workers/at.cases)
	condition := func() (*posterior.Posterior, error) { return p.given.posterior(ctx, at.model, at.set, workers) }
	if at.cases <= keptModels {
		condition = sync.OnceValues(condition)
	}
	post, err := condition()
	if err != nil {
		return task{}, err
	}
	further, err := forEachGroup("--observations", *p.further, post.Model().Dim())
	if err != nil {
		return task{}, err
	}
	words := append([]string{at.model}, p.given.words()...)
	meta := p.replayMeta(at.set, "predict", append(words, changedWords(p.cmd, "observations", "draws", "seed")...)...)
	if further != nil {
		meta.Kind = results.ForecastKind
	}
	if at.swept {
		meta.Job = p.given.digest // so that --resume and report notice other counts
	}
	return task{meta, func(ctx context.Context, _ int, progress func(done, total int64)) (results.Body, error) {
		post, err := condition()
		if err != nil {
			return nil, err
		}
		return p.compute(ctx, post, further, progress)
	}}, nil
}

func (p *prediction) compute(ctx context.Context, post *posterior.Posterior, further []int, progress func(done, total int64)) (results.Body, error) {
	next, err := post.Predict(ctx)
	result := results.Prediction{Model: post.Model().String(), Given: p.given.path, Exposure: post.Data().Exposure, Prediction: next}
	if err != nil || further == nil {
		return &result, err
	}
	forecast, err := post.Forecast(ctx, further, posterior.ForecastOptions{Draws: *p.draws, Seed: p.seed, Progress: progress})
	return &results.Forecast{Prediction: result, Observations: further, Forecast: forecast}, err
}
