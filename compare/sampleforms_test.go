package compare

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

// simulated returns what simulate writes under some options.
func simulated(t testing.TB, model crv.Model, opt SampleOptions, n int) empirical.Sample {
	t.Helper()
	claim, err := opt.claim(model)
	require.NoError(t, err)
	claim.Workers = 1
	if !opt.Atoms {
		sampler, err := sim.New(model, claim.Options)
		require.NoError(t, err)
		rows, err := sampler.Sample(t.Context(), n)
		require.NoError(t, err)
		return empirical.Sample{Dim: sampler.Width(), Points: rows}
	}
	sampler, err := sim.NewAtoms(model, nil, claim.Options)
	require.NoError(t, err)
	sample := empirical.Sample{Dim: model.Dim() + 2}
	require.NoError(t, sampler.Stream(t.Context(), n, func(_ []byte, rows []float64) []byte {
		sample.Points = append(sample.Points, rows...)
		return nil
	}, io.Discard))
	return sample
}

func checked(t testing.TB, model string, sample empirical.Sample, opt SampleOptions) SampleResult {
	t.Helper()
	result, err := CheckSample(t.Context(), plain.Model(t, "%s", model), sample, opt)
	require.NoError(t, err)
	_, err = json.Marshal(result)
	require.NoError(t, err)
	return result
}

// rowsOf makes n rows with a plain sampler.
func rowsOf(n int, draw func(r *rand.Rand) []float64) (sample empirical.Sample) {
	r := plain.Random(1)
	for range n {
		row := draw(r)
		sample.Dim, sample.Points = len(row), append(sample.Points, row...)
	}
	return sample
}

// atomsOf makes n draws with a plain sampler of sizes, and one of the location and
// jump that go with a size.
func atomsOf(n int, sizes func(r *rand.Rand) []float64, atom func(r *rand.Rand, size float64) []float64) (sample empirical.Sample) {
	r := plain.Random(2)
	for draw := range n {
		for _, size := range sizes(r) {
			row := append([]float64{float64(draw + 1)}, atom(r, size)...)
			sample.Dim, sample.Points = len(row), append(sample.Points, row...)
		}
	}
	return sample
}

func anywhere(r *rand.Rand, size float64) []float64 { return []float64{r.Float64(), size} }

func largest(mass float64, count int) func(*rand.Rand) []float64 {
	return func(r *rand.Rand) []float64 { return plain.Largest(r, mass, count) }
}

// additiveAtom makes an atom of the additive pair, whose sizes have mass 2 − z.
func additiveAtom(z float64) func(*rand.Rand, float64) []float64 {
	return func(r *rand.Rand, size float64) []float64 {
		atom := []float64{r.Float64(), size, size}
		if r.Float64() > z/(2-z) {
			atom[1+r.IntN(2)] = 0
		}
		return atom
	}
}

type formCase struct {
	model  string
	opt    SampleOptions
	sample empirical.Sample
	want   string
}

const nothingOff = `^pass: nothing is off; .* could have gone unseen`

func runFormCases(t *testing.T, cases map[string]formCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			result := checked(t, c.model, c.sample, c.opt)
			t.Log(result.Findings)
			require.Regexp(t, c.want, string(result.Verdict)+": "+strings.Join(result.Findings, "\n"))
		})
	}
}

