package share

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/poly"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/series"
)

// sizeBiased is the series in size-biased order, which stick-breaking follows. A jump of
// size v arrives at E/v, for a unit exponential E. By τ there are t = ∫ (1 − exp(−τv)) ρ(dv)
// of them on average, and that t is the time of this series. The jump that arrives then has
// a size with a law in proportion to τv·exp(−τv) ρ(dv). So it is a mixture of the jumps of
// the ranked series, and so is the integrand of B.
type sizeBiased struct {
	sizes    crv.Measure
	logSizes *lookup.Table   // by the time of the ranked series
	logTime  *poly.Piecewise // log t, by asinh(log τ)
	from, to float64         // the domain of logTime
	meshes   meshes
	// rankedEdges are log times of the ranked series, between which the parts have smooth shares of its jumps.
	rankedEdges []float64
}

// A node is a log time of the ranked series, with its weight in a mixture.
type node struct{ logTime, weight float64 }

const (
	// Where a log size is beyond ±sharpLogSize, log E is so small beside it that the two orders are taken as one.
	sharpLogSize = 1e5
	// earliestLogTime is so far before the first edge that earlier jumps do not count there.
	earliestLogTime = -70
	// mixtureTolerance is the error of a mixture's rule on one piece, as a share of the whole weight.
	mixtureTolerance = Accuracy / 1000
)

// logProducts are the values of log τv between which exp(−τv) is smooth enough for gaussNodes.
// It is below floor before the first, and 1 to the last digit after the last.
var logProducts = []float64{4.1, 3.2, 2.2, 1.2, 0, -1.5, -3.5, -5.5, -7.5, -10, -13, -17, -22, -28, -36}

func newSizeBiased(ranked *series.Representation) *sizeBiased {
	sizes := ranked.Sizes
	o := &sizeBiased{sizes: sizes, logSizes: series.TabulateLogSizes(sizes), rankedEdges: edgesOfShares(ranked)}
	o.meshes.edges, o.meshes.jumpsAt = edgesFor(sizes), o.jumpsAt
	logTime := func(z float64) float64 { return math.Log(o.time(math.Sinh(z))) }
	reaches := func(edge float64) float64 {
		limit := math.Asinh(2 * sharpLogSize)
		start := math.Asinh(-sizes.LogInverseTail(math.Exp(edge)))
		beyond := func(z float64) float64 { return math.Round(min(max(logTime(z), -1e3), 1e3) - edge) }
		return roots.Crossing(beyond, min(max(start, -limit), limit), -limit, limit)
	}
	o.from, o.to = reaches(firstEdges[0]-1), reaches(firstEdges[len(firstEdges)-1]+1)
	o.logTime = poly.Fit(logTime, []float64{o.from, (o.from + o.to) / 2, o.to}, 1e-11, poly.Relative)
	return o
}

// edgesOfShares halves the panels of the sizes until each part's number of jumps is a polynomial on each.
// A part that has few of the jumps may be all that a coordinate has, so each gets its own relative error.
func edgesOfShares(ranked *series.Representation) []float64 {
	const tolerance, narrowest, maxPanels = mixtureTolerance / 10, 1e-4, 2000
	edges := edgesFor(ranked.Sizes)
	if ranked.SharesAreFixed() {
		return edges
	}
	isRough := func(in poly.Interval, _ *bool) bool {
		var jumps, coefficients [nodes]float64
		for part := range ranked.Parts {
			for j, u := range grid.Nodes {
				jumps[j] = ranked.ExpectedJumps(part, math.Exp(in.Point(u)))
			}
			if grid.Interpolate(jumps[:], coefficients[:]) > tolerance*slices.Max(jumps[:])+floor {
				return in.Width() > narrowest
			}
		}
		return false
	}
	panels := poly.Refine(edges, 1, isRough, func(panels poly.Panels[bool]) (splits []poly.Split) {
		for i, p := range panels {
			if p.Fit && len(panels)+len(splits) < maxPanels {
				splits = append(splits, poly.Split{Index: i, At: p.Point(0)})
			}
		}
		return splits
	})
	edges = edges[:1]
	for _, p := range panels {
		edges = append(edges, p.To)
	}
	return edges
}

// pieces returns log times of the ranked series that span the sizes near 1/τ, and the sum of τv over the later ones.
func (o *sizeBiased) pieces(logClock float64) (breaks []float64, later float64) {
	for _, logProduct := range logProducts {
		breaks = append(breaks, max(math.Log(o.sizes.TailAtLog(logProduct-logClock)), earliestLogTime))
	}
	first, last := breaks[0], breaks[len(breaks)-1]
	for _, edge := range o.rankedEdges {
		if edge > first && edge < last {
			breaks = append(breaks, edge)
		}
	}
	slices.Sort(breaks)
	logLeast := logProducts[len(logProducts)-1] - logClock
	return slices.Compact(breaks), math.Exp(logClock + o.sizes.LogMomentBelow(1, logLeast))
}

// time returns t at log τ.
func (o *sizeBiased) time(logClock float64) float64 {
	breaks, later := o.pieces(logClock)
	outside, rings := math.Exp(breaks[0])+later, sizeLaplace(logClock)
	if len(breaks) == 1 {
		return outside
	}
	const tolerance = 1e-12
	inside, _ := quad.Adaptive(func(logTime float64) float64 {
		time := math.Exp(logTime)
		return time * rings(o.logSizes.At(time))
	}, breaks, tolerance, tolerance*outside)
	return outside + inside
}

