// Package weights tests normalised weights against their exact moments. A set's weight is its
// measure over X, the total of the coordinate.
//
// Write X⁻ᵏ = ∫ uᵏ e^(−uX) d(log u) / Γ(k). Under the
// tilt e^(−uX), the measure of a set, times u, has the cumulants
// gⱼ(u) = ∫ (us)ʲ e^(−us) dν. So a moment of the set's weight is one integral of
// a polynomial in them against e^(−ψ(u)), and so is one of the atoms' squared weights.
package weights

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/compare/internal/catoni"
	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/verdict"
)

// A Coordinate holds what the columns of one marginal share. It is safe for concurrent use.
type Coordinate struct {
	measure crv.Measure
	mass    series.Factor
	once    sync.Once
	rule    rule
	ok      bool
	table   [][4]float64 // g₁ to g₄, at each node of the rule
}

// NewCoordinate returns the coordinate with a Lévy measure on the whole space, times the factor of its mass.
func NewCoordinate(whole crv.Measure, mass series.Factor) *Coordinate {
	return &Coordinate{measure: whole, mass: mass}
}

// A Column is a number in each draw, for one coordinate: the weight of a set or,
// with Squares, the sum of the atoms' squared weights.
type Column struct {
	Name string
	*Coordinate
	Squares bool
	// The set's Lévy measure is Set or, if that is nil, Share times the coordinate's.
	Set    *crv.Measure
	Share  float64
	Values []float64
	// Cut is the tolerance to which the draws were truncated, and Rounding bounds a value's error.
	Cut, Rounding float64
}

// A Result holds the statistic that is furthest out.
type Result struct {
	verdict.Statistic
	// MassFactor, unless it is zero, is a factor on the mass at which the moments would pass.
	MassFactor float64
	// Mass returns the smallest relative error in the mass that a sample so many times as
	// large would catch 9 times in 10, or 1 if there is none.
	Mass func(times float64) float64
}

// Test tests each column's mean and, for a set, its variance. The result is nil
// if no column's moments can be computed.
func Test(ctx context.Context, columns []Column, level float64, workers int) (*Result, error) {
	var all []*momentTest
	sideLevel := level / float64(4*len(columns))
	err := blocks.Run(ctx, len(columns), workers, func() blocks.Worker {
		return func(c int) func() error {
			some := columns[c].statistics(ctx, sideLevel)
			return func() error {
				all = append(all, some...)
				return nil
			}
		}
	})
	if err != nil || len(all) == 0 {
		return nil, err
	}
	worst := verdict.Furthest(all)
	r := &Result{Statistic: worst.Statistic}
	r.Note = fmt.Sprintf("worst of %d tests: the %s", len(all), worst)
	if r.Failed() {
		r.Finding = fmt.Sprintf("the %s is %.4g, for %.4g in the model", worst, worst.Estimate, worst.Target)
		r.MassFactor = massFit(worst, all)
	}
	r.Mass = func(times float64) float64 {
		return laplace.SmallestCaught(func(size float64) bool {
			return slices.ContainsFunc(all, func(s *momentTest) bool {
				return s.catches(1+size, times) && s.catches(1/(1+size), times)
			})
		})
	}
	return r, nil
}

// massFit returns the factor on the mass at which all statistics would pass, or zero if there is none.
func massFit(worst *momentTest, all []*momentTest) float64 {
	const widest = 2
	gap := func(s *momentTest, logFactor float64) float64 {
		mean, _ := s.law(math.Exp(logFactor))
		return s.Estimate - mean
	}
	// More mass makes the weights more even.
	fit := roots.Crossing(func(logFactor float64) float64 { return gap(worst, logFactor) }, 0, -widest, widest)
	if slices.ContainsFunc(all, func(s *momentTest) bool { return !(math.Abs(gap(s, fit)) < s.Margin) }) {
		return 0
	}
	return math.Exp(fit)
}