func TestSampleOfPlainAtoms(t *testing.T) {
	const n = 2000
	atoms, forty := SampleOptions{Atoms: true}, SampleOptions{Atoms: true, Truncation: sim.Truncation{Jumps: 40}}
	right := atomsOf(n, largest(5, 40), anywhere)
	above := func(r *rand.Rand) []float64 {
		return slices.DeleteFunc(plain.Largest(r, 1, 30), func(size float64) bool { return size < 0.01 })
	}
	copied := atomsOf(n/2, largest(5, 40), anywhere)
	for row := range slices.Chunk(slices.Clone(copied.Points), 3) {
		copied.Points = append(copied.Points, row[0]+n/2, row[1], row[2])
	}
	rounded := empirical.Sample{Dim: 3, Points: plain.Map(right.Points, plain.Stored('f', 4))}
	runFormCases(t, map[string]formCase{
		"right":       {"gamma:mass=5", forty, right, `^pass: .* up to 2\.\d% in the mass`},
		"rounded":     {"gamma:mass=5", forty, rounded, nothingOff},
		"no location": {"gamma:mass=5", forty, atomsOf(n, largest(5, 40), func(_ *rand.Rand, size float64) []float64 { return []float64{size} }), "^pass.*\n.*no locations"},
		"mass":        {"gamma:mass=5.15", forty, right, `^fail: the jumps are too few .* as if the mass were 0\.9[67]\d* times`},
		"largest lost": {"gamma:mass=5", forty, atomsOf(n, func(r *rand.Rand) []float64 { return plain.Largest(r, 5, 41)[1:] }, anywhere),
			`the jumps of rank 1 .* as if the largest were lost`},
		"one short":    {"gamma:mass=5", forty, atomsOf(n, largest(5, 39), anywhere), `^fail: draw 1 has 39 atoms, not 40`},
		"count unsaid": {"gamma:mass=5", atoms, right, `^inconclusive: .* cut by --jumps 40:`},
		"size unsaid":  {"gamma", atoms, atomsOf(n, above, anywhere), `^inconclusive: .* cut by --threshold 0.011:`},
		"deeper":       {"gamma", SampleOptions{Atoms: true, Truncation: sim.Truncation{Threshold: 0.02}}, atomsOf(n, above, anywhere), nothingOff},
		"copied":       {"gamma:mass=5", forty, copied, `^fail: the draws are not independent: .*\(draw 2000 equals draw 1000\)`},
		"normal base":  {"gamma:mass=5", forty, atomsOf(n, largest(5, 40), func(r *rand.Rand, size float64) []float64 { return []float64{r.NormFloat64(), size} }), `^fail: draw 1 has an atom at .* outside`},
		"large at left": {"gamma:mass=5", forty, atomsOf(n, largest(5, 40), func(r *rand.Rand, size float64) []float64 { return []float64{math.Pow(r.Float64(), 1+size/2), size} }),
			`^fail: the locations are off: .* atoms of size above`},
		"directions":       {"additive:z=0.5,mass=2", forty, atomsOf(n, largest(3, 40), additiveAtom(0.5)), nothingOff},
		"wrong directions": {"additive:z=0.5,mass=2", forty, atomsOf(n, largest(3, 40), additiveAtom(0.55)), `^fail: the directions are off`},
		"few":              {"gamma:mass=5", forty, atomsOf(2, largest(5, 40), anywhere), `^inconclusive: .* about \d+ are needed`},
	})
}

