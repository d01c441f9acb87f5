package crvtest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/compare/crvtest"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

// A recorder stands in for a test, so that a failure can be looked at.
type recorder struct {
	testing.TB
	failed   bool
	output   strings.Builder
	cleanups []func()
}

func (r *recorder) Name() string     { return "TestMine/d=2_(it's+)" }
func (r *recorder) Cleanup(f func()) { r.cleanups = append(r.cleanups, f) }
func (r *recorder) Log(args ...any)  { fmt.Fprintln(&r.output, args...) }

func (r *recorder) Errorf(format string, args ...any) {
	r.failed = true
	r.Log(fmt.Sprintf(format, args...))
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

// record runs a test with CRVTEST_SEED set to seed.
func record(t *testing.T, seed string, test func(testing.TB)) (output string, failed bool) {
	t.Setenv("CRVTEST_SEED", seed)
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	for _, cleanup := range r.cleanups {
		cleanup()
	}
	return r.output.String(), r.failed
}

// additive draws additive:z=0.5,mass=2, whose parts are exponential.
func additive(r *rand.Rand, row []float64) {
	shared := r.ExpFloat64()
	for i := range row {
		row[i] = shared + r.ExpFloat64()
	}
}

func TestARightSamplerPassesAndSaysWhatItRulesOut(t *testing.T) {
	output, failed := record(t, "", func(t testing.TB) { crvtest.Sampler(t, "additive:d=3,z=0.5,mass=2", additive) })
	require.False(t, failed, output)
	require.Contains(t, output, "pass: 100000 draws")
	require.Contains(t, output, "could have gone unseen")
}

func TestAFailureCanBeReplayed(t *testing.T) {
	wrong := func(t testing.TB) {
		crvtest.Sampler(t, "additive:z=0.1,mass=2", additive, crvtest.Draws(20_000), crvtest.Seed(7))
	}
	output, failed := record(t, "", wrong)
	require.True(t, failed)
	require.Contains(t, output, "more dependent than claimed")
	require.Contains(t, output, `CRVTEST_SEED=7 go test -run '^TestMine$/^d=2_\(it'\''s\+\)$'`)

	fresh, _ := record(t, "random", wrong)
	require.NotEqual(t, output, fresh)
	again, _ := record(t, regexp.MustCompile(`CRVTEST_SEED=(\d+)`).FindStringSubmatch(fresh)[1], wrong)
	require.Equal(t, fresh, again)
}

func TestAModelOfOnesOwn(t *testing.T) {
	marginal, err := crv.FromDensity("mine", func(x float64) float64 { return 3 * math.Exp(-x*x) / x }, math.Inf(1))
	require.NoError(t, err)
	model, err := crv.Additive(marginal, 2, 0.3)
	require.NoError(t, err)
	for _, m := range []crv.Model{model, crv.Scalar(marginal)} {
		output, failed := record(t, "", func(t testing.TB) { crvtest.Model(t, m) })
		require.False(t, failed, output)
	}
}

func TestWhatElseFailsATest(t *testing.T) {
	const model = "additive:z=0.5,mass=2"
	for want, test := range map[string]func(testing.TB){
		"too few draws":  func(t testing.TB) { crvtest.Sampler(t, model, additive, crvtest.Draws(20)) },
		"inconclusive":   func(t testing.TB) { crvtest.Model(t, model, crvtest.Draws(20)) },
		"draws is -1":    func(t testing.TB) { crvtest.Sampler(t, model, additive, crvtest.Draws(-1)) },
		"level = 2":      func(t testing.TB) { crvtest.Sampler(t, model, additive, crvtest.Level(2)) },
		"zz":             func(t testing.TB) { crvtest.Sampler(t, "additive:zz=1", additive) },
		"model is empty": func(t testing.TB) { crvtest.Sampler(t, crv.Model{}, additive) },
		"column 2 is NaN": func(t testing.TB) {
			crvtest.Sampler(t, model, func(_ *rand.Rand, row []float64) { row[1] = math.NaN() })
		},
		"CRVTEST_SEED=1 go":   func(t testing.TB) { crvtest.Sampler(t, model, func(*rand.Rand, []float64) { t.Fatalf("mine") }) },
		"coordinate 2 is neg": func(t testing.TB) { crvtest.Sample(t, model, empirical.Sample{Dim: 2, Points: []float64{1, -1}}) },
	} {
		output, failed := record(t, "", test)
		require.True(t, failed, want)
		require.Contains(t, output, want)
	}
	output, failed := record(t, "seven", func(t testing.TB) { crvtest.Sampler(t, model, additive) })
	require.True(t, failed)
	require.Contains(t, output, `CRVTEST_SEED is "seven"`)
}

// betaAtoms draws the ten largest jumps of beta:c=1, whose tail is −mass·log x.
func betaAtoms(mass float64) func(*rand.Rand) sim.Atoms {
	return func(r *rand.Rand) (a sim.Atoms) {
		size := 1.0
		for range 10 {
			size *= math.Pow(r.Float64(), 1/mass)
			a.Jumps, a.Locations = append(a.Jumps, size), append(a.Locations, r.Float64())
		}
		a.Remainder = []float64{mass * size}
		return a
	}
}

func TestAtomsWithTheirRemainder(t *testing.T) {
	cut := crvtest.Cut(sim.Truncation{Jumps: 10, Mean: true})
	output, failed := record(t, "", func(t testing.TB) { crvtest.Atoms(t, "beta:c=1,mass=2", betaAtoms(2), cut) })
	require.False(t, failed, output)
	output, failed = record(t, "", func(t testing.TB) { crvtest.Atoms(t, "beta:c=1,mass=2", betaAtoms(2.2), cut) })
	require.True(t, failed)
	require.Contains(t, output, "the jumps are too many")
	output, _ = record(t, "", func(t testing.TB) { crvtest.Atoms(t, "independent", betaAtoms(2), cut) })
	require.Contains(t, output, "do not fit dimension 2")
}

func TestSamplerOfSetsAndWeights(t *testing.T) {
	crvtest.Sampler(t, "gamma:mass=2", func(r *rand.Rand, row []float64) { row[0] = r.Float64() }, crvtest.Sets(0.5), crvtest.Normalized(), crvtest.Draws(2000))
	crvtest.Sampler(t, "gamma:mass=2", func(r *rand.Rand, row []float64) {
		row[0] = r.ExpFloat64()
		row[1] = row[0] + r.ExpFloat64()
	}, crvtest.Path(2), crvtest.Draws(4000), crvtest.Thin(2))
}