// A momentTest tests the mean of a column's values, or of their squared distances from a centre.
type momentTest struct {
	*Column
	table      [][4]float64
	ofVariance bool
	centre     float64

	// For correct draws, the mean is within bias of Target, and the root mean
	// square about that is at most spread.
	bias, spread, sideLevel float64
	verdict.Statistic
}

func (s *momentTest) String() string {
	if s.ofVariance {
		return "variance of " + s.Name
	}
	return "mean of " + s.Name
}

// law returns the statistic's mean and variance in one draw, with the mass multiplied by a factor.
func (s *momentTest) law(factor float64) (mean, variance float64) {
	m, c := s.rule.moments(s.table, factor), s.centre
	mean, square := m.squares[1], m.squares[2]
	if w := m.weight; s.ofVariance {
		mean, square = w[2]-2*c*w[1]+c*c, w[4]-4*c*w[3]+6*c*c*w[2]-4*c*c*c*w[1]+c*c*c*c
		square += 16 * s.rule.err * w[4] // sixteen terms cancel, none above E w⁴
	} else if !s.Squares {
		mean, square = w[1], w[2]
	}
	return mean, square*(1+4*s.rule.err) - mean*mean
}

func (c *Column) statistics(ctx context.Context, sideLevel float64) []*momentTest {
	const allowance = 4 // tolerances: a weight is a ratio, and so has two errors
	c.once.Do(func() {
		c.rule, c.ok = newRule(ctx, c.measure, c.mass)
		if c.ok {
			c.table = c.rule.tabulate(c.measure)
		}
	})
	if !c.ok {
		return nil
	}
	rule, table := c.rule, slices.Clone(c.table)
	if c.Set != nil {
		table = rule.tabulate(*c.Set)
	} else if !c.Squares {
		for i := range table {
			floats.Scale(c.Share, table[i][:])
		}
	}
	mean := &momentTest{Column: c, table: table, sideLevel: sideLevel}
	centre, variance := mean.law(1)
	deviation, cut := math.Sqrt(variance), allowance*c.Cut
	if c.Squares {
		mean.estimate(centre, deviation, (cut+rule.err)*math.Hypot(centre, deviation)+c.Rounding)
		return []*momentTest{mean}
	}
	mean.estimate(centre, deviation, cut*deviation+c.Rounding+rule.err*centre)

	varianceTest := &momentTest{Column: c, table: table, ofVariance: true, centre: centre, sideLevel: sideLevel}
	second, variance := varianceTest.law(1)
	// By Minkowski's inequality, in the fourth mean.
	size := math.Pow(variance+second*second, 0.25)
	moved := cut*size + c.Rounding
	varianceTest.estimate(second, math.Sqrt(variance), moved*(2*size+moved)+4*rule.err*(second+centre*centre))
	return []*momentTest{mean, varianceTest}
}

// estimate takes Catoni's estimate, for values that may have been moved by a root mean square of bias.
func (s *momentTest) estimate(mean, deviation, bias float64) {
	s.bias, s.spread = bias, deviation+bias
	test, sum := catoni.New(mean, s.spread*s.spread, len(s.Values), s.sideLevel), 0.0
	for _, x := range s.Values {
		if s.ofVariance {
			x = (x - s.centre) * (x - s.centre)
		}
		sum += test.Score(x)
	}
	s.Statistic = verdict.Statistic{Estimate: test.Estimate(sum), Target: mean, Margin: test.Margin() + bias}
}

// catches reports whether exact draws at another mass would fail, 9 times in 10.
func (s *momentTest) catches(factor, times float64) bool {
	n := int(times * float64(len(s.Values)))
	mean, variance := s.law(factor)
	gap, margin := math.Abs(mean-s.Target), catoni.Margin(s.spread*s.spread, n, s.sideLevel)
	return gap-catoni.Deviation(margin/s.spread/s.spread, variance+gap*gap, n, verdict.Miss) > margin+s.bias
}
