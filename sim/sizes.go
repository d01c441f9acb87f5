package sim

import (
	"sort"
	"sync"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/vec"
)

// A sizeLookup turns a part's arrival times into the sizes of its jumps. It uses the part's
// own tables, or one of two other forms where that is quicker for the request.
type sizeLookup struct {
	part     *series.Part
	logUpper float64 // of the largest size
	// vector is the table in the form for vector instructions, or nil if that would not repay its set-up.
	// logVector is the same for the logarithms.
	vector, logVector func() *vec.Table
	// byTerm, unless it is nil, serves in place of any other table.
	byTerm *termSizes
}

// A request with more different sets than fewSets uses termSizes for its series of
// under shortSeries jumps.
const fewSets, shortSeries = 4, 100

// newSizeLookup suits a series of about so many jumps, in a request of so many different sets.
// Their ranks matter if ranked is set. Otherwise they are all those above a threshold.
func newSizeLookup(p *series.Part, jumps float64, sets int, logThreshold float64, ranked bool) sizeLookup {
	const (
		earliest = 0x1p-10 // one series in a thousand has an earlier arrival, which takes the slow way
		// The most cells to an octave, halved for every 16 sets to save set-up.
		finest, coarsest = 1024, 64
		finestForLogs    = 128  // they are flat, but for the end of a support
		tooFewJumps      = 0.25 // to repay a vector table
	)
	l := sizeLookup{part: p, logUpper: p.Size.LogInverseTail(0)}
	switch {
	case sets > fewSets && jumps < shortSeries:
		terms := []crv.Measure{p.Size}
		if !ranked && p.ClosedUnderConvolution() { // other kernels may go by the arrival time
			terms = levy.Split(p.Size)
		}
		l.byTerm = newTermSizes(terms, logThreshold)
	case jumps > tooFewJumps:
		cells := max(finest>>(sets/16), coarsest)
		l.vector = sync.OnceValue(func() *vec.Table { return p.SizeTable().Flat(earliest, jumps, cells) })
		l.logVector = sync.OnceValue(func() *vec.Table { return p.LogSizeTable().Flat(earliest, jumps, min(cells, finestForLogs)) })
	}
	return l
}

// sizes sets the size of each arrival.
func (l *sizeLookup) sizes(sizes, arrivals []float64) {
	switch {
	case l.vector != nil:
		l.vector().Map(sizes, arrivals)
	case l.byTerm != nil:
		l.byTerm.logSizes(sizes, arrivals)
		exponentiate(sizes)
	default:
		l.part.SizeTable().Map(sizes, arrivals)
	}
}

// logSizes is sizes in logarithms.
func (l *sizeLookup) logSizes(logs, arrivals []float64) {
	if l.byTerm != nil {
		l.byTerm.logSizes(logs, arrivals)
	} else {
		l.part.LogSizeTable().Map(logs, arrivals)
	}
	for k, logSize := range logs {
		logs[k] = min(logSize, l.logUpper)
	}
}

// manyLogSizes is logSizes by vector instructions, after their set-up. Its values may pass logUpper.
func (l *sizeLookup) manyLogSizes(logs, arrivals []float64) {
	if l.logVector == nil {
		l.logSizes(logs, arrivals)
		return
	}
	l.logVector().Map(logs, arrivals)
}

// termSizes gives a part's sizes with next to no set-up, at ten times the cost for each.
// A narrow set has a small mass, so that its sizes fall too steeply for a small table,
// and their logarithms do not. Where the model depends on the location its measure is
// also a sum, whose inverse tail is slow, and its terms' are not.
type termSizes struct {
	tables []*lookup.Table // of each term's log sizes, by its own arrival time
	starts []float64       // of each term's stretch of the arrivals
}

// newTermSizes lays the terms' series end to end, each down to a size. A uniform arrival
// then gives a size its right law, though not its rank.
func newTermSizes(terms []crv.Measure, logThreshold float64) *termSizes {
	if len(terms) == 1 {
		return &termSizes{[]*lookup.Table{series.TabulateLogSizes(terms[0])}, []float64{0}}
	}
	t, start := &termSizes{}, 0.0
	for _, term := range terms {
		if jumps := term.TailAtLog(logThreshold); jumps > 0 {
			t.tables = append(t.tables, series.TabulateLogSizes(term))
			t.starts = append(t.starts, start)
			start += jumps
		}
	}
	return t
}

func (t *termSizes) logSizes(logs, arrivals []float64) {
	for k, arrival := range arrivals {
		term := sort.SearchFloat64s(t.starts[1:], arrival)
		logs[k] = t.tables[term].At(arrival - t.starts[term])
	}
}
