// Package laplace tests rows against the joint Laplace transform of a model.
package laplace

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
)

// exponentError bounds the relative error of a model's Laplace exponent.
const exponentError = 1e-9

// Check tests rows against the joint Laplace transform of the model, and
// returns the statistic that is furthest out. It fails correct rows with chance
// at most level. unseen bounds the variance that truncation took from each
// coordinate in exchange for its mean, and tailError the relative error of the
// Lévy measure that was simulated.
func Check(
	ctx context.Context, name string, model crv.Model, rows []float64, level float64,
	unseen func(coordinate int) float64, tailError float64, workers int,
) (verdict.Check, error) {
	const summation = 1e-11 // the rounding of a long series
	battery, err := New(ctx, []crv.Model{model}, func(_, i int) Allowance {
		return Allowance{Cut: math.Sqrt(unseen(i)), Exponent: tailError, Relative: summation, Absolute: 0x1p-1022}
	})
	if err != nil {
		return verdict.Check{}, err
	}
	results, err := battery.Evaluate(ctx, rows, battery.SideLevel(level), workers)
	if err != nil {
		return verdict.Check{}, err
	}
	return battery.Worst(name, results), nil
}

// A Battery holds every moment condition that is tested of a model on disjoint sets.
// It does not depend on the draws.
type Battery struct {
	Layout Layout
	Pairs  []Pair

	// sets is nil if the battery is FromExponent.
	sets []crv.Model
	// marginals holds the conditions of each column. Columns of one law share an entry.
	marginals []*marginal
	// total holds those of the columns' sum, each times its weight. It is nil for one column.
	total   *grid
	weights []float64

	// Conditions are built by plain arithmetic, so a fault is kept for the end.
	fault error
}

// A marginal holds the conditions of a column.
type marginal struct {
	// exponent is −log E exp(−λX). measure is its Lévy measure, unless the battery is FromExponent.
	exponent  func(lambda float64) float64
	measure   crv.Measure
	allowance Allowance
	limits    limits
	*grid
	// series is the measure's inverse tail at the times that matched uses, once it has.
	series []float64
}

// New builds the conditions of rows that hold each set's coordinates in turn. allowance
// says how exact the draws of a coordinate are; it must depend only on their law.
func New(ctx context.Context, sets []crv.Model, allowance func(set, coordinate int) Allowance) (*Battery, error) {
	b := &Battery{Layout: Layout{Dim: sets[0].Dim(), Sets: len(sets)}, sets: sets}
	var roles []*roles
	for s, set := range sets {
		if s > 0 && set.Homogeneous() && set.Equal(sets[s-1]) {
			roles, b.marginals = append(roles, roles[s-1]), append(b.marginals, b.marginals[(s-1)*set.Dim():]...)
			continue
		}
		roles = append(roles, newRoles(set))
		known := map[string]*marginal{}
		for i, role := range roles[s].alone {
			if known[role] == nil {
				known[role] = b.newMarginal(ctx, set.MarginalOf(i), allowance(s, i))
			}
			b.marginals = append(b.marginals, known[role])
		}
	}
	if len(b.marginals) > 1 {
		b.addTotal(func(lambda float64) float64 { return b.exponentOfSum(ctx, roles, lambda) })
		b.addPairs(ctx, roles)
	}
	return b, b.fault
}

// Alone builds the conditions of one variable with the given Lévy measure.
func Alone(ctx context.Context, m crv.Measure, allowance Allowance) *Battery {
	b := &Battery{Layout: Layout{Dim: 1, Sets: 1}}
	b.marginals = []*marginal{b.newMarginal(ctx, m, allowance)}
	return b
}

// guard computes an exponent, unless the work is cancelled or has gone wrong.
func (b *Battery) guard(ctx context.Context, exponent func() float64) float64 {
	b.fault = cmp.Or(b.fault, ctx.Err())
	if b.fault != nil {
		return math.NaN()
	}
	value := exponent()
	if !(value >= 0 && value < math.Inf(1)) {
		b.fault = fmt.Errorf("a Laplace exponent came out as %g, so the model's law cannot be checked", value)
	}
	return value
}

