package share

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/lookup"
	"github.com/crvsim/crvsim/internal/quad"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/series"
)

// MaxCoordinates is the most coordinates of a model that may differ by more than a factor.
const MaxCoordinates = 32

// Accuracy bounds the relative error of Dropped and RelativeVariance.
const Accuracy = 1e-5

// A Stop is a cut: after a number of jumps or, for a threshold, at the time by
// which that many are expected.
type Stop struct {
	Jumps     float64
	Threshold bool
}

// A Coordinate stands for those of a model that differ only by a factor. It is
// safe for concurrent use.
type Coordinate struct {
	// Index counts from 0.
	Index int
	// LogMean and LogVariance are those of the jumps that arrive after a time.
	LogMean, LogVariance *lookup.Table

	dropped, variance, square memo

	series *series.Representation
	terms  []term
	// breaks split the integral over z = asinh(log λ), in which ψ is smooth both where
	// it is a power of λ and where, under a gamma root, it grows like log log λ.
	breaks []float64
	meshes meshes
	slices sync.Map // from z to its *slice

	// sizeBiased is shared by all the coordinates. ranked is set on one that is in that order.
	sizeBiased func() *sizeBiased
	ranked     *Coordinate
}

// Sticks returns the coordinate with the series in size-biased order: a Stop then counts sticks.
func (c *Coordinate) Sticks() *Coordinate {
	order := c.sizeBiased()
	sticks := &Coordinate{Index: c.Index, series: c.series, terms: c.terms, breaks: c.breaks, sizeBiased: c.sizeBiased, ranked: c}
	sticks.LogMean, sticks.LogVariance = order.logMoment(c.LogMean), order.logMoment(c.LogVariance)
	sticks.meshes.edges, sticks.meshes.jumpsAt = c.meshes.edges, c.jumpsAt // for ψ, which is the same in any order
	return sticks
}

