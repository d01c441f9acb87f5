package analytic_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

func TestIndexOfOpenModelsMatchesReference(t *testing.T) {
	for _, r := range reference(t, "models.csv") {
		text := r["model"]
		got, want := index(t, parse(t, text)), r.number(t, "index")
		assert.InDelta(t, want, got.Index, got.Error+printed(want)+r.number(t, "abs_err"), text)
		assert.Less(t, got.Error, 1e-10, text)
		assert.InEpsilon(t, r.number(t, "distance_sq"), got.DistanceSq, 1e-10, text)
		assert.InEpsilon(t, r.number(t, "independence_sq"), got.IndependenceSq, 1e-10, text)
	}
}

func TestCalibrateEveryDependenceParameter(t *testing.T) {
	for text, want := range map[string][2]float64{ // an index of the reference table, and its parameter
		"thinned:d=3":             {0.5874682397966, 0.5},
		"scored:d=2,scores=gamma": {0.5422664772538, 1},
		"scored:scores=lognormal": {0.8071514848097, 0.5},
		"hierarchical:d=5":        {0.8620386600605, 4},
		"additive:d=3,rate=1+x":   {0.585669829829, 0.5},
	} {
		family, err := crv.ParseFamily(text)
		require.NoError(t, err)
		got, err := analytic.Calibrate(family, want[0])
		require.NoError(t, err, text)
		assert.InDelta(t, want[1], got.Value, 1e-9, text)
	}
}

func TestUnequalMarginalsHaveNoIndex(t *testing.T) {
	_, err := analytic.Index(parse(t, "additive:z=0.5,scale=1+3"))
	assert.ErrorContains(t, err, "the marginals differ")
}

// randomSum returns terms on random subsets of three coordinates. If turned, each
// term stands in all three cyclic places, which makes the marginals equal.
func randomSum(rng *rand.Rand, turned bool) string {
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	number := func(low, high float64) string { return fmt.Sprintf("%.3g", low+(high-low)*rng.Float64()) }
	terms := []string{"independent:d=3,mass=" + number(0.1, 1)}
	for range 1 + rng.IntN(2) {
		measure := pick("gamma,rate="+number(0.5, 2), "gengamma,sigma="+number(-1, 0.4), "beta,c="+number(0.5, 3), "gamma,rate=1+x")
		term := pick("additive:z="+number(0, 1)+",marginal="+measure, "thinned:keep="+number(0.1, 1)+",marginal="+measure, "comonotone:marginal="+measure,
			"compound:phi="+number(0.3, 3), "scored:shape="+number(0.5, 3)+",directing="+measure, "hierarchical:alpha="+number(0.5, 3))
		term += ",mass=" + number(0.3, 3)
		on, scale := rng.Perm(3)[:2+rng.IntN(2)], []string{number(0.5, 2), number(0.5, 2), number(0.5, 2)}
		if strings.HasPrefix(term, "hierarchical") {
			scale = []string{scale[0], scale[0], scale[0]}
		}
		for turn := 0; turn == 0 || turned && turn < 3; turn++ {
			var words []string
			for _, i := range on {
				words = append(words, fmt.Sprint(1+(i+turn)%3))
			}
			terms = append(terms, term+",on="+strings.Join(words, "+")+",scale="+strings.Join(scale[:len(on)], "+"))
		}
	}
	return strings.Join(terms, ";")
}

func TestRandomSumsOfParts(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 3))
	for k := range 12 {
		text := randomSum(rng, k%2 == 0)
		m := parse(t, text)
		again := parse(t, m.String())
		assert.Equal(t, m.String(), again.String())
		assert.True(t, m.Equal(again), text)
		checkMomentsBySimulation(t, m)
		if k%2 == 1 {
			continue
		}
		// Theorem 1: the index lies strictly between those of the two ends, and ignores the mass.
		r := index(t, m)
		assert.True(t, r.Index > r.Error && r.Index < 1-r.Error && r.Error < 1e-9, "%v: %s", r, text)
		assert.Zero(t, index(t, m.Independent()).Index)
		assert.Equal(t, 1.0, index(t, m.Comonotone()).Index)
		heavier, err := m.WithMass(7)
		require.NoError(t, err)
		assert.InDelta(t, r.Index, index(t, heavier).Index, 2*r.Error, text)
		// The cost is convex: half of it and half of the comonotone vector is at most half as far.
		blend, err := crv.Sum(m, m.Comonotone())
		require.NoError(t, err)
		assert.GreaterOrEqual(t, index(t, blend).Index, (1+r.Index)/2-2*r.Error, text)
	}
}

func checkMomentsBySimulation(t *testing.T, m crv.Model) {
	const n = 20_000
	sampler, err := sim.New(m, sim.Options{Seed: 1, Truncation: sim.Truncation{Tolerance: 0.01}})
	require.NoError(t, err, m.String())
	rows, err := sampler.Sample(t.Context(), n)
	require.NoError(t, err)
	agrees := func(want float64, value func(row []float64) float64) {
		var sum, squares float64
		for k := range n {
			v := value(rows[3*k:][:3])
			sum, squares = sum+v, squares+v*v
		}
		assert.InDelta(t, want, sum/n, 5*math.Sqrt((squares/n-sum*sum/n/n)/n), m.String())
	}
	means := []float64{m.MarginalOf(0).Moment(1), m.MarginalOf(1).Moment(1), m.MarginalOf(2).Moment(1)}
	for i, mean := range means {
		agrees(mean, func(row []float64) float64 { return row[i] })
		for j := range i + 1 {
			agrees(m.Covariance(i, j), func(row []float64) float64 { return (row[i] - mean) * (row[j] - means[j]) })
		}
	}
}
