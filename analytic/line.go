package analytic

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/roots"
)

const (
	// logEdge bounds |log t| where inverse tails are evaluated. Beyond it they
	// are continued as powers of t.
	logEdge = 500
	// negligible is how far below the integrand's peak, in logarithm, its envelope
	// must fall to be left out. What is left out goes into the error.
	negligible = 36
	// quadTolerance is the relative error asked of each quadrature.
	quadTolerance = 3e-12
	// rounding is the relative error allowed for a few floating-point operations.
	rounding = 1e-15
	// maxLogCost bounds the logarithm of a cost that floating point can hold.
	maxLogCost = 700
)

var errNotANumber = errors.New("a Lévy measure's tail is not a number over part of its range")

// A line is the integral ∫|Q₁(t) − Q₂(t)|^order dt between two inverse tails
// (Proposition 2). It is taken in v = log t, on logarithms of sizes and in units
// of the integrand's peak, so that no mass or rate overflows.
type line struct {
	measures [2]crv.Measure
	order    float64
	oneSided bool      // only the times at which Q₁ > Q₂ count
	logUnit  float64   // the logarithm of the largest integrand seen
	corners  []float64 // values of log t that must be knots and breaks
}

// A knot holds the logarithms of both inverse tails at t = e^v.
type knot struct {
	v       float64
	logSize [2]float64
}

func (k knot) top() float64   { return max(k.logSize[0], k.logSize[1]) }
func (k knot) apart() float64 { return k.logSize[0] - k.logSize[1] }

// gap returns |Q₁ − Q₂| as a share of the larger of the two.
func (k knot) gap() float64 {
	if k.logSize[0] == k.logSize[1] {
		return 0
	}
	return -math.Expm1(-math.Abs(k.apart()))
}

// widestGap bounds |Q₁ − Q₂| between two knots, as a share of the larger at the first.
func widestGap(left, right knot) float64 {
	share := func(k knot, side int) float64 { return math.Exp(k.logSize[side] - left.top()) }
	return max(share(left, 0)-share(right, 1), share(left, 1)-share(right, 0), 0)
}

// lineCost returns ∫|Q₁ − Q₂|^order dt. It may stop refining at an
// error of absTol.
func lineCost(a, b crv.Measure, order, absTol float64) (Estimate, error) {
	return (&line{measures: [2]crv.Measure{a, b}, order: order}).cost(absTol)
}

func (l *line) cost(absTol float64) (Estimate, error) {
	l.logUnit, l.corners = math.Inf(-1), append(corners(l.measures[0]), corners(l.measures[1])...)
	slices.Sort(l.corners)
	knots := l.survey()
	if math.IsNaN(l.logUnit) {
		return Estimate{}, errNotANumber
	}
	if !slices.ContainsFunc(knots, func(k knot) bool { return k.gap() != 0 }) {
		return Estimate{}, nil
	}

	breaks, omitted := l.panels(knots)
	noise, controls := l.noise(knots)+l.cliffNoise(), l.controls()
	ends := [2]knot{knots[len(knots)-1], knots[0]}
	inner := l.integrate(breaks, max(noise/8, math.Exp(math.Log(absTol)-l.logUnit)), controls)
	// The quadrature's own estimate is not trusted far below what was asked of it.
	value, absErr := inner.Value, inner.Error+omitted+noise+3*quadTolerance*inner.Value+l.missed(inner, controls, ends)

	for _, end := range ends {
		rest, err := l.beyond(end)
		if err != nil {
			return Estimate{}, err
		}
		value, absErr = value+rest.Value, absErr+rest.Error
	}
	if math.IsNaN(value + absErr) {
		return Estimate{}, errNotANumber
	}
	if logCost := l.logUnit + math.Log(value+absErr); math.Abs(logCost) > maxLogCost {
		return Estimate{}, fmt.Errorf("the cost of order %g is about 1e%.0f, beyond floating point: bring the rate or the mass nearer to 1", l.order, logCost/math.Ln10)
	}
	root := math.Exp(l.logUnit / 2)
	return Estimate{value * root * root, absErr * root * root}, nil
}

func (l *line) at(v float64) knot {
	t := math.Exp(v)
	return knot{v, [2]float64{l.measures[0].LogInverseTail(t), l.measures[1].LogInverseTail(t)}}
}

// height returns the logarithm of t·max(Q₁, Q₂)^order, the integrand's envelope.
func (l *line) height(k knot) float64 { return k.v + l.order*k.top() }

func (l *line) integrand(k knot) float64 {
	if l.oneSided && k.apart() < 0 {
		return 0
	}
	if l.order == 2 { // the index's case, where neither factor can overflow
		gap := k.gap()
		return math.Exp(l.height(k)-l.logUnit) * gap * gap
	}
	return math.Exp(l.height(k) - l.logUnit + l.order*math.Log(k.gap()))
}

// depth returns how far the envelope stays below the unit between two knots, in
// logarithm. It is a true bound, because inverse tails decrease.
func (l *line) depth(left, right knot) float64 {
	return l.logUnit - l.height(left) - (right.v - left.v)
}

// smooth reports whether the integrand stays smooth where the tails cross.
func (l *line) smooth() bool { return math.Mod(l.order, 2) == 0 }

