package sim

import (
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/divisible"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vec"
)

// A remainderSum stands in for the sum of the sizes that a series leaves out. It serves a part whose
// kernel is closed under convolution, where a total depends on the sizes only through their sum.
type remainderSum interface {
	// draw sets the sum of each slot, and drawLogs its logarithm.
	draw(d *drawer, sums []float64)
	drawLogs(d *drawer, logs []float64)
}

// meanSum is a remainder's mean, in the place of its law.
type meanSum struct{ log float64 }

func (s meanSum) draw(_ *drawer, sums []float64) { repeated(sums, len(sums), math.Exp(s.log)) }

func (s meanSum) drawLogs(_ *drawer, logs []float64) { repeated(logs, len(logs), s.log) }

// tabulatedSum inverts a remainder's distribution function.
type tabulatedSum struct {
	quantiles *vec.Table
	inLogs    bool // the table holds their logarithms
}

func (s tabulatedSum) draw(d *drawer, sums []float64) {
	s.quantiles.Map(sums, d.freshUniforms(len(sums)))
	if s.inLogs {
		variate.SparseExps(sums)
	}
}

func (s tabulatedSum) drawLogs(d *drawer, logs []float64) {
	s.quantiles.Map(logs, d.freshUniforms(len(logs)))
	if !s.inLogs {
		vec.Logs(logs, logs)
	}
}

// The fractions of a tolerance that go to the remainder sums and to the other parts.
// Their errors are uncorrelated, so the squares add up to 1.
const sumsFraction, seriesFraction = 0.6, 0.8

// useRemainderSums gives parts a remainderSum where that is quicker or more faithful than
// the mean, and cuts the other parts anew within what is left of the tolerance.
func (c *thresholdCut) useRemainderSums(r request) {
	var untabulated []int
	anySum := false
	for i := range c.parts {
		p := &c.series.Parts[i]
		if !p.ClosedUnderConvolution() {
			continue
		}
		accuracy := newSumAccuracy(p, sumsFraction*r.Tolerance*c.series.Allowance(i), r)
		if !accuracy.improve(&c.parts[i], r.sets*len(c.parts)) {
			untabulated = append(untabulated, i)
		}
		anySum = anySum || c.parts[i].remainder != nil
	}
	isSeries := func(part int) bool { return c.parts[part].remainder == nil }
	if anySum {
		for i, logSize := range c.series.SplitTolerance(seriesFraction*r.Tolerance, r.layout.Normalize, isSeries) {
			if isSeries(i) {
				c.cutAt(i, logSize, false)
			}
		}
	}
	for _, i := range untabulated {
		if isSeries(i) {
			c.lengthen(i)
		}
	}
}

// lengthen keeps a few more jumps of a part whose remainder no table could hold. Its law may be
// close to a lattice, which a mean would shift by more than the width of its peaks. Such a law
// has few small jumps, and a slightly longer series holds all that show.
func (c *thresholdCut) lengthen(part int) {
	const longer, rounding = 1.01, 0x1p-53
	sizes, t := c.series.Parts[part].Size, c.parts[part]
	lostInRounding := math.Log(rounding) + sizes.LogInverseTail(t.jumps/2)
	logSize := max(sizes.LogInverseTail(longer*t.jumps), lostInRounding)
	c.cutAt(part, min(logSize, t.logSize), false)
}

// A sumAccuracy says how near the sum of a part's sizes must come to its law.
type sumAccuracy struct {
	tolerance   float64
	normalizing bool
	inLogs      bool    // values below the range of float64 count too
	steps       float64 // how many sets a path adds up
	fewJumps    float64 // a series of no more needs no table
	sizes       crv.Measure
	// A unit of size gives a coordinate this mean and variance.
	mean, variance float64
	allowed        float64 // root mean squared error of a coordinate
}

func newSumAccuracy(p *series.Part, allowed float64, r request) sumAccuracy {
	a := sumAccuracy{
		tolerance: r.Tolerance, normalizing: r.layout.Normalize, steps: float64(max(1, r.layout.Path)),
		fewJumps: 2, sizes: p.Size, allowed: allowed,
	}
	if r.layout.SetCount() > 1 { // the sizes on a narrow set fall steeply, and take longer to look up
		a.fewJumps = 0.1
	}
	a.mean, a.variance = p.Kernel.(kernel.Convolution).PerSize()
	return a
}

// improve gives a threshold a remainderSum if that pays, in a request that may need so many
// tables. It reports false if the part needs a table and none meets the tolerance.
func (a sumAccuracy) improve(t *threshold, tables int) (ok bool) {
	// A kernel's mean would hide the small values that it gives the remainder.
	if a.variance > 0 {
		*t = a.meanOfSizes()
	}
	// A table costs about as much to set up as a million jumps.
	needed := t.jumps > max(a.fewJumps, float64(tables-1))
	// A short series of infinite activity falls steeply, and a sum's inverse tail is slow to tabulate.
	steep := tables == 1 && len(levy.Split(a.sizes)) > 1 && math.IsInf(a.sizes.Activity(), 1)
	if !needed && !steep {
		return true
	}
	tabulated, ok := a.tabulate(t.jumps)
	if ok {
		*t = tabulated
	}
	return ok || !needed
}

