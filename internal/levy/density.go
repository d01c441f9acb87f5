package levy

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/formula"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/special"
)

// largestSigma bounds the σ of a density that is like s^(−1−σ) near 0. From 1 on, the jumps have no finite sum.
const largestSigma = 0.9999

// FromFunc returns the measure with the given Lévy density on (0, upper). Errors call it by the name.
func FromFunc(name string, density func(s float64) float64, upper float64) (Measure, error) {
	return fromDensity(name, &userDensity{density: density}, upper)
}

// FromFormula returns the measure whose density on (0, upper) is a formula in s.
func FromFormula(f formula.Formula, upper float64) (Measure, error) {
	m, err := fromDensity(f.String(), &userDensity{density: func(s float64) float64 { return f.At(s, 0) }, formula: &f}, upper)
	if err != nil {
		return Measure{}, err
	}
	m.terms[0].Key = fmt.Sprint("levy ", f.String(), " ", upper)
	return m, nil
}

func fromDensity(name string, u *userDensity, upper float64) (Measure, error) {
	density, advice := u.density, ""
	if u.formula != nil {
		advice = "; if digits cancel, write exp(t)-1 as expm1(t) and log(1+t) as log1p(t)"
	}
	if density == nil {
		return Measure{}, fmt.Errorf("density %s is nil", name)
	}
	if !(upper >= 1e-30 && upper <= 1e30) && !math.IsInf(upper, 1) {
		return Measure{}, fmt.Errorf("upper = %g is out of range: it must be from 1e-30 to 1e30, or +Inf", upper)
	}
	u.scale, u.bounded = 1, !math.IsInf(upper, 1)
	if u.bounded {
		u.scale = upper
	}
	u.left, u.right = u.lowerLine(), u.upperLine()
	s, err := u.shape()
	if err != nil {
		return Measure{}, fmt.Errorf("density %s cannot be integrated: %w, "+
			"or compares two terms that nearly agree over a long range", name, err)
	}
	m := New(s, 1, u.scale)
	total := m.Activity()
	switch bad := u.bad.Load(); {
	case bad != nil:
		if *bad > 1e-4*u.scale || density(1e-3*u.scale) < 0 {
			advice = ""
		}
		if !u.bounded && *bad > 1 && !(density(*bad**bad) >= 0) {
			advice = "; if its support ends, give upper"
		}
		return Measure{}, fmt.Errorf("density %s is %g at s = %g: it must be finite and not negative%s",
			name, density(*bad), *bad, advice)
	case -u.left.slope > largestSigma:
		return Measure{}, fmt.Errorf("density %s grows like s^%.4g near 0, so its jumps have no finite sum: "+
			"the power must be above -2", name, u.left.slope-1)
	case u.right.decay() < 1e-4:
		return Measure{}, fmt.Errorf("density %s is not integrable towards s = %g", name, upper)
	case total == 0:
		return Measure{}, fmt.Errorf("density %s is zero wherever it was sampled", name)
	case !(m.Accuracy() <= 1e-6):
		return Measure{}, fmt.Errorf("density %s is too rough to integrate: its tail would be good to %.1g only%s",
			name, m.Accuracy(), advice)
	}
	return m, nil
}

// A userDensity is a Lévy density from a formula or a Go function, with the power laws that continue it at both ends.
type userDensity struct {
	density     func(float64) float64
	formula     *formula.Formula // nil for a Go function
	left, right line
	scale       float64
	bounded     bool
	bad         atomic.Pointer[float64] // a size at which the density is unusable
}

// at returns the log-density in the shape's coordinate at the size nearest to
// y, and that size's own coordinate: near the upper end the two differ.
func (u *userDensity) at(y float64) (logDensity, exactY float64) {
	s := Shape{Bounded: u.bounded}
	x := u.scale * s.Size(y)
	value := u.density(x)
	if !(value >= 0) || math.IsInf(value, 1) {
		bad := x
		u.bad.CompareAndSwap(nil, &bad)
		return math.NaN(), y
	}
	value *= x
	if u.bounded && y > 0 {
		y = s.Coordinate(x, u.scale)
	}
	if u.bounded {
		value *= (u.scale - x) / u.scale
	}
	return special.Log(value), y
}

// logAt returns the log-density on the whole line.
func (u *userDensity) logAt(y float64) float64 {
	switch {
	case y <= u.left.y:
		return u.left.at(y)
	case y >= u.right.y:
		return u.right.at(y)
	}
	value, exactY := u.at(y)
	return value + u.right.slope*(y-exactY)
}

func (u *userDensity) shape() (*Shape, error) {
	// The floor keeps clear of where a factor of the user's formula underflows.
	s := &Shape{Bounded: u.bounded, Density: cumul.Density{Log: u.logAt, Floor: 1e-150, Noise: 1e-15, Irregular: true}}
	if u.formula != nil {
		if err := u.markFeatures(s); err != nil {
			return nil, err
		}
	}
	u.allowForUpperEnd(s)
	return s.Tabulated(), nil
}

// narrowPiece is the width, in y, of the narrowest peak that a table is sure to see by itself.
const narrowPiece = 0.25

// markFeatures tells the shape of every step, kink and narrow peak of the formula.
func (u *userDensity) markFeatures(s *Shape) error {
	sizes := formula.Interval{Low: u.scale * s.Size(u.left.y), High: u.scale * s.Size(u.right.y)}
	found, err := u.formula.Features(formula.Size, sizes, 0)
	if err != nil {
		return err
	}
	coordinate := func(x float64) float64 { return s.Coordinate(x, u.scale) }
	s.Typed = true
	s.Kinks = slice.Map(found.Breaks, func(x float64) float64 { return x / u.scale })
	s.breaks = slice.Map(found.Breaks, coordinate)
	edges := slice.Map(found.Edges, coordinate)
	for i := 1; i+1 < len(edges); i++ {
		_, isBreak := slices.BinarySearch(found.Breaks, found.Edges[i])
		if !isBreak && min(edges[i]-edges[i-1], edges[i+1]-edges[i]) < narrowPiece {
			s.Peaks = append(s.Peaks, edges[i])
		}
	}
	s.Density.Breaks = append(append([]float64{}, s.breaks...), s.Peaks...)
	return nil
}
