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
	"github.com/crvsim/crvsim/internal/randmodel"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

const seedVariable = "CRVTEST_SEED"

// A Claim is a model, or its model string.
type Claim interface{ string | crv.Model }

// An Option changes a default.
type Option func(*settings)

type settings struct {
	draws  int
	models randmodel.Options
	compare.SampleOptions
}

// Draws sets the number of draws. By default Sampler makes 100,000 (fewer above
// 100 columns), Atoms 5,000, Model as many as it needs, and Models 100 models.
func Draws(n int) Option { return func(s *settings) { s.draws = n } }

// Level sets the chance that correct code fails. The default is 1e-6.
func Level(level float64) Option { return func(s *settings) { s.Level = level } }

// Seed sets the seed. The default is 1, and CRVTEST_SEED overrides either.
func Seed(seed uint64) Option { return func(s *settings) { s.Seed = seed } }

// Thin keeps one draw in so many, as for a Markov chain. With compare.AutoThin the step is chosen.
func Thin(step int) Option { return func(s *settings) { s.Thin = step } }

// Given says that a row is a draw from the posterior given the data: each species'
// coordinates in turn, and last those of all the unseen.
func Given(data posterior.Data) Option { return func(s *settings) { s.Given = &data } }

// Sets says that a row holds the measures of disjoint sets with these shares of
// the locations, set after set.
func Sets(shares ...float64) Option { return func(s *settings) { s.Sets = shares } }

// Path says that a row holds the measures of the first 1, 2, …, n of n equal intervals.
func Path(n int) Option { return func(s *settings) { s.Path = n } }

// Normalized says that each coordinate is divided by its total.
func Normalized() Option { return func(s *settings) { s.Normalize = true } }

// Cut says how the sampler cuts its series, if that is coarser than the default of package sim.
func Cut(t sim.Truncation) Option { return func(s *settings) { s.Truncation = t } }

// OfAtoms tells Sample that a row is an atom: its draw's number, its location, and its coordinates.
func OfAtoms() Option { return func(s *settings) { s.Atoms = true } }

// Wide says that a row holds one draw's atoms, side by side. For Sampler, the Sticks or the Jumps
// of the Cut give their number.
func Wide() Option { return func(s *settings) { s.Wide = true } }

// Sampler fails the test unless draw makes independent draws of the model. draw
// is called from one goroutine. It is handed a row of zeros with an entry for
// each coordinate, on each set, and must take all its randomness from r for a replay to work.
func Sampler[M Claim](t testing.TB, model M, draw func(r *rand.Rand, row []float64), options ...Option) compare.SampleResult {
	t.Helper()
	m, s := resolve(t, model), configure(t, options)
	if s.Wide && s.Truncation.Sticks+s.Truncation.Jumps <= 0 {
		t.Fatalf("crvtest: a Wide row needs a Cut with Sticks or Jumps, which gives its length")
	}
	const usualDraws, usualValues = 100_000, 10_000_000
	sample := empirical.Sample{Dim: s.Reading(m, samplefile.Options{}).Dim}
	zeros := make([]float64, sample.Dim)
	s.each(t, min(usualDraws, usualValues/sample.Dim), sample.Dim, func(r *rand.Rand, k int) {
		sample.Points = append(sample.Points, zeros...)
		draw(r, sample.Points[k*sample.Dim:][:sample.Dim:sample.Dim])
	})
	return check(t, m, sample, s, replay(t, s.Seed))
}

// Atoms is Sampler for a function that draws atoms, in any order. It may leave out
// their locations. It must give a remainder if the Cut has Mean set.
func Atoms[M Claim](t testing.TB, model M, draw func(r *rand.Rand) sim.Atoms, options ...Option) compare.SampleResult {
	t.Helper()
	const usualDraws = 5000
	m, s := resolve(t, model), configure(t, append(slices.Clip(options), OfAtoms()))
	var draws []sim.Atoms
	s.each(t, usualDraws, m.Dim(), func(r *rand.Rand, _ int) {
		a := draw(r)
		draws = append(draws, sim.Atoms{
			Jumps: slices.Clone(a.Jumps), Locations: slices.Clone(a.Locations), Remainder: slices.Clone(a.Remainder),
		})
	})
	sample, err := atomRows(draws, m.Dim())
	if err != nil {
		t.Fatalf("crvtest: %v\n%s", err, replay(t, s.Seed))
	}
	return check(t, m, sample, s, replay(t, s.Seed))
}

