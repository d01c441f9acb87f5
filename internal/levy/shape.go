package levy

import (
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/special"
)

// A Shape is a Lévy measure at unit scale, up to a constant factor. A family
// supplies its density; tails, inverses and partial moments follow from tables
// that are built on first use.
//
// The density is taken in a coordinate y on the whole real line: log x, or
// logit x for a shape bounded by 1. Sizes that underflow, or that round to 1,
// keep their identity in y.
type Shape struct {
	// Density is that of y.
	Density cumul.Density
	// Bounded says that the sizes end at 1, so that y is logit x.
	Bounded bool
	Features
	// Key is the same for shapes that are equal by construction. It is empty for
	// one that comes from a Go function, which is equal only to itself.
	Key string
	// InfiniteActivity marks infinite activity that grows too slowly for a table to show.
	InfiniteActivity bool
	// Tempered is set if the shape is the generalized gamma s^(−1−σ) e^(−s), where σ is Sigma.
	// Stable is set if it is s^(−1−σ).
	Tempered, Stable bool
	Sigma            float64
	// Closed forms, each of which may be nil: WholeMoment for the orders 1, 2, …, RealMoment for
	// any order above 0, and Laplace for the Laplace exponent.
	WholeMoment func(order int) float64
	RealMoment  func(order float64) float64
	Laplace     func(lambda float64) float64

	// Tail returns the table of the tail integral, as a function of y. Tabulated sets it.
	Tail func() *cumul.Table

	partial sync.Map // from partialMoment to its table, as a func() *cumul.Table
	totals  sync.Map // from an order that is not whole to its moment

	ruleOnce sync.Once
	rule     laplaceRule
}

// The Features of a shape are where it is not smooth, or hard to see.
type Features struct {
	// Kinks lists the sizes inside the support at which the tail is not smooth.
	Kinks []float64
	// Typed says that the density is a formula, whose features are all known.
	Typed bool
	// Peaks lists some y across each narrow peak of a formula.
	Peaks []float64
	// breaks lists the y of all the steps and kinks of a formula.
	breaks []float64
}

// A partialMoment names the table of ∫ x^order from one end.
type partialMoment struct {
	order float64
	above bool
}

func (s *Shape) table(p partialMoment) *cumul.Table {
	build, ok := s.partial.Load(p)
	if !ok {
		fromEnd := s.weighted(p.order).Below
		if p.above {
			fromEnd = s.weighted(p.order).Above
		}
		build, _ = s.partial.LoadOrStore(p, sync.OnceValue(fromEnd))
	}
	return build.(func() *cumul.Table)()
}

// Below returns the table of ∫ x^order over the sizes up to y.
func (s *Shape) Below(order float64) *cumul.Table { return s.table(partialMoment{order: order}) }

// Tabulated readies the shape's tables and returns it.
func (s *Shape) Tabulated() *Shape {
	s.Tail = sync.OnceValue(s.Density.Above)
	return s
}

// weighted returns the density times x^order.
func (s *Shape) weighted(order float64) cumul.Density {
	d := s.Density
	d.Log = func(y float64) float64 { return order*s.LogSize(y) + s.Density.Log(y) }
	// Near σ = 1 the two terms nearly cancel, and each carries its rounding.
	d.Noise += 1e-14
	return d
}

// LogSize returns the logarithm of the size at y.
func (s *Shape) LogSize(y float64) float64 {
	if s.Bounded {
		return -special.Softplus(-y)
	}
	return y
}

// Size returns the size at y.
func (s *Shape) Size(y float64) float64 {
	if s.Bounded && y > 0 {
		return 1 / (1 + math.Exp(-y))
	}
	x := math.Exp(y)
	if s.Bounded {
		return x / (1 + x)
	}
	return x
}

// Coordinate is the y of the size x/scale.
func (s *Shape) Coordinate(x, scale float64) float64 {
	x = max(x, 0)
	if s.Bounded {
		scale = max(scale-x, 0)
	}
	if ratio := x / scale; ratio > 1e-300 && ratio < 1e300 {
		return math.Log(ratio)
	}
	return special.Log(x) - math.Log(scale)
}

// CoordinateAtLog is the y of the size exp(logX).
func (s *Shape) CoordinateAtLog(logX float64) float64 {
	if s.Bounded {
		return logX - math.Log(-math.Expm1(min(logX, 0)))
	}
	return logX
}

// Moment returns ∫ x^order over all sizes, by a closed form if the shape has one.
func (s *Shape) Moment(order float64) float64 {
	switch whole := int(order); {
	case s.RealMoment != nil && order > 0:
		return s.RealMoment(order)
	case float64(whole) != order || whole < 1:
		// Orders are many, so the total is kept and its table is not.
		total, known := s.totals.Load(order)
		if !known {
			total, _ = s.totals.LoadOrStore(order, s.weighted(order).Below().Total())
		}
		return total.(float64)
	case s.WholeMoment != nil:
		return s.WholeMoment(whole)
	}
	return s.Below(order).Total()
}

// LogDensityAtLog is the logarithm of the density of log x.
func (s *Shape) LogDensityAtLog(logX float64) float64 {
	y := s.CoordinateAtLog(logX)
	switch {
	case math.IsInf(y, 0):
		return math.Inf(-1)
	case s.Bounded:
		return s.Density.Log(y) + special.Softplus(y)
	}
	return s.Density.Log(y)
}

// logMomentBelow stays finite where the moment underflows. There the density
// is a power of x, and its integral is the density over the power.
func (s *Shape) logMomentBelow(order, y float64) float64 {
	value := s.Below(order).At(y)
	if !(value < 1e15*s.Density.Floor+1e-290) || math.IsInf(y, -1) {
		return math.Log(value)
	}
	logDensity := s.weighted(order).Log
	here := logDensity(y)
	if math.IsInf(here, -1) {
		return here
	}
	step := max(1, math.Abs(y)/8)
	return here - math.Log((here-logDensity(y-step))/step)
}

// Farthest is the largest |log x| at which an integrand is evaluated: x and 1/x then stay
// below 1e251, well within float64. Past it, an integrand is continued as a power law.
const Farthest = 576

// integrate returns ∫ f(x) against the shape, and its estimated error.
func (s *Shape) integrate(f func(x float64) float64) (value, absErr float64) {
	integrand := func(y float64) float64 {
		density := math.Exp(s.Density.Log(y))
		if density == 0 {
			return 0
		}
		return density * f(s.Size(y))
	}
	edges := s.Tail().Edges(1e-60 * min(1, s.Tail().Total()))
	top := edges[len(edges)-1]
	if !s.Bounded {
		top = min(top, Farthest)
	}
	breaks := []float64{top, 0}
	for y := 1.125; y <= Farthest || y < top; y *= 2 {
		breaks = append(breaks, y, -y)
	}
	if s.Density.Irregular {
		breaks = append(breaks, edges...)
	}
	breaks = slices.DeleteFunc(breaks, func(y float64) bool { return y < -Farthest || y > top })
	slices.Sort(breaks)
	value, absErr = quad.Adaptive(integrand, breaks, 1e-14+s.Density.Noise, 0)
	value += powerLawEnd(integrand(-Farthest), integrand(-Farthest/2))
	if top == Farthest {
		value += powerLawEnd(integrand(Farthest), integrand(Farthest/2))
	}
	return value, absErr + s.Tail().Accuracy()*math.Abs(value)
}

// powerLawEnd integrates past ±Farthest, from the integrand there and half way there.
func powerLawEnd(end, halfWay float64) float64 {
	if end == 0 {
		return 0
	}
	return end * (Farthest / 2) / max(math.Log(halfWay/end), 0)
}
