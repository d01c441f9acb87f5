package discrete

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
)

// Arrival times are laid out in panels of equal width in log t.
const (
	panelWidth = 0.25
	// Times are scanned this far, in log t, to each side of 1.
	logLimit = 300
	// Small jumps are cut where they would add about this share to W*.
	cutShare = 1e-5
	// Early arrivals are lumped where their share of the moment is below this.
	lumpShare = 1e-14
	// maxSpan limits the ratio of the last arrival time kept to the one that
	// matters most, and so the range of the masses that the solver meets.
	maxSpan = 1e18
)

// A profile says where in its series a measure has its p-th moment, the
// integral over log t of t·Q(t)^p, with Q the inverse tail.
type profile struct {
	sizes      []crv.Measure
	logTimes   []float64 // ends of the panels that are kept
	logDensity []float64 // log of t·Q(t)^p at each end
	peak       int       // where that is largest
	logCut     float64   // log of a bound on the p-th moment of the jumps cut
}

// newProfile returns the profile of the largest of the measures' inverse tails.
// It is not ok if the moment lies, in part, at times too early to be scanned.
func newProfile(order float64, sizes ...crv.Measure) (p profile, ok bool) {
	end := float64(-logLimit)
	for _, size := range sizes {
		end = max(end, min(logLimit, math.Log(size.Activity())))
	}
	for k := math.Floor((end + logLimit) / panelWidth); k >= 0; k-- {
		logT := end - k*panelWidth
		density := math.Inf(-1)
		for _, size := range sizes {
			density = max(density, logT+order*size.LogInverseTail(math.Exp(logT)))
		}
		p.logTimes, p.logDensity = append(p.logTimes, logT), append(p.logDensity, density)
		if density > p.logDensity[p.peak] {
			p.peak = len(p.logDensity) - 1
		}
	}
	top, first, last := p.logDensity[p.peak], 0, p.peak
	if !(p.logDensity[0] < top+math.Log(lumpShare)) {
		return profile{}, false
	}
	for p.logDensity[first+1] < top+math.Log(lumpShare) {
		first++
	}
	for k := p.peak; k+1 < len(p.logTimes) && p.logTimes[k]-p.logTimes[p.peak] < math.Log(maxSpan); k++ {
		if p.logDensity[k] > top+order*math.Log(cutShare) {
			last = k + 1
		}
	}

	// Q falls, so its value at the start of a panel bounds it on the panel.
	var cut float64
	for _, density := range p.logDensity[last : len(p.logDensity)-1] {
		cut += math.Expm1(panelWidth) * math.Exp(density-top)
	}
	for _, size := range sizes {
		if logSize := size.LogInverseTail(math.Exp(logLimit)); !math.IsInf(logSize, -1) {
			cut += math.Exp((order-1)*logSize + size.LogMomentBelow(1, logSize) - top)
		}
	}
	return profile{sizes, p.logTimes[first : last+1], p.logDensity[first : last+1], p.peak - first, top + math.Log(cut)}, true
}

// A stratum is an interval of arrival times: its middle and its length.
type stratum struct{ arrival, mass float64 }

// strata divides the arrival times that are kept into about n intervals. Their
// density is a root of that of the moment: a jump that adds little to the moment
// can still change the cost by that root, if its partner is large.
func (p profile) strata(n int, order float64) []stratum {
	shares := make([]float64, len(p.logTimes)-1)
	var total float64
	for k := range shares {
		shares[k] = math.Exp((max(p.logDensity[k], p.logDensity[k+1]) - p.logDensity[p.peak]) / max(2, order))
		total += shares[k]
	}
	var ends []float64
	for k, share := range shares {
		count := math.Ceil(float64(n) * share / total)
		for i := range int(count) {
			ends = append(ends, p.logTimes[k]+panelWidth*float64(i)/count)
		}
	}
	ends = append(ends, p.logTimes[len(shares)])

	// Where the size falls by several rungs within an interval, it is split at each.
	even, previous := ends, -1
	for _, logT := range p.rungs(n / 16) {
		k, _ := slices.BinarySearch(even, logT)
		if k == previous {
			ends = append(ends, logT)
		}
		previous = k
	}
	slices.Sort(ends)

	var strata []stratum
	var start float64
	for _, logT := range ends {
		if end := math.Exp(logT); end > start {
			strata, start = append(strata, stratum{(start + end) / 2, end - start}), end
		}
	}
	return strata
}

// rungs returns, in order, the logs of the times kept at which an inverse tail
// passes a ladder of sizes: n evenly spaced, and some that shrink geometrically.
// They crowd where it falls steeply, as at the end of a finite series.
func (p profile) rungs(n int) []float64 {
	first, last := p.logTimes[0], p.logTimes[len(p.logTimes)-1]
	var logTimes []float64
	for _, m := range p.sizes {
		top := m.InverseTail(math.Exp(first))
		add := func(share float64) {
			if logT := math.Log(m.Tail(top * share)); first < logT && logT < last {
				logTimes = append(logTimes, logT)
			}
		}
		for k := range n {
			add(float64(k) / float64(n))
		}
		for k := range 64 {
			add(math.Exp2(-float64(k) / 2))
		}
	}
	slices.Sort(logTimes)
	return logTimes
}
