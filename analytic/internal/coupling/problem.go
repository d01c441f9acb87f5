package coupling

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/roots"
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
	// unseenShare of the variance may be left to the means in a draw.
	unseenShare = 1e-4
	// maxLog bounds the logarithms of the numbers that floating point holds with room to spare.
	maxLog = 650
	// logNegligible is the logarithm of a share of the largest moment that no cost can show.
	logNegligible = -60 * math.Ln10
)

// A problem is a pair of models, cut to finitely many jumps and folded.
type problem struct {
	folding
	frame   frame
	order   float64
	unit    float64 // of length
	models  [2]crv.Model
	sources [2][]*source
	sides   [2][]*orbit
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
	p := &problem{folding: newFolding(a, b), order: order, models: [2]crv.Model{a, b}}
	heaviest := math.Inf(-1)
	for side, model := range p.models {
		for _, part := range series.Parts(model) {
			s := newSource(part, order)
			p.sources[side] = append(p.sources[side], s)
			if s.logMoment > heaviest {
				heaviest, p.unit = s.logMoment, math.Exp((s.logMoment-math.Log(s.bulk))/order)
			}
		}
	}
	omitted := false
	for side, sources := range p.sources {
		for _, s := range sources {
			if s.representable() {
				if logRatio := s.Size.LogInverseTail(s.bulk) - math.Log(p.unit); max(2, order)*logRatio > maxLog {
					return nil, fmt.Errorf("the jumps of this pair differ in size by a factor of about 1e%.0f, "+
						"which is beyond floating point: bring the rates nearer to each other", logRatio/math.Ln10)
				}
				continue
			}
			if !mayOmit || !(s.logMoment < heaviest+logNegligible) {
				return nil, fmt.Errorf("the moment of order %g of %v is beyond floating point: "+
					"bring the rate or the mass nearer to 1", order, p.models[side])
			}
			s.horizon, omitted = 0, true
		}
	}
	p.alike = !omitted && slices.EqualFunc(p.sources[0], p.sources[1], func(a, b *source) bool {
		return a.Uniforms() == b.Uniforms() && slices.EqualFunc(a.Groups, b.Groups, slices.Equal)
	})
	for k, s := range p.sources[0] {
		if p.alike {
			s.horizon = max(s.horizon, p.sources[1][k].horizon)
			p.sources[1][k].horizon = s.horizon
		}
	}
	for side, sources := range p.sources {
		for _, s := range sources {
			if s.horizon > 0 {
				p.sides[side] = append(p.sides[side], p.seriesOf(s, side, 1/p.unit)...)
			}
		}
	}
	p.alike = p.alike && slices.EqualFunc(p.sides[0], p.sides[1], func(a, b *orbit) bool {
		return a.weight == b.weight && a.horizon == b.horizon && a.chart.axes == b.chart.axes
	})
	p.same = p.alike && a.Equal(b)
	p.frame = newFrame(a.Dim(), p.sides)
	return p, nil
}

// newSource cuts a part where the rest of its moment of the given order is slight.
func newSource(part series.Part, order float64) *source {
	s := &source{Part: part.LargestFirst(order), dear: part.ClosedUnderConvolution()}
	s.logMoment = s.LogNormMomentBelow(order, math.Inf(1))
	s.bulk = arrivalLeaving(&s.Part, order, s.logMoment-math.Ln2)
	s.horizon = min(arrivalLeaving(&s.Part, order, s.logMoment+order*math.Log(cutShare/order)), maxDepth*s.bulk)
	s.ownHorizon, s.size = s.horizon, lookup.Within(s.Size.InverseTail, 1e-10, 1e-300)
	return s
}

// representable reports whether floating point holds the source's moment and the masses of its boxes.
func (s *source) representable() bool { return s.bulk > 1e-200 && math.Abs(s.logMoment) < maxLog }

// arrivalLeaving returns the time after which a series' jumps have the given moment.
// A series that does not go on much longer is kept whole.
func arrivalLeaving(part *series.Part, order, logMoment float64) float64 {
	const logLimit = 600
	activity := part.Size.Activity()
	last := min(math.Log(activity), logLimit)
	arrival := math.Exp(roots.Crossing(func(logT float64) float64 {
		return min(logMoment-part.LogNormMomentBelow(order, part.Size.LogInverseTail(math.Exp(logT))), logLimit)
	}, min(0, last-1), -logLimit, last))
	if arrival > 0.9*activity {
		return activity
	}
	return arrival
}

// cutMoment bounds ∫‖s‖ᵏ over the jumps that are cut from one side, in the unit.
func (p *problem) cutMoment(side int, k float64) (sum float64) {
	for _, s := range p.sources[side] {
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
	const octaves = 256
	var variances [2][octaves]float64
	var rates [octaves]float64
	for box := range int32(len(c.blocks) * perBlock) {
		_, octave := math.Frexp(c.extentSq(arc{boxes: [2]int32{box, origin}}) + 0x1p-200)
		octave = min(octave+200, octaves-1)
		variances[c.blocks[box/perBlock].side][octave] += c.mass(box) * lengthSq(c.point(box))
		rates[octave] += c.mass(box)
	}
	first := octaves
	for side := range variances {
		sums := floats.CumSum(variances[side][:], variances[side][:])
		octave, _ := slices.BinarySearch(sums, unseenShare*sums[octaves-1])
		first = min(first, octave)
	}
	if floats.Sum(rates[:]) < 2*floats.Sum(rates[first:]) {
		return 0
	}
	return math.Ldexp(1, first-201)
}

// twins returns the first side's blocks and the same blocks of the second, which
// must be alike, with the arcs that join each box to its twin. That coupling gives
// both models the same times and uniforms, and stays sharp however close they are.
func (p *problem) twins(all []*block) (both []*block, arcs []arc) {
	both = slices.DeleteFunc(slices.Clone(all), func(b *block) bool { return b.side == 1 })
	boxes := int32(len(both) * perBlock)
	for k, b := range both {
		twin := *b
		twin.orbit = p.sides[1][slices.Index(p.sides[0], b.orbit)]
		both = append(both, &twin)
		for box := int32(k * perBlock); box < int32(k+1)*perBlock; box++ {
			arcs = append(arcs, arc{[2]int32{box, boxes + box}, b.mass() / perBlock})
		}
	}
	return both, arcs
}