func (b *Battery) newMarginal(ctx context.Context, m crv.Measure, allowance Allowance) *marginal {
	column := b.marginalWith(ctx, m.LaplaceExponent, limitsOf(m), allowance)
	column.measure = m
	return column
}

func (b *Battery) marginalWith(ctx context.Context, exponent func(float64) float64, most limits, allowance Allowance) *marginal {
	allowance.Exponent += exponentError
	guarded := func(lambda float64) float64 { return b.guard(ctx, func() float64 { return exponent(lambda) }) }
	return &marginal{exponent: exponent, allowance: allowance, limits: most, grid: newGrid(guarded, most, allowance)}
}

// typicalJump returns the size of the jumps that carry most of the variance, which
// is 1/rate for the gamma measure, or zero if the tail is too heavy to say.
func typicalJump(m crv.Measure) float64 {
	jump := m.Moment(3) / m.Moment(2)
	// The next such ratio is at most twice this one if the tail is exponential. Under
	// lognormal scores both are far out in the tail, and this power brings them back.
	heaviness := max(1, m.Moment(4)/m.Moment(3)/jump/2)
	jump /= 2 * math.Pow(heaviness, 2.5)
	if jump < math.Inf(1) {
		return jump
	}
	return 0
}

// addTotal weights each coordinate by a power of two, so that one on a small
// scale still has a say in the sum. exponent is that of the weighted sum.
func (b *Battery) addTotal(exponent func(lambda float64) float64) {
	var allowance Allowance
	var limits limits
	for c, m := range b.marginals {
		weight := math.Exp2(math.Round(math.Log2(b.marginals[c%b.Layout.Dim].lambda() / b.marginals[0].lambda())))
		b.weights = append(b.weights, weight)
		allowance.Cut, allowance.Absolute = allowance.Cut+weight*m.allowance.Cut, allowance.Absolute+weight*m.allowance.Absolute
		allowance.Exponent = max(allowance.Exponent, m.allowance.Exponent)
		allowance.Relative = max(allowance.Relative, m.allowance.Relative)
		for r, most := range m.limits {
			if c == 0 || most/weight < limits[r] {
				limits[r] = most / weight
			}
		}
	}
	b.total = newGrid(exponent, limits, allowance)
}

// exponentOfSum adds up the exponents of the sets, which are independent.
func (b *Battery) exponentOfSum(ctx context.Context, roles []*roles, lambda float64) (sum float64) {
	lambdas := floats.ScaleTo(make([]float64, b.Layout.Dim), lambda, b.weights[:b.Layout.Dim])
	var exponent float64
	for s, set := range b.sets {
		if s == 0 || roles[s] != roles[s-1] {
			exponent = b.guard(ctx, func() float64 { return set.LaplaceExponent(lambdas) })
		}
		sum += exponent
	}
	return sum
}

// lambda returns the λ that suits the bulk of the law.
func (m *marginal) lambda() float64 { return m.grid[0].moments.u.lambda }

// Marginal returns the Lévy measure of a column, and the allowance of its draws.
func (b *Battery) Marginal(column int) (crv.Measure, Allowance) {
	return b.marginals[column].measure, b.marginals[column].allowance
}

// Classes returns the columns in groups that are known to have one law.
func (b *Battery) Classes() (classes [][]int) {
	numbers := map[*marginal]int{}
	for c, m := range b.marginals {
		if _, known := numbers[m]; !known {
			numbers[m] = len(classes)
			classes = append(classes, nil)
		}
		classes[numbers[m]] = append(classes[numbers[m]], c)
	}
	return classes
}

// variables counts the variables that have a grid: the columns, then their sum.
func (b *Battery) variables() int {
	if b.total == nil {
		return 1
	}
	return len(b.marginals) + 1
}

func (b *Battery) grid(column int) *grid {
	if column == len(b.marginals) {
		return b.total
	}
	return b.marginals[column].grid
}

// Size counts the statistics.
func (b *Battery) Size() int { return len(lambdaRules) * (degrees*b.variables() + len(b.Pairs)) }

// SideLevel divides a significance level equally among both sides of every statistic.
func (b *Battery) SideLevel(level float64) float64 { return level / float64(2*b.Size()) }
