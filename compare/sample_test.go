package compare

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/compare/internal/audit"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/sim"
)

// sampleJudge is CheckSample on totals, without the time that the distance takes.
func sampleJudge(t *testing.T, model crv.Model, rows []float64, level float64) audit.Outcome {
	t.Helper()
	result, err := audit.Run(t.Context(), audit.Claim{Law: audit.Prior{Model: model}, Thin: 1, Level: level}, empirical.Sample{Dim: model.Dim(), Points: rows})
	require.NoError(t, err)
	_, err = json.Marshal(result)
	require.NoError(t, err)
	return result
}

// sampleRanks returns a sampler of the sum of a gamma measure's jumps of some ranks, from 0.
func sampleRanks(from, to int) func(*rand.Rand, float64) float64 {
	return func(r *rand.Rand, mass float64) float64 { return floats.Sum(plain.Largest(r, mass, to)[from:]) }
}

// sampleLargeJumps draws the sum of a gamma measure's jumps above 0.3.
func sampleLargeJumps(r *rand.Rand, mass float64) float64 {
	return floats.Sum(slices.DeleteFunc(plain.Largest(r, mass, 30), func(jump float64) bool { return jump < 0.3 }))
}

// sampleEdit returns the rows with f applied to one coordinate.
func sampleEdit(rows []float64, d, i int, f func(float64) float64) []float64 {
	rows = slices.Clone(rows)
	for k := i; k < len(rows); k += d {
		rows[k] = f(rows[k])
	}
	return rows
}

func sampleTimes(c float64) func(float64) float64 { return func(x float64) float64 { return c * x } }

func TestSampleFaultsAreCaughtAndNamed(t *testing.T) {
	const n, d, additive = 100_000, 3, "additive:d=3,z=0.5"
	right, r := plain.Additive(1, n, d, 0.5, 1, plain.Gamma), plain.Random(2)
	shuffled := slices.Clone(right)
	r.Shuffle(n, func(a, b int) { shuffled[a*d+1], shuffled[b*d+1] = shuffled[b*d+1], shuffled[a*d+1] })
	normalised := slices.Clone(right)
	for row := range slices.Chunk(normalised, d) {
		floats.Scale(1/floats.Sum(row), row)
	}
	single := func(f func() float64) []float64 { return plain.Map(right[:n], func(float64) float64 { return f() }) }
	for name, c := range map[string]struct {
		model string
		rows  []float64
		want  string
	}{
		"nothing":          {additive, right, `^nothing is off; .* could have gone unseen$`},
		"cut series":       {"gamma:mass=10", plain.Additive(3, n/10, 1, 0, 10, sampleLargeJumps), `^coordinate 1 is too small, as if the series were cut early`},
		"every part cut":   {"additive:d=3,z=0.5,mass=2", plain.Additive(3, n, d, 0.5, 2, sampleRanks(0, 3)), `^coordinates 1, 2 and 3 are too small, as if the series were cut early`},
		"largest lost":     {"gamma", plain.Additive(3, n/10, 1, 0, 1, sampleRanks(1, 15)), `^coordinate 1 is too small$`},
		"four copies":      {additive, slices.Repeat(right[:5000*d], 4), `^the rows are not independent: .* as when workers share a seed$`},
		"chain":            {"gamma", plain.Chain(1, 20_000, 1, 0.9), `^the rows are not independent: .* try --thin \d\d, [^\n]*$`},
		"normalised":       {additive, normalised, `^every row sums to 1, so the rows look normalised[^\n]*$`},
		"rate too high":    {additive, plain.Map(right, sampleTimes(1/1.05)), `^coordinates 1, 2 and 3 are too small, .*the scale were too small.*0\.9[456]\d* times the scale`},
		"rate too low":     {additive, plain.Map(right, sampleTimes(1/0.95)), `^coordinates 1, 2 and 3 are too large, as if the scale were too large.*1\.0[456]\d* times the scale`},
		"one rate":         {additive, sampleEdit(right, d, 1, sampleTimes(0.5)), `^coordinate 2 is too small, .*\(it fits 0\.(49|50)\d* times the scale\)$`},
		"mass":             {additive + ",mass=0.8", right, `too large, as if the mass were too high .*1\.2\d* times the mass\)$`},
		"z too high":       {additive, plain.Additive(4, n, d, 0.6, 1, plain.Gamma), `^the coordinates are more dependent than claimed \(correlation 0\.(59|60)`},
		"z too low":        {"additive:d=3,z=0.6", right, `^the coordinates are less dependent than claimed \(correlation 0\.(49|50)[^)]*\)$`},
		"compound":         {additive, plain.Compound(5, n, d, 1), `more dependent .* the correlation is about right [^)]*\)$`},
		"additive":         {"compound:d=3,phi=1", right, `less dependent .* the correlation is about right [^)]*\)$`},
		"shuffled":         {additive, shuffled, `less dependent than claimed .* as if coordinate 2 were shuffled across rows`},
		"not comonotone":   {"comonotone", plain.Additive(6, n, 2, 0.99, 1, plain.Gamma), `^coordinates 1 and 2 are less dependent`},
		"same mean":        {"gamma:mass=2,rate=2", single(r.ExpFloat64), `^coordinate 1 is too spread out$`},
		"normal":           {"gamma:mass=100", single(func() float64 { return 100 + 10*r.NormFloat64() }), `^coordinate 1 has the wrong shape$`},
		"zeros":            {additive, make([]float64, n*d), `^coordinates 1, 2 and 3 are too small`},
		"far too small":    {"gamma:mass=1e6", single(r.ExpFloat64)[:1000], `^coordinate 1 is too small, as if`},
		"negative":         {additive, append([]float64{1, -1e-9, 1}, right...), `^row 1, coordinate 2 is negative`},
		"missing as 99999": {additive, append([]float64{1, 1, 99999}, right...), `^row 1, coordinate 3 is too large`},
	} {
		t.Run(name, func(t *testing.T) {
			result := sampleJudge(t, plain.Model(t, "%s", c.model), c.rows, DefaultLevel)
			t.Log(result.Findings)
			require.Equal(t, name != "nothing", result.Verdict == Fail)
			require.Regexp(t, c.want, strings.Join(result.Findings, "\n"))
		})
	}
}