// survey places knots from edge to edge, by bisection: densely where the
// envelope is high, and not at all where it is negligible. It sets the unit.
func (l *line) survey() []knot {
	spacing := 0.125 // fine enough to see each crossing
	if l.smooth() {
		spacing = 1
	}
	visit := func(v float64) knot {
		k := l.at(v)
		l.logUnit = max(l.logUnit, l.height(k)+l.order*math.Log(k.gap()+rounding))
		return k
	}
	knots := append(make([]knot, 0, 64), visit(-logEdge))
	for _, v := range l.corners {
		if last := knots[len(knots)-1].v; last < v && v < logEdge {
			if v-last < spacing { // between two cliffs, the integrand can far exceed that at either
				visit((last + v) / 2)
			}
			knots = append(knots, visit(v))
		}
	}
	knots = append(knots, visit(logEdge))
	next := make([]knot, 0, 64)
	for {
		next = append(next[:0], knots[0])
		for i, right := range knots[1:] {
			left := knots[i]
			if depth := l.depth(left, right); depth < negligible && right.v-left.v > spacing*(1+max(depth, 0)) {
				next = append(next, visit((left.v+right.v)/2))
			}
			next = append(next, right)
		}
		if len(next) == len(knots) {
			return knots
		}
		knots, next = next, knots
	}
}

// panels returns the breaks of the quadrature, and a bound on the integral
// outside them. A panel is wider the lower the envelope and the slower the sizes
// fall; the constants make it rare that one must be halved.
func (l *line) panels(knots []knot) (breaks []float64, omitted float64) {
	var open knot // where the last panel starts
	end, room := math.Inf(-1), 0.0
	for i, right := range knots[1:] {
		left := knots[i]
		depth := l.depth(left, right)
		if !(depth < negligible) {
			omitted += math.Exp(-depth)
			continue
		}
		allowed := 6.5 + 1.5*max(depth, 0)
		room = min(room, allowed)
		fall := min(l.order*(open.top()-right.top()), negligible)
		if end < left.v || right.v-open.v+0.4*fall > room {
			if len(breaks) > 0 && end < left.v {
				breaks = append(breaks, end)
			}
			breaks, open, room = append(breaks, left.v), left, allowed
		}
		end = right.v
	}
	start := breaks[0]
	breaks = append(breaks, end)
	for _, v := range append(l.crossings(knots), l.corners...) {
		if start < v && v < end {
			breaks = append(breaks, v)
		}
	}
	slices.Sort(breaks)
	return breaks, omitted
}

// corners returns the values of log t at which an inverse tail is not smooth:
// a finite total, and kinks. Near them it can fall off a cliff too narrow for
// any node to see, so the times at which it passes a ladder of sizes count too.
func corners(m crv.Measure) (logTails []float64) {
	add := func(size float64) { logTails = append(logTails, math.Log(m.Tail(size))) }
	ladder := [...]float64{0.5, 1, 2, 3, 5, 8, 12, 18, 26, 36}
	if total := m.Activity(); !math.IsInf(total, 1) {
		add(0)
		median := m.InverseTail(total / 2)
		for _, rung := range ladder {
			add(median * math.Exp(-rung))
		}
	}
	kinks, lowest := m.Kinks(), 0.0
	crowded := len(kinks) > 8 // one ladder then serves close kinks, and only cliffs get rungs
	for _, end := range kinks {
		add(end)
		if end > 2*lowest || !crowded {
			for _, rung := range ladder {
				add(end / (1 + math.Exp(rung)))
			}
			lowest = end
		}
		for _, rung := range ladder {
			inside := end / (1 + math.Exp(-rung))
			if gap := end - inside; !crowded || m.Tail(inside)-m.Tail(end) > 2*(m.Tail(end)-m.Tail(end+gap))+1e-14*m.Tail(end) && (rung > 2 || end == lowest) {
				add(inside)
			}
		}
	}
	return logTails
}

// crossings returns the values of log t at which the two inverse tails cross,
// if the integrand has a kink there.
func (l *line) crossings(knots []knot) (crossings []float64) {
	if l.smooth() {
		return nil
	}
	apart := func(v float64) float64 { return l.at(v).apart() }
	for i, right := range knots[1:] {
		left := knots[i]
		// Tails that agree to rounding cross at random, and harmlessly.
		if left.apart()*right.apart() <= 0 && left.gap()+right.gap() > 1e-11 && l.depth(left, right) < negligible {
			// The root is NaN only where both tails have ended, and then no break.
			crossings = append(crossings, roots.Brent(apart, left.v, right.v, left.apart(), right.apart(), 1e-13))
		}
	}
	return crossings
}

// noise estimates how far the errors of the measures can move the integral. A
// tail that is off by the share ε shifts its inverse by ε in log t, a logarithm
// carries its own rounding, and |gap|^p moves by p·|gap|^(p−1) times either.
func (l *line) noise(knots []knot) float64 {
	accuracy := [2]float64{l.measures[0].Accuracy(), l.measures[1].Accuracy()}
	sum := 0.0
	for i, right := range knots[1:] {
		left := knots[i]
		if !(l.depth(left, right) < negligible) {
			continue
		}
		width, shift := right.v-left.v, 0.0
		for side, eps := range accuracy {
			size := math.Exp(left.logSize[side] - left.top())
			fall := size - math.Exp(right.logSize[side]-left.top())
			shift += eps*math.Abs(fall) + rounding*(4+math.Abs(left.v)+math.Abs(left.top()))*size*width
		}
		widest := widestGap(left, right) + quadTolerance
		weight := func(k knot) float64 {
			return l.height(k) - l.logUnit + (l.order-1)*math.Log(min(k.gap()+shift/width, widest*math.Exp(left.top()-k.top())))
		}
		sum += math.Exp(max(weight(left)+width/2, weight(right))) * shift
	}
	return l.order * sum
}