// Coordinates returns one of each kind of coordinate.
func Coordinates(model crv.Model) ([]*Coordinate, error) {
	series := series.New(model, false)
	terms := termsOf(series, model.Dim())
	var all []*Coordinate
	order := sync.OnceValue(func() *sizeBiased { return newSizeBiased(series) })
	seen := map[string]bool{}
	for i, own := range terms {
		var key []byte
		for _, t := range own {
			key = fmt.Appendf(key, "%d %.10g,", t.part, t.logFactor-own[0].logFactor)
		}
		if !seen[string(key)] {
			seen[string(key)] = true
			all = append(all, &Coordinate{Index: i, series: series, terms: own, sizeBiased: order})
		}
	}
	if len(all) > MaxCoordinates {
		return nil, fmt.Errorf("%d coordinates differ by more than a factor, and the limit for normalised measures is %d",
			len(all), MaxCoordinates)
	}
	for _, c := range all {
		if err := c.prepare(); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// farthest is the z at which log λ is about to overflow.
const farthest = 700

func (c *Coordinate) prepare() error {
	c.LogMean, c.LogVariance = c.logMoment(1), c.logMoment(2)
	c.meshes.edges, c.meshes.jumpsAt = edgesFor(c.series.Sizes), c.jumpsAt
	// Where the sizes fall this fast, an atom's clock rings in less than a step of the derivative.
	fallsSlowly := func(t term) bool {
		sizes := c.series.Parts[t.part].Size
		return sizes.LogInverseTail(1)-sizes.LogInverseTail(2) < 2e3
	}
	if !slices.ContainsFunc(c.terms, fallsSlowly) && math.IsInf(c.series.Sizes.Activity(), 1) {
		return fmt.Errorf("the mass is too small: the largest atom holds all but about 0.0003 of coordinate %d, or more", c.Index+1)
	}
	// The coordinate is zero, or below exp(−e⁷⁰⁰), with chance exp(−ψ) at that end.
	top := c.exponent(farthest)
	factor := c.series.Factor
	if factor.Random() {
		top = min(top, largestExponent)
	}
	if !(factor.Exponent(top) > 28) {
		return fmt.Errorf("with chance %.2g coordinate %d has no jump, or none that can be told from 0, so it cannot be normalised",
			math.Exp(-factor.Exponent(top)), c.Index+1)
	}
	z := 0.0
	for _, level := range []float64{1e-8, 1e-4, 0.02, 0.5, 3, 8, 16, 32, 64, 160, 500} {
		level = min(factor.InverseExponent(level), 0.999*top)
		// A break needs only a few digits.
		miss := func(z float64) float64 { return math.Round(1e3 * math.Log(c.exponent(z)/level)) }
		z = roots.Crossing(miss, z, -farthest, farthest)
		c.breaks = append(c.breaks, z)
	}
	return nil
}

func (c *Coordinate) logMoment(k int) *lookup.Table {
	return lookup.Within(func(time float64) float64 {
		after, logs := c.series.After(time), make([]float64, len(c.terms))
		for i, t := range c.terms {
			logs[i] = after(t.part, k) + float64(k)*t.logFactor
		}
		return floats.LogSumExp(logs)
	}, 1e-13, 1e-9)
}

// Least is the least value that keeps its relative accuracy.
const Least = 1e-16

// Dropped returns the expected share of the coordinate's total that a cut leaves out.
func (c *Coordinate) Dropped(stop Stop) (float64, error) { return c.dropped.at(stop, c.findDropped) }

// RelativeVariance returns E[v/X²], where X is the coordinate's total and v the variance of the
// jumps that a cut leaves out. It is +Inf where X is too often near zero.
func (c *Coordinate) RelativeVariance(stop Stop) (float64, error) {
	return c.variance.at(stop, c.findRelativeVariance)
}

// Square bounds the mean square of the share that a cut leaves out. It is +Inf if RelativeVariance is.
func (c *Coordinate) Square(stop Stop) (float64, error) { return c.square.at(stop, c.findSquare) }

// A memo computes a value once for each stop: both remainders ask for it.
type memo struct{ known sync.Map }

func (m *memo) at(stop Stop, find func(Stop) (float64, error)) (float64, error) {
	value, _ := m.known.LoadOrStore(stop, sync.OnceValues(func() (float64, error) { return find(stop) }))
	return value.(func() (float64, error))()
}

func (c *Coordinate) findDropped(stop Stop) (float64, error) {
	// Past these breaks exp(−ψ) is far below Least.
	breaks := c.breaks[:len(c.breaks)-2]
	integrand := func(s *slice) float64 {
		logWeight, factor := c.series.Factor.Tilted(1, s.exponent)
		return math.Exp(logWeight) * s.average(stop, factor, s.derivative)
	}
	if c.hasLongTail() {
		return c.integrateWithTail(breaks, integrand)
	}
	value, err := c.integrate(breaks, integrand)
	return min(value, 1), err
}

func (c *Coordinate) findRelativeVariance(stop Stop) (float64, error) {
	if c.hasLongTail() {
		return math.Inf(1), nil
	}
	// X⁻² = ∫ λ² exp(−λX) d log λ.
	integrand := func(s *slice) float64 {
		logWeight, factor := c.series.Factor.Tilted(1, s.exponent)
		logWeight += 2*math.Sinh(s.z) + math.Log(math.Cosh(s.z))
		return s.average(stop, factor, func(logTime float64) float64 {
			return math.Exp(logWeight + c.LogVariance.At(math.Exp(logTime)))
		})
	}
	logWeight := func(k int) float64 {
		s := c.slice(c.breaks[k])
		if c.series.Factor.Random() { // at a small mass the last jump comes late, so the variance falls too
			return math.Log(max(integrand(s), 1e-300))
		}
		return 2*math.Sinh(s.z) - s.exponent
	}
	const middle = 4 // the break at ψ = 3
	if !(logWeight(len(c.breaks)-1) < logWeight(middle)-20) {
		return math.Inf(1), nil
	}
	value, err := c.integrate(c.breaks, integrand)
	if err != nil { // a value far above 1 bounds nothing, and needs no digits
		rough, _ := quad.Adaptive(func(z float64) float64 { return integrand(c.slice(z)) }, c.breaks, 0, math.Inf(1))
		if rough > 100 {
			return min(rough, 1e100), nil
		}
	}
	return min(value, 1e100), err
}

func (c *Coordinate) findSquare(stop Stop) (float64, error) {
	// Weighted by exp(−λX), λ times the sum left out has the mean ∂B/∂log λ, and at most the variance λ²v.
	variance, err := c.RelativeVariance(stop)
	if err != nil || math.IsInf(variance, 1) {
		return variance, err
	}
	meanSquared, err := c.integrate(c.breaks[:len(c.breaks)-2], func(s *slice) float64 {
		squared := func(logTime float64) float64 { return math.Pow(s.derivative(logTime), 2) }
		logWeight, factor := c.series.Factor.Tilted(2, s.exponent)
		return math.Exp(logWeight) / math.Cosh(s.z) * s.average(stop, factor, squared)
	})
	return variance + meanSquared + Accuracy*(variance+meanSquared+Least), err
}

var errInaccurate = errors.New("the share that this cut drops could not be computed accurately")

func (c *Coordinate) integrate(breaks []float64, f func(*slice) float64) (float64, error) {
	tolerance := Accuracy / 20
	left := 3000 // evaluations: ten times what is usual
	value, absErr := quad.Adaptive(func(z float64) float64 {
		left--
		if left < 0 || c.slice(z).inaccurate {
			return math.NaN()
		}
		return f(c.slice(z))
	}, breaks, tolerance, tolerance*Least)
	if !(absErr <= 2*tolerance*max(value, Least)) {
		return 0, errInaccurate
	}
	return max(value, 0), nil
}

// slice returns the slice at z, which the integrals of all the cuts share.
func (c *Coordinate) slice(z float64) *slice {
	known, ok := c.slices.Load(z)
	if !ok {
		known, _ = c.slices.LoadOrStore(z, c.newSlice(z))
	}
	return known.(*slice)
}
