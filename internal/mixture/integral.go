package mixture

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/quad"
)

// LogIntegral returns log ∫ exp(f(x)) dx over the real line. f may have narrow
// peaks, steps and slow tails. Each of its peaks must be reached by climbing from
// near one of the marks, of which at least one must be finite.
func LogIntegral(f func(float64) float64, marks ...float64) float64 {
	const lowest = -5000 // far beyond float64, and too noisy to integrate
	m := &mesh{f: f}
	m.sampleBetween(marks)
	m.sampleTails()
	floor := m.refine()
	if !(floor > lowest) {
		return floor
	}
	var breaks []float64
	top, sharpness := m.top(), 0.0
	for i := range len(m.points) - 1 {
		if !(m.depth(i, floor) < negligible) {
			continue
		}
		left, right := m.points[i], m.points[i+1]
		breaks = append(breaks, left.x, right.x)
		fall := math.Abs(left.value - right.value)
		if max(left.value, right.value) == top && fall < 2*steepest && m.width(i) > 2*StepWidth {
			sharpness = max(sharpness, (1+math.Abs(left.x))*math.Sqrt(fall)/m.width(i))
		}
	}
	// f carries the rounding of its value, and of x times its slope.
	noise := 4e-16*math.Abs(top) + 2e-16*sharpness
	value, _ := quad.Adaptive(func(x float64) float64 { return math.Exp(evaluate(f, x).value - top) }, breaks, 1e-13+noise, 0)
	return top + math.Log(value)
}

const (
	// negligible is how far, in logarithm, an interval must lie below the integral to be left out.
	negligible = 38
	// steepest is the fall of the logarithm across an interval that a Kronrod rule is sure to see.
	steepest = 24
	// farthest bounds the search along the line.
	farthest = 0x1p44
	// The distances of the first samples from a mark grow geometrically.
	firstDistance, growth = 1.5, 3
	// StepWidth is how close two marks stand to say that f has a step between them.
	StepWidth = 1e-13
)

type point struct{ x, value float64 }

func evaluate(f func(float64) float64, x float64) point {
	value := f(x)
	if math.IsNaN(value) { // it comes of 0·∞, where the integrand has long vanished
		value = math.Inf(-1)
	}
	return point{x, value}
}

// A mesh holds samples of the logarithm of an integrand, in increasing order of x.
// Interval i lies between points i and i+1.
type mesh struct {
	f      func(float64) float64
	points []point
}

func (m *mesh) width(i int) float64 { return m.points[i+1].x - m.points[i].x }

func (m *mesh) top() float64 {
	top := math.Inf(-1)
	for _, p := range m.points {
		top = max(top, p.value)
	}
	return top
}

// sampleBetween samples at the marks, and between them at growing distances from each.
func (m *mesh) sampleBetween(marks []float64) {
	const redundant = 0.01 // one of two marks this close is enough
	marks = slices.DeleteFunc(slices.Clone(marks), func(x float64) bool { return !(math.Abs(x) < farthest) })
	slices.Sort(marks)
	xs := slices.Clone(marks)
	isStep := func(i int) bool {
		return i > 0 && marks[i]-marks[i-1] < 2*StepWidth || i+1 < len(marks) && marks[i+1]-marks[i] < 2*StepWidth
	}
	for i, right := range marks[1:] {
		gap := right - marks[i]
		if gap > 2*StepWidth && gap < redundant && !isStep(i) && !isStep(i+1) {
			xs[i+1] = xs[i]
		}
		for step := firstDistance; step < gap/2.5; step *= growth {
			xs = append(xs, marks[i]+step, right-step)
		}
	}
	slices.Sort(xs)
	for _, x := range slices.Compact(xs) {
		m.points = append(m.points, evaluate(m.f, x))
	}
}

// sampleTails samples outwards from each end, until the integrand has fallen away.
func (m *mesh) sampleTails() {
	for _, outward := range []float64{1, -1} {
		end, top := m.points[len(m.points)-1], m.top()
		for step, start := firstDistance, end.x; step < farthest; step *= growth {
			next := evaluate(m.f, start+outward*step)
			m.points = append(m.points, next)
			top = max(top, next.value)
			if next.value <= end.value && next.value+math.Log(step) < top-negligible {
				break
			}
			end = next
		}
		slices.Reverse(m.points)
	}
}

// depth returns how far the integral over interval i must lie below the floor, if
// the integrand is monotone there.
func (m *mesh) depth(i int, floor float64) float64 {
	return floor - max(m.points[i].value, m.points[i+1].value) - math.Log(m.width(i))
}

// refine halves the intervals that matter and are steep, or wide beside a
// neighbour, where a peak or a step could hide. It returns a low estimate of the
// logarithm of the integral.
func (m *mesh) refine() (floor float64) {
	const maxRounds, maxWidthRatio = 100, 8
	neighbour := func(i int) float64 {
		if i < 0 || i+1 >= len(m.points) || m.width(i) < 2*StepWidth {
			return math.Inf(1)
		}
		return m.width(i)
	}
	for range maxRounds {
		top := m.top()
		if math.IsInf(top, -1) {
			return top
		}
		floor = top - 2*negligible
		for i, right := range m.points[1:] {
			floor = max(floor, min(m.points[i].value, right.value)+math.Log(m.width(i)))
		}
		finer := append(make([]point, 0, 2*len(m.points)), m.points[0])
		for i, right := range m.points[1:] {
			left, depth := m.points[i], m.depth(i, floor)
			steep := math.Abs(left.value-right.value) > steepest+max(depth, 0)+1e-13*math.Abs(top)
			wide := m.width(i) > maxWidthRatio*min(neighbour(i-1), neighbour(i+1))
			divisible := m.width(i) > max(2*StepWidth, 1e-15*math.Abs(left.x))
			if (steep || wide) && depth < negligible && divisible {
				finer = append(finer, evaluate(m.f, (left.x+right.x)/2))
			}
			finer = append(finer, right)
		}
		if len(finer) == len(m.points) {
			break
		}
		m.points = finer
	}
	return floor
}
