package counts

import (
	"math"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/poly"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/vec"
)

// A band is some rows of similar totals, on the single place of a fitted integrator. They share
// their quadrature and their segments. It is safe for concurrent use.
type band struct {
	*component
	totals    []float64 // of each row's counts
	tolerance float64
	finest    float64                               // the width in log w of the narrowest spike that a curve can have
	roots     [2][rootCount]atomic.Pointer[segment] // below 0 and above
	tabulated *atomic.Int64                         // the number of sizeTables made by all bands
}

func newBand(c *component, rows []fittedRow, tolerance float64, tabulated *atomic.Int64) *band {
	pooled := *c
	pooled.pooled, pooled.group, pooled.rows = true, []int{0}, slice.Range(0, len(rows))
	pooledRows := slice.Map(rows, func(r fittedRow) Row {
		return Row{Cells: slice.Map(r.cells, func(cell Cell) Cell { return Cell{0, cell.Count} })}
	})
	prepareQuadrature(&pooled, pooledRows, tolerance/8) // an interpolant magnifies the errors at its nodes
	return &band{
		component: &pooled, totals: slice.Map(rows, func(r fittedRow) float64 { return r.total }),
		tolerance: tolerance/2 + c.term.Density.Noise + c.term.Density.SmoothError, tabulated: tabulated,
		finest: pooled.finest(pooledRows),
	}
}

// quadratureOn prepares a quadrature, or a new one for nil, for an interval of log w. Its counts
// have the share at the middle, and it has marks for both ends.
func (b *band) quadratureOn(q *quadrature, in poly.Interval) *quadrature {
	if q == nil {
		q = b.newIntegrator().(*quadrature)
	}
	q.logW = in.Point(0)
	q.reset([]float64{b.logPooledRate(q.logW), b.logPooledRate(in.From), b.logPooledRate(in.To)}, true)
	return q
}

// moveTo changes a pooled quadrature's w. The panels stay, with their costly moments.
func (p *panels) moveTo(logW float64) {
	p.logW = logW
	for _, n := range p.used {
		p.tilt(n)
	}
}

// tilt sets all that depends on w. The mean at the count 0 is that of size·w.
func (p *panels) tilt(n *panel) {
	scaled := n.means[0][:]
	for node, logSize := range &n.logSizes {
		scaled[node] = logSize + p.logW
	}
	vec.Exps(scaled, scaled)
	for node, value := range scaled {
		n.logEmpty[node] = -value
	}
}

// A bandState is a band at some w, for one goroutine.
type bandState struct {
	*band
	logW, logShare float64
	// segment holds log w at the position u. It is nil where no curve fits, and the quadrature serves.
	segment *segment
	u       float64
	bracket bracket

	quadrature *quadrature
	ready      bool // the quadrature is at log w
}

func (b *bandState) set(logW, logShare float64) {
	b.logW, b.logShare, b.ready, b.bracket = logW, logShare, false, bracket{}
	b.segment, b.u = b.locate(logW)
}

// direct returns the quadrature at log w.
func (b *bandState) direct() *quadrature {
	if !b.ready {
		b.quadrature, b.ready = b.quadratureOn(b.quadrature, poly.Interval{From: b.logW, To: b.logW}), true
	}
	return b.quadrature
}

func (b *bandState) logLaplaceExponent() float64 {
	if b.segment == nil {
		return b.direct().logLaplaceExponent()
	}
	return b.segment.logExponent.At(b.u)
}

// logIntegral also returns the mean of size·w, if asked to.
func (b *bandState) logIntegral(row int, withMean bool) (logIntegral, mean float64) {
	if b.segment == nil {
		var means [1]float64
		logIntegral = b.direct().logIntegral(row, means[:])
		return logIntegral, means[0]
	}
	if withMean {
		mean = math.Exp(b.segment.logMeans[row].At(b.u))
	}
	return b.segment.logIntegrals[row].At(b.u) + b.totals[row]*(b.logShare-b.segment.logShare), mean
}
