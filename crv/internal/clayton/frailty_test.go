package clayton_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat"
)

func TestCovarianceIsTheIntegralOfTheJointTail(t *testing.T) {
	for _, marginal := range []string{"gamma", "gengamma,sigma=-2"} {
		for _, theta := range []float64{0.2, 3} {
			m := parse(t, fmt.Sprintf("d=7,theta=%g,marginal=%s", theta, marginal))
			law := m.Marginal()
			want := overQuadrant(func(x, y float64) float64 { return jointTail(theta, law.Tail(x), law.Tail(y)) }, -36, 4)
			assert.InEpsilon(t, want, m.Covariance(0, 1), 1e-11, m.String())
			assert.InEpsilon(t, 6*(law.Moment(2)-want), m.Scatter(), 1e-11, m.String())
		}
	}
}

func TestScatterVarianceMatchesTheJumps(t *testing.T) {
	for _, settings := range []string{"d=2,theta=3", "d=12,theta=0.3,marginal=beta,c=1", "d=5,theta=200"} {
		m := parse(t, settings)
		got, stdErr := meanOverJumps(m, 60, func(jump []float64) float64 {
			return math.Pow(stat.Variance(jump, nil)*float64(len(jump)-1), 2)
		})
		assert.InDelta(t, m.ScatterVariance(), got, 4*stdErr, settings)
		assert.Less(t, stdErr, 0.1*got)
	}
}

func TestStableJumpsHaveNoMoments(t *testing.T) {
	m := parse(t, "theta=1,marginal=gengamma,sigma=0.5,rate=0")
	for _, value := range []float64{m.Covariance(0, 1), m.Scatter(), m.ScatterVariance()} {
		assert.True(t, math.IsInf(value, 1))
	}
}

// For two coordinates ψ(λ, μ) = ψ(λ) + ψ(μ) − ∬ e^(−x−y) ν(s₁ > x/λ, s₂ > y/μ) dx dy.
func TestLaplaceExponentOfAPair(t *testing.T) {
	for _, c := range []struct {
		marginal          string
		theta, lambda, mu float64
	}{
		{"gamma", 2, 0.3, 5}, {"gamma", 0.01, 1, 2}, {"gamma", 0.5, 1e40, 1e3}, {"gamma", 1000, 1e40, 1e40},
		{"gamma", 1, 1e-4, 1e-4}, {"gengamma,sigma=0.99", 1, 1, 1e40}, {"gengamma,sigma=0.99", 4, 1, 3},
		{"gengamma,sigma=-2", 30, 1e40, 1}, {"gengamma,sigma=0.3,rate=0", 0.7, 1, 10}, {"beta,c=3", 1, 100, 300},
	} {
		m := parse(t, fmt.Sprintf("d=3,theta=%g,marginal=%s", c.theta, c.marginal))
		law := m.Marginal()
		want := law.LaplaceExponent(c.lambda) + law.LaplaceExponent(c.mu) - overQuadrant(func(x, y float64) float64 {
			return math.Exp(-x-y) * jointTail(c.theta, law.Tail(x/c.lambda), law.Tail(y/c.mu))
		}, -45, 3.7)
		assert.InEpsilon(t, want, m.LaplaceExponent([]float64{c.lambda, 0, c.mu}), 2e-12, "%+v", c)
	}
}

func BenchmarkLaplaceExponent(b *testing.B) {
	for _, settings := range []string{"theta=0.1", "theta=2", "theta=100", "theta=2,marginal=gengamma,sigma=-2"} {
		b.Run(settings, func(b *testing.B) {
			m := parse(b, "d=3,"+settings)
			for b.Loop() {
				m.LaplaceExponent([]float64{1, 1, 30})
			}
		})
	}
}
