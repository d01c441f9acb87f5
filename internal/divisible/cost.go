package divisible

import (
	"context"
	"math"
	"slices"
)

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
	// A measure that is off by the fraction ε moves the centred law by about ε deviations.
	inputError := 2 * (a.Accuracy()*math.Sqrt(a.Moment(2)) + b.Accuracy()*math.Sqrt(b.Moment(2)))
	// A ripple averages out against the smooth gap between the laws, and adds only its square.
	absErr = max(math.Abs(fine), math.Abs(coarse)/2) + omitted + ripple*ripple
	return value, absErr + inputError*(inputError+2*math.Sqrt(value)), nil
}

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
// given chance above size, and the lowest part.
func (l law) ends(chance, size float64) float64 {
	lowest := l.points[0].size
	return chance*size*size + l.measure.MomentAbove(2, size) + 10*unresolved*lowest*lowest
}

// endsCost estimates the cost between two ends from their second moments. Far
// out, quantiles are nearly proportional, and the cost is then (√a − √b)². Both
// terms are a margin on that.
func endsCost(a, b float64) float64 {
	return 4*math.Pow(math.Sqrt(a)-math.Sqrt(b), 2) + (a+b)/50
}
