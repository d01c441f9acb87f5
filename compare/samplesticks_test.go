package compare

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

// brokenSticks is the textbook sampler of a Pitman–Yor process. The last stick may be 1 less the others.
func brokenSticks(sigma, theta float64, sticks int, last bool) empirical.Sample {
	const draws = 3000
	source, sample := rand.NewPCG(1, 2), empirical.Sample{Dim: sticks}
	for range draws {
		left, sum := 1.0, 0.0
		for k := 1; k <= sticks; k++ {
			share := distuv.Beta{Alpha: 1 - sigma, Beta: theta + float64(k)*sigma, Src: source}.Rand()
			weight := share * left
			if last && k == sticks {
				weight = 1 - sum
			}
			sample.Points, left, sum = append(sample.Points, weight), left*(1-share), sum+weight
		}
	}
	return sample
}

func checkWide(t *testing.T, text string, sample empirical.Sample, cut sim.Truncation) (SampleResult, error) {
	t.Helper()
	model, err := crv.Parse(text)
	require.NoError(t, err)
	return CheckSample(t.Context(), model, sample, SampleOptions{Wide: true, Normalize: true, Truncation: cut})
}

func TestCheckTakesAMatrixOfSticks(t *testing.T) {
	const pitmanYor = "pitman-yor:sigma=0.3,theta=10"
	for _, c := range []struct {
		model   string
		sample  empirical.Sample
		cut     sim.Truncation
		verdict Verdict
		finding string
	}{
		{"dirichlet:mass=0.1", brokenSticks(0, 0.1, 12, true), sim.Truncation{Last: true}, Pass, "could have gone unseen"},
		{"dirichlet:mass=100", brokenSticks(0, 100, 12, false), sim.Truncation{Sticks: 5}, Pass, ""},
		{"dirichlet:mass=100", brokenSticks(0, 110, 12, false), sim.Truncation{}, Fail, "the weight left after stick"},
		{pitmanYor, brokenSticks(0.3, 10, 12, true), sim.Truncation{Sticks: 12, Last: true}, Pass, ""},
		{pitmanYor, brokenSticks(0.3, 10, 12, true), sim.Truncation{}, Fail, "fit --remainder last"},
		{pitmanYor, brokenSticks(0.3, 10, 12, false), sim.Truncation{Last: true}, Fail, "fit --remainder drop"},
		{"dirichlet:mass=2", brokenSticks(0, 2, 4, true), sim.Truncation{Mean: true}, Fail, "--sticks 4 --remainder last"},
	} {
		result, err := checkWide(t, c.model, c.sample, c.cut)
		require.NoError(t, err)
		assert.Equal(t, c.verdict, result.Verdict, "%s, %+v: %s", c.model, c.cut, result.Findings)
		assert.Contains(t, result.Findings[0], c.finding)
	}
}

func TestOneDrawWhoseLastStickFallsShortFails(t *testing.T) {
	sample := brokenSticks(0, 10, 12, true)
	sample.Points[5*12-1] /= 2
	result, err := checkWide(t, "dirichlet:mass=10", sample, sim.Truncation{Last: true})
	require.NoError(t, err)
	assert.Equal(t, Fail, result.Verdict)
	assert.Contains(t, result.Findings[0], "in draw 5, the weights")
}

func TestCheckTakesTheLargestOfSortedWeights(t *testing.T) {
	const kept = 3
	all, largest := brokenSticks(0, 2, 40, false), empirical.Sample{Dim: kept}
	for row := range slices.Chunk(all.Points, all.Dim) {
		slices.Sort(row)
		slices.Reverse(row)
		largest.Points = append(largest.Points, row[:kept]...)
	}
	for text, want := range map[string]Verdict{"dirichlet:mass=2": Pass, "dirichlet:mass=2.6": Fail} {
		result, err := checkWide(t, text, largest, sim.Truncation{Jumps: kept})
		require.NoError(t, err)
		assert.Equal(t, want, result.Verdict, result.Findings)
	}
	largest.Points = largest.Points[:1000*kept]
	result, err := checkWide(t, "dirichlet:mass=2", largest, sim.Truncation{})
	require.NoError(t, err)
	assert.Contains(t, result.Findings[0], "give --jumps 3")
}

func TestCheckRefusesTheWrongWidthOfSticks(t *testing.T) {
	sample := brokenSticks(0, 1, 3, false)
	_, err := checkWide(t, "independent:d=2", sample, sim.Truncation{})
	require.ErrorContains(t, err, "whole atoms")
	_, err = checkWide(t, "gamma", sample, sim.Truncation{Sticks: 4})
	require.ErrorContains(t, err, "fewer than the 4")
	_, err = checkWide(t, "gamma", sample, sim.Truncation{Sticks: 2, Last: true})
	require.ErrorContains(t, err, "a draw has 3 sticks")
	model, _ := crv.Parse("gamma")
	_, err = CheckSample(t.Context(), model, sample, SampleOptions{})
	require.ErrorContains(t, err, "--wide")
}
