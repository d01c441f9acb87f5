package plain

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Largest draws the count largest jumps of a gamma measure, from the largest
// down, by breaking its total into sticks.
func Largest(r *rand.Rand, mass float64, count int) []float64 {
	top := make([]float64, count+1)
	for rest := Gamma(r, mass); rest > top[count-1]; {
		left := rest * math.Exp(-r.ExpFloat64()/mass)
		top[count], rest = rest-left, left
		for k := count; k > 0 && top[k] > top[k-1]; k-- {
			top[k], top[k-1] = top[k-1], top[k]
		}
	}
	return top[:count]
}

// Dirichlet draws weights with the given parameters.
func Dirichlet(r *rand.Rand, parameters ...float64) []float64 {
	logs := Map(parameters, func(a float64) float64 { return LogGamma(r, a) })
	total := floats.LogSumExp(logs)
	return Map(logs, func(x float64) float64 { return math.Exp(x - total) })
}

// Sticks draws the first weights of a Pitman–Yor process, in the order of their
// breaking. The last takes what is left. With no discount it is a Dirichlet process.
func Sticks(r *rand.Rand, concentration, discount float64, count int) []float64 {
	sticks, rest := make([]float64, count), 1.0
	for k := range count - 1 {
		halves := Dirichlet(r, 1-discount, concentration+float64(k+1)*discount)
		sticks[k], rest = rest*halves[0], rest*halves[1]
	}
	sticks[count-1] = rest
	return sticks
}