// atomRows lays out atoms as compare.CheckSample takes them.
func atomRows(draws []sim.Atoms, dim int) (empirical.Sample, error) {
	rows := empirical.Sample{Dim: dim + 1}
	located := slices.ContainsFunc(draws, func(a sim.Atoms) bool { return len(a.Locations)+len(a.Remainder) > 0 })
	if located {
		rows.Dim++
	}
	for k, a := range draws {
		if len(a.Jumps)%dim != 0 || located && len(a.Jumps) != dim*len(a.Locations) || len(a.Remainder) > 0 && len(a.Remainder) != dim {
			return rows, fmt.Errorf("draw %d has %d locations, %d values in its jumps and %d in its remainder, "+
				"which do not fit dimension %d",
				k+1, len(a.Locations), len(a.Jumps), len(a.Remainder), dim)
		}
		locations := append(a.Locations, sim.RemainderLocation)
		for atom, jump := range slices.Collect(slices.Chunk(append(a.Jumps, a.Remainder...), dim)) {
			rows.Points = append(rows.Points, float64(k+1))
			if located {
				rows.Points = append(rows.Points, locations[atom])
			}
			rows.Points = append(rows.Points, jump...)
		}
	}
	return rows, nil
}

// each calls draw for every draw that is asked for, each of at least so many values.
func (s settings) each(t testing.TB, usual, values int, draw func(r *rand.Rand, k int)) {
	t.Helper()
	const mostValues = 1_000_000_000
	n := cmp.Or(s.draws, usual)
	if n < 1 || n > mostValues/values {
		t.Fatalf("crvtest: the number of draws is %d; it must be from 1 to %d", n, mostValues/values)
	}
	// A cleanup also prints the replay if draw panics or stops the test.
	finished := false
	t.Cleanup(func() {
		if !finished {
			t.Log(replay(t, s.Seed))
		}
	})
	r := rand.New(sim.NewSource(s.Seed, 0))
	for k := range n {
		draw(r, k)
	}
	finished = true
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
	if s.Given != nil {
		t.Fatalf("crvtest: Model takes no data; call Posterior")
	}
	result, err := compare.Run(t.Context(), m, crv.Model{}, compare.RunOptions{Level: s.Level, Draws: s.draws, Seed: s.Seed})
	if err != nil {
		t.Fatalf("crvtest: %v", err)
	}
	report(t, result.Verdict, fmt.Sprintf("%d draws of %s", result.Draws, m), result.Findings, result.Checks, replay(t, s.Seed))
	return result
}

// Posterior fails the test unless the model's posterior draws agree with its computed chances.
func Posterior[M Claim](t testing.TB, model M, data posterior.Data, options ...Option) compare.SampleResult {
	t.Helper()
	m, s := resolve(t, model), configure(t, options)
	result, err := compare.RunPosterior(t.Context(), m, data, compare.RunOptions{Level: s.Level, Draws: s.draws, Seed: s.Seed})
	if err != nil {
		t.Fatalf("crvtest: %v", err)
	}
	subject := fmt.Sprintf("%d posterior draws of %s", result.Draws, m)
	report(t, result.Verdict, subject, result.Findings, result.Checks, replay(t, s.Seed))
	return result
}

func check(t testing.TB, model crv.Model, sample empirical.Sample, s settings, again string) compare.SampleResult {
	t.Helper()
	result, err := compare.CheckSample(t.Context(), model, sample, s.SampleOptions)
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
			lines = append(lines, fmt.Sprintf("%s: got %.4g, want %s %.4g within %.2g; %s",
				c.Name, c.Estimate, c.Side, c.Target, c.Margin, c.Note))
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
	s := settings{SampleOptions: compare.SampleOptions{Seed: 1}}
	for _, option := range options {
		option(&s)
	}
	switch text := os.Getenv(seedVariable); text {
	case "":
	case "random":
		s.Seed = rand.Uint64()
	default:
		var err error
		if s.Seed, err = strconv.ParseUint(text, 10, 64); err != nil {
			t.Fatalf("crvtest: %s is %q; it must be \"random\" or a whole number from 0 to %d", seedVariable, text, uint64(math.MaxUint64))
		}
	}
	return s
}