// logClock returns log τ at a time, unless the two orders are one there.
func (o *sizeBiased) logClock(time float64) (logClock float64, differ bool) {
	logSize, logTime := o.sizes.LogInverseTail(time), math.Log(time)
	if !(math.Abs(logSize) < sharpLogSize) {
		return 0, false
	}
	excess := func(z float64) float64 { return o.logTime.At(z) - logTime }
	return math.Sinh(roots.Crossing(excess, min(max(math.Asinh(-logSize), o.from), o.to), o.from, o.to)), true
}

// jumpsAt returns the one jump that arrives at a log time. Its mixture applies to −∂B/∂y of the ranked series.
func (o *sizeBiased) jumpsAt(logTime, _, _ float64) []jump {
	time := math.Exp(logTime)
	logClock, differ := o.logClock(time)
	if !differ {
		return []jump{{rate: 1, logSize: math.NaN(), mixture: []node{{logTime, 1}}}}
	}
	breaks, later := o.pieces(logClock)
	rules, whole := make([]rule, len(breaks)-1), later
	for i := range rules {
		rules[i] = o.ruleOn(poly.Interval{From: breaks[i], To: breaks[i+1]}, logClock)
		whole += rules[i].sum
	}
	const (
		narrowest  = 1e-12 // as a share of a piece's log time, which has few digits more
		negligible = mixtureTolerance / 1000
		maxSplits  = 200 // bounds the work on noisy sizes
	)
	var mixture []node
	sum, splits := later, 0
	for len(rules) > 0 {
		r := rules[len(rules)-1]
		rules = rules[:len(rules)-1]
		if r.sum < negligible*whole && r.Width() < 1 {
			continue
		}
		if !r.straight && r.Width() > narrowest*math.Abs(r.To) && splits < maxSplits {
			left := o.ruleOn(poly.Interval{From: r.From, To: r.Point(0)}, logClock)
			right := o.ruleOn(poly.Interval{From: r.Point(0), To: r.To}, logClock)
			if math.Abs(left.sum+right.sum-r.sum) > mixtureTolerance*whole {
				rules, splits = append(rules, left, right), splits+1
				continue
			}
		}
		mixture, sum = append(mixture, r.nodes[:]...), sum+r.sum
	}
	if !(sum > 0) {
		return []jump{{}}
	}
	return []jump{{rate: time / sum, logSize: -logClock, mixture: mixture}}
}

// resolved reports whether a panel between two sticks is so short that its error is only the noise of
// the ranked series' integrand. Their mixtures are analytic in log τ, within π/2 of the real line.
func resolved(first, last jump) bool {
	const short = 0.5 // in log τ
	return first.mixture != nil && last.mixture != nil && math.Abs(first.logSize-last.logSize) < short
}

// A rule integrates against τv·exp(−τv) over some log times of the ranked series.
type rule struct {
	poly.Interval
	nodes [gaussNodes]node
	sum   float64 // the integral of the time
	// straight says that the log size falls evenly over a short piece, so that the rule needs no test.
	straight bool
}

func (o *sizeBiased) ruleOn(in poly.Interval, logClock float64) rule {
	r := rule{Interval: in}
	var logProduct [gaussNodes]float64
	for j := range r.nodes {
		logTime := in.From + in.Width()*gauss.abscissae[j]
		time := math.Exp(logTime)
		logProduct[j] = logClock + o.logSizes.At(time)
		product := math.Exp(min(logProduct[j], 2*logProducts[0]))
		r.nodes[j] = node{logTime, in.Width() * gauss.weights[j] * product * math.Exp(-product)}
		r.sum += r.nodes[j].weight * time
	}
	const last, short, leastFall, bend = gaussNodes - 1, 0.5, 0.5, 0.01
	fall := logProduct[0] - logProduct[last]
	r.straight = in.Width() < short && math.Abs(fall) > leastFall
	for j, u := range gauss.abscissae {
		even := logProduct[0] - fall*(u-gauss.abscissae[0])/(gauss.abscissae[last]-gauss.abscissae[0])
		r.straight = r.straight && math.Abs(logProduct[j]-even) < bend*math.Abs(fall)
	}
	return r
}

// integrate is meshes.integrate for this order, given the panels of the ranked series.
func (o *sizeBiased) integrate(ranked poly.Panels[interpolant]) (poly.Panels[interpolant], [2]float64) {
	return o.meshes.integrate([]integrand{func(j jump) (sums [2]float64) {
		p := &ranked[0]
		for _, n := range j.mixture {
			if n.logTime < p.From || n.logTime > p.To {
				p, _ = ranked.Locate(n.logTime)
			}
			below, above := densityAt(p, n.logTime)
			sums[0] += n.weight * below
			sums[1] += n.weight * above
		}
		return sums
	}})
}

// logMoment turns a log moment of the ranked jumps after a time into that of the sticks after a time.
// A jump is still to come at τ if its size is below E/τ.
func (o *sizeBiased) logMoment(ranked *lookup.Table) *lookup.Table {
	return lookup.Within(func(time float64) float64 {
		logClock, differ := o.logClock(time)
		if !differ {
			return ranked.At(time)
		}
		below := func(logE float64) float64 {
			return ranked.At(max(o.sizes.TailAtLog(logE-logClock), math.Exp(earliestLogTime)))
		}
		breaks := []float64{-36, -12, -4, -1, 1, 2.5, logProducts[0]}
		logLargest := below(logProducts[0])
		if math.IsInf(logLargest, -1) {
			return logLargest
		}
		value, _ := quad.Adaptive(func(logE float64) float64 {
			return math.Exp(logE - math.Exp(logE) + below(logE) - logLargest)
		}, breaks, 1e-9, 0)
		return logLargest + math.Log(value)
	}, 1e-11, Accuracy/100)
}
