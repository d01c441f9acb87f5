package rank

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/jumppair"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
)

// A drawer is what jumppair.Band.NewDrawer returns.
type drawer = func(random *rand.Rand, a, b *jumppair.Jump)

// kernelDrawer draws the pairs of a part that is not on a ray, between two arrival times.
// Kernels are faster in batches, and these grow as long as the pairs are used up.
func (c *cut) kernelDrawer(p *series.Part, from, to float64) drawer {
	const mostValues = 1024
	length, next := len(p.Groups[0]), 0
	var arrivals, sizes, partners, uniforms, jumps []float64
	refill := func(random *rand.Rand) {
		if n := min(2*len(sizes)+1, max(mostValues/length, 1)); n > len(sizes) {
			arrivals, sizes, partners = make([]float64, n), make([]float64, n), make([]float64, n)
			uniforms, jumps = make([]float64, n*p.Uniforms()), make([]float64, n*length)
		}
		stream.Fill(random, arrivals, to-from)
		floats.AddConst(from, arrivals)
		p.SizeTable().Map(sizes, arrivals)
		stream.Fill(random, uniforms, 1)
		p.FillScores(arrivals, sizes, uniforms, random, jumps)
		for i := range partners {
			sum, jump := 0.0, jumps[i*length:][:length]
			for j := range jump {
				jump[j] *= sizes[i] * p.Factor(j)
				sum += jump[j]
			}
			partners[i] = c.partnerOf(p, arrivals[i], sum, random)
		}
	}
	return func(random *rand.Rand, a, b *jumppair.Jump) {
		if next == len(sizes) {
			refill(random)
			next = 0
		}
		*a, *b = jumppair.Jump{Places: anyGroup(p, random), Values: jumps[next*length:][:length]}, jumppair.Jump{Common: partners[next]}
		next++
	}
}

// rayDrawer is kernelDrawer on a ray, where the arrival time gives the partner too.
func (c *cut) rayDrawer(p *series.Part, partner *lookup.Table, from, to float64) drawer {
	sizes := p.SizeTable()
	if c.onDiagonal(p) {
		return func(random *rand.Rand, a, b *jumppair.Jump) {
			arrival := from + (to-from)*stream.Uniform(random)
			*a, *b = jumppair.Jump{Common: sizes.At(arrival)}, jumppair.Jump{Common: partner.At(arrival)}
		}
	}
	values := make([]float64, len(p.Groups[0]), len(p.Groups[0])+16)
	return func(random *rand.Rand, a, b *jumppair.Jump) {
		arrival := from + (to-from)*stream.Uniform(random)
		size := sizes.At(arrival)
		for j := range values {
			values[j] = size * p.Factor(j)
		}
		*a, *b = jumppair.Jump{Places: anyGroup(p, random), Values: values}, jumppair.Jump{Common: partner.At(arrival)}
	}
}

func anyGroup(p *series.Part, random *rand.Rand) []int {
	if len(p.Groups) == 1 {
		return p.Groups[0]
	}
	return p.Groups[random.IntN(len(p.Groups))]
}

// aloneDrawer draws the partner's jumps between two ranks that no jump of the model has.
func (c *cut) aloneDrawer(from, to float64) drawer {
	return func(random *rand.Rand, a, b *jumppair.Jump) {
		*a, *b = jumppair.Jump{}, jumppair.Jump{Common: c.partner.At(from + (to-from)*stream.Uniform(random))}
	}
}

func (r *Ranks) onDiagonal(p *series.Part) bool {
	return p.OnRay() && p.Factors == nil && len(p.Groups[0]) == r.model.Dim()
}

// work is about how many numbers are computed for one of the part's pairs.
func (r *Ranks) work(p *series.Part) float64 {
	const lookups = 4
	if r.onDiagonal(p) {
		return lookups
	}
	work := lookups + 2*float64(p.Uniforms()) + float64(len(p.Groups[0]))/4
	if r.reordered[p] {
		const quantile = 80 // of a gamma law whose shape is new each time
		work += quantile
	}
	return work
}
