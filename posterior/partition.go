package posterior

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/vector"
	"github.com/crvsim/crvsim/posterior/internal/counts"
	"github.com/crvsim/crvsim/posterior/internal/cubature"
	"github.com/crvsim/crvsim/posterior/internal/powers"
)

// MaxExactFurther is the most observations of an exact forecast.
const MaxExactFurther = 2000

// lineTolerance is that of the integral over the rate.
const lineTolerance = 1e-8

var errTooMuchWork = errors.New("the exact sum would take too long")

// partitions sums the evidence over all the ways that further observations of the first group can
// fall into species. No other group may have data.
//
// At the rate u, let Q(z) = Σ uʳ·τ(r, u)·zʳ/r! over r ≥ 1, and let G(z) be the product of
// Σ uⁿ⁺ʳ·τ(n + r, u)·zʳ/r! over the species of the data, where n is one's count. The partitions
// with k new species add up to the coefficient of z^further in G·Qᵏ/k!, times a constant.
type partitions struct {
	*Posterior
	further int
	sizes   *counts.Model // with a row for each count that a species can end with
	rowOf   map[float64]int
	rates   *counts.Rates
	axis    counts.Axis
	typical float64
	// logKnown is the logarithm of the exposure.
	logKnown      float64
	logFactorials []float64
}

func (p *Posterior) newPartitions(further int) (*partitions, error) {
	const mostWork = 3e7 // nanoseconds, at one rate
	s := &partitions{Posterior: p, further: further, rowOf: map[float64]int{}, logKnown: p.newLatent(noGroup).logKnown[0]}
	var rows []counts.Row
	addRows := func(from, to float64) {
		for count := from; count <= to; count++ {
			if _, known := s.rowOf[count]; !known {
				s.rowOf[count] = len(rows)
				rows = append(rows, counts.Row{Cells: []counts.Cell{{Count: count}}})
			}
		}
	}
	addRows(1, float64(further))
	const perTerm = 0.1 // nanoseconds for a product of two series, over the square of their degree
	work := 0.0
	for _, row := range p.counts.Rows[:p.counts.Given] {
		work += perTerm * float64(further*further*bits.Len(uint(len(row.Species))))
		if work > mostWork {
			return nil, errTooMuchWork
		}
		addRows(row.Cells[0].Count, row.Cells[0].Count+float64(further))
	}
	var err error
	if s.sizes, err = counts.New(vector.Of(p.model), rows, speciesTolerance); err != nil {
		return nil, err
	}
	if s.sizes.Work() > mostWork {
		return nil, errTooMuchWork
	}
	for r := range further + 1 {
		s.logFactorials = append(s.logFactorials, logGamma(float64(r+1)))
	}
	s.rates = s.sizes.NewRates()
	s.axis, s.typical = s.sizes.Axis(0)
	return s, nil
}

// The terms of the partitions at one rate.
type terms struct {
	// known is G, and unseen is Q.
	known, unseen powers.Series
	// logWeight is the factor of the coefficients, apart from the mass and the evidence.
	logWeight, exponent float64
}

func (s *partitions) logRates(logRate float64) []float64 {
	logRates := slices.Repeat([]float64{counts.LogNoRate}, len(s.observations))
	logRates[0] = logRate
	return logRates
}

// at returns the terms at a point of the axis: of the rate or, after an exposure, of the further one.
// z in the series is scaled by the further observations' share of the rate, which puts the
// coefficient that is wanted among the largest.
func (s *partitions) at(z float64) terms {
	given, further := s.observations[0], float64(s.further)
	logRate, logWeight := s.axis.LogRate(z)
	logShare := math.Log(further / (given + further))
	if s.data.Exposure == nil {
		logWeight += s.logFactorials[s.further] - logGamma(given+further) - further*logShare
	} else {
		logShare = -special.Softplus(s.logKnown - logRate)
		logWeight += s.logConstant + math.Log(further) - given*special.Softplus(logRate-s.logKnown)
		logRate = special.LogAdd(logRate, s.logKnown)
	}
	s.rates.Set(s.logRates(logRate), false)
	series := func(count float64) powers.Series {
		logs := slices.Repeat([]float64{math.Inf(-1)}, s.further+1)
		for r := range logs {
			if row, ok := s.rowOf[count+float64(r)]; ok {
				logs[r] = s.rates.LogIntegrals[row] + float64(r)*logShare - s.logFactorials[r]
			}
		}
		return powers.FromLogs(logs)
	}
	t := terms{known: powers.One(s.further), unseen: series(0), logWeight: logWeight, exponent: s.rates.Exponent}
	for _, row := range s.counts.Rows[:s.counts.Given] {
		t.known = t.known.TimesPower(series(row.Cells[0].Count), len(row.Species))
	}
	return t
}

