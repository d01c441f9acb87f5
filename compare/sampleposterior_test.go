package compare

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/sim"
)

const trees = "additive:d=2,z=0.4,mass=1.5"

func treeCounts() *posterior.Data {
	return &posterior.Data{
		Counts:  [][]int{{3, 1}, {2, 0}, {0, 1}, {1, 0}},
		Species: []string{"oak", "ash", "elm", "yew"}, Groups: []string{"north", "south"},
	}
}

// treeChain is the Gibbs sampler of Lijoi, Nipoti and Prünster (2014) for trees. With
// fixed rates it draws the jumps given Poisson counts, and does not normalise them.
func treeChain(sweeps int, fixed []float64) empirical.Sample {
	const z, mass = 0.4, 1.5
	r, counts, sizes := plain.Random(1), treeCounts().Counts, []float64{6, 2}
	u, chain := []float64{1, 1}, empirical.Sample{Dim: 10}
	copy(u, fixed)
	for range sweeps {
		row, commonRate := make([]float64, chain.Dim), 1+u[0]+u[1]
		for j, count := range counts {
			shape, home := float64(count[0]+count[1]), slices.Index(count, slices.Max(count))
			common := z * math.Pow((1+u[home])/commonRate, shape)
			if count[1-home] == 0 && r.Float64()*(1-z+common) > common {
				row[2*j+home] = plain.Gamma(r, shape) / (1 + u[home])
			} else {
				row[2*j] = plain.Gamma(r, shape) / commonRate
				row[2*j+1] = row[2*j]
			}
		}
		common := plain.Gamma(r, z*mass) / commonRate
		for i := range u {
			row[8+i] = common + plain.Gamma(r, (1-z)*mass)/(1+u[i])
		}
		chain.Points = append(chain.Points, row...)
		if fixed == nil {
			for i, total := range normalise(chain.Points[len(chain.Points)-chain.Dim:]) {
				u[i] = plain.Gamma(r, sizes[i]) / total
			}
		}
	}
	return chain
}

func normalise(row []float64) (totals [2]float64) {
	for c, x := range row {
		totals[c%2] += x
	}
	for c := range row {
		row[c] /= totals[c%2]
	}
	return totals
}

func edited(sample empirical.Sample, edit func(k int, row []float64) []float64) (out empirical.Sample) {
	for k := range sample.Len() {
		row := edit(k, slices.Clone(sample.Points[k*sample.Dim:][:sample.Dim]))
		out.Dim, out.Points = len(row), append(out.Points, row...)
	}
	return out
}

func TestAGibbsSamplerIsJudged(t *testing.T) {
	model, chain := plain.Model(t, trees), treeChain(30_000, nil)
	check := func(sample empirical.Sample, thin int, want Verdict, words string) SampleResult {
		t.Helper()
		r, err := CheckSample(t.Context(), model, sample, SampleOptions{Given: treeCounts(), Thin: thin})
		require.NoError(t, err)
		assert.Equal(t, want, r.Verdict, r.Findings)
		assert.Contains(t, strings.Join(r.Findings, "\n"), words)
		return r
	}
	r := check(chain, AutoThin, Pass, "the slowest statistic is the weight of")
	assert.InDelta(t, 14, r.Thin, 10)
	assert.InDelta(t, 0.04, r.Unseen.Weight, 0.03)
	check(chain, 1, Fail, "the rows are not independent")
	short := check(empirical.Sample{Dim: 10, Points: chain.Points[:1500]}, AutoThin, Inconclusive, "nothing was tested")
	assert.Positive(t, short.NeededDraws)
	check(edited(chain, func(_ int, row []float64) []float64 { return row[:8] }), r.Thin, Pass, "1 less those of the species")
	check(edited(chain, func(_ int, row []float64) []float64 {
		for c, x := range row {
			row[c] = math.Round(1e4*x) / 1e4
		}
		return row
	}), r.Thin, Pass, "nothing is off")

	stuck := edited(treeChain(3000, []float64{1, 1}), func(_ int, row []float64) []float64 {
		normalise(row)
		return row
	})
	check(stuck, AutoThin, Fail, "in group south is")
	// Each group keeps its law, so only their dependence is wrong.
	check(edited(chain, func(k int, row []float64) []float64 {
		for c := 1; c < len(row); c += 2 {
			row[c] = chain.Points[(k+1001)%chain.Len()*chain.Dim+c]
		}
		return row
	}), r.Thin, Fail, "that in group south")
	check(edited(chain, func(_ int, row []float64) []float64 {
		row[0], row[1] = row[1], row[0]
		return row
	}), r.Thin, Fail, "the weights of group")
}

func TestJumpsGivenPoissonCountsAreJudged(t *testing.T) {
	model, data := plain.Model(t, trees), treeCounts()
	data.Exposure = []float64{3.5, 0.6}
	right, opt := treeChain(2000, data.Exposure), SampleOptions{Given: data}
	tooLarge := edited(right, func(_ int, row []float64) []float64 {
		for c := range row {
			row[c] *= 1.3
		}
		return row
	})
	for want, sample := range map[Verdict]empirical.Sample{Pass: right, Fail: tooLarge} {
		r, err := CheckSample(t.Context(), model, sample, opt)
		require.NoError(t, err)
		assert.Equal(t, want, r.Verdict, r.Findings)
		assert.Equal(t, "posterior", r.Form)
	}
	q, err := SampleQuantiles(t.Context(), model, right, opt)
	require.NoError(t, err)
	assert.Equal(t, "the unseen species in group south", q.Names[1])
	assert.InEpsilon(t, q.Marginals[1][50], q.Sample[1][50], 0.1)
}

