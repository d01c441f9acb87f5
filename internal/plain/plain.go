// Package plain holds slow, plain samplers for tests. They share no code with package sim.
package plain

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/crv"
)

// Model parses a formatted model string.
func Model(t testing.TB, format string, args ...any) crv.Model {
	t.Helper()
	model, err := crv.Parse(fmt.Sprintf(format, args...))
	require.NoError(t, err)
	return model
}

// Random returns a seeded generator.
func Random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15)) }

// Gamma draws an exact gamma variate, with no series.
func Gamma(r *rand.Rand, shape float64) float64 {
	if shape == 0 {
		return 0
	}
	return distuv.Gamma{Alpha: shape + 1, Beta: 1, Src: r}.Rand() * math.Exp(-r.ExpFloat64()/shape)
}

// Additive draws n rows of an additive vector from its parts.
func Additive(seed uint64, n, d int, z, mass float64, part func(*rand.Rand, float64) float64) []float64 {
	r, rows := Random(seed), make([]float64, 0, n*d)
	for range n {
		shared := part(r, z*mass)
		for range d {
			rows = append(rows, shared+part(r, (1-z)*mass))
		}
	}
	return rows
}

// Compound draws the compound gamma vector with φ = 1, whose directing
// jumps are exp(−arrival/mass) and whose scores are exponential.
func Compound(seed uint64, n, d int, mass float64) []float64 {
	r, rows := Random(seed), make([]float64, n*d)
	for row := range n {
		for depth := r.ExpFloat64() / mass; depth < 16; depth += r.ExpFloat64() / mass {
			size := math.Exp(-depth)
			for i := range d {
				rows[row*d+i] += size * r.ExpFloat64()
			}
		}
	}
	return rows
}

// Map applies f to a copy of the values.
func Map(values []float64, f func(float64) float64) []float64 {
	mapped := make([]float64, len(values))
	for k, x := range values {
		mapped[k] = f(x)
	}
	return mapped
}

// Stored returns the function that writes a value in a format of strconv, and reads it back.
func Stored(format byte, digits int) func(float64) float64 {
	return func(x float64) float64 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, format, digits, 64), 64)
		return x
	}
}

// Single rounds to float32.
func Single(x float64) float64 { return float64(float32(x)) }

// Chain draws a Markov chain whose values are exactly gamma, and whose lag-one
// correlation is rho: it keeps a beta share of each value, and adds the rest afresh.
func Chain(seed uint64, n int, mass, rho float64) []float64 {
	r, values := Random(seed), make([]float64, n)
	x := Gamma(r, mass)
	for k := range values {
		logKept, logLost := LogGamma(r, rho*mass), LogGamma(r, (1-rho)*mass)
		x = x/(1+math.Exp(logLost-logKept)) + Gamma(r, (1-rho)*mass)
		values[k] = x
	}
	return values
}

// LogGamma draws the logarithm of a gamma variate, which does not underflow.
func LogGamma(r *rand.Rand, shape float64) float64 {
	return math.Log(distuv.Gamma{Alpha: shape + 1, Beta: 1, Src: r}.Rand()) - r.ExpFloat64()/shape
}

// Wald draws an inverse Gaussian variate: the total of gengamma:sigma=0.5 at some rate
// and mass 1. It is the method of Michael, Schucany and Haas, in a form that does not cancel.
func Wald(r *rand.Rand, rate float64) float64 {
	const shape = 2
	mean, z := 1/math.Sqrt(rate), r.NormFloat64()
	w := mean * z * z / (2 * shape)
	x := mean / (1 + w + math.Sqrt(w*(2+w)))
	if r.Float64() < mean/(mean+x) {
		return x
	}
	return mean * mean / x
}
