// Package law tests rows against the joint Laplace transform of a model.
package law

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
)

// exponentError bounds the relative error of a model's Laplace exponent.
const exponentError = 1e-9

// Check tests rows against the joint Laplace transform of the model, and
// returns the statistic that is furthest out. It fails correct rows with chance
// at most level. unseen bounds the variance that truncation took from each
// coordinate in exchange for its mean, and tailError the relative error of the
// Lévy measure that was simulated.
func Check(ctx context.Context, name string, model crv.Model, rows []float64, level, unseen, tailError float64, workers int) (verdict.Check, error) {
	const summation = 1e-11 // the rounding of a long series
	battery, err := New(ctx, model, Slack{Unseen: unseen, Exponent: tailError, Relative: summation, Absolute: 0x1p-1022})
	if err != nil {
		return verdict.Check{}, err
	}
	readings, err := battery.Read(ctx, rows, battery.sideLevel(level), workers)
	if err != nil {
		return verdict.Check{}, err
	}
	return Worst(name, readings), nil
}

// A Battery holds every probe of a model. It does not depend on the draws.
type Battery struct {
	model crv.Model
	dim   int
	// marginal probes each coordinate, and total their sum. In one dimension
	// total is nil.
	marginal, total *ladder
	Pairs           []Pair
}

// A Pair is two coordinates and their probes. Pairs with the same law share
// a class.
type Pair struct {
	I, J  int
	class *class
}

// A class holds the probes of a pair at every rung.
type class [len(rungs)]joint

// New builds the probes of a model, for draws as exact as the slack says.
func New(ctx context.Context, model crv.Model, slack Slack) (*Battery, error) {
	slack.Exponent += exponentError
	var fault error
	// Probes are built by plain arithmetic, so a fault is kept for the end.
	guard := func(exponent func() float64) float64 {
		if fault == nil {
			fault = ctx.Err()
		}
		if fault != nil {
			return math.NaN()
		}
		value := exponent()
		if !(value >= 0) {
			fault = fmt.Errorf("a Laplace exponent of %s came out as %g, so its law cannot be checked", model, value)
		}
		return value
	}
	exponent := func(lambda []float64) float64 {
		return guard(func() float64 { return model.LaplaceExponent(lambda) })
	}

	d, marginal := model.Dim(), model.Marginal()
	jump := typicalJump(marginal)
	b := &Battery{model: model, dim: d}
	b.marginal = newLadder(func(lambda float64) float64 {
		return guard(func() float64 { return marginal.LaplaceExponent(lambda) })
	}, jump, slack)
	if d == 1 {
		return b, fault
	}
	slack.Unseen *= float64(d) * float64(d)
	slack.Absolute *= float64(d)
	b.total = newLadder(func(lambda float64) float64 { return exponent(slices.Repeat([]float64{lambda}, d)) }, jump, slack)
	b.addPairs(model, exponent)
	return b, fault
}

// Rescaled builds the probes of factor·X alone, where X has the Lévy measure mass·m.
func Rescaled(m crv.Measure, factor, mass float64, slack Slack) *Battery {
	slack.Unseen *= mass * factor * factor
	exponent := func(lambda float64) float64 { return mass * m.LaplaceExponent(factor*lambda) }
	return &Battery{dim: 1, marginal: newLadder(exponent, factor*typicalJump(m), slack)}
}

// typicalJump returns the size of the jumps that carry most of the variance, which
// is 1/rate for the gamma measure, or zero if the tail is too heavy to say.
func typicalJump(m crv.Measure) float64 {
	if jump := m.Moment(3) / m.Moment(2) / 2; jump < math.Inf(1) {
		return jump
	}
	return 0
}

