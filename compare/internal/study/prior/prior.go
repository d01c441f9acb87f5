// Package prior is the engine of the prior study. The index is a monotone function
// of a family's dependence parameter, so it carries the quantiles of a law of the
// one to those of the other. The function is interpolated once.
package prior

import (
	"context"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
)

// Options are those of compare.PriorOptions, checked.
type Options struct {
	Law Law
	// OnIndex says that Law is that of the index, and not of the parameter.
	OnIndex bool
	// Tail is the chance on each side beyond the quantiles that will be asked for.
	Tail     float64
	Workers  int
	Progress study.Progress
}

// negligible is the chance in each tail of the law that the curve need not cover.
const negligible = 1e-7

// A Prior is the joint law of a family's parameter, its index and its correlation.
type Prior struct {
	opt   Options
	curve *curve
}

// New refuses a law that the family cannot have.
func New(ctx context.Context, family crv.Family, opt Options) (*Prior, error) {
	name, top := family.Key, math.Inf(1)
	if opt.OnIndex {
		name = "the index"
	}
	if opt.OnIndex || family.High <= 1 {
		top = 1
	}
	low, high := opt.Law.Quantile(negligible), opt.Law.Quantile(1-negligible)
	if !(low >= 0 && high <= top) {
		return nil, fmt.Errorf("%s is from 0 to %g, and this law gives the chance %.2g to other values", name, top, opt.Law.CDF(0)+1-opt.Law.CDF(min(top, 1e308)))
	}
	curve, err := newCurve(ctx, family, opt)
	if err != nil {
		return nil, err
	}
	p := &Prior{opt, curve}
	if first, last := curve.ends(); opt.OnIndex && p.beyond(1e-4) > 0.005 {
		return nil, fmt.Errorf("no prior gives this law: the index goes only from %.4g to %.4g as %s goes from %.4g to %.4g, and the law gives the chance %.2g to other values",
			first.values[index], last.values[index], family.Key, curve.value(first.position), curve.value(last.position), p.beyond(1e-4))
	}
	return p, nil
}

// ordered turns the chance of a lower parameter into that of a lower index, and back.
func (p *Prior) ordered(chance float64) float64 {
	if p.curve.direction() < 0 {
		return 1 - chance
	}
	return chance
}

// chanceBelow returns the chance that the parameter is below a node's.
func (p *Prior) chanceBelow(n node) float64 {
	if p.opt.OnIndex {
		return p.ordered(p.curve.lawAt(n))
	}
	return p.curve.lawAt(n)
}

// beyond returns the chance past those ends of the curve whose index is at least
// that far from 0 and 1.
func (p *Prior) beyond(leastGap float64) (chance float64) {
	first, last := p.curve.ends()
	if gap(first.values[index]) >= leastGap {
		chance += p.chanceBelow(first)
	}
	if gap(last.values[index]) >= leastGap {
		chance += 1 - p.chanceBelow(last)
	}
	return chance
}

// Outside returns the chance of the values that the curve does not reach.
func (p *Prior) Outside() float64 { return p.beyond(0) }

// A Member is the family at one quantile of the parameter.
type Member struct {
	// Value is NaN if the index is given, and the curve does not reach it.
	Value, Index, Correlation float64
	// Error estimates the absolute error of the index and of the correlation.
	Error float64
}

// Quantiles returns the members that have these chances of a lower parameter. Each
// is computed afresh, since the index can bend where no node shows it. What the
// curve missed there then counts in the error of Mean.
func (p *Prior) Quantiles(ctx context.Context, chances []float64) ([]Member, error) {
	c, members, misses := p.curve, make([]Member, len(chances)), make([]float64, len(chances))
	first, last := c.ends()
	err := study.Each(ctx, len(chances), p.opt.Workers, p.opt.Progress, func(i int) error {
		m := &members[i]
		*m = p.at(chances[i])
		position := c.position(m.Value)
		if !(position >= first.position && position <= last.position) {
			return nil
		}
		exact, err := c.member(ctx, position)
		if err != nil {
			return err
		}
		misses[i] = c.missAt(exact) + exact.absErr
		if !p.opt.OnIndex {
			m.Index = exact.values[index]
		}
		m.Correlation = exact.values[correlation]
		m.Error = math.Abs(m.Index-exact.values[index]) + max(exact.absErr, correlationError)
		return nil
	})
	for i, m := range members {
		n := &c.nodes[c.after(c.position(m.Value))]
		n.miss = max(n.miss, misses[i])
	}
	return members, err
}

// correlationError allows for the quadrature of the moments.
const correlationError = 1e-9

// at interpolates the member that has that chance of a lower parameter.
func (p *Prior) at(chance float64) (m Member) {
	c, position := p.curve, 0.0
	if p.opt.OnIndex {
		m.Index = p.opt.Law.Quantile(p.ordered(chance))
		if position = c.positionOf(m.Index); math.IsInf(position, 0) {
			m.Value = math.NaN()
		} else {
			m.Value = c.value(position)
		}
	} else {
		m.Value = p.opt.Law.Quantile(chance)
		position = c.position(m.Value)
		m.Index = c.at(index, position)
	}
	m.Correlation, m.Error = c.at(correlation, position), c.nodes[c.after(position)].miss
	// Past an end, each lies between its last value and 0 or 1.
	if first, last := c.ends(); position < first.position || position > last.position {
		end, extreme := c.nodes[c.after(position)].values, (1+c.direction()*math.Copysign(1, position-first.position))/2
		m.Error += max(math.Abs(end[index]-extreme), math.Abs(end[correlation]-extreme))
	}
	return m
}

// Mean returns the mean of the index and of the correlation, and their error. It has no Value.
func (p *Prior) Mean() (mean Member) {
	breaks := []float64{0, 1e-4, 0.01, 0.1, 0.5, 0.9, 0.99, 1 - 1e-4, 1}
	average := func(field func(Member) float64) float64 {
		value, absErr := quad.Adaptive(func(chance float64) float64 { return field(p.at(chance)) }, breaks, 0, 1e-7)
		mean.Error += absErr
		return value
	}
	mean.Index = average(func(m Member) float64 { return m.Index })
	mean.Correlation = average(func(m Member) float64 { return m.Correlation })
	interpolation := average(func(m Member) float64 { return m.Error })
	mean.Error += interpolation
	return mean
}

// Closest fits a standard law to the one that follows: the index's or, if that is
// given, the parameter's. The distance is taken over what the curve reaches.
func (p *Prior) Closest() Fit {
	const count = 500
	first, last := p.curve.ends()
	from, to := p.chanceBelow(first), p.chanceBelow(last)
	var points []point
	for k := range count {
		// Finest in the tails.
		chance := from + (to-from)*(1-math.Cos(math.Pi*(float64(k)+0.5)/count))/2
		switch m := p.at(chance); {
		case p.opt.OnIndex && !math.IsNaN(m.Value):
			points = append(points, point{m.Value, chance})
		case !p.opt.OnIndex && gap(m.Index) > saturated:
			points = append(points, point{m.Index, p.ordered(chance)})
		}
	}
	return closest(points, axis{share: !p.opt.OnIndex || p.curve.share})
}

// Fitted returns the fitted law's value in place of a member's: the index or the parameter.
func (p *Prior) Fitted(fit Fit, chance float64) float64 {
	switch {
	case fit.Law == nil:
		return math.NaN()
	case p.opt.OnIndex:
		return fit.Law.Quantile(chance)
	}
	return fit.Law.Quantile(p.ordered(chance))
}
