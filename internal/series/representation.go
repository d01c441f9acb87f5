package series

import (
	"math"
	"sync"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/slice"
)

// A Representation is a model's series representation: all its parts' Poisson series, with the
// remainder of a truncation dropped or replaced by its mean. It is safe for concurrent use.
type Representation struct {
	Parts []Part
	// Sizes is the measure of the sizes of all the series' jumps together.
	Sizes crv.Measure
	// Factor is that of the mass. If it is random, the Parts and the Sizes are those of the mean mass.
	Factor Factor

	model    crv.Model
	drop     bool
	activity float64   // of Sizes: no jump arrives after this time
	logEnds  []float64 // the upper ends of the supports, where sizes may tie
	byTime   []timeTables
	classes  []*class
	// genGammaClocks gives the closed form of the Sticks, or nil.
	genGammaClocks func() *genGammaClocks
}

// New returns the series of a model.
func New(m crv.Model, drop bool) *Representation {
	s := &Representation{model: m, drop: drop, Factor: FactorOf(m)}
	s.Parts, s.Sizes = partsAndSizes(m)
	s.activity = s.Sizes.Activity()
	s.logEnds = slice.Map(s.Sizes.Kinks(), math.Log)
	for part := range s.Parts {
		s.byTime = append(s.byTime, s.newTimeTables(part))
	}
	s.classes = s.findClasses()
	s.genGammaClocks = sync.OnceValue(s.newGenGammaClocks)
	return s
}

// SpreadOf is what a tolerance is relative to: the standard deviation of a
// coordinate or, if that is infinite, the size that one jump exceeds on average.
func (s *Representation) SpreadOf(coordinate int) float64 {
	return s.Factor.SpreadOfSum(s.model.MarginalOf(coordinate))
}

// Spread is SpreadOf for the average of the coordinates' measures.
func (s *Representation) Spread() float64 { return s.Factor.SpreadOfSum(s.model.Marginal()) }

// SpreadOfSum is SpreadOf for the sum of a measure's jumps.
func SpreadOfSum(m crv.Measure) float64 {
	if variance := m.Moment(2); !math.IsInf(variance, 1) {
		return math.Sqrt(variance)
	}
	return m.InverseTail(min(1, m.Activity()/2))
}

// SpreadOfSum is SpreadOf for the sum of a measure's jumps, under a factor of mean 1.
func (f Factor) SpreadOfSum(m crv.Measure) float64 {
	if !f.Random() || math.IsInf(m.Moment(2), 1) {
		return SpreadOfSum(m)
	}
	return math.Hypot(SpreadOfSum(m), m.Moment(1)/math.Sqrt(f.Shape))
}

// Relative turns a mean squared error into a root mean square for the average
// coordinate, as a share of Spread.
func (s *Representation) Relative(meanSquaredError float64) float64 {
	return math.Sqrt(meanSquaredError/float64(s.model.Dim())) / s.Spread()
}
