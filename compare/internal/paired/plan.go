package paired

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/jumppair"
	"github.com/crvsim/crvsim/internal/rank"
	"github.com/crvsim/crvsim/internal/series"
)

// A Plan is the theory of a pair, with the coupling that attains it.
type Plan struct {
	models [2]crv.Model
	opt    Options
	theory analytic.DistanceResult
	// The cost may go deeper into the small jumps than the vectors can afford to.
	forCost, forVectors crv.Coupling
}

// NewPlan does all that no seed changes, for two models of one dimension.
func NewPlan(ctx context.Context, a, b crv.Model, opt Options) (p Plan, err error) {
	p.models, p.opt = [2]crv.Model{a, b}, opt
	for _, m := range p.models {
		if err := m.Prepare(ctx); err != nil {
			return p, err
		}
		if order := 2 * opt.Order; lacksMoment(m.Marginal(), order) {
			return p, fmt.Errorf("a run at order %g needs a finite moment of order %g, and that of %s is infinite", opt.Order, order, m)
		}
	}
	if !byRank(a, b, opt.Order) {
		p.theory, p.forCost, err = analytic.Couple(ctx, a, b, opt.Order)
		p.forVectors = p.forCost
		return p, err
	}
	if p.theory, err = analytic.Distance(ctx, a, b, opt.Order); err != nil {
		return p, err
	}
	turned := !b.IsComonotone()
	if turned {
		a, b = b, a
	}
	ranks, err := rank.New(a, b, opt.Order)
	if err != nil {
		return p, err
	}
	p.forCost, p.forVectors = cutForCost(ranks, p.theory.Cost, opt), cutForVectors(ranks, a, b)
	if turned {
		p.forVectors = jumppair.Reversed(p.forVectors)
	}
	return p, nil
}

// rounding is the distance below which two models are the same but for rounding.
func (p Plan) rounding() float64 {
	marginal := p.models[0].Marginal()
	return 1e-8 * math.Sqrt(float64(p.models[0].Dim())) * math.Pow(marginal.Moment(p.opt.Order), 1/p.opt.Order)
}

// byRank reports whether the coupling by rank is optimal, and the ranks can be computed.
func byRank(a, b crv.Model, order float64) bool {
	if a.IsComonotone() && b.IsComonotone() {
		return true
	}
	if !analytic.HasFormula(a, b, order) {
		return false
	}
	_, errA := a.Total()
	_, errB := b.Total()
	return !errors.Is(errors.Join(errA, errB), crv.ErrNoTotal)
}

// lacksMoment tells a moment that is infinite from one that only overflows: far out,
// the sizes then go on growing as a power of the tail.
func lacksMoment(m crv.Measure, order float64) bool {
	if !math.IsInf(m.Moment(order), 1) {
		return false
	}
	near, middle, far := m.LogInverseTail(1e-25), m.LogInverseTail(1e-40), m.LogInverseTail(1e-55)
	return !(far-middle <= 0.95*(middle-near))
}

// cutForCost leaves out pairs whose cost is small beside the error to be caught.
func cutForCost(ranks *rank.Ranks, cost float64, opt Options) crv.Coupling {
	const share = 0.02
	return ranks.Coupling(ranks.LastRank(func(c crv.Coupling, _ float64) bool {
		return c.RestCost[1]-c.RestCost[0] <= max(share*opt.Resolution*cost, math.Pow(c.ErrorBound, opt.Order))
	}))
}

// cutForVectors leaves out jumps that hold a small share of any coordinate's variance or,
// where that would take many jumps, a larger share of the average one.
func cutForVectors(ranks *rank.Ranks, a, b crv.Model) crv.Coupling {
	const fine, coarse, manyPairs = 1e-4, 1e-2, 2000
	average, partner := a.Marginal().Moment(2), b.Marginal().Moment(2)
	least := average
	for _, class := range series.Classes(a) {
		least = min(least, a.Covariance(class[0], class[0]))
	}
	return ranks.Coupling(ranks.LastRank(func(c crv.Coupling, pairs float64) bool {
		own := c.Rest[0].Variance
		other := max(c.Rest[1].Variance, c.Rest[1].Deviation*c.Rest[1].Deviation/float64(c.Dim)) / partner
		return max(own/least, other) <= fine || max(own/average, other) <= coarse && pairs > manyPairs
	}))
}