// logObservable returns the log-chance of the data and of something more to observe, if the data show no species.
func (s *partitions) logObservable(mass massLaw) float64 {
	logEmpty := math.Inf(-1)
	if activity := s.model.MarginalOf(0).Activity() / s.model.Mass(); !math.IsInf(activity, 1) {
		logEmpty = mass.logFactor(0, activity)
	}
	logData := mass.logFactor(0, s.exponent(s.logKnown))
	return logData + math.Log(-math.Expm1(logEmpty-logData))
}

func (s *partitions) exponent(logRate float64) float64 {
	rates := s.counts.NewRates()
	rates.Set(s.logRates(logRate), false)
	return rates.Exponent
}

// centreUnseen guesses where the last observation comes, if the data show no species: at so many
// times the rate by which the first has most likely come. If the exponent grows slowly there,
// the density is a long slope, and the rule is better centred on its steep end.
func (s *partitions) centreUnseen(mass massLaw) float64 {
	const likely, slow = 1 - 1/math.E, 0.8
	exponentAt := func(z float64) float64 { return s.exponent(special.LogAdd(s.logKnown, logRateAt(s.axis, z))) }
	logObservable := s.logObservable(mass)
	logTarget := logObservable + math.Log(math.Exp(mass.logFactor(0, s.exponent(s.logKnown))-logObservable)-likely)
	first := roots.Crossing(func(z float64) float64 {
		return logTarget - mass.logFactor(0, exponentAt(z))
	}, s.typical, counts.LogNoRate, farthestOn(s.axis))
	if exponentAt(first-1) > slow*exponentAt(first) {
		first = min(first, max(s.typical, s.position(s.logKnown)))
	}
	return s.position(logRateAt(s.axis, first) + math.Log(float64(s.further)))
}

// position returns the z of a rate.
func (s *partitions) position(logRate float64) float64 {
	return roots.Crossing(func(z float64) float64 { return logRateAt(s.axis, z) - logRate }, s.typical, counts.LogNoRate, farthestOn(s.axis))
}

// locate returns a guess at the mode in z, and the logarithm of the sum over all partitions, with its error.
func (s *partitions) locate(ctx context.Context) (centre, logTotal, absErr float64, err error) {
	if s.seen == 0 {
		return s.centreUnseen(s.mass), s.logObservable(s.mass), 0, nil
	}
	l := s.newLatent(noGroup)
	rule, err := l.integrate(ctx)
	if err != nil {
		return 0, 0, 0, err
	}
	p := l.newPoint()
	p.move(rule.Points[floats.MaxIdx(rule.Weights)])
	p.evaluate(true)
	growth := float64(s.further) / p.totals[0]
	if s.data.Exposure == nil {
		growth = 1 + float64(s.further)/s.observations[0]
	}
	return s.position(p.logRates[0] + math.Log(growth)), rule.LogIntegral, l.noise(), nil
}

// law returns the sum of the chances of 0, 1, 2, … new species at z, their mean, and then each chance.
func (s *partitions) law(z, logTotal float64) []float64 {
	const negligible = -80 // in the logarithm of a weight, beside the largest
	t := s.at(z)
	var logWeights []float64
	largest, logSum := math.Inf(-1), t.unseen.LogSum()
	for k := range s.further + 1 {
		logWeight := s.mass.logFactor(s.seen+float64(k), t.exponent) - s.logFactorials[k]
		bound := logWeight + float64(k)*logSum
		if k > 1 && bound < largest+negligible {
			break
		}
		logWeights, largest = append(logWeights, logWeight), max(largest, bound)
	}
	values := make([]float64, 2+len(logWeights))
	for k, logCoefficient := range t.known.LogLastCoefficients(t.unseen, len(logWeights)) {
		chance := math.Exp(logCoefficient + logWeights[k] + t.logWeight - logTotal)
		values[0], values[1], values[2+k] = values[0]+chance, values[1]+float64(k)*chance, chance
	}
	return values
}

func (p *Posterior) exactForecast(ctx context.Context, further int) (Forecast, error) {
	const rounding = 1e-13 // for each observation
	s, err := p.newPartitions(further)
	if err != nil {
		return Forecast{}, err
	}
	centre, logTotal, noise, err := s.locate(ctx)
	if err != nil {
		return Forecast{}, err
	}
	noise += float64(further) * max(rounding, s.sizes.Accuracy())
	line := cubature.Line{
		At:     func(z float64) []float64 { return s.law(z, logTotal) },
		Centre: centre, Farthest: farthestOn(s.axis), Tolerance: lineTolerance + noise,
	}
	integrals, errs, err := line.Integrate(ctx)
	if err != nil {
		return Forecast{}, err
	}
	floats.Scale(1/integrals[0], integrals)
	f := Forecast{NewSpecies: integrals[1:2:2], CountLaw: integrals[2:], CountLawError: slices.Max(errs[2:]) + noise}
	f.CountError = max(f.CountLawError, errs[1]+noise*integrals[1])
	return f, nil
}
