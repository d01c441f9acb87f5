package series

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/vector"
)

// A Part is one of a model's parts, ready to be drawn: an independent Poisson series for each
// of its groups of coordinates. A series ranks its jumps by size, and the kernel turns each
// size into a jump.
type Part struct {
	vector.Part
	// Size is the Lévy measure of the sizes in one series, the model's mass included.
	Size levy.Measure
	// Share is one series' share of the arrivals of all the model's series, if that
	// is the same at every size, and otherwise 0.
	Share float64
	// SumBound bounds the sum of a jump's coordinates, as a multiple of its size. It is
	// +Inf if there is no bound. SumIsFixed says that the sum always equals it.
	SumBound   float64
	SumIsFixed bool
	// Locate returns the location of an atom of the given size, within the model's
	// Set. A uniform in (0, 1) gives it its right law.
	Locate func(logSize, uniform float64) float64

	tables
	uniforms int
	// logMoments tabulate LogMomentBelow of the orders 1 and 2, which can take a quadrature.
	logMoments [2]func() logTable
}

// Parts returns the parts of a model.
func Parts(m crv.Model) []Part {
	parts, _ := partsAndSizes(m)
	return parts
}

// partsAndSizes also returns the measure of the sizes of all the parts' series together.
func partsAndSizes(m crv.Model) ([]Part, levy.Measure) {
	v := vector.Of(m)
	from, to := m.Set()
	parts, all := make([]Part, len(v.Parts)), make([]levy.Measure, len(v.Parts))
	for i, p := range v.Parts {
		parts[i] = newPart(p.Times(m.Mass()))
		parts[i].Locate = func(_, uniform float64) float64 { return from + (to-from)*uniform }
		if v.Locate != nil {
			parts[i].Locate = func(logSize, uniform float64) float64 { return v.Locate(i, logSize, uniform) }
		}
		all[i] = parts[i].Size.Times(float64(len(p.Groups)))
	}
	sizes := levy.Measure{}.Plus(all...)
	for i := range parts {
		parts[i].Share = levy.Ratio(parts[i].Size, sizes)
	}
	return parts, sizes
}

func newPart(p vector.Part) Part {
	ready := Part{Part: p, Size: p.Sizes(), SumBound: math.Inf(1), uniforms: p.Kernel.Uniforms()}
	ready.tables = newTables(ready.Size)
	for k := range ready.logMoments {
		ready.logMoments[k] = sync.OnceValue(func() logTable {
			const relative, absolute = 1e-13, 1e-10
			return newLogTable(func(logSize float64) float64 { return p.LogMomentBelow(k+1, logSize) }, relative, absolute)
		})
	}
	factors := p.Factors
	if factors == nil {
		factors = slices.Repeat([]float64{1}, p.Places())
	}
	switch p.Kernel.(type) {
	case kernel.RankedByMax:
		ready.SumBound, ready.SumIsFixed = slice.Sum(factors), p.OnRay()
	case kernel.RankedBySum:
		ready.SumBound, ready.SumIsFixed = slices.Max(factors), slice.AllEqual(factors)
	}
	return ready
}

// LargestFirst returns a part with the same jumps, in which a small size makes a small jump.
// If it is another part, its sizes suit integrals of the given order, and do not locate atoms.
func (p *Part) LargestFirst(order float64) Part {
	if reordered, changed := p.Part.LargestFirst(order); changed {
		return newPart(reordered)
	}
	return *p
}

// RareShare returns the share of the mean that comes from sizes of which only one in a
// thousand, or fewer, makes a large jump. LargestFirst does away with those.
func (p *Part) RareShare() float64 {
	reorderer, ok := p.Kernel.(kernel.Reorderer)
	if !ok {
		return 0
	}
	return p.Size.MomentBelow(1, reorderer.RareBelow()) / p.Size.Moment(1)
}

// ClosedUnderConvolution reports whether the kernel is a kernel.Convolution.
func (p *Part) ClosedUnderConvolution() bool {
	_, ok := p.Kernel.(kernel.Convolution)
	return ok
}

// thins reports whether each coordinate of a jump is 0 or the size times its factor.
func (p *Part) thins() bool {
	_, ok := p.Kernel.(kernel.Thinning)
	return ok
}

