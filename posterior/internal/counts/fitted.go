package counts

import (
	"math"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/special"
)

// A fittedPlan integrates a separable law. Up to a power of each share, a row's integral is that
// of a single place which has all of the row's counts, and the sum w of all the exponents. So it
// is a curve in log w, which is fitted to the quadrature wherever it is asked for.
type fittedPlan struct {
	*component
	cells  [][]Cell  // of each row, by place
	totals []float64 // of each row's counts
	given  int       // the number of rows that have species
	// pooled is the component of the single place.
	pooled    *component
	tolerance float64
	roots     [2][rootCount]segment // below 0 and above
	tabulated atomic.Int64          // the number of sizeTables that are kept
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

func prepareFitted(c *component, all []Row, tolerance float64) {
	const perComponent, perPlace, perRow, perCell = 100, 80, 15, 1
	plan := &fittedPlan{component: c, tolerance: tolerance/2 + c.term.Density.Noise + c.term.Density.SmoothError}
	c.work = perComponent + perPlace*float64(len(c.group))
	pooledRows := make([]Row, len(c.rows))
	for k, row := range c.rows {
		cells, total := c.byPlace(all[row].Cells)
		plan.cells, plan.totals = append(plan.cells, cells), append(plan.totals, total)
		pooledRows[k].Cells = slice.Map(cells, func(cell Cell) Cell { return Cell{0, cell.Count} })
		c.work += perRow + perCell*float64(len(cells))
		if len(all[row].Species) > 0 {
			plan.given++
		}
	}
	pooled := *c
	pooled.law, pooled.group, pooled.rows = pooledLaw{c.law}, []int{0}, slice.Range(0, len(c.rows))
	plan.pooled = &pooled
	prepareQuadrature(plan.pooled, pooledRows, tolerance/8) // an interpolant magnifies the errors at its nodes
	c.newIntegrator = func() integrator {
		places := len(c.group)
		return &fitted{
			fittedPlan: plan, quadrature: plan.pooled.newIntegrator().(*quadrature),
			logShares: make([]float64, places), perSize: make([]float64, places), perCount: make([]float64, places),
		}
	}
}

// byPlace returns cells with places for their coordinates, and the sum of their counts.
func (c *component) byPlace(cells []Cell) (placed []Cell, total float64) {
	for _, cell := range cells {
		placed, total = append(placed, Cell{c.place(cell.Coordinate), cell.Count}), total+cell.Count
	}
	return placed, total
}

// fitted is a fittedPlan at some rates. The unit of its sizes is 1/w.
type fitted struct {
	*fittedPlan
	logW float64
	// segment holds log w at the position u. It is nil where no curve fits, and the quadrature serves.
	segment *segment
	u       float64
	// logShares are relative to the single place's share. All three are by place.
	logShares, perSize, perCount []float64

	quadrature *quadrature
	pooledRate [1]float64
	// ready says that the quadrature is at log w.
	ready   bool
	bracket bracket
	drawn   int // the row whose sizes are drawn
}

func (f *fitted) set(logRates []float64, withMeans bool) float64 {
	f.logW = f.logExponent(logRates)
	f.segment, f.u = f.locate(f.logW)
	f.ready, f.bracket = false, bracket{}
	logPooledShare := f.separable.LogShare(f.logPooledRate(f.logW))
	for place, logRate := range logRates {
		f.logShares[place] = f.separable.LogShare(logRate) - logPooledShare
		if withMeans {
			f.perSize[place], f.perCount[place] = f.separable.Mean(logRate, f.logUnit())
		}
	}
	if f.segment == nil {
		return math.Exp(f.direct().integrate(anyCount))
	}
	return math.Exp(f.segment.logExponent.At(f.u))
}

func (p *fittedPlan) logPooledRate(logW float64) float64 {
	logRate, _ := p.separable.LogRate(logW)
	return min(logRate, math.MaxFloat64)
}

// moveTo sets the quadrature to some log w.
func (f *fitted) moveTo(logW float64, withMeans bool) *quadrature {
	f.pooledRate[0], f.ready = f.logPooledRate(logW), false
	f.quadrature.reset(f.pooledRate[:], withMeans)
	return f.quadrature
}

// direct returns the quadrature at the rates that are set.
func (f *fitted) direct() *quadrature {
	if !f.ready {
		f.moveTo(f.logW, f.segment == nil)
		f.ready = true
	}
	return f.quadrature
}

func (f *fitted) logIntegral(row int, means []float64) (total float64) {
	var size [1]float64 // its mean
	if f.segment == nil {
		total = f.direct().logIntegral(row, size[:])
	} else {
		total = f.segment.logIntegrals[row].At(f.u)
		if means != nil {
			size[0] = math.Exp(f.segment.logMeans[row].At(f.u))
		}
	}
	for place := range means {
		means[place] = f.perSize[place] * size[0]
	}
	for _, cell := range f.cells[row] {
		total += cell.Count * f.logShares[cell.Coordinate]
		if means != nil {
			means[cell.Coordinate] += cell.Count * f.perCount[cell.Coordinate]
		}
	}
	return total
}

func (f *fitted) logUnit() float64 { return -f.logW }

func (f *fitted) logTilt() float64 { return special.Softplus(f.logW + f.term.LogScale) }
