package arrivals

import (
	"math"
	"math/bits"

	"github.com/crvsim/crvsim/internal/tally"
)

// Time is cut into 2^cellBits equal cells, up to the top.
const (
	cellBits = 12
	cells    = 1 << cellBits
)

// mostGaps is enough to see an error of 0.5% in the law of the gaps.
const mostGaps = 1 << 20

// gapChances are the chances that a gap is below each of the cuts.
var gapChances = []float64{0.002, 0.01, 0.04, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.96, 0.99, 0.998}

// A timeline holds the counts of all draws' arrivals, and the time that they were observed.
type timeline struct {
	Process
	draws float64
	// top is the time up to which draws are observed, and usual that at which a usual draw ends.
	top, usual float64

	// byTime has one more cell, for arrivals that may be past the top.
	byTime tally.Histogram
	// ends counts the draws that end in each cell, and endTimes adds up those times.
	ends, endTimes []float64
	endError       float64
	// byDepth[k] counts, in each cell, the arrivals whose draw was observed
	// throughout the block of 2^k cells round it, but not the next larger one.
	byDepth [cellBits + 1][]int32

	ranks []rankRange

	// The gaps are those of all draws, set end to end.
	gaps     tally.Histogram
	gapCuts  []float64
	gapCount int
	// sinceLast is the time since the last arrival, and unsure counts the arrivals
	// that may or may not be before the top.
	sinceLast, sinceError, unsure float64

	first     float64 // the earliest arrival
	firstDraw int
}

// A rankRange holds the arrivals of ranks above from and up to to, and the time spent waiting for them.
type rankRange struct {
	from, to                int
	count, wait, errorBound float64
}

func newTimeline(p Process, draws int) *timeline {
	t := &timeline{
		Process: p, draws: float64(draws), byTime: tally.NewHistogram(cells + 1), gaps: tally.NewHistogram(len(gapChances) + 1),
		ends: make([]float64, cells+1), endTimes: make([]float64, cells+1), first: math.Inf(1),
	}
	t.top, t.usual = p.endTimes()
	for k := range t.byDepth {
		t.byDepth[k] = make([]int32, cells)
	}
	for _, chance := range gapChances {
		t.gapCuts = append(t.gapCuts, -math.Log1p(-chance))
	}
	for from, to := 0, 1; float64(from) < 2*t.top+4; from, to = to, to+max(1, to/3) {
		// The last jump has a range of its own: some samplers give it what is left.
		if from < p.Jumps && to >= p.Jumps {
			to = max(from+1, p.Jumps-1)
		}
		t.ranks = append(t.ranks, rankRange{from: from, to: to})
	}
	return t
}

func (t *timeline) cell(time float64) int {
	if time >= t.top {
		return cells
	}
	return min(int(time/t.top*cells), cells-1)
}

// add takes the increasing arrival times of a draw.
func (t *timeline) add(draw int, times []tally.Span) {
	if len(times) > 0 && times[0].High < t.first {
		t.first, t.firstDraw = times[0].High, draw
	}
	end := tally.Exactly(t.top)
	if len(times) == t.Jumps && t.Jumps > 0 {
		end = t.capped(times[t.Jumps-1])
	}
	for len(times) > 0 && times[len(times)-1].Low >= t.top {
		times = times[:len(times)-1]
	}
	t.ends[t.cell(end.Middle())]++
	t.endTimes[t.cell(end.Middle())] += end.Middle()
	t.endError += end.Radius()
	observed := t.cell(end.Low)
	for k, time := range times {
		low, high := t.cell(time.Low), t.cell(time.High)
		t.byTime.Add(low, high)
		if low < observed {
			t.byDepth[bits.Len(uint(low^observed))-1][low]++
		}
		if high == cells {
			times[k], t.unsure = t.capped(time), t.unsure+1
		}
	}
	t.addRanks(times, end)
	if t.gapCount < mostGaps {
		t.addGaps(times, end)
	}
}

func (t *timeline) capped(time tally.Span) tally.Span {
	return tally.Span{Low: min(time.Low, t.top), High: min(time.High, t.top)}
}

func (t *timeline) addRanks(times []tally.Span, end tally.Span) {
	var start tally.Span
	for k := range t.ranks {
		r, stop := &t.ranks[k], end
		if r.to <= len(times) {
			stop = times[r.to-1]
		}
		r.count += float64(min(r.to, len(times)) - r.from)
		r.wait += stop.Middle() - start.Middle()
		r.errorBound += stop.Radius() + start.Radius()
		start = stop
		if r.to > len(times) {
			return
		}
	}
}

func (t *timeline) addGaps(times []tally.Span, end tally.Span) {
	var last tally.Span
	for _, time := range times {
		gap := t.sinceLast + time.Middle() - last.Middle()
		t.gaps.Place(t.gapCuts, tally.Around(gap, t.sinceError+time.Radius()+last.Radius()))
		last, t.sinceLast, t.sinceError = time, 0, 0
	}
	t.gapCount += len(times)
	if last != end {
		t.sinceLast += end.Middle() - last.Middle()
		t.sinceError += end.Radius() + last.Radius()
	}
}

// exposures returns, for each edge of the cells, the time that all draws together spent before it.
func (t *timeline) exposures() []float64 {
	exposures := make([]float64, cells+1)
	ended, endTimes := 0.0, 0.0
	for edge := range exposures {
		exposures[edge] = endTimes + (t.draws-ended)*t.time(edge)
		ended, endTimes = ended+t.ends[edge], endTimes+t.endTimes[edge]
	}
	return exposures
}

func (t *timeline) time(edge int) float64 { return t.top * float64(edge) / cells }

// size returns the size of the jump that arrives at an edge.
func (t *timeline) size(edge int) float64 { return max(t.Measure.InverseTail(t.time(edge)), t.Floor) }