func TestSampleOfPlainWeights(t *testing.T) {
	sets, atoms := SampleOptions{Sets: []float64{0.2, 0.3, 0.5}, Normalize: true}, SampleOptions{Atoms: true, Normalize: true}
	dirichlet := func(n int, mass float64) empirical.Sample {
		return rowsOf(n, func(r *rand.Rand) []float64 { return plain.Dirichlet(r, 0.2*mass, 0.3*mass, 0.5*mass) })
	}
	sticks := func(concentration, discount float64, count int) empirical.Sample {
		return atomsOf(2000, func(r *rand.Rand) []float64 { return plain.Sticks(r, concentration, discount, count) }, anywhere)
	}
	// These have the means and the variances of the Dirichlet law of mass 3, and another shape.
	mixed := rowsOf(5000, func(r *rand.Rand) []float64 {
		mass := []float64{1.5, 9}[r.IntN(2)]
		return plain.Dirichlet(r, 0.2*mass, 0.3*mass, 0.5*mass)
	})
	byDifference := dirichlet(20_000, 0.02)
	for row := range slices.Chunk(byDifference.Points, 3) {
		row[2] = max(0, 1-row[0]-row[1])
	}
	short := dirichlet(100, 1)
	floats.Scale(0.99, short.Points)
	runFormCases(t, map[string]formCase{
		"dirichlet":      {"gamma:mass=3", sets, dirichlet(5000, 3), nothingOff},
		"tiny mass":      {"gamma:mass=0.01", sets, dirichlet(10_000, 0.01), nothingOff},
		"by difference":  {"gamma:mass=0.02", sets, byDifference, nothingOff},
		"concentration":  {"gamma:mass=3", sets, dirichlet(50_000, 3.3), `^fail: the variance of the weight of set \d .* concentration, were 1\.(0[789]|1[0-3]?) times`},
		"shape":          {"gamma:mass=3", sets, mixed, `^fail: the weight of set \d is .* of the draws`},
		"short":          {"gamma", sets, short, `^fail: in row \d+, the weights of coordinate 1 sum to 0.99`},
		"sticks":         {"gamma:mass=2", atoms, sticks(2, 0, 40), nothingOff},
		"wrong sticks":   {"gamma:mass=2", atoms, sticks(2.7, 0, 40), `^fail: the mean of the sum of the squared weights .* were 1\.[234]\d* times`},
		"unsaid":         {"gamma:mass=2", SampleOptions{Atoms: true}, sticks(2, 0, 10), `^fail: .* look normalised: give --normalize$`},
		"rounded":        {"gamma:mass=0.2", sets, empirical.Sample{Dim: 3, Points: plain.Map(dirichlet(10_000, 0.2).Points, plain.Stored('f', 4))}, nothingOff},
		"too few sticks": {"gamma:mass=10", atoms, sticks(10, 0, 20), `^fail`},
		"stable sticks":  {"gengamma:sigma=0.2,rate=0", atoms, sticks(0, 0.2, 60), nothingOff},
	})
}

func TestSampleOfPlainSetsAndPaths(t *testing.T) {
	const n = 5000
	sets, path := SampleOptions{Sets: []float64{0.25, 0.5}}, SampleOptions{Path: 4}
	overlapping := func(shared float64) empirical.Sample {
		return rowsOf(n, func(r *rand.Rand) []float64 {
			x := plain.Gamma(r, shared)
			return []float64{x + plain.Gamma(r, 1-shared), x + plain.Gamma(r, 2-shared)}
		})
	}
	walk := func(last float64, store func(float64) float64) empirical.Sample {
		return rowsOf(n, func(r *rand.Rand) []float64 {
			steps := plain.Map([]float64{1, 1, 1, last}, func(mass float64) float64 { return plain.Gamma(r, mass) })
			return plain.Map(floats.CumSum(steps, steps), store)
		})
	}
	three := func(mass float64) empirical.Sample {
		return rowsOf(n, func(r *rand.Rand) []float64 { return []float64{floats.Sum(plain.Largest(r, mass, 3))} })
	}
	cut := SampleOptions{Truncation: sim.Truncation{Jumps: 3, Drop: true}}
	runFormCases(t, map[string]formCase{
		"sets":         {"gamma:mass=4", sets, overlapping(0), nothingOff},
		"overlap":      {"gamma:mass=4", sets, overlapping(0.3), `^fail: the sets are not independent: set 1 and set 2 are positively`},
		"shares":       {"gamma:mass=4", SampleOptions{Sets: []float64{0.25, 0.4}}, overlapping(0), `^fail: set 2 is too large`},
		"path":         {"gamma:mass=4", path, walk(1, plain.Stored('g', 6)), nothingOff},
		"last step":    {"gamma:mass=4", path, walk(1.3, plain.Single), `^fail: set 4 is too large`},
		"not a path":   {"gamma:mass=4", SampleOptions{Path: 2}, overlapping(0), `a path never falls`},
		"coarse cut":   {"gamma:mass=4", cut, three(4), nothingOff},
		"another mass": {"gamma:mass=4", cut, three(5), `^fail: coordinate 1 is .* of the draws`},
	})
}