func TestSampleOfAChainPassesOnceThinned(t *testing.T) {
	sample := empirical.Sample{Dim: 1, Points: plain.Chain(1, 100_000, 1, 0.9)}
	result, err := CheckSample(t.Context(), plain.Model(t, "gamma"), sample, SampleOptions{Thin: 50})
	require.NoError(t, err)
	require.Equal(t, Pass, result.Verdict, result.Findings)
	require.Equal(t, 2000, result.Draws)
}

func TestSampleSeesAFaultThatOnlyTheSumShows(t *testing.T) {
	result := sampleJudge(t, plain.Model(t, "independent:d=200,mass=10"), plain.Additive(1, 1000, 200, 0.02, 10, plain.Gamma), DefaultLevel)
	require.Regexp(t, "^the sum of the coordinates is too spread out", result.Findings[0])
}

func TestSampleOfRightDrawsPassesAsUsersStoreThem(t *testing.T) {
	for _, c := range []struct {
		n, d    int
		z, mass float64
	}{{100_000, 1, 0, 0.005}, {20_000, 2, 0.99, 0.05}, {2000, 20, 0.3, 1}, {5000, 5, 1, 10}, {5000, 3, 0, 1000}, {5000, 2, 0.9, 1e6}} {
		model, rows := plain.Model(t, "additive:d=%d,z=%g,mass=%g", c.d, c.z, c.mass), plain.Additive(1, c.n, c.d, c.z, c.mass, plain.Gamma)
		for name, store := range map[string]func(float64) float64{
			"exact": sampleTimes(1), "float32": func(x float64) float64 { return float64(float32(x)) },
			"six digits": plain.Stored('g', 6), "six decimals": plain.Stored('f', 6),
		} {
			result := sampleJudge(t, model, plain.Map(rows, store), DefaultLevel)
			require.Equal(t, Pass, result.Verdict, "%s, %s: %v", model, name, result.Findings)
		}
	}
	// Rounding that wipes out the values is no fault of the sampler.
	tiny := plain.Map(plain.Map(plain.Additive(1, 5000, 1, 0, 1, plain.Gamma), sampleTimes(1e-7)), plain.Stored('f', 6))
	result := sampleJudge(t, plain.Model(t, "gamma:rate=1e7"), tiny, DefaultLevel)
	require.Equal(t, Inconclusive, result.Verdict)
	require.Contains(t, result.Findings[0], "rounding")
}

func TestSampleOfOurOwnDrawsPasses(t *testing.T) {
	for _, text := range []string{
		"compound:d=4,phi=0.3,marginal=gengamma,sigma=0.3", "clayton:d=3,theta=2", "blocks:sizes=2+1+6,marginal=beta,c=2",
		"additive:z=0.4,marginal=gengamma,sigma=-1,rate=3,mass=2", "additive:z=0.5,marginal=gengamma,sigma=0.3,rate=0",
	} {
		model := plain.Model(t, "%s", text)
		sampler, err := sim.New(model, sim.Options{Seed: 1})
		require.NoError(t, err)
		rows, err := sampler.Sample(t.Context(), 3000)
		require.NoError(t, err)
		result := sampleJudge(t, model, rows, DefaultLevel)
		require.Equal(t, Pass, result.Verdict, "%s: %v", text, result.Findings)
	}
}

