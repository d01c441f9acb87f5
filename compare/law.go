package compare

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/crv"
)

// lawExponentError bounds the relative error of a model's Laplace exponent.
const lawExponentError = 1e-9

// lawCheck tests rows against the joint Laplace transform of the model, and
// returns the statistic that is furthest out. It fails correct rows with chance
// at most level. unseen bounds the variance that truncation took from each
// coordinate in exchange for its mean, and tailError the relative error of the
// Lévy measure that was simulated.
func lawCheck(ctx context.Context, name string, model crv.Model, rows []float64, level, unseen, tailError float64, workers int) (Check, error) {
	const summation = 1e-11 // the rounding of a long series
	battery, err := newLawBattery(ctx, model, lawSlack{unseen: unseen, exponent: tailError, relative: summation, absolute: 0x1p-1022})
	if err != nil {
		return Check{}, err
	}
	readings, err := battery.read(ctx, rows, battery.sideLevel(level), workers)
	if err != nil {
		return Check{}, err
	}
	return lawWorst(name, readings), nil
}

// A lawBattery holds every probe of a model. It does not depend on the draws.
type lawBattery struct {
	dim int
	// marginal probes each coordinate, and total their sum. In one dimension
	// total is nil.
	marginal, total *lawLadder
	pairs           []lawPair
}

// A lawPair is two coordinates and their probes. Pairs with the same law share
// a class.
type lawPair struct {
	i, j  int
	class *lawClass
}

// A lawClass holds the probes of a pair at every rung.
type lawClass [len(lawRungs)]lawJoint

func newLawBattery(ctx context.Context, model crv.Model, slack lawSlack) (*lawBattery, error) {
	slack.exponent += lawExponentError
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
	joint := func(lambda []float64) float64 {
		return guard(func() float64 { return model.LaplaceExponent(lambda) })
	}

	d, marginal := model.Dim(), model.Marginal()
	jump := lawJump(marginal)
	b := &lawBattery{dim: d}
	b.marginal = newLawLadder(func(lambda float64) float64 {
		return guard(func() float64 { return marginal.LaplaceExponent(lambda) })
	}, jump, slack)
	if d == 1 {
		return b, fault
	}
	slack.unseen *= float64(d) * float64(d)
	slack.absolute *= float64(d)
	b.total = newLawLadder(func(lambda float64) float64 { return joint(slices.Repeat([]float64{lambda}, d)) }, jump, slack)
	b.addPairs(model, joint)
	return b, fault
}

// lawJump returns the size of the jumps that carry most of the variance, which
// is 1/rate for the gamma measure, or zero if the tail is too heavy to say.
func lawJump(m crv.Measure) float64 {
	if jump := m.Moment(3) / m.Moment(2) / 2; jump < math.Inf(1) {
		return jump
	}
	return 0
}

// addPairs pairs each coordinate with the next few round a ring. That makes all
// pairs up to seven coordinates, and keeps the work linear above.
func (b *lawBattery) addPairs(model crv.Model, exponent func([]float64) float64) {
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
	classes := map[string]*lawClass{}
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
				classes[key] = new(lawClass)
				lambda := make([]float64, b.dim)
				for r := range lawRungs {
					classes[key][r] = newLawJoint(b.marginal[r].moments, func(first, second float64) float64 {
						lambda[i], lambda[j] = first, second
						return exponent(lambda)
					})
				}
			}
			b.pairs = append(b.pairs, lawPair{i, j, classes[key]})
		}
	}
}

// columns counts the variables that have a ladder: the coordinates, then their sum.
func (b *lawBattery) columns() int {
	if b.total == nil {
		return b.dim
	}
	return b.dim + 1
}

func (b *lawBattery) ladder(column int) *lawLadder {
	if column == b.dim {
		return b.total
	}
	return b.marginal
}

// size counts the statistics.
func (b *lawBattery) size() int { return len(lawRungs) * (lawDegree*b.columns() + len(b.pairs)) }

// sideLevel shares a level equally among both sides of every statistic.
func (b *lawBattery) sideLevel(level float64) float64 { return level / float64(2*b.size()) }

// A lawKind says what a statistic looks at.
type lawKind int

const (
	lawOfCoordinate lawKind = iota
	lawOfPair
	lawOfSum
)

// A lawReading is the outcome of one statistic, in its probe's unit.
type lawReading struct {
	kind lawKind
	// i is the coordinate, and j the second of a pair.
	i, j         int
	rung, degree int
	lambda       float64
	// The estimate is target + gap.
	target, gap, margin float64
}

// excess is the gap in margins. A NaN is further out than anything.
func (r lawReading) excess() float64 {
	if math.IsNaN(r.gap) {
		return math.Inf(1)
	}
	return math.Abs(r.gap) / r.margin
}

func (r lawReading) check(name string) Check {
	return judge(name, r.target+r.gap, r.target, r.margin, TwoSided)
}

func (r lawReading) String() string {
	if r.kind == lawOfPair {
		return fmt.Sprintf("correlation of exp(−λX) between coordinates %d and %d at λ = %.3g", r.i+1, r.j+1, r.lambda)
	}
	subject := "the sum"
	if r.kind == lawOfCoordinate {
		subject = fmt.Sprintf("coordinate %d", r.i+1)
	}
	feature := [lawDegree]string{"size", "spread", "skewness"}[r.degree-1]
	return fmt.Sprintf("%s of %s at λ = %.3g, in standard deviations", feature, subject, r.lambda)
}

// lawFurthest returns the first of the readings that are furthest out.
func lawFurthest(readings []lawReading) lawReading {
	return slices.MaxFunc(readings, func(a, b lawReading) int { return cmp.Compare(a.excess(), b.excess()) })
}

// lawWorst sums up readings as the check of the one that is furthest out.
func lawWorst(name string, readings []lawReading) Check {
	if len(readings) == 0 {
		return Check{Name: name, Side: TwoSided, Verdict: Inconclusive, Note: "truncation and rounding could hide any error"}
	}
	worst := lawFurthest(readings)
	check := worst.check(name)
	check.Note = fmt.Sprintf("worst of %d: %s", len(readings), worst)
	return check
}
