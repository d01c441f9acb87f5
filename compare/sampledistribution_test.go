package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/sim"
)

func totalsOf(n int, draw func(r *rand.Rand) float64) empirical.Sample {
	return rowsOf(n, func(r *rand.Rand) []float64 { return []float64{draw(r)} })
}

// gathered moves the values between two of their quantiles to the upper one.
func gathered(values []float64, from, to float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	low, high := sorted[int(from*float64(len(sorted)))], sorted[int(to*float64(len(sorted)))]
	r := plain.Random(3)
	return plain.Map(values, func(x float64) float64 {
		if x > low && x < high {
			return high * (1 + 1e-4*r.Float64()) // apart, so that they are no ties
		}
		return x
	})
}

func TestSampleSeesAKolmogorovDistanceAnywhere(t *testing.T) {
	const n, distance = 100_000, 0.02
	for _, c := range []struct {
		model string
		from  float64
		draw  func(r *rand.Rand) float64
	}{
		{"gengamma:sigma=0.5,rate=1e-12", 0.49, func(r *rand.Rand) float64 { return plain.Wald(r, 1e-12) }},
		{"gamma:mass=0.01", 0.1, func(r *rand.Rand) float64 { return plain.Gamma(r, 0.01) }},
		{"gamma:mass=100,rate=1e30", 0.7, func(r *rand.Rand) float64 { return plain.Gamma(r, 100) / 1e30 }},
		{"gamma:mass=1e9", 0.4, func(r *rand.Rand) float64 { return plain.Gamma(r, 1e9) }},
		{"gengamma:sigma=-50,mass=20", 0.8, func(r *rand.Rand) (total float64) {
			for time := r.ExpFloat64(); time < 0.4; time += r.ExpFloat64() {
				total += plain.Gamma(r, 50)
			}
			return total
		}},
	} {
		model, right := plain.Model(t, "%s", c.model), totalsOf(n, c.draw).Points
		result := sampleJudge(t, model, right, DefaultLevel)
		require.Equal(t, Pass, result.Verdict, "%s: %v", model, result.Findings)
		require.InDelta(t, distance, result.Unseen.Distribution, 0.005, model)
		result = sampleJudge(t, model, gathered(right, c.from, c.from+distance), DefaultLevel)
		require.Equal(t, Fail, result.Verdict, model)
		require.Regexp(t, `^coordinate 1 is below .* of the draws, for .* of the model's$`, result.Findings[0])
	}
}

func TestSampleOfANarrowLawPassesHoweverItIsStored(t *testing.T) {
	const model = "gamma:mass=1e9"
	right := totalsOf(2000, func(r *rand.Rand) float64 { return plain.Gamma(r, 1e9) }).Points
	single := plain.Map(right, func(x float64) float64 { return float64(float32(x)) })
	for name, values := range map[string][]float64{
		"float64": right, "float32": single, "seven digits": plain.Map(right, plain.Stored('g', 7)),
		"float32 in twelve digits": plain.Map(single, plain.Stored('g', 12)),
	} {
		result := sampleJudge(t, plain.Model(t, model), values, DefaultLevel)
		require.NotEqual(t, Fail, result.Verdict, "%s: %v", name, result.Findings)
	}
}

func TestSampleOfManyMarginalsSaysHowManyItTested(t *testing.T) {
	const model = "gamma:mass=20+20*x"
	path := SampleOptions{Path: 10}
	runFormCases(t, map[string]formCase{
		"few draws": {model, path, simulated(t, plain.Model(t, model), path, 2000), `(?s)^pass.* speaks for 8 of the 10 marginal laws`},
	})
}

func TestSampleFarBelowItsMeanIsTested(t *testing.T) {
	const n = 5000
	zeroed := totalsOf(n, func(r *rand.Rand) float64 {
		x := plain.Wald(r, 1e-6)
		if x < 1.5 {
			return 0
		}
		return x
	})
	pair := func(shared float64) empirical.Sample {
		// The total of mass m is m² times that of mass 1, at m² times the rate.
		part := func(r *rand.Rand, mass float64) float64 { return mass * mass * plain.Wald(r, mass*mass*1e-12) }
		return rowsOf(n, func(r *rand.Rand) []float64 {
			x := part(r, shared)
			return []float64{x + part(r, 1-shared), x + part(r, 1-shared)}
		})
	}
	const additive = "additive:z=0.5,marginal=gengamma,sigma=0.5,rate=1e-12"
	runFormCases(t, map[string]formCase{
		"a quarter are 0":  {"gengamma:sigma=0.5,rate=1e-6", SampleOptions{}, zeroed, `^fail: coordinate 1 (is too small|has the wrong shape)$`},
		"a stated cut":     {"gengamma:sigma=0.5,rate=1e-6", SampleOptions{Truncation: sim.Truncation{Threshold: 0.26, Drop: true}}, zeroed, `^fail`},
		"uniform":          {"gengamma:sigma=0.5,rate=1e-12", SampleOptions{}, totalsOf(n, (*rand.Rand).Float64), `^fail`},
		"dependence":       {additive, SampleOptions{}, pair(0.5), nothingOff},
		"wrong dependence": {additive, SampleOptions{}, pair(0.8), `^fail: coordinates 1 and 2 are more dependent`},
	})
}

