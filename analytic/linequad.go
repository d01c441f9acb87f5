package analytic

import (
	"cmp"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/quad"
)

// A control is the integral ∫Q^order dt of one inverse tail, which is the measure's moment and
// so is known by another route. It shares the nodes of the cost. Two nearly equal measures can
// owe most of their cost to a stretch between two cliffs, too short for any node to fall in:
// each cliff shows in its control, which draws the nodes there or else misses the moment.
type control struct {
	logMoment float64
	// tolerance is relative, and infinite if the moment is beyond floating point.
	tolerance float64
}

func (l *lineIntegral) controls() (controls [2]control) {
	for side, m := range l.measures {
		controls[side] = control{math.Log(m.Moment(l.order)), quadTolerance + l.order*m.Accuracy()}
		if !(math.Abs(controls[side].logMoment) < maxLogCost) {
			controls[side] = control{math.Inf(1), math.Inf(1)}
		}
	}
	return controls
}

// A panel of the quadrature has so many nodes, and a smooth integrand needs few panels halved.
const nodesPerPanel, fewSplits = 21, 10

// A pass is one quadrature. The moments are shares of the exact ones.
type pass struct {
	Estimate
	moments [2]float64
}

// integrate applies the quadrature. If it halves many panels it has met a
// singularity, such as the cliff in Q between two summands of very different
// sizes. About one time in a hundred its error estimate then fails, so two more
// runs on other panels outvote it.
func (l *lineIntegral) integrate(breaks []float64, absTol float64, controls [2]control) pass {
	nodes := make([]knot, 0, nodesPerPanel*len(breaks))
	run := func(breaks []float64) pass {
		value, absErr := quad.Joint(func(v float64) quad.Triple {
			k := l.at(v)
			nodes = append(nodes, k)
			share := func(side int) float64 { return math.Exp(v + l.order*k.logSize[side] - controls[side].logMoment) }
			return quad.Triple{l.integrand(k), share(0), share(1)}
		}, breaks, quadTolerance, quad.Triple{absTol, controls[0].tolerance, controls[1].tolerance})
		return pass{Estimate{value[0], absErr[0]}, [2]float64{value[1], value[2]}}
	}
	runs, steepError := []pass{run(breaks)}, 0.0
	if len(nodes) > nodesPerPanel*(len(breaks)+2*fewSplits) {
		// The nodes have closed in on something, perhaps a smooth cliff, that the first knots stepped over.
		slices.SortFunc(nodes, func(a, b knot) int { return cmp.Compare(a.v, b.v) })
		steepError = l.tailError(slices.Compact(slices.Clone(nodes)))
	}
	if len(nodes) <= 50*len(breaks) || math.IsNaN(runs[0].Value) {
		runs[0].Error += steepError
		return runs[0]
	}
	for _, share := range []float64{0.382, 0.707} {
		finer := []float64{breaks[0]}
		for i, next := range breaks[1:] {
			finer = append(finer, breaks[i]+share*(next-breaks[i]), next)
		}
		runs = append(runs, run(finer))
	}
	slices.SortFunc(runs, func(a, b pass) int { return cmp.Compare(a.Value, b.Value) })
	low, median, high := runs[0], runs[1], runs[2]
	median.Error = 4*max(low.Error, median.Error, high.Error) + min(median.Value-low.Value, high.Value-median.Value)
	median.Error += steepError
	return median
}

// missed returns, in the integral's unit, what the quadrature lacks of the exact moments beyond their
// errors. As |Q₁ − Q₂|^p ≤ |Q₁^p − Q₂^p|, a cliff that was passed over hides no more of the cost.
func (l *lineIntegral) missed(p pass, controls [2]control, ends [2]knot) (missed float64) {
	for side, c := range controls {
		slack := 4 * c.tolerance
		for _, end := range ends {
			rest := l.momentBeyond(end, side, c.logMoment)
			p.moments[side] += rest
			slack += rest // a power law gives only its magnitude
		}
		switch miss := math.Abs(p.moments[side] - 1); {
		case miss > slack:
			missed += 2 * math.Exp(math.Log(miss)+c.logMoment-l.logUnit)
		case !math.IsInf(c.tolerance, 1):
			// The same nodes give the cost to no better a relative error than the moment.
			missed += min(miss, 4*c.tolerance) * p.Value
		}
	}
	return missed
}

// momentBeyond returns the share of a moment that lies past an edge, or +Inf if it cannot tell.
func (l *lineIntegral) momentBeyond(edge knot, side int, logMoment float64) float64 {
	logEnvelope := func(k knot) float64 { return k.v + l.order*k.logSize[side] - logMoment }
	if !(logEnvelope(edge) > -2*negligible) {
		return 0
	}
	decay := (logEnvelope(l.at(edge.v-math.Copysign(baseline, edge.v))) - logEnvelope(edge)) / baseline
	return math.Exp(logEnvelope(edge)) / max(decay, 0)
}
