package levy

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/mixture"
	"github.com/crvsim/crvsim/internal/slice"
)

// Mixed returns the measure of the jumps when each is replaced by a random one.
// logDensity is the logarithm of the density of log x, the new jump, given the old
// one's size; it must be safe for concurrent use. The result is tabulated, which
// takes some milliseconds, and its Accuracy tells how well.
func (m Measure) Mixed(logDensity func(logSize, logX float64) float64) (Measure, error) {
	return Mix(m, Mixing{LogDensity: logDensity, ExactAbove: math.Inf(1), Annotate: func(Term, Term) {}})
}

// A Mixing is the argument of Mixed, with what a built-in kernel knows besides.
type Mixing struct {
	// LogDensity is the logarithm of the density of log x, the new jump, given the old one's size.
	LogDensity func(logSize, logX float64) float64
	// LeastScale is a lower bound on the scale of the new jumps. Above ExactAbove they equal the old.
	LeastScale, ExactAbove float64
	// Annotate adds closed forms to the image of a term.
	Annotate func(source, image Term)
}

// Mix is Measure.Mixed for a Mixing.
func Mix(m Measure, how Mixing) (Measure, error) {
	images := make([]Measure, len(m.terms))
	for i, t := range m.terms {
		scale := max(t.Scale, how.LeastScale)
		logScale := math.Log(scale)
		kernel := func(logSize, logX float64) float64 { return how.LogDensity(logSize+t.LogScale, logX+logScale) }
		// A typical size, and its likeliest image.
		logSize := t.LogSize(t.Centre())
		centre := logSize
		for y := logSize - 100; y < logSize+100; y++ {
			if kernel(logSize, y) > kernel(logSize, centre) {
				centre = y
			}
		}
		mixed := t.Mixture(centre-logSize, kernel)
		image, err := Fitted(func(logX float64) float64 {
			if logX+logScale > math.Log(how.ExactAbove) {
				return t.LogDensityAtLog(logX + logScale - t.LogScale)
			}
			return mixed(logX)
		}, centre, t.Density.Noise)
		if err != nil {
			return Measure{}, err
		}
		images[i] = New(image, t.Weight, scale)
		how.Annotate(t, images[i].terms[0])
	}
	return Measure{}.Plus(images...), nil
}

// Centre returns a y (the log or logit of a size) in the midst of the sizes that make up the variance,
// or 0 if that is infinite.
func (s *Shape) Centre() float64 {
	const widest = 100.0 // the |y| up to which it is sought
	best, top := 0.0, math.Inf(-1)
	for y := -widest; y <= widest; y++ {
		if value := s.Density.Log(y) + 2*s.LogSize(y); value > top {
			best, top = y, value
		}
	}
	if best == widest {
		return 0
	}
	return best
}

// Mixture returns the log-density of log x, where a size makes an x near size·e^shift.
func (s *Shape) Mixture(shift float64, logDensity func(logSize, logX float64) float64) func(logX float64) float64 {
	marks := slices.Concat(s.Steps(), straddled(s.Peaks), []float64{s.Centre()})
	return func(logX float64) float64 {
		return mixture.LogIntegral(func(y float64) float64 {
			own := s.Density.Log(y)
			if math.IsInf(own, -1) {
				return own
			}
			return own + logDensity(s.LogSize(y), logX)
		}, append(marks[:len(marks):len(marks)], s.CoordinateAtLog(logX-shift))...)
	}
}

// straddled returns a pair of marks, which are breakpoints for a quadrature, round each place.
func straddled(places []float64) (marks []float64) {
	for _, y := range places {
		marks = append(marks, y-mixture.StepWidth/2, y+mixture.StepWidth/2)
	}
	return marks
}

// Steps returns a pair of marks round each discontinuity of the density. Those of a formula are
// known, and the table of a Go function has closed in on them with ever narrower panels.
func (s *Shape) Steps() (marks []float64) {
	if s.Typed {
		return straddled(s.breaks)
	}
	if !s.Density.Irregular {
		return nil
	}
	edges := s.Tail().Edges(0)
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
		below, above := math.Exp(s.Density.Log(low)), math.Exp(s.Density.Log(high))
		for k := 0; k < 60 && high-low > mixture.StepWidth; k++ {
			middle := (low + high) / 2
			if value := math.Exp(s.Density.Log(middle)); math.Abs(value-below) < math.Abs(value-above) {
				low = middle
			} else {
				high = middle
			}
		}
		marks = append(marks, low, high)
	}
	return marks
}

// Fitted returns the shape of a log-density that is costly to evaluate, and so is replaced by a
// piecewise polynomial. The density has its bulk near y = centre, and the relative error noise.
func Fitted(logDensity func(y float64) float64, centre, noise float64) (*Shape, error) {
	for step := 0.5; !(logDensity(centre) > -200); step *= 2 {
		centre -= step
		if step > 1e3 {
			return nil, errors.New("the Lévy density that this kernel makes is zero wherever it was sampled")
		}
	}
	curve := mixture.Fit(logDensity, centre, 1, mixture.Tolerance+noise/10)
	if !(curve.Error < 1e-6+noise) {
		return nil, fmt.Errorf("the Lévy density that this kernel makes is too rough to tabulate: "+
			"it would be good to %.1g only", curve.Error)
	}
	return (&Shape{Density: cumul.Density{Log: curve.At, Floor: 1e-250, Noise: 2e-14 + curve.Error + noise}}).Tabulated(), nil
}

// Reweighted returns the measure with its density multiplied by a function of the size.
func Reweighted(m Measure, logFactor func(logSize float64) float64) Measure {
	return Measure{terms: slice.Map(m.terms, func(t Term) Term {
		own, density := t, t.Density
		density.Log = func(y float64) float64 {
			if value := own.Density.Log(y); !math.IsInf(value, -1) {
				return value + logFactor(own.LogScale+own.LogSize(y))
			}
			return math.Inf(-1)
		}
		density.Noise += 1e-13
		t.Shape = (&Shape{Density: density, Bounded: t.Bounded, Features: t.Features}).Tabulated()
		return t
	})}
}
