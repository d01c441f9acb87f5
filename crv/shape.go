package crv

import (
	"math"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/quad"
)

// A shape is a Lévy measure at unit scale, up to a constant factor. A family
// supplies its density; tails, inverses and partial moments follow from tables
// that are built on first use.
//
// The density is taken in a coordinate y on the whole real line: log x, or
// logit x for a shape bounded by 1. Sizes that underflow, or that round to 1,
// keep their identity in y.
type shape struct {
	density cumul.Density
	bounded bool
	// Optional closed forms.
	moment  func(order int) float64
	laplace func(lambda float64) float64

	tail         func() *cumul.Table
	below, above [2]func() *cumul.Table // first and second moments
}

// tabulated readies the shape's tables and returns it.
func (s *shape) tabulated() *shape {
	s.tail = sync.OnceValue(s.density.Above)
	for k := range 2 {
		weighted := s.weighted(float64(k + 1))
		s.below[k], s.above[k] = sync.OnceValue(weighted.Below), sync.OnceValue(weighted.Above)
	}
	return s
}

// weighted returns the density times x^order.
func (s *shape) weighted(order float64) cumul.Density {
	d := s.density
	d.Log = func(y float64) float64 { return order*s.logSize(y) + s.density.Log(y) }
	// Near σ = 1 the two terms nearly cancel, and each carries its rounding.
	d.Noise += 1e-14
	return d
}

// softplus is log(1 + eʸ).
func softplus(y float64) float64 { return max(y, 0) + math.Log1p(math.Exp(-math.Abs(y))) }

func (s *shape) logSize(y float64) float64 {
	if s.bounded {
		return -softplus(-y)
	}
	return y
}

func (s *shape) size(y float64) float64 {
	if s.bounded && y > 0 {
		return 1 / (1 + math.Exp(-y))
	}
	x := math.Exp(y)
	if s.bounded {
		return x / (1 + x)
	}
	return x
}

// coordinate is the y of the size x/scale.
func (s *shape) coordinate(x, scale float64) float64 {
	x = max(x, 0)
	if s.bounded {
		scale = max(scale-x, 0)
	}
	if ratio := x / scale; ratio > 1e-300 && ratio < 1e300 {
		return math.Log(ratio)
	}
	return wideLog(x) - math.Log(scale)
}

// wideLog is math.Log, which on some machines is wrong for subnormal numbers.
func wideLog(x float64) float64 {
	if x < 1e-300 {
		return math.Log(x*0x1p100) - 100*math.Ln2
	}
	return math.Log(x)
}

func (s *shape) coordinateAtLog(logX float64) float64 {
	if s.bounded {
		return logX - math.Log(-math.Expm1(min(logX, 0)))
	}
	return logX
}

func (s *shape) fullMoment(order float64) float64 {
	switch whole := int(order); {
	case float64(whole) != order || whole < 1:
	case s.moment != nil:
		return s.moment(whole)
	case whole <= 2:
		return s.below[whole-1]().Total()
	}
	return s.weighted(order).Below().Total()
}

// logMomentBelow stays finite where the moment underflows. There the density
// is a power of x, and its integral is the density over the power.
func (s *shape) logMomentBelow(k int, y float64) float64 {
	value := s.below[k-1]().At(y)
	if !(value < 1e15*s.density.Floor+1e-290) || math.IsInf(y, -1) {
		return math.Log(value)
	}
	logDensity := s.weighted(float64(k)).Log
	here := logDensity(y)
	if math.IsInf(here, -1) {
		return here
	}
	step := max(1, math.Abs(y)/8)
	return here - math.Log((here-logDensity(y-step))/step)
}

// farthest is the |y| past which sizes are too extreme to hand to an integrand.
const farthest = 576

// integrate returns ∫ f(x) against the shape, and its estimated error.
func (s *shape) integrate(f func(x float64) float64) (value, absErr float64) {
	integrand := func(y float64) float64 {
		density := math.Exp(s.density.Log(y))
		if density == 0 {
			return 0
		}
		return density * f(s.size(y))
	}
	edges := s.tail().Edges(1e-60 * min(1, s.tail().Total()))
	top := edges[len(edges)-1]
	if !s.bounded {
		top = min(top, farthest)
	}
	breaks := []float64{top, 0}
	for y := 1.125; y <= farthest || y < top; y *= 2 {
		breaks = append(breaks, y, -y)
	}
	if s.density.Irregular {
		breaks = append(breaks, edges...)
	}
	breaks = slices.DeleteFunc(breaks, func(y float64) bool { return y < -farthest || y > top })
	slices.Sort(breaks)
	value, absErr = quad.Adaptive(integrand, breaks, 1e-14+s.density.Noise, 0)
	value += powerLawEnd(integrand(-farthest), integrand(-farthest/2))
	if top == farthest {
		value += powerLawEnd(integrand(farthest), integrand(farthest/2))
	}
	return value, absErr + s.tail().Accuracy()*math.Abs(value)
}

// powerLawEnd integrates past ±farthest, from the integrand there and half way there.
func powerLawEnd(end, halfWay float64) float64 {
	if end == 0 {
		return 0
	}
	return end * (farthest / 2) / max(math.Log(halfWay/end), 0)
}
