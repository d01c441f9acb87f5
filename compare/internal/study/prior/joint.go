package prior

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/internal/quad"
)

// A jointLaw is the law of a family's parameter, index and correlation. The curve
// gives the last two as functions of the first, and its options hold the law of
// the parameter or of the index.
type jointLaw struct{ *curve }

// correlationError allows for the quadrature of the moments.
const correlationError = 1e-9

// ordered turns the chance of a lower parameter into that of a lower index, and back.
func (j jointLaw) ordered(chance float64) float64 {
	if j.direction() < 0 {
		return 1 - chance
	}
	return chance
}

// chanceBelow returns the chance that the parameter is below a node's.
func (j jointLaw) chanceBelow(n node) float64 {
	if j.opt.OnIndex {
		return j.ordered(j.lawAt(n))
	}
	return j.lawAt(n)
}

// beyond returns the chance past those ends of the curve whose index is at least
// that far from 0 and 1.
func (j jointLaw) beyond(leastGap float64) (chance float64) {
	first, last := j.ends()
	if gap(first.values[index]) >= leastGap {
		chance += j.chanceBelow(first)
	}
	if gap(last.values[index]) >= leastGap {
		chance += 1 - j.chanceBelow(last)
	}
	return chance
}

// quantile interpolates the point that has that chance of a lower parameter. It also
// returns the parameter's position on the curve's axis.
func (j jointLaw) quantile(chance float64) (p Point, position float64) {
	p.Probability = chance
	if j.opt.OnIndex {
		p.Index = j.opt.Law.Quantile(j.ordered(chance))
		position = j.positionOf(p.Index)
		if !math.IsInf(position, 0) {
			p.Value = new(j.value(position))
		}
	} else {
		value := j.opt.Law.Quantile(chance)
		position = j.position(value)
		p.Value, p.Index = study.Optional(value), j.at(index, position)
	}
	node := j.nodes[j.after(position)]
	p.Correlation, p.Error = j.at(correlation, position), node.interpolationErr
	if first, _ := j.ends(); !j.covers(position) {
		// Past an end, each lies between its last value and its limit, which is 0 or 1.
		limit := (1 + j.direction()*math.Copysign(1, position-first.position)) / 2
		p.Error += max(math.Abs(node.values[index]-limit), math.Abs(node.values[correlation]-limit))
	}
	return p, position
}

// quantiles returns the points of the grid. Each is computed afresh, since the index
// can bend where no node shows it. The curve's error there then counts in that of means.
func (j jointLaw) quantiles(ctx context.Context) ([]Point, error) {
	count := len(j.opt.Probabilities)
	points, positions, errors := make([]Point, count), make([]float64, count), make([]float64, count)
	err := study.Each(ctx, count, j.opt.Workers, j.opt.Progress, func(i int) error {
		points[i], positions[i] = j.quantile(j.opt.Probabilities[i])
		if !j.covers(positions[i]) {
			return nil
		}
		exact, err := j.member(ctx, positions[i])
		if err != nil {
			return err
		}
		errors[i] = j.errorAt(exact) + exact.absErr
		p := &points[i]
		if !j.opt.OnIndex {
			p.Index = exact.values[index]
		}
		p.Correlation = exact.values[correlation]
		p.Error = math.Abs(p.Index-exact.values[index]) + max(exact.absErr, correlationError)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, position := range positions {
		n := &j.nodes[j.after(position)]
		n.interpolationErr = max(n.interpolationErr, errors[i])
	}
	return points, nil
}

// means returns the means of the index and of the correlation, and the error of each.
func (j jointLaw) means() (meanIndex, meanCorrelation, absErr float64) {
	const tolerance = 1e-7 // of the quadrature, and below that of the curve
	breaks := []float64{0, 1e-4, 0.01, 0.1, 0.5, 0.9, 0.99, 1 - 1e-4, 1}
	var quadratureErr float64
	mean := func(field func(Point) float64) float64 {
		value, absErr := quad.Adaptive(func(chance float64) float64 {
			p, _ := j.quantile(chance)
			return field(p)
		}, breaks, 0, tolerance)
		quadratureErr += absErr
		return value
	}
	meanIndex = mean(func(p Point) float64 { return p.Index })
	meanCorrelation = mean(func(p Point) float64 { return p.Correlation })
	interpolationErr := mean(func(p Point) float64 { return p.Error })
	return meanIndex, meanCorrelation, quadratureErr + interpolationErr
}

// closest fits a standard law to the one that follows: the index's or, if that is
// given, the parameter's. The distance is taken over the range of the curve.
func (j jointLaw) closest() fit {
	const count = 500
	first, last := j.ends()
	from, to := j.chanceBelow(first), j.chanceBelow(last)
	var target []quantile
	for k := range count {
		chance := from + (to-from)*(1-math.Cos(math.Pi*(float64(k)+0.5)/count))/2 // finest in the tails
		p, _ := j.quantile(chance)
		switch {
		case j.opt.OnIndex && p.Value != nil:
			target = append(target, quantile{*p.Value, chance})
		case !j.opt.OnIndex && gap(p.Index) > saturated:
			target = append(target, quantile{p.Index, j.ordered(chance)})
		}
	}
	return bestFit(target, axis{proportion: !j.opt.OnIndex || j.proportion})
}

// fitted returns the fitted law's value in place of a point's: the index or the parameter.
func (j jointLaw) fitted(f fit, chance float64) *float64 {
	if f.law == nil {
		return nil
	}
	if !j.opt.OnIndex {
		chance = j.ordered(chance)
	}
	return study.Optional(f.law.Quantile(chance))
}
