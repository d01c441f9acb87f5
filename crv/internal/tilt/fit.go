package tilt

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/poly"
	"github.com/crvsim/crvsim/internal/slice"
)

func (p *patch) split(axis int, at float64, halvings int) {
	p.axis, p.halves = axis, new([2]patch)
	for k := range p.halves {
		half := &p.halves[k]
		half.surface, half.box, half.halvings = p.surface, p.box, halvings
	}
	p.halves[0].box[axis].To, p.halves[1].box[axis].From = at, at
}

// firstSplit divides an interval on the way to the first patches, and reports false for one of those.
func firstSplit(in poly.Interval) (at float64, ok bool) {
	const usual = 32 // what lies within this is found in a few steps
	near, far := min(math.Abs(in.From), math.Abs(in.To)), max(math.Abs(in.From), math.Abs(in.To))
	switch {
	case in.From < 0 && in.To > 0:
		return 0, true
	case far <= max(2*near, firstWidth):
		return 0, false
	case near == 0:
		at = min(far/2, usual)
	default:
		at = 2 * near
	}
	return math.Copysign(at, in.From+in.To), true
}

// fit divides the patch, or interpolates on it.
func (p *patch) fit() {
	axes := p.box[:1]
	if p.Sized != nil {
		axes = p.box[:]
	}
	grid := [2][]float64{nil, {0}}
	for axis, in := range axes {
		if at, ok := firstSplit(in); ok {
			p.split(axis, at, 0)
			return
		}
		grid[axis] = slice.Map(poly.Fine.Nodes, in.Point)
	}
	integrate := p.integrator(grid[bySize], grid[byRate])
	if p.Sized == nil {
		p.fitCurve(integrate)
	} else {
		p.fitSurface(integrate)
	}
}

func (p *patch) fitCurve(integrate func(x, rate int) float64) {
	var values, curve poly.Polynomial
	for k := range values {
		values[k] = math.Log(offset - integrate(k, 0))
	}
	least := slices.Min(values[:])
	switch err := poly.Fine.Interpolate(values[:], curve[:]); {
	case !(least < math.Inf(1)):
		p.isFlat, p.flat = true, -least
	case err <= p.Tolerance:
		p.curve = &curve
	case p.halvings < mostCurveHalvings:
		p.split(bySize, p.box[bySize].Point(0), p.halvings+1)
	}
}

// fitSurface starts with the outer lines of the grid, on which most patches that are too wide fail.
func (p *patch) fitSurface(integrate func(x, rate int) float64) {
	const n = poly.MaxNodes
	var values [n]poly.Polynomial // by size, and then by rate; 0 until known
	var errs [2]float64
	var line, fitted poly.Polynomial
	least := math.Inf(1)
	fitLine := func(axis, k int) {
		for j := range line {
			size, rate := j, k
			if axis == byRate {
				size, rate = k, j
			}
			if values[size][rate] == 0 {
				values[size][rate] = math.Log(offset - integrate(size, rate))
			}
			line[j] = values[size][rate]
		}
		lowest := slices.Min(line[:])
		if least = min(least, lowest); !math.IsInf(lowest, 1) || !math.IsInf(least, 1) {
			errs[axis] = max(errs[axis], poly.Fine.Interpolate(line[:], fitted[:]))
		}
	}
	for _, lines := range [][]int{{0, n - 1}, slice.Range(0, n)} {
		for _, k := range lines {
			fitLine(bySize, k)
			fitLine(byRate, k)
			if math.IsNaN(least) {
				p.isFlat, p.flat = true, least
				return
			}
		}
		if !(errs[bySize]+errs[byRate] <= p.toleranceAt(math.Exp(least)-offset)) {
			p.halve(errs)
			return
		}
	}
	if math.IsInf(least, 1) {
		p.isFlat, p.flat = true, -least
		return
	}
	p.coefficients = interpolate(&values)
}

// halve splits the axis with the larger error. If a value has vanished, the axes take turns.
func (p *patch) halve(errs [2]float64) {
	axis := p.halvings % 2
	if errs[bySize] > errs[byRate] {
		axis = bySize
	} else if errs[byRate] > errs[bySize] {
		axis = byRate
	}
	if p.halvings < mostSurfaceHalvings {
		p.split(axis, p.box[axis].Point(0), p.halvings+1)
	}
}

// interpolate returns a patch's coefficients.
func interpolate(values *[poly.MaxNodes]poly.Polynomial) []poly.Polynomial {
	coefficients := make([]poly.Polynomial, len(values))
	for size := range values {
		poly.Fine.Interpolate(values[size][:], coefficients[size][:])
	}
	var column, fitted poly.Polynomial
	for rate := range column {
		for size := range column {
			column[size] = coefficients[size][rate]
		}
		poly.Fine.Interpolate(column[:], fitted[:])
		for power := range fitted {
			coefficients[power][rate] = fitted[power]
		}
	}
	return coefficients
}
