package crv

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv/internal/mixture"
	"github.com/crvsim/crvsim/internal/cumul"
)

// Mixed returns the measure of the jumps when each is replaced by a random one.
// logDensity is the logarithm of the density of log x, the new jump, given the old
// one's size; it must be safe for concurrent use. The result is tabulated, which
// takes some milliseconds, and its Accuracy tells how well.
func (m Measure) Mixed(logDensity func(logSize, logX float64) float64) (Measure, error) {
	return m.mixed(mixing{logDensity: logDensity, exactAbove: math.Inf(1), annotate: func(term, term) {}})
}

// A mixing is the argument of Mixed, with what a built-in kernel knows besides.
type mixing struct {
	logDensity func(logSize, logX float64) float64
	// New jumps spread to leastScale however small the old are, and equal them above exactAbove.
	leastScale, exactAbove float64
	// annotate adds closed forms to the image of a term.
	annotate func(source, image term)
}

func (m Measure) mixed(how mixing) (Measure, error) {
	images := make([]Measure, len(m.terms))
	for i, t := range m.terms {
		scale := max(t.scale, how.leastScale)
		logScale := math.Log(scale)
		kernel := func(logSize, logX float64) float64 { return how.logDensity(logSize+t.logScale, logX+logScale) }
		// A typical size, and its likeliest image.
		logSize := t.logSize(t.centre())
		centre := logSize
		for y := logSize - 100; y < logSize+100; y++ {
			if kernel(logSize, y) > kernel(logSize, centre) {
				centre = y
			}
		}
		mixed := t.mixture(centre-logSize, kernel)
		image, err := fitted(func(logX float64) float64 {
			if logX+logScale > math.Log(how.exactAbove) {
				return t.logDensityAtLog(logX + logScale - t.logScale)
			}
			return mixed(logX)
		}, centre, t.density.Noise)
		if err != nil {
			return Measure{}, err
		}
		images[i] = newMeasure(image, t.weight, scale)
		how.annotate(t, images[i].terms[0])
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
	marks := slices.Concat(s.steps(), straddled(s.peaks), []float64{s.centre()})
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

// straddled returns a pair of marks round each place.
func straddled(places []float64) (marks []float64) {
	for _, y := range places {
		marks = append(marks, y-mixture.StepWidth/2, y+mixture.StepWidth/2)
	}
	return marks
}

// steps returns a pair of marks round each step of the density. Those of a formula are
// known, and the table of a Go function has closed in on them with ever narrower panels.
func (s *shape) steps() (marks []float64) {
	if s.typed {
		return straddled(s.breaks)
	}
	if !s.density.Irregular {
		return nil
	}
	edges := s.tail().Edges(0)
	width := func(i int) float64 { return edges[i+1] - edges[i] }
	for i := 0; i+1 < len(edges); i++ {
		first := i
		for i+1 < len(edges) && width(i) < 1e-6 {
			i++
		}
		if i == first {
			continue
		}
		low, high := edges[first], edges[i]
		below, above := math.Exp(s.density.Log(low)), math.Exp(s.density.Log(high))
		for k := 0; k < 60 && high-low > mixture.StepWidth; k++ {
			middle := (low + high) / 2
			if value := math.Exp(s.density.Log(middle)); math.Abs(value-below) < math.Abs(value-above) {
				low = middle
			} else {
				high = middle
			}
		}
		marks = append(marks, low, high)
	}
	return marks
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
		t.shape = (&shape{density: density, bounded: t.bounded, features: t.features}).tabulated()
		return t
	})}
}
