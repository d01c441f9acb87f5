package poly

import "math"

// A Piecewise polynomial stands in for a function that is costly to evaluate.
type Piecewise struct {
	// Error is the largest estimated error of a panel, on the scale of the fit's Norm.
	Error  float64
	panels Panels[piece]
}

// A piece is a panel's polynomial, with its estimated error and that of the panel it came from.
type piece struct {
	polynomial       Polynomial
	err, parentError float64
}

const (
	// maxPanels bounds the work on a function that is rough throughout.
	maxPanels = 400
	// An error below maxNoise that halving shrinks by less than minGain is the noise in the function.
	maxNoise, minGain = 1e-9, 1.5
)

// A Norm scales a panel's absolute error, given the function's values at its nodes.
type Norm func(absErr float64, in Interval, values []float64) float64

// Relative is the Norm that divides by 1 + max |f|.
func Relative(absErr float64, _ Interval, values []float64) float64 {
	size := 0.0
	for _, value := range values {
		size = max(size, math.Abs(value))
	}
	return absErr / (1 + size)
}

// Fit interpolates f between increasing breaks, and halves panels until their estimated
// errors are within the tolerance. Error tells whether it got there. f is called on all
// cores at once, and the result does not depend on their number.
func Fit(f func(float64) float64, breaks []float64, tolerance float64, norm Norm) *Piecewise {
	interpolate := func(in Interval, parent *piece) piece {
		p := piece{parentError: math.Inf(1)}
		if parent != nil {
			p.parentError = parent.err
		}
		var values [MaxNodes]float64
		for j, u := range Fine.Nodes {
			values[j] = f(in.Point(u))
		}
		p.err = norm(Fine.Interpolate(values[:], p.polynomial[:]), in, values[:])
		return p
	}
	halveInaccurate := func(panels Panels[piece]) (splits []Split) {
		for i := range panels {
			if len(panels)+len(splits) < maxPanels && !panels[i].Fit.converged(tolerance) {
				splits = append(splits, Split{i, panels[i].Point(0)})
			}
		}
		return splits
	}
	fit := &Piecewise{panels: Refine(breaks, 0, interpolate, halveInaccurate)}
	for i := range fit.panels {
		fit.Error = max(fit.Error, fit.panels[i].Fit.err)
	}
	return fit
}

func (p *piece) converged(tolerance float64) bool {
	isNoise := p.err < maxNoise && p.err > p.parentError/minGain
	return p.err <= tolerance || isNoise
}

// At evaluates the fit at x, which must lie between the first and last breaks.
func (p *Piecewise) At(x float64) float64 {
	panel, u := p.panels.Locate(x)
	return panel.Fit.polynomial.At(u)
}
