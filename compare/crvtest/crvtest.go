package crvtest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

const seedVariable = "CRVTEST_SEED"

// A Claim is a model, or its model string.
type Claim interface{ string | crv.Model }

// An Option changes a default.
type Option func(*settings)

type settings struct {
	draws int
	level float64
	seed  uint64
}

// Draws sets the number of draws. By default Sampler makes 100,000 (fewer above
// 100 coordinates), and Model as many as it needs.
func Draws(n int) Option { return func(s *settings) { s.draws = n } }

// Level sets the chance that correct code fails. The default is 1e-6.
func Level(level float64) Option { return func(s *settings) { s.level = level } }

// Seed sets the seed. The default is 1, and CRVTEST_SEED overrides either.
func Seed(seed uint64) Option { return func(s *settings) { s.seed = seed } }

// Sampler fails the test unless draw makes independent draws of the model. draw
// is called from one goroutine. It is handed a row of zeros with an entry for
// each coordinate, and must take all its randomness from r for a replay to work.
func Sampler[M Claim](t testing.TB, model M, draw func(r *rand.Rand, row []float64), options ...Option) compare.SampleResult {
	t.Helper()
	const usualDraws, usualValues, mostValues = 100_000, 10_000_000, 1_000_000_000
	m, s := resolve(t, model), configure(t, options)
	d := m.Dim()
	n := cmp.Or(s.draws, min(usualDraws, usualValues/d))
	if n < 1 || n > mostValues/d {
		t.Fatalf("crvtest: the number of draws is %d; it must be from 1 to %d", n, mostValues/d)
	}
	// A cleanup also prints the replay if draw panics or stops the test.
	finished := false
	t.Cleanup(func() {
		if !finished {
			t.Log(replay(t, s.seed))
		}
	})
	r, points := rand.New(sim.NewSource(s.seed, 0)), make([]float64, n*d)
	for row := range slices.Chunk(points, d) {
		draw(r, row)
	}
	finished = true
	return check(t, m, empirical.Sample{Dim: d, Points: points}, s, replay(t, s.seed))
}

// Sample fails the test unless the rows of sample are independent draws of the
// model. Package samplefile reads a sample from a file.
func Sample[M Claim](t testing.TB, model M, sample empirical.Sample, options ...Option) compare.SampleResult {
	t.Helper()
	return check(t, resolve(t, model), sample, configure(t, options), "")
}

// Model fails the test unless simulation agrees with theory for the model,
// against the comonotone vector with the same marginals.
func Model[M Claim](t testing.TB, model M, options ...Option) compare.RunResult {
	t.Helper()
	m, s := resolve(t, model), configure(t, options)
	result, err := compare.Run(t.Context(), m, crv.Model{}, compare.RunOptions{Level: s.level, Draws: s.draws, Seed: s.seed})
	if err != nil {
		t.Fatalf("crvtest: %v", err)
	}
	report(t, result.Verdict, fmt.Sprintf("%d draws of %s", result.Draws, m), result.Findings, result.Checks, replay(t, s.seed))
	return result
}

func check(t testing.TB, model crv.Model, sample empirical.Sample, s settings, again string) compare.SampleResult {
	t.Helper()
	result, err := compare.CheckSample(t.Context(), model, sample, compare.SampleOptions{Level: s.level, Seed: s.seed})
	if err != nil {
		t.Fatalf("crvtest: %v\n%s", err, again)
	}
	report(t, result.Verdict, fmt.Sprintf("%d draws against %s", result.Draws, model), result.Findings, result.Checks, again)
	return result
}

// report logs a pass, and fails the test on any other verdict.
func report(t testing.TB, verdict compare.Verdict, subject string, findings []string, checks []compare.Check, again string) {
	t.Helper()
	lines := append([]string{fmt.Sprintf("crvtest: %s: %s", verdict, subject)}, findings...)
	if verdict == compare.Pass {
		t.Log(strings.Join(lines, "\n"))
		return
	}
	for _, c := range checks {
		if c.Verdict != compare.Pass {
			lines = append(lines, fmt.Sprintf("%s: got %.4g, want %s %.4g within %.2g; %s", c.Name, c.Estimate, c.Side, c.Target, c.Margin, c.Note))
		}
	}
	t.Errorf("%s", strings.TrimSpace(strings.Join(append(lines, again), "\n")))
}

// replay gives the shell command that runs this test alone with this seed.
func replay(t testing.TB, seed uint64) string {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	return fmt.Sprintf("replay with: %s=%d go test -run '%s'", seedVariable, seed, strings.ReplaceAll(pattern, "'", `'\''`))
}

func resolve[M Claim](t testing.TB, claim M) crv.Model {
	t.Helper()
	var model crv.Model
	var err error
	switch c := any(claim).(type) {
	case string:
		model, err = crv.Parse(c)
	case crv.Model:
		model = c
	}
	if err != nil {
		t.Fatalf("crvtest: %v", err)
	}
	if model.Dim() == 0 {
		t.Fatalf("crvtest: the model is empty; make one with crv.Parse")
	}
	return model
}

func configure(t testing.TB, options []Option) settings {
	t.Helper()
	s := settings{seed: 1}
	for _, option := range options {
		option(&s)
	}
	switch text := os.Getenv(seedVariable); text {
	case "":
	case "random":
		s.seed = rand.Uint64()
	default:
		var err error
		if s.seed, err = strconv.ParseUint(text, 10, 64); err != nil {
			t.Fatalf("crvtest: %s is %q; it must be \"random\" or a whole number from 0 to %d", seedVariable, text, uint64(math.MaxUint64))
		}
	}
	return s
}
