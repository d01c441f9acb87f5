package coupling

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// Pairs past these limits are refused.
const (
	// MaxDim is the largest dimension.
	MaxDim = 1000
	// MaxOrder is the largest order.
	MaxOrder = 20
)

const (
	// A series is cut where the p-th norm of the rest is this share of the whole, over p.
	cutShare = 2e-5
	// maxDepth limits a series to so many times the jumps that carry half its moment.
	maxDepth = 1e16
	// undrawnShare of the variance may be left to the means in a draw.
	undrawnShare = 1e-4
	// maxLog bounds the logarithms of the numbers that floating point holds with room to spare.
	maxLog = 650
	// logNegligible is the logarithm of a share of the largest moment that no cost can show.
	logNegligible = -60 * math.Ln10
)

// A problem is a pair of models, cut to finitely many jumps and sorted.
type problem struct {
	sorting
	frame  frame
	order  float64
	unit   float64 // of length
	models [2]crv.Model
	parts  [2][]*cutPart
	sides  [2][]*component
	// alike says that the models have parts of the same shapes, cut at the same times.
	alike bool
	same  bool // they are alike and equal
}

// newProblem cuts and sorts two models. If mayOmit is set, a part that floating point cannot hold,
// and that is negligible beside the others, is cut whole. Such a problem is not fit to be drawn.
func newProblem(a, b crv.Model, order float64, mayOmit bool) (*problem, error) {
	switch {
	case order > MaxOrder:
		return nil, fmt.Errorf("the order is %g; it must be from 1 to %d for a pair with no formula", order, MaxOrder)
	case a.Dim() > MaxDim:
		return nil, fmt.Errorf("d is %d; it must be at most %d for a pair with no formula", a.Dim(), MaxDim)
	}
	p := &problem{sorting: newSorting(a, b), order: order, models: [2]crv.Model{a, b}}
	heaviest := math.Inf(-1)
	for side, model := range p.models {
		for _, part := range series.Parts(model) {
			s := newCutPart(part, order)
			p.parts[side] = append(p.parts[side], s)
			if s.logMoment > heaviest {
				heaviest, p.unit = s.logMoment, math.Exp((s.logMoment-math.Log(s.medianArrival))/order)
			}
		}
	}
	omitted := false
	for side, parts := range p.parts {
		for _, s := range parts {
			if s.representable() {
				if logRatio := s.Size.LogInverseTail(s.medianArrival) - math.Log(p.unit); max(2, order)*logRatio > maxLog {
					return nil, fmt.Errorf("the jumps of this pair differ in size by a factor of about 1e%.0f, "+
						"which is beyond floating point: bring the rates nearer to each other", logRatio/math.Ln10)
				}
				continue
			}
			if !mayOmit || !(s.logMoment < heaviest+logNegligible) {
				return nil, fmt.Errorf("the moment of order %g of %v is beyond floating point: "+
					"bring the rate or the mass nearer to 1", order, p.models[side])
			}
			s.lastArrival, omitted = 0, true
		}
	}
	p.alike = !omitted && slices.EqualFunc(p.parts[0], p.parts[1], func(a, b *cutPart) bool {
		return a.Uniforms() == b.Uniforms() && slices.EqualFunc(a.Groups, b.Groups, slices.Equal)
	})
	for k, s := range p.parts[0] {
		if p.alike {
			s.lastArrival = max(s.lastArrival, p.parts[1][k].lastArrival)
			p.parts[1][k].lastArrival = s.lastArrival
		}
	}
	for side, parts := range p.parts {
		for _, s := range parts {
			if s.lastArrival > 0 {
				p.sides[side] = append(p.sides[side], p.componentsOf(s, side, 1/p.unit)...)
			}
		}
	}
	p.alike = p.alike && slices.EqualFunc(p.sides[0], p.sides[1], func(a, b *component) bool {
		return a.weight == b.weight && a.lastArrival == b.lastArrival && a.chart.axes == b.chart.axes
	})
	p.same = p.alike && a.Equal(b)
	p.frame = newFrame(a.Dim(), p.sides)
	return p, nil
}

// cutMoment bounds ∫‖s‖ᵏ over the jumps that are cut from one side, in the unit.
func (p *problem) cutMoment(side int, k float64) (sum float64) {
	for _, s := range p.parts[side] {
		sum += float64(len(s.Groups)) * math.Exp(s.LogNormMomentBelow(k, s.logCut())-k*math.Log(p.unit))
	}
	return sum
}

// cutCost bounds ∫‖x − y‖ᵏ over the jumps that are cut. They go to the origin,
// unless the models are the same.
func (p *problem) cutCost(k float64) float64 {
	if p.same {
		return 0
	}
	return p.cutMoment(0, k) + p.cutMoment(1, k)
}

// smallSq returns the squared length below which jumps need not be drawn. It is 0
// if drawing them all takes little more.
func (p *problem) smallSq(c *cloud) float64 {
	// Squared lengths are counted by octave, from 2^−offset on.
	const octaves, offset = 256, 200
	var variances [2][octaves]float64
	var rates [octaves]float64
	for box := range int32(len(c.blocks) * perBlock) {
		_, octave := math.Frexp(c.extentSq(arc{boxes: [2]int32{box, origin}}) + 0x1p-200)
		octave = min(octave+offset, octaves-1)
		variances[c.blocks[box/perBlock].side][octave] += c.mass(box) * lengthSq(c.point(box))
		rates[octave] += c.mass(box)
	}
	first := octaves
	for side := range variances {
		sums := floats.CumSum(variances[side][:], variances[side][:])
		octave, _ := slices.BinarySearch(sums, undrawnShare*sums[octaves-1])
		first = min(first, octave)
	}
	if floats.Sum(rates[:]) < 2*floats.Sum(rates[first:]) {
		return 0
	}
	return math.Ldexp(1, first-offset-1)
}

// commonArcs couples alike models by common random numbers. It returns the first side's blocks
// and the same blocks of the second, with the arcs that join each box to its counterpart. That gives
// both models the same times and uniforms, and stays sharp however close they are.
func (p *problem) commonArcs(all []*block) (both []*block, arcs []arc) {
	both = slices.DeleteFunc(slices.Clone(all), func(b *block) bool { return b.side == 1 })
	boxes := int32(len(both) * perBlock)
	for k, b := range both {
		counterpart := *b
		counterpart.component = p.sides[1][slices.Index(p.sides[0], b.component)]
		both = append(both, &counterpart)
		for box := int32(k * perBlock); box < int32(k+1)*perBlock; box++ {
			arcs = append(arcs, arc{[2]int32{box, boxes + box}, b.mass() / perBlock})
		}
	}
	return both, arcs
}