// AddToCoordinates adds a value, times each place's factor, to every coordinate that the part moves.
func (p *Part) AddToCoordinates(row []float64, value float64) {
	for _, group := range p.Groups {
		p.AddToGroup(row, group, value)
	}
}

// AddToGroup is AddToCoordinates for one of the Groups.
func (p *Part) AddToGroup(row []float64, group []int, value float64) {
	for place, coordinate := range group {
		row[coordinate] += value * p.Factor(place)
	}
}

// Uniforms returns how many uniform numbers Fill needs.
func (p *Part) Uniforms() int { return p.uniforms }

// Fill sets jump, which has the length of a group, to the jump that arrives at
// the given time; size is Size.InverseTail(arrival). Independent uniforms in
// (0, 1) give the jump its right law.
func (p *Part) Fill(arrival, size float64, uniforms, jump []float64) {
	p.Kernel.Fill(arrival/p.Weight, size, uniforms, jump)
	for place, factor := range p.Factors {
		jump[place] *= factor
	}
}

// FillLog is Fill for the logarithms of the size and of the coordinates.
func (p *Part) FillLog(arrival, logSize float64, uniforms, logJump []float64) {
	p.Kernel.FillLog(arrival/p.Weight, logSize, uniforms, logJump)
	for place, factor := range p.Factors {
		logJump[place] += math.Log(factor)
	}
}

// FillLogs is FillLog for many jumps, one after the other. It may draw from the source instead of the uniforms.
func (p *Part) FillLogs(arrivals, logSizes, uniforms []float64, source rand.Source, logJumps []float64) {
	drawer, draws := p.Kernel.(kernel.LogDrawer)
	places, each, random := p.Places(), p.uniforms, rand.New(source)
	for k, logSize := range logSizes {
		logJump := logJumps[k*places:][:places]
		if !draws {
			p.FillLog(arrivals[k], logSize, uniforms[k*each:][:each], logJump)
			continue
		}
		drawer.DrawLog(logSize, random, logJump)
		for place, factor := range p.Factors {
			logJump[place] += math.Log(factor)
		}
	}
}

// FillScores is kernel.BatchFiller's FillScores, for any kernel. It leaves out the Factors.
func (p *Part) FillScores(arrivals, sizes, uniforms []float64, source rand.Source, scores []float64) {
	if batch, ok := p.Kernel.(kernel.BatchFiller); ok {
		batch.FillScores(sizes, uniforms, source, scores)
		return
	}
	places, each := p.Places(), p.uniforms
	for k, size := range sizes {
		p.Kernel.Fill(arrivals[k]/p.Weight, size, uniforms[k*each:][:each], scores[k*places:][:places])
		sizes[k] = 1
	}
}

// LogNormMomentBelow returns the logarithm of an upper bound on ∫ ‖s‖^order dν,
// Factors included, over one series' jumps of size up to exp(logSize), which may
// be +Inf. The order is at least 1. The bound is exact on a ray, and at order 2.
func (p *Part) LogNormMomentBelow(order, logSize float64) float64 {
	squares, powers := 0.0, 0.0
	for place := range p.Places() {
		squares += p.Factor(place) * p.Factor(place)
		powers += math.Pow(p.Factor(place), order)
	}
	ofFactors := order / 2 * math.Log(squares)
	ofSizes := levy.LogMomentBelow(p.Size, order, logSize)
	if p.OnRay() {
		return ofFactors + ofSizes
	}
	// A coordinate's moment lies below the geometric mean of the whole ones around
	// it. A norm's follows by Minkowski's inequality or, below order 2, by subadditivity.
	k, fraction := math.Modf(order)
	coordinate := p.LogMomentBelow(int(k), logSize)
	if fraction > 0 {
		coordinate = (1-fraction)*coordinate + fraction*p.LogMomentBelow(int(k)+1, logSize)
	}
	if order < 2 {
		ofFactors = math.Log(powers)
	}
	// With no bound on the sum, this may be NaN, which min would pass on.
	if bySize := order*math.Log(p.SumBound) + ofSizes; bySize < ofFactors+coordinate {
		return bySize
	}
	return ofFactors + coordinate
}
