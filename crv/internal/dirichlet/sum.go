package dirichlet

import (
	"math"

	"github.com/crvsim/crvsim/internal/poly"
	"github.com/crvsim/crvsim/internal/special"
)

// Below exp(smallest), the density is its first two terms in powers of s.
const smallest = -45

// SumDensity returns the log-density in y = log s of the sum of a jump's dim
// coordinates, for generalized gamma marginals of rate 1, and its relative error.
//
// With b = σ + φ and m = (d − 1)φ, that density is
//
//	s^(−σ) Γ(φ) / (Γ(b) Γ(1−σ) Γ(dφ)) · ∫ (s + r)^m r^(b−1) e^(−s−r) dr,
//
// which is Proposition 5's integral under u = s/(s + r).
func SumDensity(dim, phi, sigma float64) (logDensity func(y float64) float64, accuracy float64) {
	k := integral{a: dim * phi, b: sigma + phi, m: (dim - 1) * phi, sigma: sigma}
	k.peak = special.LogGammaPeak(k.a)
	constant := -special.LogGammaRatio(phi, sigma) - math.Log(math.Gamma(1-sigma))

	breaks := []float64{smallest, -28, -17, -10, -5.5, -2.5, 0}
	top := 0.0
	for constant-sigma*top+k.logIntegral(top) > -150 || math.Exp(top) < -sigma*dim {
		top += 1.5
		breaks = append(breaks, top)
	}
	noise := 1e-15 * math.Sqrt(k.a)
	fit := poly.Fit(k.logIntegral, breaks, 1e-13+noise, poly.Relative)

	// Towards s = 0 the integral nears its limit like s^(m+b), slowly if φ is small.
	power, limit := k.m+k.b, fit.At(smallest)
	if power < 1 {
		limit = special.LogGammaRatio(k.a, sigma)
	}
	excess := math.Expm1(fit.At(smallest) - limit)
	return func(y float64) float64 {
		switch {
		case y > top:
			return math.Inf(-1)
		case y < smallest:
			return constant - sigma*y + limit + math.Log1p(excess*math.Exp(power*(y-smallest)))
		}
		return constant - sigma*y + fit.At(y)
	}, 2e-14 + noise + fit.Error
}

// An integral holds the constants of SumDensity's: a = dφ, and peak = special.LogGammaPeak(a).
type integral struct{ a, b, m, sigma, peak float64 }

// logIntegral returns log(∫ (s + r)^m r^(b−1) e^(−s−r) dr / Γ(a)) at s = eʸ, by
// the trapezoid rule in log r, outwards from the mode.
func (k integral) logIntegral(y float64) float64 {
	s := math.Exp(y)
	// The mode solves r² − linear·r − b·s = 0.
	linear := k.b + k.m - s
	root := math.Sqrt(linear*linear + 4*k.b*s)
	mode := (linear + root) / 2
	if linear < 0 {
		mode = 2 * k.b * s / (root - linear)
	}
	// The step resolves both the peak and the cut-off to its right, to 1e-15.
	step := 1 / math.Sqrt(16+2.2*(mode+3*math.Sqrt(k.m)))
	term := func(j int, r float64) float64 {
		var grown float64
		if x := (r - mode) / (s + mode); k.m > 30 && x > -0.5 {
			grown = math.Log1p(x)
		} else {
			grown = math.Log((s + r) / (s + mode))
		}
		return math.Exp(k.b*step*float64(j) + k.m*grown - (r - mode))
	}
	ratio, sum := math.Exp(step), 0.0
	for j, r := 1, mode*ratio; ; j, r = j+1, r*ratio {
		t := term(j, r)
		sum += t
		if !(t > 1e-17*(1+sum)) {
			break
		}
	}
	near, fall := min(s/(k.m+1), 1)/8, -math.Expm1(-k.b*step)
	for j, r := 0, mode; ; j, r = j-1, r/ratio {
		t := term(j, r)
		if r <= near {
			sum += t * k.termsFrom(r, s, step)
			break
		}
		sum += t
		if !(t > 1e-17*sum*fall) {
			break
		}
	}
	// The term at the mode, in a form that does not cancel when a is large.
	total := s + mode
	q := total / k.a
	return k.peak + k.a*(math.Log(q)-(q-1)) - k.b*math.Log1p(s/mode) + k.sigma*math.Log(total) + math.Log(step*sum)
}

// termsFrom sums the rule's terms from a small r downwards, relative to the
// first. Each power of r in the series of (1 + r/s)^m e^(−r) is a geometric sum.
func (k integral) termsFrom(r, s, step float64) float64 {
	previous, coef := 0.0, 1.0
	fall, shrink := -math.Expm1(-k.b*step), math.Exp(-step)
	first, all := 0.0, 0.0
	for n := 0.0; math.Abs(coef)+math.Abs(previous) > 1e-17; n++ {
		first += coef
		all += coef / fall
		previous, coef = coef, r*((k.m-s-n)*coef-r*previous)/(s*(n+1))
		fall = 1 - shrink*(1-fall)
	}
	return all / first
}
