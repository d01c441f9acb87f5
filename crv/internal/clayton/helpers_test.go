package clayton_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/series"
)

// parse reads the settings of a Clayton model.
func parse(t testing.TB, settings string) crv.Model {
	t.Helper()
	m, err := crv.Parse("clayton:" + settings)
	require.NoError(t, err)
	return m
}

func totalOf(t testing.TB, m crv.Model) crv.Measure {
	t.Helper()
	total, err := m.Total()
	require.NoError(t, err, m.String())
	return total
}

// jointTail is the copula's definition, kept clear of overflow.
func jointTail(theta float64, tails ...float64) float64 {
	least, sum := math.Inf(1), 0.0
	for _, tail := range tails {
		least = min(least, tail)
	}
	if least == 0 {
		return 0
	}
	for _, tail := range tails {
		sum += math.Pow(least/tail, theta)
	}
	return least * math.Pow(sum, -1/theta)
}

// overQuadrant integrates f over the positive quadrant, where it has a ridge
// along the diagonal and no mass outside e^from to e^to.
func overQuadrant(f func(x, y float64) float64, from, to float64) float64 {
	value, _ := quad.Adaptive(func(logX float64) float64 {
		inner, _ := quad.Adaptive(func(logY float64) float64 {
			return math.Exp(logX+logY) * f(math.Exp(logX), math.Exp(logY))
		}, []float64{from, logX, to}, 1e-13, 1e-18)
		return inner
	}, []float64{from, to - 10, to - 4, to}, 1e-13, 0)
	return value
}

// meanOverJumps estimates ∫ f dν over the jumps that arrive before a time, and its standard error.
func meanOverJumps(m crv.Model, until float64, f func(jump []float64) float64) (value, stdErr float64) {
	const n = 200_000
	part, random := series.Parts(m)[0], rand.New(rand.NewPCG(1, 2))
	uniforms, jump := make([]float64, part.Uniforms()), make([]float64, m.Dim())
	var sum, squares float64
	for range n {
		for i := range uniforms {
			uniforms[i] = random.Float64()
		}
		// Early arrivals, the large jumps, get more than their share of the draws.
		u := random.Float64()
		arrival := until * u * u * u
		part.Fill(arrival, part.Size.InverseTail(arrival), uniforms, jump)
		term := 3 * until * u * u * f(jump)
		sum, squares = sum+term, squares+term*term
	}
	return sum / n, math.Sqrt(squares-sum*sum/n) / n
}