func TestSampleOnSetsWithNoMass(t *testing.T) {
	const model = "additive:d=2,z=0.5,mass=x<0.25?0:x<0.5?8:x<0.75?0:8"
	for name, opt := range map[string]SampleOptions{
		"sets":        {Sets: []float64{0.25, 0.25, 0.25}},
		"path":        {Path: 4},
		"coarse path": {Path: 4, Truncation: sim.Truncation{Jumps: 3}},
		"weights":     {Sets: []float64{0.25, 0.25}, Normalize: true},
		"all empty":   {Sets: []float64{0.2}},
	} {
		right := simulated(t, plain.Model(t, "%s", model), opt, 2000)
		stray := empirical.Sample{Dim: right.Dim, Points: slices.Clone(right.Points)}
		stray.Points[6*right.Dim+1] = 1e-12
		runFormCases(t, map[string]formCase{
			name:            {model, opt, right, `^pass`},
			name + " stray": {model, opt, stray, `^fail: row 7, coordinate 2 .*1e-12, but the model has no mass there`},
		})
	}
	opt, one := SampleOptions{Path: 3}, SampleOptions{Sets: []float64{0.5, 0.5}, Normalize: true}
	larger := simulated(t, plain.Model(t, "gamma:mass=x<0.5?0:12"), opt, 2000)
	runFormCases(t, map[string]formCase{
		"numbers":    {"gamma:mass=x<0.5?0:8", opt, larger, `^fail: sets 2 and 3 are too large`},
		"all in one": {"gamma:mass=x<0.5?0:8", one, empirical.Sample{Dim: 2, Points: []float64{0, 1, 0, 1}}, `^pass`},
		"not all":    {"gamma:mass=x<0.5?0:8", one, empirical.Sample{Dim: 2, Points: []float64{0, 1, 0, 0.9}}, `^fail: .*not normalised`},
	})
}

var sampleForms = map[string]SampleOptions{
	"totals":             {},
	"dropped":            {Truncation: sim.Truncation{Drop: true}},
	"jumps":              {Truncation: sim.Truncation{Jumps: 4}},
	"threshold":          {Truncation: sim.Truncation{Threshold: 0.05, Drop: true}},
	"sets":               {Sets: []float64{0.4, 0.5}},
	"path":               {Path: 2},
	"weights":            {Sets: []float64{0.3}, Normalize: true},
	"weights of a path":  {Path: 2, Normalize: true, Truncation: sim.Truncation{Jumps: 5}},
	"atoms":              {Atoms: true},
	"atoms by count":     {Atoms: true, Truncation: sim.Truncation{Jumps: 8}},
	"atoms by size":      {Atoms: true, Truncation: sim.Truncation{Threshold: 0.01}},
	"atoms and the rest": {Atoms: true, Truncation: sim.Truncation{Jumps: 8, Mean: true}},
	"normalized atoms":   {Atoms: true, Normalize: true, Truncation: sim.Truncation{Mean: true}},
}

var sampleKinds = []string{
	"additive:d=3,z=0.5,mass=3", "compound:phi=2,mass=3", "clayton:theta=2,mass=3", "blocks:sizes=1+2,marginal=beta,c=0.5,mass=3",
	"thinned:d=3,keep=0.5,mass=3", "scored:d=2,scores=lognormal,sdlog=0.5,mass=3", "hierarchical:d=2,alpha=2,mass=4",
	"gamma:mass=3,on=1+2;beta:c=2,mass=3,on=2+3", "compound:d=2,phi=1,scale=1+2,mass=3", "levy:density=exp(-s^2)/s,mass=3", "additive:d=2,z=x,rate=1+x,mass=3",
}

