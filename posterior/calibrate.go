package posterior

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/posterior/internal/cubature"
)

// MaxCalibrated is the most observations for which CalibrateSpecies finds a mass.
const MaxCalibrated = 5000

// ErrUnreachable is wrapped by the error of CalibrateSpecies for a number that no mass gives.
var ErrUnreachable = errors.New("the number of species is out of reach")

// A Calibration is the mass that gives an expected number of species.
type Calibration struct {
	// Mass is as in the Model's string, per unit of length, and Error estimates its absolute error.
	Mass, Error float64
	Model       crv.Model
}

// CalibrateSpecies returns the model with the mass at which so many observations from one group
// are expected to show so many species. The groups must have equal marginals.
//
// The terms of a sum keep their proportions. A random mass keeps its rate and changes its shape, so
// that a Pitman–Yor process keeps its discount; the Mass is then its mean.
func CalibrateSpecies(ctx context.Context, model crv.Model, species float64, observations int) (Calibration, error) {
	if observations < 2 || observations > MaxCalibrated {
		return Calibration{}, fmt.Errorf("observations = %d is out of range: to find a mass, it must be from 2 to %d", observations, MaxCalibrated)
	}
	if !(species > 1 && species < float64(observations)) {
		return Calibration{}, fmt.Errorf("species = %g is out of range: it must be above 1, and below the %d observations", species, observations)
	}
	m, err := newMeanSpecies(model, observations)
	if err != nil {
		return Calibration{}, err
	}
	const leastMass, mostMass, leastShape, solved, nearby = 1e-9, 1e9, 1e-3, 1e-11, 1e-3
	var mean, absErr float64
	miss := func(logMass float64) float64 {
		if err == nil {
			mean, absErr, err = m.at(ctx, math.Exp(logMass))
		}
		if miss := math.Log(mean / species); err == nil && math.Abs(miss) > solved {
			return miss
		}
		return 0
	}
	lowest := leastMass
	if m.massRate > 0 {
		lowest = max(lowest, leastShape/m.massRate)
	}
	start := max(species/math.Log1p(float64(observations)/species), lowest) // about right for a gamma measure
	logMass := roots.Crossing(miss, math.Log(start), math.Log(lowest), math.Log(mostMass))
	miss(logMass + nearby)
	above := mean
	miss(logMass)
	if err != nil {
		return Calibration{}, cmp.Or(ctx.Err(), fmt.Errorf("the expected number of species of %s cannot be computed near that mass: %w", model, err))
	}
	absErr += math.Abs(mean - species)
	if !(math.Abs(above-mean) > 4*absErr) {
		return Calibration{}, fmt.Errorf("%w: the mass of %s does not single out %g species in %d observations; the nearest is %.8g",
			ErrUnreachable, model, species, observations, mean)
	}
	mass := math.Exp(logMass)
	from, to := model.Set()
	c := Calibration{Mass: mass / (to - from)}
	c.Error = c.Mass * 2 * absErr * nearby / math.Abs(above-mean)
	if m.massRate > 0 {
		c.Model, err = model.WithRandomMass(mass*m.massRate, m.massRate)
	} else {
		c.Model, err = model.WithMass(mass)
	}
	return c, err
}

// meanSpecies computes the prior mean of the number of species in one group, at any mass.
type meanSpecies struct {
	*partitions
	massRate float64 // or 0 for a fixed mass
	// The terms do not depend on the mass, so those of the last rule are kept.
	centre float64
	kept   map[float64]terms
}

func newMeanSpecies(model crv.Model, observations int) (*meanSpecies, error) {
	unit, err := model.WithMass(1)
	if err != nil {
		return nil, err
	}
	p, err := New(unit, Data{}, Options{})
	if err == nil {
		err = unit.EqualMarginals()
	}
	if err != nil {
		return nil, err
	}
	marginal := unit.MarginalOf(0)
	if !slices.ContainsFunc(levy.Terms(marginal), func(t levy.Term) bool { return !t.Tempered }) { // it has closed forms
		if p, err = New(crv.Scalar(marginal), Data{}, Options{}); err != nil {
			return nil, err
		}
	}
	m := &meanSpecies{centre: math.Inf(1)}
	_, m.massRate, _ = model.RandomMass()
	m.partitions, err = p.newPartitions(observations)
	return m, err
}

// at sums over the number k of species in one step. If F(y) = Σ E[massᵏ·e^(−mass·ψ)]·yᵏ/k!, the
// chances add up to a coefficient of F(Q), and their mean is one of Q·F′(Q).
func (m *meanSpecies) at(ctx context.Context, meanMass float64) (mean, absErr float64, err error) {
	const near, rounding = 0.02, 1e-13
	mass := massLaw{fixed: meanMass}
	if m.massRate > 0 {
		mass = massLaw{shape: meanMass * m.massRate, rate: m.massRate}
	}
	if centre := m.centreUnseen(mass); math.Abs(centre-m.centre) > near {
		m.centre, m.kept = centre, map[float64]terms{}
	}
	logTotal, further := m.logObservable(mass), float64(m.further)
	noise := further * max(rounding, m.sizes.Accuracy())
	integrals, errs, err := cubature.Line{
		Centre: m.centre, Farthest: farthestOn(m.axis), Tolerance: lineTolerance + noise,
		At: func(z float64) []float64 {
			t, known := m.kept[z]
			if !known {
				t = m.partitions.at(z)
				m.kept[z] = t
			}
			slope := mass.mean(1, t.exponent)
			others := t.unseen.Compound(slope, mass.mean(2, t.exponent)-slope)
			logWeight := t.logWeight + mass.logFactor(1, t.exponent) - logTotal
			return []float64{
				math.Exp(logWeight+others.LogLastOfProduct(t.unseen.TimesDegrees())) / further,
				math.Exp(logWeight + others.LogLastOfProduct(t.unseen)),
			}
		},
	}.Integrate(ctx)
	if err != nil {
		return 0, 0, err
	}
	return integrals[1] / integrals[0], errs[1] + noise*integrals[1], nil
}
