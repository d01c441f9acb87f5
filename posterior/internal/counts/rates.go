package counts

import (
	"math"

	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vec"
)

// LogNoRate stands for the logarithm of a rate of 0: e⁻ˣ is then 1, and x still gives the jump.
const LogNoRate = -700

// An integrator does a component's integrals over the size. Its rows are numbered as in component.rows.
type integrator interface {
	// set takes each place's rate, with the place's factor, and returns the Laplace exponent.
	set(logRates []float64, withMeans bool) (exponent float64)
	// logLaplaceExponent returns the logarithm of that exponent, also where it overflows.
	logLaplaceExponent() float64
	// logIntegral returns log ∫ Π xⁿe⁻ˣ dν for a row. Unless means is nil, it sets the mean of each place's x.
	logIntegral(row int, means []float64) float64
	// sizes returns a sampler of the logarithm of the latent size, given a row. It is valid until the next call.
	sizes(row int) sizeSampler
}

type sizeSampler interface {
	drawLogSize(random *variate.Generator) float64
}

// Rates evaluates a Model at some rates. It is not safe for concurrent use.
type Rates struct {
	// Exponent is ψ(u), at mass 1.
	Exponent float64
	// LogIntegrals holds log ∫ Π xⁿe⁻ˣ dν for each of the model's Rows, at mass 1. Those of the
	// single counts are the means of the unseen atoms' x, and are set only with Means.
	LogIntegrals []float64
	// Means holds the mean of x in each coordinate, for each given row in turn.
	Means []float64

	model    *Model
	logRates []float64
	states   []state
	// mixed lists the rows that have several makers. shares holds theirs in turn, from firstShares on.
	mixed, firstShares []int
	shares, sums       []float64
}

// A state is a component at the rates.
type state struct {
	integrator
	logRates     []float64 // by place
	logIntegrals []float64 // by the component's row
	means        []float64 // by the component's row, and then by place
}

// NewRates returns an evaluator for one goroutine.
func (m *Model) NewRates() *Rates {
	r := &Rates{model: m, LogIntegrals: make([]float64, len(m.Rows)), logRates: make([]float64, m.Dim)}
	r.firstShares = make([]int, len(m.Rows))
	for _, c := range m.components {
		r.states = append(r.states, state{
			integrator: c.newIntegrator(), logRates: make([]float64, len(c.group)), logIntegrals: make([]float64, len(c.rows)),
		})
	}
	return r
}

// Set evaluates the model at the logarithms of the rates. A result that cannot be computed is NaN.
func (r *Rates) Set(logRates []float64, withMeans bool) {
	rows := r.model.Given
	if withMeans {
		rows = len(r.model.Rows)
	}
	r.setRows(logRates, rows, withMeans)
}

// SetExponent is Set for the Laplace exponent alone, which it returns.
func (r *Rates) SetExponent(logRates []float64) float64 {
	r.setRows(logRates, 0, false)
	return r.Exponent
}

func (r *Rates) setRows(logRates []float64, rows int, withMeans bool) {
	m := r.model
	copy(r.logRates, logRates)
	r.Exponent = 0
	for k, c := range m.components {
		r.Exponent += r.states[k].evaluate(c, logRates, rows, withMeans)
	}
	r.addMakers(rows)
	if withMeans {
		r.mixMeans()
	}
}

// LogExponent returns log ψ(u), also where Exponent overflows.
func (r *Rates) LogExponent() float64 {
	if !math.IsInf(r.Exponent, 1) {
		return math.Log(r.Exponent)
	}
	logSum := math.Inf(-1)
	for k := range r.states {
		logSum = special.LogAdd(logSum, r.states[k].logLaplaceExponent())
	}
	return logSum
}

// addMakers adds up the integrals of the makers of so many rows, and sets their shares.
func (r *Rates) addMakers(rows int) {
	r.mixed, r.shares, r.sums = r.mixed[:0], r.shares[:0], r.sums[:0]
	for row, makers := range r.model.makers[:rows] {
		largest := math.Inf(-1)
		for _, maker := range makers {
			largest = max(largest, r.logIntegralOf(maker))
		}
		r.LogIntegrals[row], r.firstShares[row] = largest, len(r.shares)
		if len(makers) > 1 {
			r.mixed = append(r.mixed, row)
			for _, maker := range makers {
				r.shares = append(r.shares, r.logIntegralOf(maker)-largest)
			}
		}
	}
	vec.Exps(r.shares, r.shares)
	for _, row := range r.mixed {
		shares, sum := r.sharesOf(row), 0.0
		for _, share := range shares {
			sum += share
		}
		for k := range shares {
			shares[k] /= sum
		}
		r.sums = append(r.sums, sum)
	}
	vec.Logs(r.sums, r.sums)
	for k, row := range r.mixed {
		if !math.IsInf(r.LogIntegrals[row], 0) {
			r.LogIntegrals[row] += r.sums[k]
		}
	}
}

func (r *Rates) logIntegralOf(m maker) float64 { return r.states[m.component].logIntegrals[m.row] }

// evaluate integrates the component's rows that come before a limit, and returns its Laplace exponent.
func (s *state) evaluate(c *component, logRates []float64, limit int, withMeans bool) float64 {
	places := len(c.group)
	for place, i := range c.group {
		s.logRates[place] = logRates[i] + c.logFactors[place]
	}
	if withMeans && s.means == nil {
		s.means = make([]float64, len(c.rows)*places)
	}
	exponent := s.set(s.logRates, withMeans)
	var means []float64
	for k, row := range c.rows {
		if row >= limit {
			break
		}
		if withMeans {
			means = s.means[k*places:][:places]
		}
		s.logIntegrals[k] = s.logIntegral(k, means)
	}
	return exponent
}

// mixMeans weights the means of each row's makers by their shares of its integral.
func (r *Rates) mixMeans() {
	m := r.model
	if r.Means == nil {
		r.Means = make([]float64, m.Given*m.Dim)
	}
	clear(r.Means)
	for row, makers := range m.makers[:m.Given] {
		means := r.Means[row*m.Dim:][:m.Dim]
		for k, maker := range makers {
			share := r.sharesOf(row)[k]
			if !(share > 0) {
				continue
			}
			group := m.components[maker.component].group
			own := r.states[maker.component].means[maker.row*len(group):]
			for place, i := range group {
				means[i] += share * own[place]
			}
		}
	}
}

var soleShare = []float64{1}

// sharesOf returns the chance that a row's atom comes from each of its makers.
func (r *Rates) sharesOf(row int) []float64 {
	makers := len(r.model.makers[row])
	if makers <= 1 {
		return soleShare
	}
	return r.shares[r.firstShares[row]:][:makers]
}
