package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/internal/suitekey"
	"github.com/crvsim/crvsim/sim"
)

// runSettings are the flags of run.
type runSettings struct {
	*job
	order                    sweepable
	level, resolution, claim *float64
	draws, jumps             *int
	threshold                *float64
	suite                    string
	given                    *countsFile
}

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [MODEL [MODEL]]",
		Short: "Validate the theory against simulation",
		Long: `Draw two models together, and check the draws against the analytic W*, the bounds on
W and the index. With one model, the second is the comonotone vector with its
marginals. With none, run the built-in suite, or the one in --suite. With --given, hold
the posterior draws of one model against its computed predictive chances.

The verdict is pass (exit status 0), fail (1) or inconclusive (3). All the cases
of one command share --level equally.`,
		Example: `  validate run
  validate run compound:d=2,phi=5 --claim 0.17606
  validate run gamma:mass=10 gamma:mass=10,rate=2 --order 1
  validate run additive:d=3,z=0.5 compound:d=3,phi=1 --order 3
  validate run gengamma:sigma=0.5 --jumps 50
  validate run additive:d=3 --vary z=0.1:0.9:9 --out runs.csv
  validate run hierarchical:d=3,alpha=2 --given counts.csv
  validate run --suite cases.toml --shard 1/4 --out shard1.json`,
		Args: arguments(0, 2),
	}
	s := runSettings{
		order: orderFlag(cmd),
		level: levelFlag(cmd),
		resolution: numberFlag(cmd, "resolution", compare.DefaultResolution, between(1e-6, 1),
			"draw enough to catch an error of this fraction of W*^p, or with --given in a chance, 9 times in 10"),
		claim: numberFlag(cmd, "claim", 0, nonNegative, "test this value of W*^p in place of the computed one"),
		draws: wholeFlag(cmd, "draws", "n", 0, 1, maxDraws,
			"number of draws of the vectors (default: what a pass needs, or more)"),
		jumps:     wholeFlag(cmd, "jumps", "", 0, 1, sim.MaxWorkPerDraw, "validate the series of so many of the largest jumps"),
		threshold: numberFlag(cmd, "threshold", 0, positive, "validate the series of the jumps above this size"),
		job:       a.jobFlags(cmd),
		given:     a.givenFlags(cmd),
	}
	textFlag(cmd, &s.suite, "suite", "FILE", "run the cases in this TOML file")
	a.seedFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("claim") {
			s.claim = nil
		}
		if *s.jumps != 0 && *s.threshold != 0 {
			return errors.New("give only one of --jumps and --threshold")
		}
		if err := s.given.settle(); err != nil {
			return err
		}
		if len(args) == 0 {
			return s.runSuite(cmd)
		}
		if err := refuse(cmd, "takes the place of MODEL: give one or the other", "suite"); err != nil {
			return err
		}
		if s.given.isSet() {
			return s.runPosterior(cmd, args)
		}
		return s.runGrid(cmd, args, s.order, func(p point) (task, error) {
			return s.task(compare.Case{Model: p.model, Other: p.other, Set: p.set, Order: p.number, Claim: s.claim}, p.cases), p.vet()
		})
	}
	return cmd
}

// runPosterior is run --given. Its records are those of a check.
func (s runSettings) runPosterior(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return errors.New("--given takes one model")
	}
	if err := refuse(cmd, "does not apply to --given", "order", "claim", "jumps", "threshold", "plot"); err != nil {
		return err
	}
	return s.runGrid(cmd, args, sweepable{}, func(p point) (task, error) {
		model, data, err := s.given.load(cmd.Context(), p.model, p.set)
		if err != nil {
			return task{}, err
		}
		opt := compare.RunOptions{Level: *s.level / float64(p.cases), Resolution: *s.resolution, Draws: *s.draws, Seed: s.app.seed}
		own := suitekey.Arguments(compare.Case{Model: p.model, Resolution: opt.Resolution, Draws: opt.Draws})
		meta := s.app.replayMeta(p.set, "run", slices.Concat(own, s.given.words(), s.levelAndSeed(opt.Level))...)
		meta.Kind, meta.Job = "check", s.given.digest
		return task{meta, func(ctx context.Context, workers int, progress func(done, total int64)) (results.Body, error) {
			opt.Workers, opt.Progress = workers, progress
			r, err := compare.RunPosterior(ctx, model, data, opt)
			body := results.FromSample(r, "")
			body.Given = s.given.path
			return body, err
		}}, nil
	})
}

// levelAndSeed returns the flags that end the replay of a case.
func (s runSettings) levelAndSeed(level float64) []string {
	return []string{"--level", decimal(level), "--seed", strconv.FormatUint(s.app.seed, 10)}
}

func levelFlag(cmd *cobra.Command) *float64 {
	levels := span{"from 1e-90 to below 1", func(x float64) bool { return x >= 1e-90 && x < 1 }}
	return numberFlag(cmd, "level", compare.DefaultLevel, levels, "bound on the chance of any false failure")
}

// withFlags gives a case of run the flags' value for each setting that it leaves out.
func (s runSettings) withFlags(c compare.Case) compare.Case {
	c.Resolution, c.Draws = cmp.Or(c.Resolution, *s.resolution), cmp.Or(c.Draws, *s.draws)
	if c.HasData() {
		return c
	}
	c.Order = cmp.Or(c.Order, *s.order.value)
	if c.Jumps == 0 && c.Threshold == 0 {
		c.Jumps, c.Threshold = *s.jumps, *s.threshold
	}
	return c
}
