package mixture

import (
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/poly"
)

// A Curve stands in for a costly log-density on the whole line. It is a piecewise
// polynomial in t = asinh((y − centre)/width), and a straight line beyond each end.
type Curve struct {
	// Error estimates the error of At, relative to 1 + |At|, on average over y.
	Error float64

	centre, width float64
	base          float64 // the value at the centre
	fit           *poly.Piecewise
	left, right   line
}

const (
	// logRange is how far a curve may rise or fall from its centre before it goes on straight.
	// With the overshoot allowed to its last point, that is about the range of float64.
	logRange, overshoot = 650, 50
	// firstWidth is the width of the first panels, in the coordinate t.
	firstWidth = 1.5
	// Where a curve is farTail below its centre, an error counts with this weight only.
	farTail, farTailWeight = 150, 1e-5
	// narrowPanel is the width in t below which a panel's error counts in proportion to
	// its width, as does its part of any integral.
	narrowPanel = 0.125
	// Nearer to the centre than straightFrom, a straight stretch may yet bend.
	straightFrom = 100
	// lastY is where a curve ends at the latest, as the tables of package cumul do.
	lastY = 0x1p40
)

// A line is a point with a slope.
type line struct {
	point
	slope float64
}

func (l line) at(y float64) float64 {
	if l.slope == 0 {
		return l.value
	}
	return l.value + l.slope*(y-l.x)
}

// Fit interpolates f to a tolerance. Its features are about width wide near the
// centre, where it must not have vanished, and wider further out. f must be safe for
// concurrent use.
func Fit(f func(float64) float64, centre, width, tolerance float64) *Curve {
	c := &Curve{centre: centre, width: 2 * width, base: f(centre)}
	var below, above []float64
	var ends sync.WaitGroup
	ends.Go(func() { below, c.left = c.findEnd(f, -1, tolerance) })
	above, c.right = c.findEnd(f, 1, tolerance)
	ends.Wait()
	slices.Reverse(below)

	finite := func(t float64) float64 { return max(f(c.y(t)), -10*logRange) }
	c.fit = poly.Fit(finite, slices.Concat(below, []float64{0}, above), tolerance, c.norm)
	c.Error = c.fit.Error
	return c
}

func (c *Curve) y(t float64) float64 { return c.centre + c.width*math.Sinh(t) }

// norm is the poly.Norm of the fit: relative to 1 + min |f|, and less for a panel that holds little mass.
func (c *Curve) norm(absErr float64, in poly.Interval, values []float64) float64 {
	size := math.Inf(1)
	for _, value := range values {
		size = min(size, math.Abs(value))
	}
	err := absErr / (1 + size) * min(1, in.Width()/narrowPanel)
	if slices.Max(values) < c.base-farTail {
		err *= farTailWeight
	}
	return err
}

// findEnd steps outwards until f has moved by logRange or become straight. It returns the
// values of t on the way, and the line that goes on from the last.
func (c *Curve) findEnd(f func(float64) float64, outward, tolerance float64) (breaks []float64, beyond line) {
	last := line{point: point{c.centre, c.base}}
	for t := 0.0; ; {
		step, next, ok := c.stepWithinRange(f, t, outward*firstWidth)
		t += step
		breaks = append(breaks, t)
		if !ok {
			return breaks, line{point: point{c.y(t), math.Inf(-1)}}
		}
		// Far out, f also carries the rounding of y.
		noise := tolerance * (1 + math.Abs(next.value) + min(math.Abs(next.x), 1e4)/10)
		straight := math.Abs(next.x-c.centre) > straightFrom && math.Abs(last.at(next.x)-next.value) < noise
		slope := (next.value - last.value) / (next.x - last.x)
		if math.Abs(next.value-last.value) < noise {
			slope = 0 // rounding must not turn infinite activity into finite
		}
		last = line{next, slope}
		if straight || math.Abs(next.value-c.base) >= logRange || math.Abs(next.x) > lastY {
			return breaks, last
		}
	}
}

// stepWithinRange takes a step from t, and shortens it by bisection if f would pass logRange
// by more than the overshoot. If f is discontinuous there, it stops just short, and ok is false.
func (c *Curve) stepWithinRange(f func(float64) float64, t, step float64) (taken float64, next point, ok bool) {
	const resolution = 1e-12
	short, long := 0.0, step
	for {
		next = evaluate(f, c.y(t+step))
		change := math.Abs(next.value - c.base)
		tooFar, tooNear := !(change < logRange+overshoot), short != 0 && change < logRange
		switch {
		case !tooFar && !tooNear:
			return step, next, true
		case math.Abs(long-short) < resolution:
			return short, point{}, false
		case change < logRange:
			short = step
		default:
			long = step
		}
		step = (short + long) / 2
	}
}

// Covers reports whether the curve was fitted at y, and not continued to it.
func (c *Curve) Covers(y float64) bool { return c.left.x < y && y < c.right.x }

// At evaluates the curve.
func (c *Curve) At(y float64) float64 {
	switch {
	case y <= c.left.x:
		return c.left.at(y)
	case !(y < c.right.x):
		return c.right.at(y)
	}
	return c.fit.At(math.Asinh((y - c.centre) / c.width))
}