// combTotal draws the total of a beta measure with a small c by stick-breaking: in
// round k, a Poisson number of atoms have sizes that are Beta(1, c + k), with k from 0.
func combTotal(r *rand.Rand, c, mass float64) (total float64) {
	const rounds = 50
	for k := range rounds {
		b := c + float64(k)
		for time := r.ExpFloat64(); time < mass*c/b; time += r.ExpFloat64() {
			total -= math.Expm1(-r.ExpFloat64() / b)
		}
	}
	return total
}

func TestSampleOfALawWithPeaksPasses(t *testing.T) {
	const n, comb = 2000, "independent:d=3,marginal=beta,c=0.001,mass=3"
	own := simulated(t, plain.Model(t, comb), SampleOptions{}, n)
	atoms := SampleOptions{Atoms: true, Truncation: sim.Truncation{Jumps: 3}}
	narrow := empirical.Sample{Dim: 3, Points: plain.Map(plain.Additive(1, n, 3, 0, 1e9, plain.Gamma), plain.Stored('g', 6))}
	teeth := totalsOf(10*n, func(r *rand.Rand) float64 { return combTotal(r, 1e-4, 150) })
	r, smooth := plain.Random(4), plain.Additive(1, n, 1, 0, 1, plain.Gamma)
	resampled := totalsOf(n, func(*rand.Rand) float64 { return smooth[r.IntN(n)] })
	runFormCases(t, map[string]formCase{
		"whole numbers": {comb, SampleOptions{}, own, nothingOff},
		"six digits":    {comb, SampleOptions{}, empirical.Sample{Dim: 3, Points: plain.Map(own.Points, plain.Stored('g', 6))}, nothingOff},
		"atoms":         {"beta:c=0.03,mass=2", atoms, simulated(t, plain.Model(t, "beta:c=0.03,mass=2"), atoms, n), `^(pass|inconclusive)`},
		"many peaks":    {"beta:c=1e-4,mass=150", SampleOptions{}, teeth, nothingOff},
		"one peak":      {"independent:d=3,mass=1e9", SampleOptions{}, narrow, `^(pass|inconclusive)`},
		"resampled":     {"gamma", SampleOptions{}, resampled, `^fail: the rows are not independent`},
	})
}

func TestSampleNamesOnlyACauseThatARefitConfirms(t *testing.T) {
	const n = 2000
	ten, twenty := SampleOptions{Truncation: sim.Truncation{Jumps: 10}}, SampleOptions{Atoms: true, Truncation: sim.Truncation{Jumps: 20}}
	sums := func(mass float64) empirical.Sample {
		return totalsOf(n, func(r *rand.Rand) float64 { return floats.Sum(plain.Largest(r, mass, 10)) })
	}
	directing := func(r *rand.Rand) (sizes []float64) {
		for time := 0.0; len(sizes) < 20; {
			time += r.ExpFloat64()
			sizes = append(sizes, math.Exp(-time))
		}
		return sizes
	}
	oneScore := empirical.Sample{Dim: 4}
	r := plain.Random(5)
	for draw := range n {
		first, second := r.ExpFloat64(), r.ExpFloat64()
		for _, size := range directing(r) {
			oneScore.Points = append(oneScore.Points, float64(draw+1), r.Float64(), first*size, second*size)
		}
	}
	meanAdded := simulated(t, plain.Model(t, "hierarchical:d=2,alpha=0.1"), SampleOptions{Truncation: sim.Truncation{Mean: true}}, 10*n)
	stable := totalsOf(n, func(r *rand.Rand) float64 { return 1 / math.Pow(r.NormFloat64(), 2) })
	for name, c := range map[string]formCase{
		"z swapped":  {"additive:z=0.3,mass=2", twenty, atomsOf(n, largest(2.6, 20), additiveAtom(0.7)), `^the jumps are too few \(\d+ for \d+\)$`},
		"mass":       {"additive:z=0.3,mass=2", twenty, atomsOf(n, largest(2.6, 20), additiveAtom(0.3)), `as if the mass were 0\.7\d* times`},
		"one score":  {"compound:phi=1", twenty, oneScore, ``},
		"stable":     {"gengamma:sigma=0.5,rate=0", SampleOptions{}, stable, `as if the scale were too small .*fits 0\.[45]\d* times the scale`},
		"mean added": {"hierarchical:d=2,alpha=0.1", SampleOptions{}, meanAdded, `the draws fit --remainder mean`},
		"plain sums": {"gamma:mass=10", ten, sums(10), `the draws fit --remainder drop`},
		"other sums": {"gamma:mass=10", ten, sums(8), ``},
		"no flag":    {"gamma:mass=10", SampleOptions{}, sums(10), `as if the series were cut early .*fits the (10 largest|jumps above)`},
	} {
		result := checked(t, c.model, c.sample, c.opt)
		require.Equal(t, Fail, result.Verdict, name)
		if c.want == "" {
			require.NotRegexp(t, `as if|fit`, fmt.Sprint(result.Findings), name)
		}
		require.Regexp(t, c.want, result.Findings[len(result.Findings)-1], name)
	}
}