func TestAPosteriorWithNothingToTestIsInconclusive(t *testing.T) {
	model, data := plain.Model(t, "gamma"), posterior.Data{Counts: [][]int{{0}}}
	rows := empirical.Sample{Dim: 2, Points: slices.Repeat([]float64{0, 1}, 1000)}
	checked, err := CheckSample(t.Context(), model, rows, SampleOptions{Given: &data})
	require.NoError(t, err)
	ran, err := RunPosterior(t.Context(), model, data, RunOptions{})
	require.NoError(t, err)
	few, err := RunPosterior(t.Context(), plain.Model(t, trees), *treeCounts(), RunOptions{Draws: 500})
	require.NoError(t, err)
	assert.Equal(t, []Verdict{Inconclusive, Inconclusive, Inconclusive}, []Verdict{checked.Verdict, ran.Verdict, few.Verdict})
	assert.Greater(t, few.NeededDraws, int64(500))
}

func TestPosteriorRowsAreRefused(t *testing.T) {
	poisson, withZeros := treeCounts(), treeCounts()
	poisson.Exposure, withZeros.Counts[3] = []float64{1, 1}, []int{0, 0}
	for _, c := range []struct {
		columns int
		opt     SampleOptions
		words   string
	}{
		{9, SampleOptions{Given: treeCounts()}, "4 species and the unseen in 2 groups make 10"},
		{8, SampleOptions{Given: poisson}, "only normalized weights"},
		{8, SampleOptions{Given: withZeros}, "the species with no counts"},
		{4, SampleOptions{Given: treeCounts(), Atoms: true, Thin: AutoThin}, "no atoms"},
		{10, SampleOptions{Given: treeCounts(), Sets: []float64{0.5}}, "no atoms, sets"},
		{10, SampleOptions{Given: treeCounts(), Truncation: sim.Truncation{Jumps: 5}}, "no atoms, sets"},
	} {
		sample := empirical.Sample{Dim: c.columns, Points: make([]float64, c.columns)}
		_, err := CheckSample(t.Context(), plain.Model(t, trees), sample, c.opt)
		require.ErrorContains(t, err, c.words)
		_, err = SampleQuantiles(t.Context(), plain.Model(t, trees), sample, c.opt)
		require.ErrorContains(t, err, c.words)
	}
}

// The chain keeps its state with some chance, and otherwise draws afresh.
func TestASlowChainOfAPriorIsThinned(t *testing.T) {
	for stay, want := range map[float64]Verdict{0: Pass, 0.8: Pass, 0.995: Inconclusive, 1: Inconclusive} {
		r := plain.Random(1)
		chain := empirical.Sample{Dim: 1, Points: []float64{r.ExpFloat64()}}
		for k := range 30_000 {
			next := chain.Points[k]
			if r.Float64() >= stay {
				next = r.ExpFloat64()
			}
			chain.Points = append(chain.Points, next)
		}
		result, err := CheckSample(t.Context(), plain.Model(t, "gamma"), chain, SampleOptions{Thin: AutoThin})
		require.NoError(t, err)
		assert.Equal(t, want, result.Verdict, "%g: %v", stay, result.Findings)
		assert.Equal(t, stay == 0, result.Thin == 1)
	}
}

func TestBuiltinPosteriorsPass(t *testing.T) {
	cases := slices.DeleteFunc(BuiltinSuite().Cases, func(c Case) bool { return !c.HasData() })
	require.NotEmpty(t, cases)
	for _, c := range cases {
		r, err := c.Run(t.Context(), RunOptions{Seed: 1, Level: DefaultLevel / 100})
		require.NoError(t, err, c.Name)
		assert.Equal(t, Pass, r.Verdict(), "%s: %v", c.Name, r.Sample.Findings)
	}
}

func TestKnownChancesDecideACase(t *testing.T) {
	const start = "[[case]]\nmodel = 'gamma:mass=2'\ncounts = [[6], [0], [2]]\nn = 3000\n"
	for want, chances := range map[Verdict]string{Pass: "[[0.6], [0], [0.2], [0.2]]", Fail: "[[0.6], [0], [0.2001], [0.1999]]"} {
		suite, err := readSuite(strings.NewReader(start+"chances = "+chances), ".")
		require.NoError(t, err)
		r, err := suite.Cases[0].Run(t.Context(), RunOptions{Seed: 1})
		require.NoError(t, err)
		assert.Equal(t, want, r.Verdict(), r.Sample.Findings)
	}
}

// Chains are written in turn, and only the first is right. A step that is a multiple of their
// number would test that one alone.
func TestThinningKeepsEachOfSomeInterleavedChains(t *testing.T) {
	for chains := 2; chains <= 4; chains++ {
		r, sample := plain.Random(1), empirical.Sample{Dim: 1}
		for k := range 12_000 {
			sample.Points = append(sample.Points, r.ExpFloat64()*float64(1+2*min(k%chains, 1)))
		}
		result, err := CheckSample(t.Context(), plain.Model(t, "gamma"), sample, SampleOptions{Thin: AutoThin})
		require.NoError(t, err)
		assert.NotEqual(t, Pass, result.Verdict, "%d chains: %v", chains, result.Findings)
	}
}
