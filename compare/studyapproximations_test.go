package compare

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

// pointOf returns the first point of a method's grid, and the last level that it needs.
func pointOf(points []TruncationPoint, method string) (first, needed TruncationPoint) {
	own := slices.DeleteFunc(slices.Clone(points), func(p TruncationPoint) bool { return p.Method != method })
	return own[0], own[len(own)-1]
}

// The k-th observation of a Pitman–Yor process is new with the chance (θ + σK)/(θ + k − 1).
func TestFiniteApproximationFollowsPitmansRule(t *testing.T) {
	const n, cells = 200, 500
	for text, c := range map[string][2]float64{"gamma:mass=5": {0, 5}, "pitman-yor:sigma=0.3,theta=2": {0.3, 2}} {
		law := make([]float64, n+1)
		law[0] = 1
		for seen := range n {
			for k := seen; k >= 0; k-- {
				opens := (c[1] + c[0]*float64(k)) / (c[1] + float64(seen))
				law[k], law[k+1] = law[k]*(1-opens), law[k+1]+law[k]*opens
			}
		}
		collision := func(cells float64) float64 {
			chance, apart := 1.0, 1.0
			for k := range law {
				chance, apart = chance-law[k]*apart, apart*(1-float64(k)/cells)
			}
			return chance
		}
		opt := TruncationOptions{Observations: n, Jumps: []int{cells}, Methods: []string{Finite}, Tolerance: 0.3}
		points, err := StudyTruncation(t.Context(), studiedModel(t, text), opt)
		require.NoError(t, err)
		first, needed := pointOf(points, Finite)
		assert.InEpsilon(t, collision(cells), *first.Notice, 1e-6, text)
		assert.Contains(t, first.Note, "exact law")
		assert.True(t, collision(*needed.Jumps) <= 0.3 && collision(*needed.Jumps-1) > 0.3, "%s needs %g", text, *needed.Jumps)
	}
}

func TestEqualSetsOfUnequalChancesHaveNoBound(t *testing.T) {
	points, err := StudyTruncation(t.Context(), studiedModel(t, "gamma:mass=10*x"), TruncationOptions{Methods: []string{Finite}, Observations: 2})
	require.NoError(t, err)
	assert.Nil(t, points[0].Notice)
	assert.Contains(t, points[0].Note, "depends on x")
}

// The formula mixes the ranked series' integrals, and the sampler draws each stick's size.
func TestSticksOfVectorsAgreeWithTheSampler(t *testing.T) {
	for _, text := range []string{"thinned:d=3,keep=0.5", "gamma:on=1+2;beta:c=2,on=1+2", "clayton:theta=1"} {
		opt := TruncationOptions{Methods: []string{Sticks}, Jumps: []int{2}, Tolerance: 0.9, Normalize: true, Draws: 8000}
		points, err := StudyTruncation(t.Context(), studiedModel(t, text), opt)
		require.NoError(t, err)
		assert.Equal(t, Pass, points[0].Verdict, text)
		assert.InEpsilon(t, *points[0].Exact, *points[0].Simulated, 0.04, text)
	}
}

// assertPlainSimulationAgrees takes draws of the ranked series, which know nothing of sticks or cells.
// The model's coordinates must be alike, and the sum of a jump's coordinates must be its size.
func assertPlainSimulationAgrees(t *testing.T, model crv.Model, points []TruncationPoint, sticks, observations int) {
	t.Helper()
	const draws = 3000
	sampler, err := sim.NewAtoms(model, nil, sim.Options{Truncation: sim.Truncation{Jumps: 60}, FixedSeed: true})
	require.NoError(t, err)
	sample, err := sampler.Sample(t.Context(), draws)
	require.NoError(t, err)
	random, dim := rand.New(rand.NewPCG(1, 2)), model.Dim()
	// pick returns an atom in proportion to the sum of some of its coordinates, and the total of those sums.
	pick := func(jumps []float64, from, to int) (atom int, total float64) {
		for k, jump := range jumps {
			if k%dim >= from && k%dim < to {
				total += jump
				if random.Float64()*total < jump {
					atom = k / dim
				}
			}
		}
		return atom, total
	}
	var shares, pairs []float64
	for _, atoms := range sample {
		species := map[int]bool{}
		for k := range observations {
			atom, _ := pick(atoms.Jumps, k%dim, k%dim+1)
			species[atom] = true
		}
		_, whole := pick(atoms.Jumps, 0, 1)
		for range sticks {
			atom, _ := pick(atoms.Jumps, 0, dim)
			clear(atoms.Jumps[atom*dim:][:dim])
		}
		_, left := pick(atoms.Jumps, 0, 1)
		shares, pairs = append(shares, left/whole), append(pairs, float64(len(species)*(len(species)-1)))
	}
	broken, _ := pointOf(points, Sticks)
	mean, deviation := stat.MeanStdDev(shares, nil)
	assert.InDelta(t, mean, *broken.Exact, 4.5*deviation/math.Sqrt(draws), "sticks of %s", model)

	_, finite := pointOf(points, Finite)
	mean, deviation = stat.MeanStdDev(pairs, nil)
	bound := 2 * *finite.Jumps * *finite.Notice
	if dim == 1 { // the bound is then exact but for triples
		assert.InDelta(t, mean, bound, 4.5*deviation/math.Sqrt(draws)+*finite.Notice*mean, "species of %s", model)
	} else {
		assert.True(t, mean < bound && bound < 15*mean, "%s: %g pairs of species, and the bound is %g", model, mean, bound)
	}
}

func TestSticksAndSpeciesAgreeWithAPlainSimulation(t *testing.T) {
	const sticks, observations = 3, 30
	for _, text := range []string{"beta:c=2,mass=1.5", "compound:d=2,phi=1,mass=2"} {
		model := studiedModel(t, text)
		opt := TruncationOptions{Methods: []string{Sticks, Finite}, Observations: observations, Jumps: []int{sticks}, Draws: 1}
		points, err := StudyTruncation(t.Context(), model, opt)
		require.NoError(t, err)
		assertPlainSimulationAgrees(t, model, points, sticks, observations)
	}
}
