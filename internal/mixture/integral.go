// Package mixture computes the densities of products and sums of positive
// variables. It works on logarithms of densities of logarithms, so that far tails
// keep their relative accuracy.
package mixture

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/quad"
)

const (
	// negligible is how far, in logarithm, a stretch must lie below the integral to be left out.
	negligible = 38
	// steepest is the fall of the logarithm across a stretch that a Kronrod rule is sure to see.
	steepest = 24
	// farthest bounds the search along the line.
	farthest = 0x1p44
	// StepWidth is how close two marks stand to say that f has a step between them.
	StepWidth = 1e-13
)

type point struct{ x, value float64 }

// A survey is a set of samples of a logarithm, in increasing order of x.
type survey struct {
	f      func(float64) float64
	points []point
}

func (s *survey) at(x float64) point {
	if value := s.f(x); value > math.Inf(-1) {
		return point{x, value}
	}
	return point{x, math.Inf(-1)} // NaN comes of 0·∞, where the integrand has long vanished
}

// LogIntegral returns log ∫ exp(f(x)) dx over the real line. f may have narrow
// peaks, cliffs and slow tails. Each of its peaks must be reached by climbing from
// near one of the marks, of which at least one must be finite.
func LogIntegral(f func(float64) float64, marks ...float64) float64 {
	s := &survey{f: f}
	s.seed(marks)
	floor := s.refine()
	if !(floor > -5000) {
		return floor // far beyond float64, and too noisy to integrate
	}
	var breaks []float64
	top, sharpness := s.top(), 0.0
	for i := range len(s.points) - 1 {
		if left, right := s.points[i], s.points[i+1]; s.depth(i, floor) < negligible {
			breaks = append(breaks, left.x, right.x)
			if fall := math.Abs(left.value - right.value); max(left.value, right.value) == top && fall < 2*steepest && right.x-left.x > 2*StepWidth {
				sharpness = max(sharpness, (1+math.Abs(left.x))*math.Sqrt(fall)/(right.x-left.x))
			}
		}
	}
	// f carries the rounding of its value, and of x times its slope.
	noise := 4e-16*math.Abs(top) + 2e-16*sharpness
	value, _ := quad.Adaptive(func(x float64) float64 { return math.Exp(s.at(x).value - top) }, breaks, 1e-13+noise, 0)
	return top + math.Log(value)
}

func (s *survey) top() float64 {
	top := math.Inf(-1)
	for _, p := range s.points {
		top = max(top, p.value)
	}
	return top
}

// seed samples at the marks and at growing distances from them, outwards until
// the integrand has fallen away.
func (s *survey) seed(marks []float64) {
	const first, growth = 1.5, 3
	marks = slices.DeleteFunc(slices.Clone(marks), func(x float64) bool { return !(math.Abs(x) < farthest) })
	slices.Sort(marks)
	xs := slices.Clone(marks)
	isStep := func(i int) bool {
		return i > 0 && marks[i]-marks[i-1] < 2*StepWidth || i+1 < len(marks) && marks[i+1]-marks[i] < 2*StepWidth
	}
	for i, right := range marks[1:] {
		if gap := right - marks[i]; gap > 2*StepWidth && gap < 0.01 && !isStep(i) && !isStep(i+1) {
			xs[i+1] = xs[i] // one of two close marks is enough
		}
		for step := first; step < (right-marks[i])/2.5; step *= growth {
			xs = append(xs, marks[i]+step, right-step)
		}
	}
	slices.Sort(xs)
	for i, x := range xs {
		if i == 0 || x > s.points[len(s.points)-1].x {
			s.points = append(s.points, s.at(x))
		}
	}
	for _, outward := range []float64{1, -1} {
		end, top := s.points[len(s.points)-1], s.top()
		for step, start := first, end.x; step < farthest; step *= growth {
			next := s.at(start + outward*step)
			s.points, top = append(s.points, next), max(top, next.value)
			if next.value <= end.value && next.value+math.Log(step) < top-negligible {
				break
			}
			end = next
		}
		slices.Reverse(s.points)
	}
}

// depth returns how far the integral over stretch i can lie below the floor, if
// the integrand is monotone there.
func (s *survey) depth(i int, floor float64) float64 {
	left, right := s.points[i], s.points[i+1]
	return floor - max(left.value, right.value) - math.Log(right.x-left.x)
}

// refine halves the stretches that matter and are steep, or wide beside a
// neighbour, where a peak or a cliff could hide. It returns a low estimate of the
// logarithm of the integral.
func (s *survey) refine() (floor float64) {
	width := func(i int) float64 { return s.points[i+1].x - s.points[i].x }
	neighbour := func(i int) float64 {
		if i < 0 || i+1 >= len(s.points) || width(i) < 2*StepWidth {
			return math.Inf(1)
		}
		return width(i)
	}
	for range 100 {
		top := s.top()
		if floor = top - 2*negligible; math.IsInf(top, -1) {
			return top
		}
		for i, right := range s.points[1:] {
			floor = max(floor, min(s.points[i].value, right.value)+math.Log(width(i)))
		}
		finer := append(make([]point, 0, 2*len(s.points)), s.points[0])
		for i, right := range s.points[1:] {
			left, depth := s.points[i], s.depth(i, floor)
			rough := math.Abs(left.value-right.value) > steepest+max(depth, 0)+1e-13*math.Abs(top) || width(i) > 8*min(neighbour(i-1), neighbour(i+1))
			if rough && depth < negligible && width(i) > max(2*StepWidth, 1e-15*math.Abs(left.x)) {
				finer = append(finer, s.at((left.x+right.x)/2))
			}
			finer = append(finer, right)
		}
		if len(finer) == len(s.points) {
			break
		}
		s.points = finer
	}
	return floor
}