// addPairs pairs each coordinate with the next few round a ring. That makes all
// pairs up to seven coordinates, and keeps the work linear above.
func (b *Battery) addPairs(model crv.Model, exponent func([]float64) float64) {
	const neighbours = 3
	// Two pairs have the same law if the same parts hold them together.
	parts := model.Parts()
	groupOf := make([][]int, len(parts))
	for p, part := range parts {
		groupOf[p] = make([]int, b.dim)
		for g, group := range part.Groups {
			for _, i := range group {
				groupOf[p][i] = g + 1 // zero is for a coordinate that the part leaves out
			}
		}
	}
	classes := map[string]*class{}
	for i := range b.dim {
		for j := i + 1; j < b.dim; j++ {
			if min(j-i, b.dim+i-j) > neighbours {
				continue
			}
			together := make([]bool, len(parts))
			for p := range parts {
				together[p] = groupOf[p][i] > 0 && groupOf[p][i] == groupOf[p][j]
			}
			key := fmt.Sprint(together)
			if classes[key] == nil {
				classes[key] = new(class)
				lambda := make([]float64, b.dim)
				for r := range rungs {
					classes[key][r] = newJoint(b.marginal[r].moments, func(first, second float64) float64 {
						lambda[i], lambda[j] = first, second
						return exponent(lambda)
					})
				}
			}
			b.Pairs = append(b.Pairs, Pair{i, j, classes[key]})
		}
	}
}

// columns counts the variables that have a ladder: the coordinates, then their sum.
func (b *Battery) columns() int {
	if b.total == nil {
		return b.dim
	}
	return b.dim + 1
}

func (b *Battery) ladder(column int) *ladder {
	if column == b.dim {
		return b.total
	}
	return b.marginal
}

// Size counts the statistics.
func (b *Battery) Size() int { return len(rungs) * (degrees*b.columns() + len(b.Pairs)) }

// sideLevel shares a level equally among both sides of every statistic.
func (b *Battery) sideLevel(level float64) float64 { return level / float64(2*b.Size()) }

// A Kind says what a statistic looks at.
type Kind int

// The kinds of statistic.
const (
	OfCoordinate Kind = iota
	OfPair
	OfSum
)

// A Reading is the outcome of one statistic, in its probe's unit.
type Reading struct {
	Kind Kind
	// I is the coordinate, and J the second of a pair.
	I, J         int
	Rung, Degree int
	Lambda       float64
	// The estimate is Target + Gap.
	Target, Gap, Margin float64
}

// Excess is the gap in margins. A NaN is further out than anything.
func (r Reading) Excess() float64 {
	if math.IsNaN(r.Gap) {
		return math.Inf(1)
	}
	return math.Abs(r.Gap) / r.Margin
}

// Failed reports whether the gap is beyond the margin.
func (r Reading) Failed() bool { return !(r.Excess() <= 1) }

func (r Reading) check(name string) verdict.Check {
	return verdict.Judge(name, r.Target+r.Gap, r.Target, r.Margin, verdict.TwoSided)
}

func (r Reading) String() string {
	if r.Kind == OfPair {
		return fmt.Sprintf("correlation of exp(−λX) between coordinates %d and %d at λ = %.3g", r.I+1, r.J+1, r.Lambda)
	}
	subject := "the sum"
	if r.Kind == OfCoordinate {
		subject = fmt.Sprintf("coordinate %d", r.I+1)
	}
	feature := [degrees]string{"size", "spread", "skewness"}[r.Degree-1]
	return fmt.Sprintf("%s of %s at λ = %.3g, in standard deviations", feature, subject, r.Lambda)
}

// Furthest returns the first of the readings that are furthest out.
func Furthest(readings []Reading) Reading {
	return slices.MaxFunc(readings, func(a, b Reading) int { return cmp.Compare(a.Excess(), b.Excess()) })
}

// Worst sums up readings as the check of the one that is furthest out.
func Worst(name string, readings []Reading) verdict.Check {
	if len(readings) == 0 {
		return verdict.Check{Name: name, Side: verdict.TwoSided, Verdict: verdict.Inconclusive, Note: "truncation and rounding could hide any error"}
	}
	worst := Furthest(readings)
	check := worst.check(name)
	check.Note = fmt.Sprintf("worst of %d: %s", len(readings), worst)
	return check
}
