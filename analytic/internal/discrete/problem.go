package discrete

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/crv"
)

// A problem is a pair of models in a common frame, with units of length and
// mass in which the larger of their p-th moments is near 1.
type problem struct {
	order                float64
	models               [2]crv.Model
	sides                [2][]series
	frame                frame
	lengthUnit, massUnit float64
	effort
}

// effort sets the sizes of the rules and of the first and last solves.
type effort struct {
	rayNodes, cloudNodes  int
	firstCells, lastCells int
}

func newProblem(a, b crv.Model, order float64) (*problem, error) {
	dim := a.Dim()
	switch {
	case !(order >= 1 && order <= MaxOrder):
		return nil, fmt.Errorf("order is %g; it must be from 1 to %d for a pair with no formula", order, MaxOrder)
	case dim != b.Dim():
		return nil, fmt.Errorf("the models have %d and %d coordinates; they must have the same number", dim, b.Dim())
	case dim > MaxDim:
		return nil, fmt.Errorf("d is %d; it must be at most %d for a pair with no formula", dim, MaxDim)
	}
	p := &problem{order: order, models: [2]crv.Model{a, b}, frame: newFrame(dim, a.Parts(), b.Parts())}
	if p.frame.reducedDim() > maxReducedDim {
		return nil, fmt.Errorf("d is %d; it must be at most %d for this pair, which has no formula and no model on a few rays",
			dim, maxReducedDim)
	}
	top := math.Inf(-1)
	for side, model := range p.models {
		if math.IsInf(model.Marginal().Moment(order), 1) {
			return nil, fmt.Errorf("%s has no finite moment of order %g, or one beyond the range of a float64", model, order)
		}
		for _, part := range model.Parts() {
			profile, ok := newProfile(order, part.Size)
			if !ok {
				return nil, fmt.Errorf("%s cannot be discretised at order %g: jumps rarer than 1e-100 matter", model, order)
			}
			s := series{part, profile}
			p.sides[side] = append(p.sides[side], s)
			if density := s.logDensity[s.peak]; density > top {
				top, p.massUnit = density, math.Exp(s.logTimes[s.peak])
				p.lengthUnit = part.Size.InverseTail(p.massUnit)
			}
		}
	}
	// A jump takes time in proportion to d, and a solve slows with its dimension
	// and its order.
	p.effort = effort{rayNodes: min(1<<16, 1<<24/dim), cloudNodes: min(1<<18, 1<<22/dim), lastCells: 1 << 13}
	if p.frame.reducedDim() > fewDims {
		p.lastCells /= 2
	}
	if order > lowOrder {
		p.lastCells /= growth
	}
	p.lastCells = min(p.lastCells, p.cloudNodes/16)
	p.firstCells = p.lastCells / (growth * growth)
	return p, nil
}

// logCostUnit is the log of the unit of cost.
func (p *problem) logCostUnit() float64 {
	return math.Log(p.massUnit) + p.order*math.Log(p.lengthUnit)
}

// cutMoment bounds the p-th moment of the sizes that a profile leaves out.
func (p *problem) cutMoment(kept profile) float64 { return math.Exp(kept.logCut - p.logCostUnit()) }

// stretch bounds the p-th moment of the lengths of a part's jumps, as a multiple
// of that of the sizes in one group. No coordinate of a jump exceeds its size.
func (s series) stretch(order float64) float64 {
	length := min(s.Reach, math.Sqrt(float64(len(s.Groups[0]))))
	return float64(len(s.Groups)) * math.Pow(length, order)
}
