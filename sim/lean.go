package sim

import (
	"math"
	"sort"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/lookup"
)

// A request with more different sets than this has lean sizes for its short series.
const fewSets, shortSeries = 4, 100

// leanSizes gives a part's sizes with next to no set-up, at ten times the cost for each.
// A narrow set has a small mass, so that its sizes fall too steeply for a small table,
// and their logarithms do not. Where the model depends on the location its measure is
// also a sum, whose inverse tail is slow, and its terms' are not.
type leanSizes struct {
	logSizes []*lookup.Table // for each term, by its own arrival time
	starts   []float64       // of each term's stretch of the arrivals
}

// newLeanSizes lays the terms' series end to end, each up to a size. A uniform arrival
// then gives a size its right law, though not its rank.
func newLeanSizes(terms []crv.Measure, logThreshold float64) *leanSizes {
	l, start := &leanSizes{}, 0.0
	for _, term := range terms {
		if horizon := term.TailAtLog(logThreshold); horizon > 0 || len(terms) == 1 {
			l.logSizes, l.starts = append(l.logSizes, logSizeTable(term)), append(l.starts, start)
			start += horizon
		}
	}
	return l
}

func (l *leanSizes) logs(logs, arrivals []float64) {
	for k, arrival := range arrivals {
		term := sort.SearchFloat64s(l.starts[1:], arrival)
		logs[k] = l.logSizes[term].At(arrival - l.starts[term])
	}
}

func (l *leanSizes) sizes(sizes, arrivals []float64) {
	l.logs(sizes, arrivals)
	exponentiate(sizes)
}

func exponentiate(logs []float64) {
	for k, log := range logs {
		logs[k] = math.Exp(log)
	}
}
