package clayton_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/crv/internal/clayton"
	"github.com/crvsim/crvsim/internal/series"
)

// checkTotal holds the measure of the sum against what the frailty gives.
func checkTotal(t *testing.T, m crv.Model, accuracy float64) {
	t.Helper()
	total, d := totalOf(t, m), float64(m.Dim())
	assert.Less(t, total.Accuracy(), accuracy, m.String())
	tolerance := total.Accuracy() + 1e-12
	if mean := m.Marginal().Moment(1); !math.IsInf(mean, 1) {
		assert.InEpsilon(t, d*mean, total.Moment(1), tolerance, m.String())
		assert.InEpsilon(t, d*m.Covariance(0, 0)+d*(d-1)*m.Covariance(0, 1), total.Moment(2), tolerance, m.String())
	}
	for _, lambda := range []float64{1e-4, 0.7, 1e3, 1e40} {
		want := m.LaplaceExponent(slices.Repeat([]float64{lambda}, m.Dim()))
		assert.InEpsilon(t, want, total.LaplaceExponent(lambda), 3*tolerance, "%v at λ = %g", m, lambda)
	}
}

func TestTotalAgreesWithTheFrailty(t *testing.T) {
	for _, settings := range []string{
		"theta=0.01", "theta=1000", "theta=0.3,rate=1e6,mass=5", "d=3,theta=4",
		"theta=0.2,marginal=gengamma,sigma=0.99", "theta=2,marginal=gengamma,sigma=0.5,rate=0",
		"d=3,theta=1,marginal=gengamma,sigma=-0.5", "theta=0.4,marginal=beta,c=0.5",
		"theta=3,marginal=stable-beta,c=1,sigma=0.5",
	} {
		checkTotal(t, parse(t, settings), 1e-11)
	}
	checkTotal(t, parse(t, "d=200,theta=1"), 1e-4)
}

func TestTotalOfMarginalsBuiltInGo(t *testing.T) {
	measure := func(m crv.Measure, err error) crv.Measure {
		require.NoError(t, err)
		return m
	}
	for _, c := range []struct {
		marginal crv.Measure
		accuracy float64
	}{
		{measure(crv.FromDensity("heavy", func(s float64) float64 { return 1 / (s * math.Pow(1+s, 2.5)) }, math.Inf(1))), 1e-11},
		{measure(crv.FromDensity("light", func(s float64) float64 { return math.Exp(-s*s) / s }, math.Inf(1))), 1e-11},
		{measure(crv.Beta(1)).Plus(measure(crv.Gamma(1))), 1e-11},
		{measure(crv.FromDensity("steps", func(s float64) float64 { return math.Floor(s) }, 3)), 1e-6},
	} {
		m, err := crv.Clayton(c.marginal, 2, 1.5)
		require.NoError(t, err)
		checkTotal(t, m, c.accuracy)
	}
}

// At small c most of a beta measure's mass is within rounding of its upper end,
// so the tail of the sum all but jumps at whole numbers.
func TestTotalOfBetaWithACliff(t *testing.T) {
	m := parse(t, "theta=0.5,marginal=beta,c=1e-4")
	checkTotal(t, m, 1e-6)
	assert.InEpsilon(t, m.Covariance(0, 0), m.Covariance(0, 1)+m.Scatter(), 1e-12)
}

func TestParametersOutOfRangeAreNamed(t *testing.T) {
	_, err := crv.Parse("clayton:theta=0")
	require.ErrorContains(t, err, "theta = 0 is out of range: it must be from 0.01 to 1000")
	_, err = crv.Parse("clayton:d=1001,theta=1")
	require.ErrorContains(t, err, "d = 1001 is out of range: it must be from 1 to 1000")
}

func TestTotalMatchesTheJumps(t *testing.T) {
	m := parse(t, "d=6,theta=0.4")
	got, stdErr := meanOverJumps(m, series.Parts(m)[0].Size.Tail(0.5), func(jump []float64) float64 {
		if floats.Sum(jump) > 3 {
			return 1
		}
		return 0
	})
	assert.InDelta(t, totalOf(t, m).Tail(3), got, 4*stdErr)
}

// marginal is a Measure as the copula wants it.
type marginal struct{ crv.Measure }

func (m marginal) LogDensity(logX float64) float64 { return logX + math.Log(m.Density(math.Exp(logX))) }

func TestSamplingErrorCoversTheExactTail(t *testing.T) {
	for _, c := range []struct {
		theta    float64
		marginal string
	}{{0.2, "gamma"}, {3, "beta,c=2"}} {
		m := parse(t, fmt.Sprintf("d=3,theta=%g,marginal=%s", c.theta, c.marginal))
		stated, actual := clayton.New(marginal{m.Marginal()}, 3, c.theta).AuditSampling(totalOf(t, m).Tail)
		assert.Less(t, actual, stated, m.String())
		assert.Less(t, stated, 1e-3, m.String())
	}
}

func BenchmarkIndex(b *testing.B) {
	for _, d := range []int{2, 3, 10, 100, 1000} {
		b.Run(fmt.Sprint("d=", d), func(b *testing.B) {
			for b.Loop() {
				_, err := analytic.Index(parse(b, fmt.Sprintf("d=%d,theta=1", d)))
				require.NoError(b, err)
			}
		})
	}
}

// An endingContext ends once it has been asked so many times.
type endingContext struct {
	context.Context
	left atomic.Int64
}

func (c *endingContext) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestACancelledSetUpStopsAndLeavesNoTrace(t *testing.T) {
	for _, settings := range []string{"d=2,theta=2", "d=5,theta=2"} {
		m := parse(t, settings)
		for _, asked := range []int64{0, 3, 25, 70} {
			ctx := &endingContext{Context: t.Context()}
			ctx.left.Store(asked)
			require.ErrorIs(t, m.Prepare(ctx), context.Canceled)
			assert.Greater(t, ctx.left.Load(), int64(-3), "the work went on")
		}
		if m.Dim() == 2 {
			require.NoError(t, m.Prepare(t.Context()))
			assert.Equal(t, totalOf(t, parse(t, settings)).Tail(1), totalOf(t, m).Tail(1))
		}
	}
}

// With a tiny c nearly every large coordinate is 1, so the tail of the sum is a staircase:
// the number of jumps with at least k such coordinates, which the copula gives.
func TestTheStepsOfASumOfCrowdedJumps(t *testing.T) {
	const d, theta = 4, 0.5
	total := totalOf(t, parse(t, fmt.Sprintf("d=%d,theta=%g,marginal=beta,c=0.0001", d, theta)))
	for k := 1; k < d; k++ {
		more := 0.0
		for j := k + 1; j <= d; j++ {
			more += math.Pow(-1, float64(j-k-1)) * float64(combin.Binomial(j-1, k)*combin.Binomial(d, j)) * math.Pow(float64(j), -1/theta)
		}
		assert.InEpsilon(t, more, total.Tail(float64(k)+1e-6), 0.02, "just above %d", k)
		assert.InEpsilon(t, more, total.Tail(float64(k+1)-1e-6), 0.02, "just below %d", k+1)
	}
}
