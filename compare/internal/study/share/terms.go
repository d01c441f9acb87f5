package share

import (
	"cmp"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/crv/truncation"
	"github.com/crvsim/crvsim/internal/stream"
)

// A term is the one series of a part that moves a coordinate.
type term struct {
	part      int
	logFactor float64
	// rays stand in for a kernel whose Laplace transform is not known.
	rays []ray
}

// A ray is one outcome of a kernel's uniforms, which stands for those near it.
type ray struct {
	uniforms []float64
	place    int
	weight   float64
}

// raysAccuracy is what rays achieve, with room to spare.
const raysAccuracy = 1e-2

// termsOf returns the terms of each coordinate.
func termsOf(series *truncation.Series, dim int) [][]term {
	terms := make([][]term, dim)
	for i := range series.Parts {
		p := &series.Parts[i]
		var rays []ray
		if p.Laplace(0) == nil {
			rays = raysOf(p)
		}
		for _, group := range p.Groups {
			for place, c := range group {
				terms[c] = append(terms[c], term{i, math.Log(p.Factor(place)), rays})
			}
		}
	}
	return terms
}

// raysOf ranks many outcomes of one place at a middling size, and keeps the middle one
// of each stratum. A stratum holds an equal
// part of the outcomes' number and of their sum together, so that rare large ones count.
func raysOf(p *crv.Part) (rays []ray) {
	const strata = 32
	type outcome struct {
		logValue    float64
		draw, place int
	}
	time := min(3, p.Size.Activity()/2)
	logSize, logJump := p.Size.LogInverseTail(time), make([]float64, len(p.Groups[0]))
	source, width := stream.New(0, 0), p.Uniforms()
	uniforms := make([]float64, max(1<<17/len(logJump), 1000)*width)
	stream.Fill(source, uniforms, 1)
	var outcomes []outcome
	sum := 0.0
	for draw := range len(uniforms) / width {
		p.FillLog(time, logSize, uniforms[draw*width:][:width], logJump)
		for place, logValue := range logJump {
			logValue -= logSize + math.Log(p.Factor(place))
			outcomes, sum = append(outcomes, outcome{logValue, draw, place}), sum+math.Exp(logValue)
		}
	}
	slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.logValue, b.logValue) })
	each, first, held := 1/float64(len(outcomes)), 0, 0.0
	for k, o := range outcomes {
		held += math.Exp(o.logValue)
		members := float64(k + 1 - first)
		if members*each+held/sum < 2.0/strata && k < len(outcomes)-1 {
			continue
		}
		middle := outcomes[(first+k)/2]
		r := ray{slices.Clone(uniforms[middle.draw*width:][:width]), middle.place, members * each}
		rays, first, held = append(rays, r), k+1, 0
	}
	return rays
}

// A jump is what arrives in one term, or on one of its rays, at a node of a mesh.
type jump struct {
	rate    float64 // per unit of log time
	logSize float64
}

// mesh returns the jumps at a panel's nodes, and then at its two ends.
func (c *Coordinate) mesh(from, to float64) *[nodes + 2][]jump {
	key := [2]float64{from, to}
	known, ok := c.meshes.Load(key)
	if !ok {
		var mesh [nodes + 2][]jump
		for j, u := range slices.Concat(grid.Nodes, []float64{-1, 1}) {
			mesh[j] = c.jumpsAt(math.Exp((from+to)/2 + u*(to-from)/2))
		}
		known, _ = c.meshes.LoadOrStore(key, &mesh)
	}
	return known.(*[nodes + 2][]jump)
}

func (c *Coordinate) jumpsAt(time float64) (jumps []jump) {
	for _, t := range c.terms {
		p := &c.series.Parts[t.part]
		own := c.series.Horizon(t.part, time)
		j := jump{rate: own, logSize: p.Size.LogInverseTail(own)}
		if p.Share == 0 {
			const h = 1e-5
			j.rate = (c.series.Horizon(t.part, time*(1+h)) - c.series.Horizon(t.part, time*(1-h))) / (2 * h)
		}
		if math.IsInf(j.logSize, -1) {
			j.rate = 0
		}
		if t.rays == nil {
			jumps = append(jumps, j)
			continue
		}
		logJump := make([]float64, len(p.Groups[0]))
		for _, r := range t.rays {
			p.FillLog(own, j.logSize, r.uniforms, logJump)
			jumps = append(jumps, jump{j.rate * r.weight, logJump[r.place] - math.Log(p.Factor(r.place))})
		}
	}
	return jumps
}

// rings returns, for each jump of a node, the chance that its clock rings by λ.
func (c *Coordinate) rings(logLambda float64) (all []func(logSize float64) float64) {
	for _, t := range c.terms {
		own := logLambda + t.logFactor
		if t.rays == nil {
			all = append(all, c.series.Parts[t.part].Laplace(own))
		}
		for range t.rays {
			all = append(all, func(logValue float64) float64 { return -math.Expm1(-math.Exp(logValue + own)) })
		}
	}
	return all
}