// coordinateError turns the mean and the root mean square of an error in the sum of
// the sizes into a coordinate's root mean squared error. That error may be a bias,
// and a path adds up its steps' biases, so it is counted √steps times in each.
func (a sumAccuracy) coordinateError(absolute, rootSquared float64) float64 {
	return math.Sqrt(a.variance*absolute + a.steps*a.mean*a.mean*rootSquared*rootSquared)
}

// threshold returns one with a remainderSum, which leaves a coordinate that root mean squared error.
func (a sumAccuracy) threshold(logSize float64, remainder remainderSum, rootSquared float64) threshold {
	none := math.Inf(-1)
	return threshold{
		logSize: logSize, jumps: a.sizes.TailAtLog(logSize),
		logMean: none, remainder: remainder, logMissed: [2]float64{math.Log(rootSquared), none},
	}
}

// meanOfSizes keeps the series of the sizes, and adds the mean of the rest to their sum.
func (a sumAccuracy) meanOfSizes() threshold {
	// The error δ at which coordinateError(δ, δ) is what is allowed.
	square := a.steps * a.mean * a.mean
	delta := 2 * a.allowed * a.allowed / (a.variance + math.Sqrt(a.variance*a.variance+4*square*a.allowed*a.allowed))
	ofSizes := series.New(crv.Scalar(a.sizes), false)
	logSize := min(ofSizes.LogThreshold(math.Log(delta)), ofSizes.LogThresholds(a.tolerance, a.normalizing)[0])
	deviation := math.Exp(a.sizes.LogMomentBelow(2, logSize) / 2)
	remainder := meanSum{a.sizes.LogMomentBelow(1, logSize)}
	return a.threshold(logSize, remainder, a.coordinateError(deviation, deviation))
}

// tabulate leaves a few of the largest jumps to the series, and tabulates the law of
// the rest. It fails if that cannot be done with well under so many jumps.
func (a sumAccuracy) tabulate(jumps float64) (t threshold, ok bool) {
	const (
		// The series keeps this many jumps a draw, or all those above so many deviations.
		// The table then need not follow a heavy tail, nor span rare large jumps.
		keptJumps, deviations = 3e-5, 32
		tries                 = 3
	)
	a.inLogs = a.normalizing && !hasNoTinyJumps(a.sizes) && series.MayUnderflow(a.sizes, series.FailureChance(a.tolerance, true))
	spread := series.SpreadOfSum(a.sizes)
	largest := min(a.sizes.InverseTail(keptJumps), deviations*spread)
	for range tries {
		if !(largest > 1e-100 && a.sizes.Tail(largest) < jumps/2) {
			break
		}
		q, e, ok := divisible.Tabulate(a.sizes, largest, sumsFraction*a.tolerance, a.excess)
		if ok {
			// The polynomials that stand in for the quantiles add a little to their error.
			slack := min(e.W1, a.tolerance*spread) / 10
			return a.threshold(math.Log(largest), a.table(q, largest, slack), a.coordinateError(e.W1+slack, e.W2+slack)), true
		}
		// Jumps that gather at the end of their support make a law too spiky for the lattice.
		largest = min(largest/2, a.sizes.InverseTail(4*a.sizes.Tail(largest)))
	}
	return t, false
}

// table fits polynomials to the quantiles, within the slack and a thousandth of the tolerance.
func (a sumAccuracy) table(q *divisible.Quantiles, largest, slack float64) tabulatedSum {
	const rounding = 1e-14
	if a.inLogs {
		rootSquare := math.Hypot(a.sizes.MomentBelow(1, largest), math.Sqrt(a.sizes.MomentBelow(2, largest)))
		relative := min(slack/rootSquare, a.tolerance/1e3)
		allowed := func(log float64) float64 { return relative + rounding*(1+math.Abs(log)) }
		return tabulatedSum{quantiles: lookup.Quantiles(q.LogAt, allowed), inLogs: true}
	}
	allowed := func(x float64) float64 { return min(slack, a.tolerance/1e3*x) + rounding*x + 1e-300 }
	return tabulatedSum{quantiles: lookup.Quantiles(q.At, allowed)}
}

// excess is a table's error over what can be accepted. A tolerance says nothing of
// the distribution function, but a test of fit would see that first.
func (a sumAccuracy) excess(e divisible.Error) float64 {
	const withSlack = 1.1 // for the polynomials
	ratio, relative := a.coordinateError(withSlack*e.W1, withSlack*e.W2)/a.allowed, sumsFraction*a.tolerance
	if !a.inLogs {
		e.LogShift = 0
	}
	return max(
		ratio*ratio,
		e.LogShift/relative,
		e.Kolmogorov/(a.tolerance/20),
		e.Exceedance/(relative*relative),
	)
}
