package crv

import (
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/crv/internal/mixture"
	"github.com/crvsim/crvsim/internal/cumul"
)

// Mixed returns the measure of the jumps when each is replaced by a random one.
// logDensity is the logarithm of the density of log x, the new jump, given the old
// one's size; it must be safe for concurrent use. The result is tabulated, which
// takes some milliseconds, and its Accuracy tells how well.
func (m Measure) Mixed(logDensity func(logSize, logX float64) float64) (Measure, error) {
	return m.mixed(logDensity, 0, func(term, term) {})
}

// mixed is Mixed, with the least scale of a new jump, and a step that adds what is
// known of each term's image.
func (m Measure) mixed(logDensity func(logSize, logX float64) float64, leastScale float64, annotate func(source, image term)) (Measure, error) {
	images := make([]Measure, len(m.terms))
	for i, t := range m.terms {
		scale := max(t.scale, leastScale)
		logScale := math.Log(scale)
		kernel := func(logSize, logX float64) float64 { return logDensity(logSize+t.logScale, logX+logScale) }
		// A typical size, and its likeliest image.
		logSize := t.logSize(t.centre())
		centre := logSize
		for y := logSize - 100; y < logSize+100; y++ {
			if kernel(logSize, y) > kernel(logSize, centre) {
				centre = y
			}
		}
		image, err := fitted(t.mixture(centre-logSize, kernel), centre, t.density.Noise)
		if err != nil {
			return Measure{}, err
		}
		images[i] = newMeasure(image, t.weight, scale)
		annotate(t, images[i].terms[0])
	}
	return Measure{}.Plus(images...), nil
}

// centre returns a coordinate in the midst of the sizes that make up the variance,
// or 0 if that is infinite.
func (s *shape) centre() float64 {
	const reach = 100.0
	best, top := 0.0, math.Inf(-1)
	for y := -reach; y <= reach; y++ {
		if value := s.density.Log(y) + 2*s.logSize(y); value > top {
			best, top = y, value
		}
	}
	if best == reach {
		return 0
	}
	return best
}

// mixture returns the log-density of log x, where a size makes an x near size·e^shift.
func (s *shape) mixture(shift float64, logDensity func(logSize, logX float64) float64) func(logX float64) float64 {
	marks := []float64{s.centre()}
	if s.density.Irregular { // its table has found its steps and gaps
		edges := s.tail().Edges(1e-30 * min(1, s.tail().Total()))
		for i := 1; i < len(edges); i++ {
			if edges[i]-edges[i-1] < 1e-9 && edges[i]-marks[len(marks)-1] > 1e-3 {
				marks = append(marks, edges[i]-1e-6, edges[i]+1e-6)
			}
		}
	}
	return func(logX float64) float64 {
		return mixture.LogIntegral(func(y float64) float64 {
			own := s.density.Log(y)
			if math.IsInf(own, -1) {
				return own
			}
			return own + logDensity(s.logSize(y), logX)
		}, append(marks[:len(marks):len(marks)], s.coordinateAtLog(logX-shift))...)
	}
}

// fitted returns the shape with a costly log-density, which has the given relative
// error and its bulk near the centre.
func fitted(logDensity func(y float64) float64, centre, noise float64) (*shape, error) {
	for step := 0.5; !(logDensity(centre) > -200); step *= 2 {
		if centre -= step; step > 1e3 {
			return nil, errors.New("the Lévy density that this kernel makes is zero wherever it was sampled")
		}
	}
	curve := mixture.Fit(logDensity, centre, 1, mixture.Tolerance+noise/10)
	if !(curve.Error < 1e-6+noise) {
		return nil, fmt.Errorf("the Lévy density that this kernel makes is too rough to tabulate: it would be good to %.1g only", curve.Error)
	}
	return (&shape{density: cumul.Density{Log: curve.At, Floor: 1e-250, Noise: 2e-14 + curve.Error + noise}}).tabulated(), nil
}

// reweighted returns the measure with its density multiplied by a function of the size.
func (m Measure) reweighted(logFactor func(logSize float64) float64) Measure {
	return Measure{terms: mapped(m.terms, func(t term) term {
		own, density := t, t.density
		density.Log = func(y float64) float64 {
			if value := own.density.Log(y); !math.IsInf(value, -1) {
				return value + logFactor(own.logScale+own.logSize(y))
			}
			return math.Inf(-1)
		}
		density.Noise += 1e-13
		t.shape = (&shape{density: density, bounded: t.bounded}).tabulated()
		return t
	})}
}
