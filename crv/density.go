package crv

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/crvsim/crvsim/crv/internal/formula"
	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/special"
)

const densityKey = "density"

var upperParameter = parameter{"upper", 1e-30, math.Inf(1), "Inf"}

// FromDensity returns the measure with the given Lévy density on (0, upper);
// upper may be +Inf. It prints as custom(name).
//
// The density must be safe for concurrent use, and ∫ min(s, 1) dν finite. It is
// sampled about every 2% of s from e⁻⁸ to e⁸, and more thinly further out, so a
// narrower spike can be missed. Below 1e-90, above 1e45 and within 1e-12 of
// upper, it is continued as a power law. Accuracy tells how well it was integrated.
func FromDensity(name string, density func(s float64) float64, upper float64) (Measure, error) {
	m, err := fromDensity(name, density, upper, "")
	return m.named(customName(name)), err
}

// fromDensity adds the advice to the errors that lost digits can cause.
func fromDensity(name string, density func(s float64) float64, upper float64, advice string) (Measure, error) {
	if density == nil {
		return Measure{}, fmt.Errorf("density %s is nil", name)
	}
	if !(upper >= 1e-30 && upper <= 1e30) && !math.IsInf(upper, 1) {
		return Measure{}, fmt.Errorf("upper = %g is out of range: it must be from 1e-30 to 1e30, or +Inf", upper)
	}
	u := &userDensity{density: density, scale: 1, bounded: !math.IsInf(upper, 1)}
	if u.bounded {
		u.scale = upper
	}
	logDensity, sigma, decay := u.continued()
	// The floor keeps clear of where a factor of the user's formula underflows.
	tabled := cumul.Density{Log: logDensity, Floor: 1e-150, Noise: 1e-15, Irregular: true}
	s := (&shape{bounded: u.bounded, density: tabled}).tabulated()
	m := newMeasure(s, 1, u.scale)
	total := m.Activity()
	switch bad := u.bad.Load(); {
	case bad != nil:
		if *bad > 1e-4*u.scale || density(1e-3*u.scale) < 0 {
			advice = ""
		}
		return Measure{}, fmt.Errorf("density %s is %g at s = %g: it must be finite and not negative%s", name, density(*bad), *bad, advice)
	case sigma > genGammaParameter.high:
		return Measure{}, fmt.Errorf("density %s grows like s^%.4g near 0, so its jumps have no finite sum: the power must be above -2", name, -1-sigma)
	case decay < 1e-4:
		return Measure{}, fmt.Errorf("density %s is not integrable towards s = %g", name, upper)
	case total == 0:
		return Measure{}, fmt.Errorf("density %s is zero wherever it was sampled", name)
	case !(m.Accuracy() <= 1e-6):
		return Measure{}, fmt.Errorf("density %s is too rough to integrate: its tail would be good to %.1g only%s", name, m.Accuracy(), advice)
	}
	return m, nil
}

// typedDensity returns the measure whose density is a formula in s.
func typedDensity(text string, upper float64) (Measure, error) {
	f, err := formula.Compile(text, formula.Size)
	if err != nil {
		return Measure{}, err
	}
	m, err := fromDensity(f.String(), func(s float64) float64 { return f.At(s, 0) }, upper,
		"; if digits cancel, write exp(t)-1 as expm1(t) and log(1+t) as log1p(t)")
	if err != nil {
		return Measure{}, err
	}
	settings := []setting{{densityKey, f.String()}}
	if !math.IsInf(upper, 1) {
		settings = append(settings, upperParameter.setting(upper))
	}
	m.terms[0].key = fmt.Sprint("levy ", settings)
	return m.named("levy", settings...), nil
}

type userDensity struct {
	density func(float64) float64
	scale   float64
	bounded bool
	bad     atomic.Pointer[float64] // a size at which the density is unusable
}

// at returns the log-density in the shape's coordinate at the size nearest to
// y, and that size's own coordinate: near the upper end the two differ.
func (u *userDensity) at(y float64) (logDensity, exactY float64) {
	s := shape{bounded: u.bounded}
	x := u.scale * s.size(y)
	value := u.density(x)
	if !(value >= 0) || math.IsInf(value, 1) {
		bad := x
		u.bad.CompareAndSwap(nil, &bad)
		return math.NaN(), y
	}
	value *= x
	if u.bounded && y > 0 {
		y = s.coordinate(x, u.scale)
	}
	if u.bounded {
		value *= (u.scale - x) / u.scale
	}
	return special.Log(value), y
}

// A line is the power law that continues a log-density from y on.
type line struct{ y, value, slope float64 }

func (l line) at(y float64) float64 {
	if math.IsInf(l.value, -1) {
		return l.value
	}
	return l.value + l.slope*(y-l.y)
}

func (u *userDensity) lineThrough(near, far float64) line {
	value, near := u.at(near)
	farValue, far := u.at(far)
	if math.IsInf(value, -1) || math.IsInf(farValue, -1) {
		return line{y: far, value: math.Inf(-1)}
	}
	slope := (farValue - value) / (far - near)
	if math.Abs(slope) < 1e-13 {
		slope = 0 // rounding must not turn infinite activity into finite
	}
	return line{near, value, slope}
}

// continued returns the log-density on the whole line, with the rates at which
// it grows towards zero and decays towards the upper end.
func (u *userDensity) continued() (logDensity func(float64) float64, sigma, decay float64) {
	left := u.lineThrough(-208, -228)
	right := u.upperLine()
	decay = -right.slope
	if math.IsInf(right.value, -1) {
		decay = math.Inf(1)
	}
	return func(y float64) float64 {
		switch {
		case y <= left.y:
			return left.at(y)
		case y >= right.y:
			return right.at(y)
		}
		value, exactY := u.at(y)
		return value + right.slope*(y-exactY)
	}, -left.slope, decay
}

func (u *userDensity) upperLine() line {
	if u.bounded {
		return u.lineThrough(28, 34)
	}
	// A formula like sᵏ·e⁻ˢ turns into Inf·0 long after it has vanished.
	for y := 1.0; y <= 114; y++ {
		if math.IsNaN(u.density(math.Exp(y))) && u.density(math.Exp(y-1)) == 0 {
			return line{y: y - 1, value: math.Inf(-1)}
		}
	}
	return u.lineThrough(104, 114)
}
