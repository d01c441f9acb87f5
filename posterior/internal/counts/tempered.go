package counts

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vec"
)

// leastSigma is where the Laplace exponent becomes that of a gamma measure.
const leastSigma = 1e-30

// tempered integrates a ray whose sizes have the density v^(−1−σ) e⁻ᵛ. Given counts that add up to
// n, the size is Gamma(n − σ) with the rate 1 + Σu.
type tempered struct {
	*component
	rows []temperedRow
	mean float64 // of the sum of all sizes, at the shape's own scale
	// logShares and shares are each place's u/(1 + Σu), and logRate is log(1 + Σu), at the shape's own scale.
	logShares, shares []float64
	logRate           float64
	drawn             int // the row whose sizes are drawn
}

type temperedRow struct {
	cells       []Cell // by place
	shape       float64
	logConstant float64
}

func prepareTempered(c *component, all []Row) {
	const perComponent, perPlace, perRow, perCell = 40, 20, 15, 1
	rows := make([]temperedRow, len(c.rows))
	c.work = perComponent + perPlace*float64(len(c.group))
	for k, row := range c.rows {
		cells, total := c.byPlace(all[row].Cells)
		r := temperedRow{cells: cells, shape: total - c.term.Sigma}
		logGamma, _ := math.Lgamma(r.shape)
		r.logConstant = c.logWeight + logGamma
		rows[k] = r
		c.work += perRow + perCell*float64(len(r.cells))
	}
	c.newIntegrator = func() integrator {
		return &tempered{
			component: c, rows: rows, mean: c.term.Weight * math.Gamma(1-c.term.Sigma),
			logShares: make([]float64, len(c.group)), shares: make([]float64, len(c.group), len(c.group)+1),
		}
	}
}

func (t *tempered) set(logRates []float64, _ bool) float64 {
	largest := max(slices.Max(logRates), -t.term.LogScale)
	terms := t.shares[:len(logRates)+1] // of 1 + Σu, over the largest, with the 1 last
	for place, logRate := range logRates {
		terms[place] = logRate - largest
	}
	terms[len(logRates)] = -t.term.LogScale - largest
	vec.Exps(terms, terms)
	sum, one := slice.Sum(t.shares), terms[len(logRates)]
	logSum := math.Log1p(sum + (one - 1))
	for place, logRate := range logRates {
		t.logShares[place] = logRate - largest - logSum
		t.shares[place] /= sum + one
	}
	t.logRate = largest + t.term.LogScale + logSum
	sigma := t.term.Sigma
	if math.Abs(sigma) < leastSigma {
		return t.term.Weight * t.logRate
	}
	return t.mean * math.Expm1(sigma*t.logRate) / sigma
}

func (t *tempered) logLaplaceExponent() float64 {
	sigma := t.term.Sigma
	if math.Abs(sigma) < leastSigma {
		return t.logWeight + math.Log(t.logRate)
	}
	power := sigma * t.logRate
	return math.Log(t.mean/math.Abs(sigma)) + max(power, 0) + math.Log(-math.Expm1(-math.Abs(power)))
}

func (t *tempered) logIntegral(row int, means []float64) float64 {
	r := &t.rows[row]
	total := r.logConstant + t.term.Sigma*t.logRate
	for _, cell := range r.cells {
		total += cell.Count * t.logShares[cell.Coordinate]
	}
	for place := range means {
		means[place] = r.shape * t.shares[place]
	}
	return total
}

func (t *tempered) sizes(row int) sizeSampler {
	t.drawn = row
	return t
}

func (t *tempered) drawLogSize(random *variate.Generator) float64 {
	return variate.LogGamma(t.rows[t.drawn].shape, random.Rand) + t.logUnit()
}

func (t *tempered) logUnit() float64 { return t.term.LogScale - t.logRate }

func (t *tempered) logTilt() float64 { return t.logRate }

func (t *tempered) drawSizes(rows []int, sizes []float64, random *variate.Generator) {
	t.setShapes(rows, sizes)
	random.Gammas(sizes)
}

func (t *tempered) setShapes(rows []int, shapes []float64) {
	for k, row := range rows {
		shapes[k] = t.rows[row].shape
	}
}
