package compare

import (
	"context"
	"math"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
)

// addBounds holds the exact distance between the two samples between the bounds.
//
// That distance is no mean of independent terms, but on every sample it lies
// between two such means: the cost of pairing each draw with its partner, and
// the value of fixed dual potentials. Their margins are its margins.
func (r *RunResult) addBounds(ctx context.Context, c *coupling, kept sim.CoupledBlock, theory analytic.DistanceResult, opt RunOptions) error {
	d := c.model.Dim()
	diagonal := make([]float64, len(kept.X))
	for i := range diagonal {
		diagonal[i] = kept.Y[i/d]
	}
	distance, err := empirical.Wasserstein(ctx, empirical.Sample{Dim: d, Points: kept.X}, empirical.Sample{Dim: d, Points: diagonal},
		empirical.Options{Order: c.order, Workers: opt.Workers})
	if err != nil {
		return err
	}
	r.Empirical = distance.Distance

	below, above := c.squaredTerms(theory.MeanGap)
	if c.order != 2 {
		if below, above, err = c.powerTerms(theory); err != nil {
			return err
		}
	}
	level := runBoundShare * opt.Level
	// Summing a long series rounds each draw a little.
	rounding := c.rounding + 1e-11*math.Sqrt(float64(d))*(c.model.Marginal().Moment(1)+c.partner.Marginal().Moment(1))
	least := math.Pow(max(math.Pow(theory.Lower, below.power)-below.margin(kept, -1, level), 0), 1/below.power)
	r.Checks = append(r.Checks, verdict.Judge("lower bound", r.Empirical, theory.Lower, theory.Lower-least+rounding, AtLeast))
	if theory.HasBound {
		most := math.Pow(math.Pow(theory.Bound, above.power)+above.margin(kept, 1, level), 1/above.power)
		r.Checks = append(r.Checks, verdict.Judge("upper bound", r.Empirical, theory.Bound, most-theory.Bound+rounding, AtMost))
	}
	return nil
}

// A boundTerm is a function of one coupled draw. Its mean over a sample bounds
// the sample's distance, raised to a power, from one side.
type boundTerm struct {
	of    func(x []float64, y float64) float64
	power float64
	// secondMoment bounds E(term − centre)². bias bounds how far truncation
	// moves the term's expectation past the analytic bound.
	centre, secondMoment, bias float64
}

// margin bounds how far the sample's mean passes the analytic bound, upwards
// for side 1 and downwards for −1, except with chance level.
func (t boundTerm) margin(kept sim.CoupledBlock, side, level float64) float64 {
	n, d := len(kept.Y), len(kept.X)/len(kept.Y)
	test := catoni.New(t.centre, t.secondMoment, n, level)
	// The tail bound is for Catoni's estimate. The plain mean exceeds that by
	// what the scores shrank, which is there to be seen.
	shrunk := 0.0
	for i, y := range kept.Y {
		z := t.of(kept.X[i*d:][:d], y)
		shrunk += z - t.centre - test.Score(z)
	}
	return test.Margin() + t.bias + max(side*shrunk/float64(n), 0)
}

// squaredTerms returns the terms at order 2. The lower one is the sum of the
// quadratic potentials whose expectation is Gelbrich's bound.
func (c *coupling) squaredTerms(meanGap float64) (below, above boundTerm) {
	d, scatter := float64(c.model.Dim()), c.model.Scatter()
	x, y := c.model.Marginal(), c.partner.Marginal()
	// X − Y is the gap in the means plus a compensated Poisson sum.
	spread := c.cost + c.slack + c.spill
	drift := 2 * meanGap * math.Sqrt(spread)
	above = boundTerm{power: 2, centre: c.cost + square(meanGap), bias: c.slack + c.spill}
	above.secondMoment = square(math.Sqrt(c.variance+c.spill*square(c.leastSum)+2*square(spread))+drift) + square(above.bias+c.lineLeft+c.scatterLeft)
	above.of = func(x []float64, y float64) float64 {
		sum := 0.0
		for _, v := range x {
			sum += square(v - y)
		}
		return sum
	}

	// a is the centred average of X's coordinates and b the centred Y, so that
	// (a − b)² ≥ (1 − ratio)·a² + (1 − 1/ratio)·b² for any ratio.
	meanX, meanY, varianceA, varianceB := x.Moment(1), y.Moment(1), x.Moment(2)-scatter/d, y.Moment(2)
	ratio := math.Sqrt(varianceB / varianceA)
	onA, onB, gap := 1-ratio, 1-1/ratio, meanX-meanY
	unseenX, unseenY := c.sampler.UnseenVariance()
	below = boundTerm{power: 2, centre: scatter + d*(onA*varianceA+onB*varianceB+square(gap))}
	below.bias = c.scatterLeft + d*(math.Abs(onA)*unseenX+math.Abs(onB)*unseenY) + c.slack
	deviation := math.Sqrt(c.model.ScatterVariance()+2*square(scatter)) + drift +
		d*math.Abs(onA)*math.Sqrt(c.total.Moment(4)/square(d*d)+2*square(varianceA)) +
		d*math.Abs(onB)*math.Sqrt(y.Moment(4)+2*square(varianceB))
	below.secondMoment = square(deviation) + square(below.bias)
	below.of = func(x []float64, y float64) float64 {
		average := floats.Sum(x) / d
		a, b := average-meanX, y-meanY
		return above.of(x, average) + d*(onA*a*a+onB*b*b+2*gap*(a-b)+gap*gap)
	}
	return below, above
}

// powerTerms returns the terms at other orders, which are one-dimensional. The
// j-th cumulant of X − Y is at most W*ⱼʲ in size, which bounds its even moments.
func (c *coupling) powerTerms(theory analytic.DistanceResult) (below, above boundTerm, err error) {
	even := 2
	if theory.HasBound {
		even = 2 * int(math.Ceil(c.order))
	}
	cumulants, moments := []float64{0, theory.MeanGap}, []float64{1, theory.MeanGap}
	for j := 2; j <= even; j++ {
		cumulant, err := c.lineCost(float64(j), 0)
		if err != nil {
			return below, above, err
		}
		cumulants = append(cumulants, cumulant)
		moment := 0.0
		for k := 1; k <= j; k++ {
			moment += float64(combin.Binomial(j-1, k-1)) * cumulants[k] * moments[j-k]
		}
		moments = append(moments, moment)
	}
	sign := math.Copysign(1, c.model.Marginal().Moment(1)-c.partner.Marginal().Moment(1))
	below = boundTerm{power: 1, centre: theory.MeanGap, secondMoment: cumulants[2]}
	below.of = func(x []float64, y float64) float64 { return sign * (x[0] - y) }
	above = boundTerm{power: c.order, secondMoment: math.Pow(moments[even], 2*c.order/float64(even))}
	above.of = func(x []float64, y float64) float64 { return math.Pow(math.Abs(x[0]-y), c.order) }
	return below, above, nil
}
