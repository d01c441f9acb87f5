package crv_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/series"

	. "github.com/crvsim/crvsim/crv"
)

// The density of the sum comes from a quadrature; its moments and its Laplace
// exponent are known by other routes.
func TestTotalHasTheRightMomentsAndExponent(t *testing.T) {
	texts := []string{"additive:d=4,z=0.3,marginal=beta,c=0.3,mass=2", "blocks:sizes=2+1+2+3,rate=3"}
	for _, d := range []int{2, 7, 1000} {
		for _, phi := range []float64{1e-4, 0.02, 0.5, 3, 1e4} {
			for _, sigma := range []float64{0, 0.99, min(0, 2e-4-phi/200)} {
				texts = append(texts, fmt.Sprintf("compound:d=%d,phi=%g,marginal=gengamma,sigma=%g,rate=2,mass=3", d, phi, sigma))
			}
		}
	}
	for _, text := range texts {
		m := mustParse(t, text)
		total, err := m.Total()
		require.NoError(t, err)
		d, variance := m.Dim(), 0.0
		lambda := make([]float64, d)
		for i := range d {
			lambda[i] = 0.7
			for j := range d {
				if i == 0 || d < 10 {
					variance += m.Covariance(i, j)
				}
			}
		}
		if d >= 10 {
			variance *= float64(d)
		}
		everything := math.Inf(1)
		assert.InEpsilon(t, float64(d)*m.Marginal().Moment(1), total.MomentBelow(1, everything), 2e-11, text)
		assert.InEpsilon(t, variance, total.MomentBelow(2, everything), 2e-11, text)
		assert.InEpsilon(t, m.LaplaceExponent(lambda), total.LaplaceExponent(0.7), 2e-11, text)
		assert.InEpsilon(t, float64(d)*m.Covariance(0, 0)-variance/float64(d), m.Scatter(), 1e-9, text)
	}
}

func TestCompoundJumpsHaveTheStatedScatter(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, phi := range []float64{0.01, 0.5, 40} {
		m := mustParse(t, fmt.Sprintf("compound:d=3,phi=%g", phi))
		part := series.Parts(m)[0]
		const n = 100_000
		uniforms, jump, logJump := make([]float64, 3), make([]float64, 3), make([]float64, 3)
		second, fourth := 0.0, 0.0
		for k := range n {
			for i := range uniforms {
				uniforms[i] = rng.Float64()
			}
			part.Fill(1, 1, uniforms, jump)
			scatter := jump[0]*jump[0] + jump[1]*jump[1] + jump[2]*jump[2] - 1.0/3
			second += scatter / n
			fourth += scatter * scatter / n
			if k < 100 {
				part.FillLog(1, 0, uniforms, logJump)
				assert.InDelta(t, jump[0], math.Exp(logJump[0]), 1e-12)
			}
		}
		assert.InEpsilon(t, m.Scatter(), second*part.Size.Moment(2), 0.02, "φ = %g", phi)
		assert.InEpsilon(t, m.ScatterVariance(), fourth*part.Size.Moment(4), 0.04, "φ = %g", phi)
	}
}

func TestSumOfItsPartsIsTheAdditiveVector(t *testing.T) {
	want := mustParse(t, "additive:d=3,z=0.25,mass=4")
	got, err := Sum(mustParse(t, "comonotone:d=3"), mustParse(t, "independent:d=3,mass=3"))
	require.NoError(t, err)
	lambda := []float64{0.1, 2, 0}
	assert.InEpsilon(t, math.Log(3.1)+3*math.Log(1.1)+3*math.Log(3), got.LaplaceExponent(lambda), 1e-14)
	assert.InEpsilon(t, want.LaplaceExponent(lambda), got.LaplaceExponent(lambda), 1e-14)
	assert.InEpsilon(t, want.Scatter(), got.Scatter(), 1e-14)
	assert.InEpsilon(t, want.Covariance(2, 0), got.Covariance(0, 1), 1e-14)
	assert.InEpsilon(t, want.Marginal().Tail(0.5), got.Marginal().Tail(0.5), 1e-14)

	_, err = Sum(want, mustParse(t, "gamma"))
	assert.ErrorContains(t, err, "dimensions 3 and 1")
}
