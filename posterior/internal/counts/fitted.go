package counts

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
)

// bandRows is the number of rows in a band. A panel costs time for each of its band's counts.
const bandRows = 32

// fitted integrates a separable law. Up to a power of each share, a row's integral is that of a
// single place which has all of the row's counts, and the sum w of all the exponents. So it is a
// curve in log w, which is fitted to the quadrature wherever it is asked for. The unit of sizes is 1/w.
type fitted struct {
	*component
	rows  []fittedRow
	bands []bandState
	logW  float64
	// logShares are relative to the single place's share. All three are by place.
	logShares, perSize, perCount []float64
	drawn                        int // the row whose sizes are drawn
}

type fittedRow struct {
	cells       []Cell // by place
	total       float64
	band, index int
}

func prepareFitted(c *component, all []Row, tolerance float64) {
	const perComponent, perPlace, perRow, perCell = 100, 80, 15, 1
	c.work = perComponent + perPlace*float64(len(c.group))
	rows := make([]fittedRow, len(c.rows))
	for k, row := range c.rows {
		rows[k].cells, rows[k].total = c.byPlace(all[row].Cells)
		c.work += perRow + perCell*float64(len(rows[k].cells))
	}
	order := slice.Range(0, len(rows))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rows[a].total, rows[b].total) })
	var bands []*band
	var tabulated atomic.Int64
	for members := range slices.Chunk(order, bandRows) {
		for index, row := range members {
			rows[row].band, rows[row].index = len(bands), index
		}
		bands = append(bands, newBand(c, slice.Map(members, func(row int) fittedRow { return rows[row] }), tolerance, &tabulated))
	}
	c.newIntegrator = func() integrator {
		places := len(c.group)
		return &fitted{
			component: c, rows: rows, bands: slice.Map(bands, func(b *band) bandState { return bandState{band: b} }),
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

func (f *fitted) set(logRates []float64, withMeans bool) float64 {
	f.logW = f.logExponent(logRates)
	logPooledShare := f.logPooledShare(f.logW)
	for k := range f.bands {
		f.bands[k].set(f.logW, logPooledShare)
	}
	for place, logRate := range logRates {
		f.logShares[place] = f.separable.LogShare(logRate) - logPooledShare
		if withMeans {
			f.perSize[place], f.perCount[place] = f.separable.Mean(logRate, f.logUnit())
		}
	}
	return math.Exp(f.logLaplaceExponent())
}

func (f *fitted) logLaplaceExponent() float64 { return f.bands[0].logLaplaceExponent() }

// logPooledRate returns the rate at which a single place has the exponent w.
func (c *component) logPooledRate(logW float64) float64 {
	logRate, _ := c.separable.LogRate(logW)
	return min(logRate, math.MaxFloat64)
}

func (c *component) logPooledShare(logW float64) float64 {
	return c.separable.LogShare(c.logPooledRate(logW))
}

func (f *fitted) logIntegral(row int, means []float64) float64 {
	r := &f.rows[row]
	total, size := f.bands[r.band].logIntegral(r.index, means != nil)
	for place := range means {
		means[place] = f.perSize[place] * size
	}
	for _, cell := range r.cells {
		total += cell.Count * f.logShares[cell.Coordinate]
		if means != nil {
			means[cell.Coordinate] += cell.Count * f.perCount[cell.Coordinate]
		}
	}
	return total
}

func (f *fitted) logUnit() float64 { return -f.logW }

func (f *fitted) logTilt() float64 { return special.Softplus(f.logW + f.term.LogScale) }

func (f *fitted) sizes(row int) sizeSampler {
	f.drawn = row
	return f
}

func (f *fitted) drawLogSize(random *variate.Generator) float64 {
	r := &f.rows[f.drawn]
	logSize, _ := f.bands[r.band].draw(r.index, random)
	return logSize
}

func (f *fitted) drawSizes(rows []int, sizes []float64, random *variate.Generator) {
	for k, row := range rows {
		r := &f.rows[row]
		_, sizes[k] = f.bands[r.band].draw(r.index, random)
	}
}
