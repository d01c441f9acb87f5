package series

import (
	"math"
	"sync"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/lookup"
)

// tables holds a part's tail and its inverse as polynomials, each built on first use.
// Copies of the part share them. An inner loop should fetch its table once.
type tables struct {
	size, logSize, tail func() *lookup.Table
}

// couplingAccuracy is the relative error of the tables that only couplings use.
const couplingAccuracy = 2e-11

func newTables(sizes levy.Measure) tables {
	return tables{
		size:    sync.OnceValue(func() *lookup.Table { return lookup.New(sizes.InverseTail) }),
		logSize: sync.OnceValue(func() *lookup.Table { return TabulateLogSizes(sizes) }),
		tail:    sync.OnceValue(func() *lookup.Table { return lookup.Within(sizes.Tail, couplingAccuracy, 1e-300) }),
	}
}

// SizeTable gives the size of the jump that arrives at a time: Size.InverseTail, to 1e-12.
func (t *tables) SizeTable() *lookup.Table { return t.size() }

// LogSizeTable gives the logarithm of that size, which does not underflow.
func (t *tables) LogSizeTable() *lookup.Table { return t.logSize() }

// TailTable gives the time at which a size arrives: Size.Tail, to 2e-11.
func (t *tables) TailTable() *lookup.Table { return t.tail() }

// TabulateLogSizes tabulates a measure's LogInverseTail. A jump next to the end of a bounded
// support keeps nine digits of its distance from that end, or all that float64 has.
func TabulateLogSizes(sizes levy.Measure) *lookup.Table {
	logUpper := sizes.LogInverseTail(0)
	return lookup.Allowing(sizes.LogInverseTail, func(logSize float64) float64 {
		const rounding, usual, ofDistance, least = 2e-15, 1e-13, 1e-9, 2e-17
		return rounding*math.Abs(logSize) + max(min(usual, ofDistance*(logUpper-logSize)), least)
	})
}

// A logTable tabulates a function of a logarithm, which is as smooth at 0 as anywhere.
type logTable struct{ table *lookup.Table }

// logTableShift moves the arguments away from 0, where a lookup.Table has ever finer cells.
const logTableShift = 4

func newLogTable(f func(logX float64) float64, relative, absolute float64) logTable {
	return logTable{lookup.Within(func(x float64) float64 { return f(x - math.Copysign(logTableShift, x)) }, relative, absolute)}
}

func (t logTable) At(logX float64) float64 {
	return t.table.At(logX + math.Copysign(logTableShift, logX))
}

// timeTables holds what links one part to the common time of all the series, each built on first use.
type timeTables struct {
	expectedJumps, arrival, logMean func() *lookup.Table
}

func (s *Representation) newTimeTables(part int) timeTables {
	const relative, absolute = 1e-14, 1e-10 // errors of the log mean
	return timeTables{
		expectedJumps: sync.OnceValue(func() *lookup.Table {
			return lookup.New(func(time float64) float64 { return s.ExpectedJumps(part, time) })
		}),
		arrival: sync.OnceValue(func() *lookup.Table {
			return lookup.New(func(own float64) float64 { return s.Arrival(part, own) })
		}),
		logMean: sync.OnceValue(func() *lookup.Table {
			return lookup.Within(func(time float64) float64 { return s.LogMeanAfter(part, time) }, relative, absolute)
		}),
	}
}

// ExpectedJumpsTable tabulates a part's ExpectedJumps.
func (s *Representation) ExpectedJumpsTable(part int) *lookup.Table {
	return s.byTime[part].expectedJumps()
}

// ArrivalTable tabulates a part's Arrival.
func (s *Representation) ArrivalTable(part int) *lookup.Table { return s.byTime[part].arrival() }

// LogMeanTable tabulates a part's LogMeanAfter.
func (s *Representation) LogMeanTable(part int) *lookup.Table { return s.byTime[part].logMean() }
