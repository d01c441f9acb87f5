package divisible

import (
	"context"
	"math"
	"slices"
)

const (
	// zoom is the ratio of the widths of successive windows.
	zoom = 8
	// finest is the number of cells in a window at the best resolution.
	finest = 4096
	// unresolved is the probability at each end of a law that is lost in the
	// rounding and wrap-around of the FFT.
	unresolved = 1e-11
)

// A Measure is a Lévy measure on the half-line. The methods are those of crv.Measure.
type Measure interface {
	Density(x float64) float64
	Tail(x float64) float64
	InverseTail(tail float64) float64
	Moment(order float64) float64
	MomentBelow(k int, x float64) float64
	MomentAbove(k int, x float64) float64
	Accuracy() float64
}

// A point says that the law has the probability below under size.
type point struct{ size, below float64 }

// A law is a distribution function, linear between its points. Sizes are
// measured from the mean.
type law struct {
	measure Measure
	points  []point
}

// rippleError returns the root mean square by which combs too fine for a lattice of so
// many cells may move the law's quantiles.
func (l law) rippleError(cells int) float64 {
	low, squared := l.points[0].size, 0.0
	width := widest(l.measure, lowerEnd(l.measure))
	jumps := newHistogram(l.measure, width)
	shift := jumps.ripple(width, cells)
	for i := len(l.points) - 1; i > 0; i-- {
		if l.points[i].size-low < width/zoom {
			width /= zoom
			shift = jumps.ripple(width, cells)
		}
		squared += (l.points[i].below - l.points[i-1].below) * shift * shift
	}
	return math.Sqrt(squared)
}

// CentredCost returns W₂² between the laws of the sums of the jumps of a and of
// b, each less its mean, with an estimate of the absolute error. Both measures
// must have a finite second moment.
func CentredCost(ctx context.Context, a, b Measure) (value, absErr float64, err error) {
	var costs [3]float64
	var omitted, ripple float64
	for i := range costs {
		l := newLattice(finest >> i)
		lawA, err := l.law(ctx, a)
		if err != nil {
			return 0, 0, err
		}
		lawB, err := l.law(ctx, b)
		if err != nil {
			return 0, 0, err
		}
		var rest float64
		costs[i], rest = quantileCost(lawA, lawB)
		omitted = max(omitted, rest)
		if i == 1 {
			ripple = lawA.rippleError(l.cells) + lawB.rippleError(l.cells)
		}
	}
	// Richardson's extrapolation suits smooth laws. The error does not count on
	// it, and takes a second difference in case the first is small by chance.
	fine, coarse := costs[0]-costs[1], costs[1]-costs[2]
	value = max(costs[0]+fine/3, 0)
	// A measure that is off by the share ε moves the centred law by about ε deviations.
	blur := 2 * (a.Accuracy()*math.Sqrt(a.Moment(2)) + b.Accuracy()*math.Sqrt(b.Moment(2)))
	// A ripple averages out against the smooth gap between the laws, and adds only its square.
	return value, max(math.Abs(fine), math.Abs(coarse)/2) + omitted + ripple*ripple + blur*(blur+2*math.Sqrt(value)), nil
}

// widest returns the width of the first window, by Bernstein's inequality, given no
// jump larger than the largest likely one.
func widest(m Measure, low float64) float64 {
	return m.Moment(1) - low + 8*math.Sqrt(m.Moment(2)) + 10*m.InverseTail(unresolved/100)
}

// A windower returns the points of window number k, and its number of cells.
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

// law returns the law of the sum of a measure's jumps.
func (l *lattice) law(ctx context.Context, m Measure) (law, error) {
	mean, deviation, low := m.Moment(1), math.Sqrt(m.Moment(2)), lowerEnd(m)
	window := func(_ int, width float64) ([]point, int) { return l.window(m, low, width), l.cells }
	points := join(widest(m, low), window, func(last point) bool {
		// What is left has too little mass or too little room to matter.
		return ctx.Err() != nil || !(last.below > 10*unresolved && last.below*last.size > unresolved*deviation)
	})
	if err := ctx.Err(); err != nil {
		return law{}, err
	}
	points = append(points, point{})
	slices.Reverse(points)

	// Beside a near-atom the lattice overshoots for a cell. Sorting makes the
	// function monotone at the price of moving mass by a cell and no farther.
	below := make([]float64, len(points))
	for i, p := range points {
		below[i] = min(max(p.below, 0), 1-unresolved)
	}
	slices.Sort(below)
	for i, p := range points {
		points[i] = point{low - mean + p.size, below[i]}
	}
	return law{m, points}, nil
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

// quantileCost returns ∫(F⁻¹ − G⁻¹)² as far up as both laws are known, and an
// estimate of what the ends leave out.
func quantileCost(a, b law) (cost, omitted float64) {
	var u, x, y float64
	for i, j := 0, 0; ; {
		for i < len(a.points) && a.points[i].below <= u {
			i++
		}
		for j < len(b.points) && b.points[j].below <= u {
			j++
		}
		if i == len(a.points) || j == len(b.points) {
			return cost, endsCost(a.ends(1-u, x), b.ends(1-u, y))
		}
		next := min(a.points[i].below, b.points[j].below)
		if math.IsNaN(next) {
			return next, next
		}
		x, y = a.quantile(i, next), b.quantile(j, next)
		from, to := a.quantile(i, u)-b.quantile(j, u), x-y
		cost += (next - u) * (from*from + from*to + to*to) / 3
		u = next
	}
}

// quantile interpolates between points i−1 and i.
func (l law) quantile(i int, u float64) float64 {
	p, q := l.points[i-1], l.points[i]
	return p.size + (q.size-p.size)*(u-p.below)/(q.below-p.below)
}

// ends returns about the second moment of the law's unresolved ends: the
// given share above size, and the lowest part.
func (l law) ends(share, size float64) float64 {
	lowest := l.points[0].size
	return share*size*size + l.measure.MomentAbove(2, size) + 10*unresolved*lowest*lowest
}

// endsCost estimates the cost between two ends from their second moments. Far
// out, quantiles are nearly proportional, and the cost is then (√a − √b)². Both
// terms are a margin on that.
func endsCost(a, b float64) float64 {
	return 4*math.Pow(math.Sqrt(a)-math.Sqrt(b), 2) + (a+b)/50
}
