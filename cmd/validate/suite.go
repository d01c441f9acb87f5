package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/suitekey"
)

// runSuite runs a suite. Flags win over the file's level and seed, and a case's
// own settings win over flags.
func (s runSettings) runSuite(cmd *cobra.Command) error {
	if err := refuse(cmd, "needs a MODEL: it does not apply to a suite", "vary", "claim", "given"); err != nil {
		return err
	}
	suite, err := await(cmd.Context(), func() (compare.Suite, error) {
		if s.suite != "" {
			return compare.LoadSuite(s.suite)
		}
		const reason = "needs a MODEL or --suite: the built-in suite's known values hold on the whole space"
		return compare.BuiltinSuite(), refuse(cmd, reason, "set")
	})
	if err != nil {
		return err
	}
	s.app.inputs = suite.Files
	if suite.Level != 0 && !cmd.Flags().Changed("level") {
		*s.level = suite.Level
	}
	if suite.Seed != nil && !cmd.Flags().Changed("seed") {
		s.app.seed = *suite.Seed
	}
	tasks := make([]task, len(suite.Cases))
	for i, c := range suite.Cases {
		for _, path := range []string{c.File, c.Given} {
			if _, err := os.Stat(path); err != nil && path != "" && s.shard.Holds(i+1) {
				return fmt.Errorf("suite %s: case %d: %w", s.suite, i+1, err)
			}
		}
		tasks[i] = s.task(c, len(tasks))
		tasks[i].meta.Name = caseName(c)
		if c.Reference != (compare.Reference{}) { // which no flag gives, so the replay lacks it
			known, _ := json.Marshal(c.Reference)
			tasks[i].meta.Job = string(known)
		} else if c.Means != nil {
			tasks[i].meta.Job = fmt.Sprint(c.Means)
		} else if c.Chances != nil {
			tasks[i].meta.Job = fmt.Sprint(c.Chances)
		}
	}
	return s.runAll(cmd.Context(), tasks)
}

// caseName returns the name of a suite's case, or makes one up.
func caseName(c compare.Case) string {
	if c.Name != "" {
		return c.Name
	}
	name := strings.TrimSpace(c.Model + " " + c.Other + c.File)
	if c.HasData() {
		name += " given " + cmp.Or(c.Given, "counts")
	}
	if c.Set != "" {
		name += " on " + c.Set
	}
	if c.Simulates() {
		form := compare.Case{Sets: c.Sets, Path: c.Path, Atoms: c.Atoms, Normalize: c.Normalize}
		name += " " + strings.Join(suitekey.Arguments(form), " ")
	}
	if c.Order != 0 {
		name += " p=" + decimal(c.Order)
	}
	return name
}

// withPipedCounts returns a case that reads its counts from standard input, and the start of a pipe that writes them.
func withPipedCounts(c compare.Case) (_ compare.Case, pipe string) {
	words := []string{"printf", `%s\n`}
	for _, row := range c.Counts {
		words = append(words, strings.Join(slice.Map(row, strconv.Itoa), ","))
	}
	no := new(false)
	c.Given, c.GivenColumns = "-", []string{fmt.Sprintf("1:%d", len(c.Counts[0]))}
	c.GivenHeader, c.GivenFooter, c.GivenTranspose, c.GivenLong = "no", no, no, no
	return c, shellLine(words...) + " | "
}

// task prepares one of so many cases, at its part of the significance level.
func (s runSettings) task(c compare.Case, cases int) task {
	level, seed := *s.level/float64(cases), s.app.seed
	if c.File == "" && !c.Simulates() {
		c = s.withFlags(c)
	}
	c.Set = cmp.Or(c.Set, s.app.set)
	seedFlag := []string{"--seed", strconv.FormatUint(seed, 10)}
	// A case that simulates replays as simulate, piped into check.
	judged, pipe := c, ""
	if c.Simulates() {
		c.Draws = cmp.Or(c.Draws, compare.DefaultCaseDraws)
		judged.File, judged.Draws = "-", 0
		pipe = shellLine(slices.Concat([]string{"validate", "simulate"}, suitekey.Arguments(c), seedFlag)...) + " | "
	}
	if c.Counts != nil {
		judged, pipe = withPipedCounts(c)
	}
	command := "run"
	if judged.File != "" {
		command = "check"
	}
	words := slices.Concat(suitekey.Arguments(judged), s.levelAndSeed(level))
	if command == "run" { // which reads no draws, so the flags for its counts have no prefix
		words = slice.Map(words, func(word string) string { return strings.Replace(word, "--given-", "--", 1) })
	}

	meta := s.app.replayMeta("", command, words...)
	meta.Replay = pipe + meta.Replay
	meta.Set = c.Set
	if c.HasData() {
		meta.Kind = "check"
	}
	return task{meta, func(ctx context.Context, workers int, progress func(done, total int64)) (results.Body, error) {
		r, err := c.Run(ctx, compare.RunOptions{Level: level, Seed: seed, Workers: workers, Progress: progress})
		if err != nil {
			return nil, err
		}
		if r.Sample != nil {
			body := results.FromSample(*r.Sample, judged.File)
			body.Given = c.Given
			return body, nil
		}
		return &results.Run{RunResult: *r.Run}, nil
	}}
}
