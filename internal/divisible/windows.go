package divisible

import (
	"math"
	"slices"
)

// A windower returns the distribution function on window number k, and its number of cells.
// The windows are nested, and close in on the lower end of the law.
type windower func(k int, width float64) (points []point, cells int)

// join joins windows from the widest inwards, until enough accepts the lowest point
// so far. The points are in decreasing order.
func join(width float64, window windower, enough func(lowest point) bool) (points []point) {
	last := point{size: math.Inf(1)}
	for k := 0; ; k, width = k+1, width/zoom {
		own, cells := window(k, width)
		// Two points that nearly coincide would spoil interpolation.
		limit := last.size - width/float64(2*cells)
		last = point{}
		for _, p := range slices.Backward(own) {
			if p.size < width/zoom {
				break
			}
			if p.size < limit {
				points, last = append(points, p), p
			}
		}
		if enough(last) {
			return points
		}
	}
}

// A point says that the law has the probability below under size.
type point struct{ size, below float64 }

const (
	// zoom is the ratio of the widths of successive windows.
	zoom = 8
	// finest is the number of cells in a window at the best resolution.
	finest = 4096
	// unresolved is the probability at each end of a law that is lost in the
	// rounding and wrap-around of the FFT.
	unresolved = 1e-11
)

// widest returns the width of the first window, by Bernstein's inequality, given no
// jump larger than the largest likely one.
func widest(m Measure, low float64) float64 {
	return m.Moment(1) - low + 8*math.Sqrt(m.Moment(2)) + 10*m.InverseTail(unresolved/100)
}

// lowerEnd returns a size that the sum falls below with chance under e^−40. The
// sum of the jumps below any ε has a sub-Gaussian lower tail; it takes the best ε.
func lowerEnd(m Measure) float64 {
	low, deviation := 0.0, math.Sqrt(m.Moment(2))
	for size := 100 * deviation; size > unresolved*deviation; size /= 2 {
		low = max(low, m.MomentBelow(1, size)-math.Sqrt(80*m.MomentBelow(2, size)))
	}
	return low
}
