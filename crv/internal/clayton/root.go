package clayton

import "math"

// roughSize is Q to 1e-9. Just before finite activity ends, Q is too steep for
// the usual table, and one indexed by the distance to the end takes over.
func (c *Copula) roughSize(tail float64) float64 {
	if left := c.total - tail; left < c.total/16 && left > 1e-6*c.total {
		return c.lastSizes.At(left)
	}
	return c.size.At(tail)
}

// sumAt is Σsⱼ for a shape whose largest coordinate has the given tail.
func (c *Copula) sumAt(ratios []float64, tail float64) float64 {
	sum := c.roughSize(tail)
	negligible := 1e-11 * sum / float64(len(ratios))
	for _, ratio := range ratios[1:] {
		x := c.roughSize(tail * ratio)
		if x <= negligible {
			break
		}
		sum += x
	}
	return sum
}

// linearRange is how far, in logarithms, a straight line follows a smooth curve well enough.
const linearRange = 1e-4

// A target is a value of log Σsⱼ, with levels between which every shape meets it. A
// search may extrapolate to it from within its linearRange.
type target struct{ logSum, low, high, linearRange float64 }

// A secant is the last point tried on a shape's curve, and the slope there.
type secant struct{ level, logSum, slope float64 }

// solve returns the level at which the shape meets the target. It starts from the
// line that the last search left, which may belong to another shape.
func (s *secant) solve(c *Copula, ratios []float64, g target, newShape bool) float64 {
	low, high := g.low, g.high
	next := func() float64 { return s.level + (g.logSum-s.logSum)/s.slope }
	level := min(max(next(), low), high)
	if !(s.slope < 0) || math.IsNaN(level) {
		level = (low + high) / 2
	}
	for try := 1; ; try++ {
		logSum := math.Log(c.sumAt(ratios, math.Exp(level)))
		// Only a short chord of this shape's curve tells the slope here.
		slope, trusted := (logSum-s.logSum)/(level-s.level), false
		if slope < 0 && !math.IsInf(slope, 0) && (try > 1 || !newShape) {
			s.slope, trusted = slope, math.Abs(level-s.level) < 0.1
		}
		s.level, s.logSum = level, logSum
		if logSum > g.logSum {
			low = level
		} else {
			high = level
		}
		guess := next()
		near := math.Abs(logSum-g.logSum) < g.linearRange && math.Abs(guess-level) < linearRange
		switch {
		case (trusted && near || logSum == g.logSum) && guess >= low && guess <= high:
			return guess
		case !(high-low > 1e-9):
			return level
		case guess > low && guess < high && (try < 6 || try%2 == 0):
			level = guess
		default:
			level = (low + high) / 2
		}
	}
}
