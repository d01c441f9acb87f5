package bound

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// A poissonSum is Δm + Σ (Nᵢ − rateᵢ)·δᵢ, for independent Poisson counts Nᵢ.
type poissonSum struct {
	gap   []float64
	rates []float64
	steps [][]float64
}

func (s poissonSum) norm(k float64) float64 {
	moment := 0.0
	for i, step := range s.steps {
		moment += s.rates[i] * math.Pow(floats.Norm(step, 2), k)
	}
	return math.Pow(moment, 1/k)
}

func (s poissonSum) signed(k float64) float64 {
	moment := 0.0
	for i, step := range s.steps {
		moment += s.rates[i] * math.Pow(step[0], k)
	}
	return math.Pow(math.Abs(moment), 1/k)
}

// moment sums E‖at + the steps from the first on‖ᵖ over every count that matters.
func (s poissonSum) moment(p float64, at []float64, first int) (sum float64) {
	if first == len(s.steps) {
		return math.Pow(floats.Norm(at, 2), p)
	}
	rate, next := s.rates[first], make([]float64, len(at))
	for n := 0.0; n < rate+8*math.Sqrt(rate)+12; n++ {
		floats.AddScaledTo(next, at, n-rate, s.steps[first])
		sum += distuv.Poisson{Lambda: rate}.Prob(n) * s.moment(p, next, first+1)
	}
	return sum
}

func TestBoundsHoldForExactPoissonSums(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	vector := func(d int) []float64 {
		v, length := make([]float64, d), math.Exp(random.NormFloat64())
		for i := range v {
			v[i] = length * random.NormFloat64()
		}
		return v
	}
	tightest := map[string]float64{}
	for trial := range 1500 {
		d, p := 1+trial%3, 1+math.Pow(random.Float64(), 2)*6.5
		if trial%7 == 0 {
			p = math.Ceil(p)
		}
		s := poissonSum{gap: make([]float64, d)}
		if trial%2 == 0 {
			s.gap = vector(d)
		}
		for range 1 + trial%5/2 {
			s.rates, s.steps = append(s.rates, math.Exp(8*random.Float64()-6)), append(s.steps, vector(d))
		}
		truth := math.Pow(s.moment(p, s.gap, 0), 1/p)
		var signed func(k float64) float64
		if d == 1 {
			signed = s.signed
		}
		// Hiding the moments above or below p brings out the bounds that do without them.
		for _, hidden := range []func(k float64) bool{
			func(float64) bool { return false },
			func(k float64) bool { return k > p },
			func(k float64) bool { return k != p && k != 2 && p <= 4 },
		} {
			b := Least(p, floats.Norm(s.gap, 2), func(k float64) float64 {
				if hidden(k) {
					return math.Inf(1)
				}
				return s.norm(k)
			}, signed)
			require.False(t, math.IsInf(b.Value, 1), "order %g", p)
			require.LessOrEqual(t, truth, b.Value*(1+1e-12), "order %g, %+v: %s", p, s, b.Words)
			tightest[b.Words[:14]] = max(tightest[b.Words[:14]], truth/b.Value)
		}
	}
	assert.Len(t, tightest, 8)
	for words, ratio := range tightest {
		assert.Greater(t, ratio, 0.99, "no example comes near the bound %q", words)
	}
}

func TestTaylorConstantAgainstASearch(t *testing.T) {
	for _, p := range []float64{1.0001, 1.1, 1.5, 1.9, 1.9999} {
		most := 0.0
		for x := 1e-7; x < 1e3; x *= 1.001 {
			for _, step := range []float64{-1, 1} {
				most = max(most, math.Pow(math.Abs(x+step), p)-math.Pow(x, p)-p*math.Pow(x, p-1)*step)
			}
		}
		assert.InDelta(t, most+1e-6, taylorConstant(p), 1.001e-6, "order %g", p)
	}
}
