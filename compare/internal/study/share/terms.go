package share

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/series"
)

// A term is the one series of a part that moves a coordinate.
type term struct {
	part      int
	logFactor float64
	copula    *copula // nil if the part has a Laplace transform
}

// termsOf returns the terms of each coordinate.
func termsOf(series *series.Representation, dim int) [][]term {
	terms := make([][]term, dim)
	for i := range series.Parts {
		p := &series.Parts[i]
		copula := newCopula(p)
		for _, group := range p.Groups {
			for place, c := range group {
				terms[c] = append(terms[c], term{i, math.Log(p.Factor(place)), copula})
			}
		}
	}
	return terms
}

// A jump is what arrives in one term at a node of a mesh.
type jump struct {
	rate    float64 // per unit of log time
	logSize float64
	arrival float64 // in the time of the term's own series; only a copula needs it
	mixture []node  // stands for the size in size-biased order, where logSize is −log τ
}

func newJump(rate, logSize, arrival float64) jump {
	if math.IsInf(logSize, -1) {
		return jump{}
	}
	return jump{rate: rate, logSize: logSize, arrival: arrival}
}

// jumpsAt returns each term's jump at a log time, which lies in a panel with these ends.
func (c *Coordinate) jumpsAt(logTime, from, to float64) []jump {
	time, jumps := math.Exp(logTime), make([]jump, len(c.terms))
	var shares []float64
	var logSize float64
	for i, t := range c.terms {
		p := &c.series.Parts[t.part]
		if p.Share > 0 {
			own := c.series.ExpectedJumps(t.part, time)
			jumps[i] = newJump(own, p.Size.LogInverseTail(own), own)
			continue
		}
		if shares == nil {
			const halfStep = 1e-5
			shares = c.series.Shares(math.Exp(max(logTime-halfStep, from)), math.Exp(min(logTime+halfStep, to)))
			logSize = c.series.Sizes.LogInverseTail(time)
		}
		jumps[i] = newJump(time*shares[t.part], logSize, 0)
		if t.copula != nil {
			jumps[i].arrival = c.series.ExpectedJumps(t.part, time)
		}
	}
	return jumps
}

// edgesFor returns firstEdges, and the log times at which the density of the sizes steps or ends.
func edgesFor(sizes crv.Measure) []float64 {
	times := []float64{sizes.Activity()}
	for _, kink := range sizes.Kinks() {
		times = append(times, sizes.Tail(kink))
	}
	edges := slices.Clone(firstEdges)
	for _, time := range times {
		edge := math.Log(time)
		if edge > firstEdges[0] && edge < firstEdges[len(firstEdges)-2] {
			edges = append(edges, edge)
		}
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

// An integrand is that of the Laplace exponent, 1 − E exp(−λs) for a jump's coordinate s, at two values of λ.
type integrand func(jump) [2]float64

// integrandOf returns the integrand of a jump with this Laplace transform.
func integrandOf(laplace func(logLambda float64) func(logSize float64) float64, logLambda [2]float64) integrand {
	below, above := laplace(logLambda[0]), laplace(logLambda[1])
	return func(j jump) [2]float64 { return [2]float64{below(j.logSize), above(j.logSize)} }
}

// integrands returns each term's integrand.
func (c *Coordinate) integrands(logLambda [2]float64, ofCopula func(*copula, [2]float64) integrand) []integrand {
	integrands := make([]integrand, len(c.terms))
	for i, t := range c.terms {
		own := [2]float64{logLambda[0] + t.logFactor, logLambda[1] + t.logFactor}
		if t.copula != nil {
			integrands[i] = ofCopula(t.copula, own)
		} else {
			integrands[i] = integrandOf(c.series.Parts[t.part].Kernel.(kernel.Transformer).CoordinateLaplace, own)
		}
	}
	return integrands
}