// compare/internal/errorrates tries every form on every kind.
func TestSampleOfEveryFormThatSimulateWritesPasses(t *testing.T) {
	const kindsEach = 2
	for f, form := range slices.Sorted(maps.Keys(sampleForms)) {
		for k := range kindsEach {
			text, opt := sampleKinds[(f*kindsEach+k)%len(sampleKinds)], sampleForms[form]
			t.Run(fmt.Sprint(form, " of ", text), func(t *testing.T) {
				model := plain.Model(t, "%s", text)
				result := checked(t, text, simulated(t, model, opt, 2000), opt)
				require.Equal(t, Pass, result.Verdict, result.Findings)
			})
		}
	}
}

func TestSampleOfAtomsRefusesBadInput(t *testing.T) {
	model := plain.Model(t, "gamma")
	for want, c := range map[string]formCase{
		"number of columns is 4":  {opt: SampleOptions{Atoms: true}, sample: empirical.Sample{Dim: 4, Points: []float64{1, 0.5, 1, 1}}},
		"row 1 starts with 0.5":   {opt: SampleOptions{Atoms: true}, sample: empirical.Sample{Dim: 3, Points: []float64{0.5, 1, 1}}},
		"row 1 starts with 1e+18": {opt: SampleOptions{Atoms: true}, sample: empirical.Sample{Dim: 3, Points: []float64{1e18, 1, 1}}},
		"give --remainder mean":   {opt: SampleOptions{Atoms: true}, sample: empirical.Sample{Dim: 3, Points: []float64{1, -1, 1}}},
		"but draw 1 has 0":        {opt: SampleOptions{Atoms: true, Truncation: sim.Truncation{Mean: true}}, sample: empirical.Sample{Dim: 3, Points: []float64{1, 0, 1}}},
		"but 2 sets of the model": {opt: SampleOptions{Path: 2}, sample: empirical.Sample{Dim: 3, Points: []float64{1, 2, 3}}},
		"with --atoms, --sets or": {sample: empirical.Sample{Dim: 3, Points: []float64{1, 2, 3}}},
		"thin = -1":               {opt: SampleOptions{Thin: -1}, sample: empirical.Sample{Dim: 1, Points: []float64{1}}},
		"jumps = -1":              {opt: SampleOptions{Truncation: sim.Truncation{Jumps: -1}}, sample: empirical.Sample{Dim: 1, Points: []float64{1}}},
	} {
		_, err := CheckSample(t.Context(), model, c.sample, c.opt)
		require.ErrorContains(t, err, want)
	}
}

func TestSampleOfNonsenseGetsAVerdictThatIsNoPass(t *testing.T) {
	r, values := plain.Random(5), []float64{0, 0, 5e-324, 1e-200, 1e-3, 0.5, 1, 7, 1e200, 1e300}
	forms := slices.Sorted(maps.Keys(sampleForms))
	for trial := range 2 * len(forms) {
		text, opt := []string{"additive:z=0.5,mass=9", "scored:d=2,shape=1,mass=9"}[trial/len(forms)%2], sampleForms[forms[trial%len(forms)]]
		sample := empirical.Sample{Dim: opt.Reading(plain.Model(t, "%s", text), samplefile.Options{}).Dim}
		some := values[r.IntN(len(values)):]
		for draw := range []int{1, 2, 60}[r.IntN(3)] {
			row := plain.Map(make([]float64, sample.Dim), func(float64) float64 { return some[r.IntN(min(3, len(some)))] })
			if opt.Atoms {
				row[0], row[1] = float64(draw), r.Float64()
			}
			if sample.Points = append(sample.Points, row...); opt.Atoms && opt.Truncation.Mean {
				sample.Points = append(sample.Points, row[0], sim.RemainderLocation, row[2], row[3])
			}
		}
		result := checked(t, text, sample, opt)
		require.NotEqual(t, Pass, result.Verdict)
		require.NotEmpty(t, result.Findings)
		require.NotContains(t, strings.Join(result.Findings, " "), "NaN")
	}
}