func TestSampleKeepsItsPromises(t *testing.T) {
	const level, seeds, n = 0.01, 20, 2000
	for _, mass := range []float64{0.3, 100} {
		model := plain.Model(t, "additive:z=0.5,mass=%g", mass)
		failures := map[string]int{}
		for seed := range uint64(seeds) {
			rows := plain.Additive(seed, n, 2, 0.5, mass, plain.Gamma)
			result := sampleJudge(t, model, rows, level)
			for name, rows := range map[string][]float64{
				"right":  rows,
				"larger": sampleEdit(rows, 2, 0, sampleTimes(1+result.Unseen.Scale)),
				"looser": plain.Additive(seed, n, 2, 0.5-result.Unseen.Correlation, mass, plain.Gamma),
			} {
				if sampleJudge(t, model, rows, level).Verdict == Fail {
					failures[name]++
				}
			}
		}
		require.LessOrEqual(t, failures["right"], 2)
		require.GreaterOrEqual(t, failures["larger"], seeds*9/10)
		require.GreaterOrEqual(t, failures["looser"], seeds*9/10)
	}
}

func TestSampleOfFewRowsSaysHowManyItNeeds(t *testing.T) {
	model := plain.Model(t, "additive:d=3,z=0.5")
	for _, n := range []int{1, 30, 100} {
		result := sampleJudge(t, model, plain.Additive(1, n, 3, 0.5, 1, plain.Gamma), DefaultLevel)
		require.Equal(t, Inconclusive, result.Verdict)
		require.Contains(t, result.Findings[0], "too few draws")
		require.Equal(t, Pass, sampleJudge(t, model, plain.Additive(1, int(result.NeededDraws), 3, 0.5, 1, plain.Gamma), DefaultLevel).Verdict)
	}
}

func TestSampleRefusesBadInput(t *testing.T) {
	model, row := plain.Model(t, "independent"), []float64{1, 2}
	for want, sample := range map[string]empirical.Sample{
		"columns is 1, but the model": {Dim: 1, Points: row},
		"no rows":                     {Dim: 2},
		"whole rows":                  {Dim: 2, Points: row[:1]},
		"weights":                     {Dim: 2, Points: row, Weights: row[:1]},
		"row 2, column 1 is NaN":      {Dim: 2, Points: []float64{1, 2, math.NaN(), 4}},
		"row 1, column 2 is +Inf":     {Dim: 2, Points: []float64{1, math.Inf(1)}},
	} {
		_, err := CheckSample(t.Context(), model, sample, SampleOptions{})
		require.ErrorContains(t, err, want)
		_, err = SampleQuantiles(t.Context(), model, sample, SampleOptions{})
		require.ErrorContains(t, err, want)
	}
	sample := empirical.Sample{Dim: 2, Points: row}
	_, err := CheckSample(t.Context(), model, sample, SampleOptions{Level: math.NaN()})
	require.ErrorContains(t, err, "level = NaN")
	_, err = CheckSample(t.Context(), crv.Model{}, sample, SampleOptions{})
	require.ErrorContains(t, err, crv.Model{}.Validate().Error())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = CheckSample(ctx, model, sample, SampleOptions{})
	require.ErrorIs(t, err, context.Canceled)
}

func TestSampleDistanceIsNearTheKnownOne(t *testing.T) {
	sample := empirical.Sample{Dim: 2, Points: plain.Additive(1, 100_000, 2, 0, 1, plain.Gamma)}
	result, err := CheckSample(t.Context(), plain.Model(t, "independent"), sample, SampleOptions{})
	require.NoError(t, err)
	require.InEpsilon(t, math.Sqrt(1.1926947), *result.Empirical, 0.02)
	require.InEpsilon(t, math.Sqrt(1.2413516), *result.Bound, 1e-7)
}

func TestSampleQuantilesFollowTheGammaLaw(t *testing.T) {
	for _, mass := range []float64{0.5, 30, 1e6} {
		sample := empirical.Sample{Dim: 2, Points: plain.Additive(1, 20_000, 2, 0.5, mass, plain.Gamma)}
		q, err := SampleQuantiles(t.Context(), plain.Model(t, "additive:z=0.5,mass=%g", mass), sample, SampleOptions{})
		require.NoError(t, err)
		for k, p := range q.Probabilities {
			law, noise := distuv.Gamma{Alpha: mass, Beta: 1}, 5*math.Sqrt(p*(1-p)/20_000)
			require.InDelta(t, p, law.CDF(q.Model[k]), noise, mass)
			require.InDelta(t, q.Pairs[0].Model[k], q.Pairs[0].Sample[k], 0.03/math.Sqrt(p*(1-p)), mass)
			require.InDelta(t, p, law.CDF(q.Sample[1][k]), noise, mass)
		}
	}
}

func BenchmarkCheckSample(b *testing.B) {
	model := plain.Model(b, "additive:d=3,z=0.5")
	sample := empirical.Sample{Dim: 3, Points: plain.Additive(1, 1_000_000, 3, 0.5, 1, plain.Gamma)}
	for b.Loop() {
		_, err := CheckSample(b.Context(), model, sample, SampleOptions{})
		require.NoError(b, err)
	}
}
