package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
)

// runSettings are the flags of run.
type runSettings struct {
	*job
	order                    sweepable
	level, resolution, claim *float64
	draws                    *int
	suite                    string
}

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [MODEL [MODEL]]",
		Short: "Validate the theory against simulation",
		Long: `Simulate two models, and check the draws against the analytic W*, the bounds on W
and the index. With one model, the second is the comonotone vector with its
marginals. With none, run the built-in suite, or the one in --suite.

The verdict is pass (exit status 0), fail (1) or inconclusive (3). All the cases
of one command share --level equally.`,
		Example: `  validate run
  validate run compound:d=2,phi=5 --claim 0.17606
  validate run gamma:mass=10 gamma:mass=10,rate=2 --order 1
  validate run additive:d=3 --vary z=0.1:0.9:9 --out runs.csv
  validate run --suite cases.toml --shard 1/4 --out shard1.json`,
		Args: arguments(0, 2),
	}
	s := runSettings{
		order:      orderFlag(cmd),
		level:      levelFlag(cmd),
		resolution: numberFlag(cmd, "resolution", compare.DefaultResolution, between(1e-6, 1), "draw enough to catch an error of this share of W*^p, 9 times in 10"),
		claim:      numberFlag(cmd, "claim", 0, nonNegative, "test this value of W*^p in place of the computed one"),
		draws:      wholeFlag(cmd, "draws", "n", 0, 1, maxDraws, "number of draws (default: what --resolution needs)"),
		job:        a.jobFlags(cmd),
	}
	textFlag(cmd, &s.suite, "suite", "FILE", "run the cases in this TOML file")
	a.seedFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("claim") {
			s.claim = nil
		}
		if len(args) == 0 {
			return s.runSuite(cmd)
		}
		if err := refuse(cmd, "takes the place of MODEL: give one or the other", "suite"); err != nil {
			return err
		}
		return s.runGrid(cmd, args, s.order, func(p point) (task, error) {
			_, _, err := p.models()
			return s.task(compare.Case{Model: p.model, Other: p.other, Order: p.number, Claim: s.claim}, p.cases), err
		})
	}
	return cmd
}

func levelFlag(cmd *cobra.Command) *float64 {
	levels := span{"from 1e-90 to below 1", func(x float64) bool { return x >= 1e-90 && x < 1 }}
	return numberFlag(cmd, "level", compare.DefaultLevel, levels, "bound on the chance of any false failure")
}

// runSuite runs a suite. Flags win over the file's level and seed, and a case's
// own settings win over flags.
func (s runSettings) runSuite(cmd *cobra.Command) (err error) {
	if err := refuse(cmd, "needs a MODEL: it does not apply to a suite", "vary", "claim"); err != nil {
		return err
	}
	suite := compare.BuiltinSuite()
	if s.suite != "" {
		if suite, err = await(cmd.Context(), func() (compare.Suite, error) { return compare.LoadSuite(s.suite) }); err != nil {
			return err
		}
		s.inputs = []string{s.suite}
	}
	if suite.Level != 0 && !cmd.Flags().Changed("level") {
		*s.level = suite.Level
	}
	if suite.Seed != nil && !cmd.Flags().Changed("seed") {
		s.app.seed = *suite.Seed
	}
	tasks := make([]task, len(suite.Cases))
	for i, c := range suite.Cases {
		if c.File != "" {
			if _, err := os.Stat(c.File); err != nil && s.shard.Holds(i+1) {
				return fmt.Errorf("suite %s: case %d: %w", s.suite, i+1, err)
			}
			s.inputs = append(s.inputs, c.File)
		}
		tasks[i] = s.task(c, len(tasks))
		tasks[i].meta.Name = caseName(c)
	}
	return s.runAll(cmd.Context(), tasks)
}

// caseName returns the name of a suite's case, or makes one up.
func caseName(c compare.Case) string {
	if c.Name != "" {
		return c.Name
	}
	name := strings.TrimSpace(c.Model + " " + c.Other + c.File)
	if c.Order != 0 {
		name += " p=" + decimal(c.Order)
	}
	return name
}

// task prepares one of so many cases, with its share of the level.
func (s runSettings) task(c compare.Case, cases int) task {
	level, seed := *s.level/float64(cases), s.app.seed
	kind, words := "check", []string{c.Model, c.File}
	if c.File == "" {
		c.Order, c.Resolution, c.Draws = cmp.Or(c.Order, *s.order.value), cmp.Or(c.Resolution, *s.resolution), cmp.Or(c.Draws, *s.draws)
		kind, words = "run", []string{c.Model, c.Other, "--order", decimal(c.Order), "--resolution", decimal(c.Resolution)}
	}
	option := func(flag, value string, given bool) {
		if given {
			words = append(words, flag, value)
		}
	}
	option("--claim", results.Exact(results.Optional(c.Claim)), c.Claim != nil)
	option("-n", strconv.Itoa(c.Draws), c.Draws != 0)
	option("--columns", strings.Join(c.Columns, ","), len(c.Columns) > 0)
	option("--header", c.Header, c.Header != "")
	words = append(words, "--level", decimal(level), "--seed", strconv.FormatUint(seed, 10))

	return task{s.app.replayMeta(kind, words...), func(ctx context.Context, workers int, progress func(done, total int64)) (results.Body, error) {
		r, err := c.Run(ctx, compare.RunOptions{Level: level, Seed: seed, Workers: workers, Progress: progress})
		if err != nil {
			return nil, err
		}
		if r.Sample != nil {
			return results.FromSample(*r.Sample, c.File), nil
		}
		return &results.Run{RunResult: *r.Run}, nil
	}}
}
