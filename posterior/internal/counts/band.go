package counts

import (
	"math"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/slice"
)

// A band is some rows of similar totals, on the single place of a fitted integrator. They share
// their quadrature and their segments. It is safe for concurrent use.
type band struct {
	*component
	totals    []float64 // of each row's counts
	tolerance float64
	roots     [2][rootCount]atomic.Pointer[segment] // below 0 and above
	tabulated *atomic.Int64                         // the number of sizeTables made by all bands
}

// pooledLaw gives the mean of size·w in place of that of x.
type pooledLaw struct{ kernel.Tilted }

func (l pooledLaw) Moments(counts []float64) kernel.TiltedMoments {
	moments := l.Tilted.Moments(counts)
	return func(logRate float64, logSizes *kernel.Nodes, logs, means []kernel.Nodes) {
		moments(logRate, logSizes, logs, nil)
		for k := range means {
			for node, logEmpty := range &logs[0] {
				means[k][node] = -logEmpty
			}
		}
	}
}

func newBand(c *component, rows []fittedRow, tolerance float64, tabulated *atomic.Int64) *band {
	pooled := *c
	pooled.law, pooled.group, pooled.rows = pooledLaw{c.law}, []int{0}, slice.Range(0, len(rows))
	pooledRows := slice.Map(rows, func(r fittedRow) Row {
		return Row{Cells: slice.Map(r.cells, func(cell Cell) Cell { return Cell{0, cell.Count} })}
	})
	prepareQuadrature(&pooled, pooledRows, tolerance/8) // an interpolant magnifies the errors at its nodes
	return &band{
		component: &pooled, totals: slice.Map(rows, func(r fittedRow) float64 { return r.total }),
		tolerance: tolerance/2 + c.term.Density.Noise + c.term.Density.SmoothError, tabulated: tabulated,
	}
}

// quadratureAt sets a quadrature, or a new one for nil, to some log w.
func (b *band) quadratureAt(q *quadrature, logW float64, withMeans bool) *quadrature {
	if q == nil {
		q = b.newIntegrator().(*quadrature)
	}
	q.reset([]float64{b.logPooledRate(logW)}, withMeans)
	return q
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
		b.quadrature, b.ready = b.quadratureAt(b.quadrature, b.logW, b.segment == nil), true
	}
	return b.quadrature
}

func (b *bandState) exponent() float64 {
	if b.segment == nil {
		return math.Exp(b.direct().integrate(anyCount))
	}
	return math.Exp(b.segment.logExponent.At(b.u))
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
