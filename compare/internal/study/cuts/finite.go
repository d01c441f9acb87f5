package cuts

import (
	"context"
	"errors"
	"math"

	"github.com/crvsim/crvsim/compare/internal/study/share"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/posterior"
)

// finiteFormula serves the finite approximation, which is the whole measure with its atoms thrown into
// N cells. It leaves nothing out, and the observations differ only if two of their K species share a cell.
type finiteFormula struct {
	// chances bound those of K = 0, 1, 2, … as far as they go. For all larger K,
	// later bounds their chance, and pairs their part of E[K(K − 1)].
	chances      []float64
	later, pairs float64
	err          error
}

// The notes that say which bound a point has.
const (
	byLawNote   = "the TV bound of finite is the chance that two species share an atom, by the exact law of their number K"
	byPairsNote = "the TV bound of finite is E[K(K - 1)]/2N for K species, with an upper bound on that mean, so fewer atoms may do"
)

func newFiniteFormula(ctx context.Context, model crv.Model, coordinates []*share.Coordinate, opt Options) finiteFormula {
	if !model.Homogeneous() {
		return finiteFormula{err: errors.New("there is no bound for equal sets where a parameter depends on x")}
	}
	if opt.Observations == 1 {
		return finiteFormula{chances: []float64{0, 1}}
	}
	n := float64(opt.Observations)
	if law, known := speciesLaw(ctx, model, opt); known {
		f := finiteFormula{later: law.CountLawError, pairs: law.CountLawError * n * (n - 1)}
		for _, chance := range law.CountLaw {
			f.chances = append(f.chances, chance+law.CountLawError)
		}
		return f
	}
	measures := model.Dim()
	if model.IsComonotone() {
		measures = 1
	}
	return finiteFormula{later: 1, pairs: speciesPairs(coordinates, measures, opt.Observations)}
}

// speciesLaw returns the law of K, if that is known exactly.
func speciesLaw(ctx context.Context, model crv.Model, opt Options) (law posterior.Forecast, known bool) {
	if model.Dim() > 1 || opt.Observations > posterior.MaxExactFurther {
		return law, false
	}
	prior, err := posterior.New(model, posterior.Data{}, posterior.Options{Workers: opt.Workers})
	if err != nil {
		return law, false
	}
	const fewestDraws = 100 // a simulated forecast is of no use here
	law, err = prior.Forecast(ctx, []int{opt.Observations}, posterior.ForecastOptions{Draws: fewestDraws})
	return law, err == nil && law.Draws == 0
}

// speciesPairs bounds E[K(K − 1)] for n observations in any split among so many measures. K is at
// most the sum of the measures' own numbers, and the one with the j-th most observations has at most n/j.
func speciesPairs(coordinates []*share.Coordinate, measures, n int) float64 {
	var observations, times []float64 // of the measures from the j-th to before the 2j-th
	last := min(measures, n)
	for j := 1; j <= last; j *= 2 {
		observations, times = append(observations, float64(n/j)), append(times, float64(min(j, last-j+1)))
	}
	largest := make([]float64, len(observations))
	for _, c := range coordinates {
		for i, pairs := range c.SpeciesPairs(observations) {
			largest[i] = max(largest[i], pairs)
		}
	}
	species := 0.0 // by Minkowski's inequality for K − 1/2
	for i, pairs := range largest {
		species += times[i] * (0.5 + math.Sqrt(pairs+0.25))
	}
	species = min(species, float64(n))
	return species * (species - 1)
}

// totalVariation bounds the chance that two species share one of so many cells.
func (f finiteFormula) totalVariation(cells float64) float64 {
	bound, logApart := min(f.later, f.pairs/(2*cells)), 0.0
	for k, chance := range f.chances {
		bound -= chance * math.Expm1(logApart)
		logApart += math.Log1p(-min(float64(k)/cells, 1))
	}
	return min(bound, 1)
}

func (f finiteFormula) fill(c *Cut) error {
	if f.err != nil {
		return f.err
	}
	c.Exact, c.Notice, c.Note = 0, f.totalVariation(c.Jumps), byLawNote
	if f.chances == nil {
		c.Note = byPairsNote
	}
	return nil
}

func (f finiteFormula) levelFor(_ Way, tolerance float64) (float64, error) {
	if f.err != nil || f.totalVariation(1) <= tolerance {
		return 1, f.err
	}
	slack := func(logCells float64) float64 { return math.Log(tolerance / f.totalVariation(math.Exp(logCells))) }
	logCells := roots.Crossing(slack, 0, 0, share.LatestLogTime)
	if logCells == share.LatestLogTime {
		return 0, errors.New("that takes more than 1e200 atoms")
	}
	const rootError = 1e-12
	return math.Ceil(math.Exp(logCells) * (1 + rootError)), nil
}
