package divisible

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"
)

// A spike is a Lévy measure that is uniform between two sizes.
type spike bin

func (s spike) Density(x float64) float64 {
	if x < s.from || x >= s.to {
		return 0
	}
	return s.rate / (s.to - s.from)
}

func (s spike) between(order, from, to float64) float64 {
	from, to = max(from, s.from), min(to, s.to)
	if from >= to {
		return 0
	}
	// Simpson's rule is exact for the orders in use, and loses no digits on a narrow spike.
	mean := (math.Pow(from, order) + 4*math.Pow((from+to)/2, order) + math.Pow(to, order)) / 6
	return s.rate * (to - from) / (s.to - s.from) * mean
}

func (s spike) Tail(x float64) float64               { return s.between(0, x, s.to) }
func (s spike) InverseTail(tail float64) float64     { return s.to - (s.to-s.from)*tail/s.rate }
func (s spike) Moment(order float64) float64         { return s.between(order, 0, s.to) }
func (s spike) MomentBelow(k int, x float64) float64 { return s.between(float64(k), 0, x) }
func (s spike) MomentAbove(k int, x float64) float64 { return s.between(float64(k), x, s.to) }
func (s spike) Accuracy() float64                    { return 0 }

// below is the distribution function of the sum. A hundred uniform jumps are normal enough.
func (s spike) below(x float64) (chance float64) {
	count, reach := distuv.Poisson{Lambda: s.rate}, 8*math.Sqrt(s.rate)
	for n := math.Ceil(s.rate - reach); n < s.rate+reach; n++ {
		chance += count.Prob(n) * distuv.Normal{Mu: n * (s.from + s.to) / 2, Sigma: (s.to - s.from) * math.Sqrt(n/12)}.CDF(x)
	}
	return chance
}

func TestStatedErrorCoversAComb(t *testing.T) {
	for _, rate := range []float64{150, 900, 5000} {
		// The comb's first harmonic has the amplitude exp(−damping).
		for _, damping := range []float64{1e-9, 0.3, 2, 5, 40} {
			s := spike{1 - math.Sqrt(6*damping/rate)/math.Pi, 1, rate}
			label := fmt.Sprintf("rate %g, damping %g", rate, damping)
			for _, allowed := range []float64{0.1, 5e-5} {
				q, e, ok := Tabulate(s, 1, 1, func(e Error) float64 { return e.Kolmogorov / allowed })
				if !ok {
					assert.True(t, damping < 40 && allowed < 0.1, "%s needs no refusal", label)
					continue
				}
				worst := 0.0
				for u := 0.3; u < 0.5; u += 0.0037 {
					worst = max(worst, math.Abs(s.below(q.At(u))-u))
				}
				assert.Less(t, worst, e.Kolmogorov, label)
			}
		}
	}
}

// Two Poisson laws of one variance, with teeth 1 and 1/2 apart, far finer than the lattices.
func TestCentredCostCoversTwoCombs(t *testing.T) {
	const rate, narrow = 1e6, 1 - 1e-9
	a, b := distuv.Poisson{Lambda: rate}, distuv.Poisson{Lambda: 4 * rate}
	want, reach := 0.0, 7*math.Sqrt(rate)
	m, n := rate-reach, 4*rate-2*reach
	for left, right := a.Prob(m), b.Prob(n); m < rate+reach && n < 4*rate+2*reach; {
		shared := min(left, right)
		gap := m - rate - (n-4*rate)/2
		want += shared * gap * gap
		left, right = left-shared, right-shared
		if left == 0 {
			m++
			left = a.Prob(m)
		}
		if right == 0 {
			n++
			right = b.Prob(n)
		}
	}
	got, absErr, err := CentredCost(t.Context(), spike{narrow, 1, rate}, spike{narrow / 2, 0.5, 4 * rate})
	require.NoError(t, err)
	assert.InDelta(t, want, got, absErr)
	assert.Less(t, absErr, 3.0)
}

func TestLayersAddUpToTheMeasure(t *testing.T) {
	s := spike{0.6, 0.6001, 70}
	rate, mean := 0.0, 0.0
	for _, layer := range newHistogram(s, 5).layers(1e-3, 5) {
		rate, mean = rate+layer.rate, mean+layer.rate*(layer.from+layer.to)/2
	}
	assert.InEpsilon(t, s.rate, rate, 1e-9)
	assert.InDelta(t, s.Moment(1), mean, s.rate*(s.to-s.from)*(uneven-1)/2)
}
