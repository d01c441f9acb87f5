package variate

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/vec"
)

// This file draws many Tempered variates at a time, each with a weight of its own.

// smallShape is the gamma shape up to which logSmallGammas is the quicker method.
const smallShape = 0.06

// Tempereds replaces each weight c ≥ 0 by a variate of the law, which can underflow.
func (g *Generator) Tempereds(t Tempered, weights []float64) {
	for chunk := range slices.Chunk(weights, bufferSize) {
		if g.temperedChunk(t, chunk, false) {
			SparseExps(chunk)
		}
	}
}

// LogTempereds is Tempereds for the logarithms of the variates.
func (g *Generator) LogTempereds(t Tempered, weights []float64) {
	for chunk := range slices.Chunk(weights, bufferSize) {
		if !g.temperedChunk(t, chunk, true) {
			vec.Logs(chunk, chunk)
		}
	}
}

// Invert sets the values to variates of a law.
func (g *Generator) Invert(law *Inverse, values []float64) { g.lookUp(law.flat(), values) }

// InvertLogs is Invert for their logarithms, whose table is also quick where the quantiles are steep.
func (g *Generator) InvertLogs(law *Inverse, logs []float64) { g.lookUp(law.flatLog(), logs) }

func (g *Generator) lookUp(quantiles *vec.Table, values []float64) {
	for chunk := range slices.Chunk(values, bufferSize) {
		quantiles.Map(chunk, g.takeUniforms(len(chunk)))
	}
}

// Cost is about the time of a variate of Tempereds, in gamma variates.
func (t Tempered) Cost() float64 {
	if t.sigma == 0 || t.sigma == 0.5 {
		return 1
	}
	return 20
}

// temperedChunk draws the variates or their logarithms, whichever comes more easily, and says which.
// It gives logarithms if they are wanted and the variates might underflow.
func (g *Generator) temperedChunk(t Tempered, weights []float64, wantLogs bool) (inLogs bool) {
	// Between these, the square of a weight is well within float64.
	const leastWeight, mostWeight = 1e-100, 1e100
	switch {
	case t.sigma == 0 && allWithin(weights, 0, smallShape):
		g.logSmallGammas(weights)
		return true
	case t.sigma == 0 && wantLogs && !allWithin(weights, smallShape, math.Inf(1)):
		g.logGammas(weights)
		return true
	case t.sigma == 0:
		g.Gammas(weights)
		return false
	case t.sigma == 0.5 && allWithin(weights, leastWeight, mostWeight):
		g.inverseGaussians(weights)
		return false
	}
	for k, weight := range weights {
		weights[k] = t.LogDraw(math.Log(weight), g.Rand)
	}
	return true
}

func allWithin(values []float64, low, high float64) bool {
	for _, value := range values {
		if value < low || value > high {
			return false
		}
	}
	return true
}

// takeExponentials returns up to bufferSize standard exponential variates, until the next call.
func (g *Generator) takeExponentials(count int) []float64 {
	if g.exponentialsLeft < count {
		g.fill(&g.exponentials, exponentialQuantiles())
		g.exponentialsLeft = bufferSize
	}
	g.exponentialsLeft -= count
	return g.exponentials[g.exponentialsLeft:][:count]
}

// takeUniforms is takeExponentials for uniform numbers.
func (g *Generator) takeUniforms(count int) []float64 {
	if g.singlesLeft < count {
		g.fillSingles()
	}
	g.singlesLeft -= count
	return g.singles[g.singlesLeft:][:count]
}

// logGammas replaces each shape by the logarithm of a gamma variate, as LogGamma does.
func (g *Generator) logGammas(shapes []float64) {
	var raised [bufferSize]float64
	logs := raised[:len(shapes)]
	for k, shape := range shapes {
		logs[k] = shape + 1
	}
	g.Gammas(logs)
	vec.Logs(logs, logs)
	for k, exponential := range g.takeExponentials(len(shapes)) {
		shapes[k] = logs[k] - exponential/shapes[k]
	}
}

// logSmallGammas is logGammas for shapes a ≤ 1, by the method GS of Ahrens and Dieter (1974). With the chance
// e/(e + a) the candidate is x = e⁻ᵗ, where t is exponential over a, and is kept with the chance e⁻ˣ.
// Since x ≤ 1/(1 + t + t²/2), all but about 2a of the candidates are kept with no call.
func (g *Generator) logSmallGammas(shapes []float64) {
	exponentials, uniforms := g.takeExponentials(len(shapes)), g.takeUniforms(len(shapes))
	for k, shape := range shapes {
		// The candidate lies above 1 if u is negative. Otherwise u is uniform.
		t, u := exponentials[k]/shape, uniforms[k]-shape*(1/math.E)*(1-uniforms[k])
		shapes[k] = -t
		if u*(1+t*(1+t/2)) > 1 {
			continue
		}
		if u < 0 {
			shapes[k] = math.Log1p(exponentials[k])
			if (1-shape)*shapes[k] < g.ExpFloat64() {
				continue
			}
		} else if x := math.Exp(-t); u > x || u > x*(1-x/2) && u > -math.Expm1(-x) {
			continue
		}
		shapes[k] = LogGamma(shape, g.Rand)
	}
}

// inverseGaussians is Tempereds at σ = 1/2, by the method of Michael, Schucany and Haas (1976).
// The mean is m = c·√π, and the shape 2m².
func (g *Generator) inverseGaussians(weights []float64) {
	normals := g.smallShapes[:len(weights)]
	normalQuantiles().Map(normals, g.takeUniforms(len(weights)))
	for k, u := range g.takeUniforms(len(weights)) {
		mean := math.SqrtPi * weights[k]
		y := normals[k] * normals[k] / 4
		larger := mean + y + math.Sqrt(y*(y+2*mean))
		roots := [2]float64{mean * mean / larger, larger}
		weights[k] = roots[math.Float64bits(larger-u*(larger+mean))>>63] // a branch would be a coin toss
	}
}

// SparseExps replaces each logarithm by its exponential. It takes no time over those that underflow
// to 0, nor a branch, which at small shapes would be a coin toss.
func SparseExps(logs []float64) {
	const vanished = -746
	var places [bufferSize]uint8
	var kept [bufferSize]float64
	for chunk := range slices.Chunk(logs, bufferSize) {
		count := 0
		for k, log := range chunk {
			places[uint8(count)], kept[uint8(count)] = uint8(k), log
			count += int(math.Float64bits(vanished-log) >> 63)
		}
		vec.Exps(kept[:count], kept[:count])
		clear(chunk)
		for j, value := range kept[:count] {
			chunk[places[j]] = value
		}
	}
}
