package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

// missChance is how often an error of the size of the resolution may go unseen.
const missChance = 0.1

// A coupling is a model and its comonotone partner, ready to be drawn together,
// with all that theory says of the cost Σ‖s − partner‖ᵖ over a draw's jumps.
type coupling struct {
	model, partner crv.Model
	order          float64
	total          crv.Measure // of the sum of the model's coordinates
	transport      analytic.Transport
	sampler        *sim.Coupled

	// cost is the mean of the cost, W*ₚᵖ, and variance bounds its variance.
	cost, variance float64
	// The pairs beyond the horizon cost lineLeft along the diagonal, which is
	// computed, and between 0 and scatterLeft across it.
	lineLeft, scatterLeft float64
	// spill bounds ∫‖s‖² over jumps that are drawn but have no partner, and
	// leastSum their sums.
	spill, leastSum float64
	// rounding bounds the numerical error of a partner, in the p-th mean.
	rounding float64
	// slack bounds the bias of the estimate of the cost, from every source.
	slack float64
}

func newCoupling(model, partner crv.Model, cost analytic.Estimate, opt RunOptions) (*coupling, error) {
	c := &coupling{model: model, partner: partner, order: opt.Order, cost: cost.Value}
	var err, totalErr error
	c.transport, err = analytic.NewTransport(model, partner)
	c.total, totalErr = model.Total()
	if err = errors.Join(err, totalErr); err != nil {
		return nil, err
	}
	fourth, err := c.lineCost(2*c.order, 0)
	if err != nil {
		return nil, fmt.Errorf("the margins of a run at order %g need the distance at order %g: %w", c.order, 2*c.order, err)
	}
	// Minkowski's inequality, on the cost across the diagonal and along it.
	d := float64(model.Dim())
	c.variance = square(math.Sqrt(model.ScatterVariance()) + d*math.Sqrt(fourth))
	leftError, err := c.chooseHorizon(opt)
	if err != nil {
		return nil, err
	}
	size := math.Sqrt(d) * math.Pow(max(model.Marginal().Moment(c.order), partner.Marginal().Moment(c.order)), 1/c.order)
	c.rounding = (1e-9 + 2*c.total.Accuracy() + 2*partner.Marginal().Accuracy()) * size
	c.slack = c.scatterLeft/2 + leftError + cost.Error + math.Pow(math.Pow(c.cost, 1/c.order)+c.rounding, c.order) - c.cost
	if math.IsInf(c.variance+c.slack, 0) || math.IsNaN(c.variance+c.slack) {
		return nil, fmt.Errorf("the margins of a run at order %g are out of the range of float64: rescale the models or lower the order", c.order)
	}
	return c, nil
}

func square(x float64) float64 { return x * x }

// lineCost bounds Transport.LineCost from above.
func (c *coupling) lineCost(order, from float64) (float64, error) {
	cost, err := c.transport.LineCost(order, from)
	return cost.Value + cost.Error, err
}

// chooseHorizon keeps just enough jumps that what is left out is small beside
// the margins, which allow for it. It returns the error of lineLeft.
func (c *coupling) chooseHorizon(opt RunOptions) (leftError float64, err error) {
	const (
		unseenShare  = 1e-4 // of a coordinate's variance
		scatterShare = 0.04 // of the error to be caught
		lineShare    = 0.02 // of the cost, where a few hundred jumps can reach that
	)
	x, y := c.model.Marginal(), c.partner.Marginal()
	d, scatter := float64(c.model.Dim()), c.model.Scatter()
	first := max(c.total.Tail(c.total.Moment(2)/c.total.Moment(1)), y.Tail(y.Moment(2)/y.Moment(1)), min(c.total.Activity(), c.model.Mass())/100)
	for horizon := first; ; horizon *= 1.2 {
		c.sampler, err = sim.NewCoupled(c.model, c.partner, sim.CoupledOptions{
			Order: c.order, Horizon: horizon, Map: opt.transportMap, Seed: opt.Seed, Workers: opt.Workers, Progress: opt.Progress,
		})
		if err != nil {
			return 0, err
		}
		c.leastSum = c.total.InverseTail(horizon)
		small := c.total.MomentBelow(2, c.leastSum)
		c.scatterLeft = min(scatter, small)
		unseenX, unseenY := c.sampler.UnseenVariance()
		if unseenX > unseenShare*x.Moment(2) || unseenY > unseenShare*y.Moment(2) || c.scatterLeft > scatterShare*opt.Resolution*c.cost && c.cost > 0 {
			continue
		}
		left, err := c.transport.LineCost(c.order, horizon)
		if err != nil {
			return 0, err
		}
		if c.lineLeft = d * left.Value; c.lineLeft > lineShare*c.cost && c.cost > 0 && horizon < 1000*first {
			continue
		}
		if slices.ContainsFunc(c.model.Parts(), func(p crv.Part) bool { return !p.ExactReach }) {
			c.spill = small
		}
		return d * left.Error, nil
	}
}

// needed returns the number of draws that catch an error of the given share of
// the cost, or +Inf if the slack alone could hide it.
func (c *coupling) needed(resolution, sideLevel float64) float64 {
	if c.cost == 0 {
		return 1 // every pair must then cost nothing
	}
	gap := resolution*c.cost - 2*c.slack
	if gap <= 0 {
		return math.Inf(1)
	}
	return catoni.Draws(c.variance+square(c.slack), gap, sideLevel, missChance)
}

// estimateCost makes n draws, shows them to visit, and returns the estimate of
// W*ₚᵖ with a margin that each side exceeds with chance at most sideLevel.
func (c *coupling) estimateCost(ctx context.Context, n int, sideLevel float64, visit func(sim.CoupledBlock)) (analytic.Estimate, error) {
	left := c.lineLeft + c.scatterLeft/2
	test := catoni.New(c.cost-left, c.variance+square(c.slack), n, sideLevel)
	scores := 0.0
	err := c.sampler.Stream(ctx, n, func(b sim.CoupledBlock) {
		inBlock := 0.0
		for _, cost := range b.Cost {
			inBlock += test.Score(cost)
		}
		scores += inBlock
		visit(b)
	})
	return analytic.Estimate{Value: test.Estimate(scores) + left, Error: test.Margin() + c.slack}, err
}
