package coupling_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/analytic/internal/coupling"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/jumppair"
)

func parse(t *testing.T, format string, args ...any) crv.Model {
	m, err := crv.Parse(fmt.Sprintf(format, args...))
	require.NoError(t, err)
	return m
}

// solve gives no floor, so the lower end comes from a potential.
func solve(t *testing.T, a, b crv.Model, order float64) *coupling.Solution {
	s, err := coupling.Solve(t.Context(), a, b, order, 0, coupling.Rough)
	require.NoError(t, err, "%v against %v", a, b)
	return s
}

func formula(t *testing.T, a, b crv.Model, order float64) float64 {
	r, err := analytic.Distance(t.Context(), a, b, order)
	require.NoError(t, err)
	require.Contains(t, r.Method, "formula")
	return r.Cost
}

func TestBracketHoldsEveryKnownAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float64) float64 { return low * math.Pow(high/low, random.Float64()) }
	marginal := func() string {
		return []string{
			fmt.Sprintf("gamma,rate=%g", between(0.3, 3)), fmt.Sprintf("beta,c=%g", between(0.3, 5)),
			fmt.Sprintf("gengamma,sigma=%g", 0.6-between(0.05, 2)),
		}[random.IntN(3)]
	}
	kernel := func(k, d int) string {
		return []string{
			fmt.Sprintf("additive:d=%d,z=%g,marginal=%s", d, between(0.1, 0.9), marginal()),
			fmt.Sprintf("compound:d=%d,phi=%g", d, between(0.2, 5)),
			fmt.Sprintf("thinned:d=%d,keep=%g,marginal=%s", d, between(0.1, 0.9), marginal()),
			fmt.Sprintf("scored:d=%d,scores=lognormal,sdlog=%g", d, between(0.2, 1)),
			fmt.Sprintf("hierarchical:d=%d,alpha=%g", d, between(0.3, 3)),
			fmt.Sprintf("clayton:d=%d,theta=%g", min(d, 3), between(0.3, 3)),
		}[k]
	}
	holds := func(a, b crv.Model, order, known, width float64) {
		s := solve(t, a, b, order)
		name := fmt.Sprintf("%v against %v at order %g", a, b, order)
		assert.LessOrEqual(t, s.Lower, known*(1+1e-9), name)
		assert.GreaterOrEqual(t, s.Upper, known*(1-1e-9), name)
		assert.Less(t, s.Upper-s.Lower, width*known, name)
	}
	for k := range 6 {
		order, d := between(1, 6), 2+random.IntN(5)
		// On a line, jumps are matched by rank.
		a, b := parse(t, "comonotone:d=%d,marginal=%s", d, marginal()), parse(t, "comonotone:d=%d,marginal=%s,mass=%g", d, marginal(), between(0.1, 10))
		holds(a, b, order, formula(t, a, b, order), 0.01)
		// So they are against a comonotone vector at order 2.
		a = parse(t, "%s", kernel(k, d))
		b = parse(t, "comonotone:d=%d,marginal=%s", a.Dim(), marginal())
		holds(a, b, 2, formula(t, a, b, 2), 0.05)
		// A dilation is optimal, and costs its share of the second moment.
		text, factor := kernel(k, 2), between(1.3, 3)
		a, b = parse(t, "%s", text), parse(t, "%s,scale=%g+%[2]g", text, factor)
		holds(a, b, 2, (factor-1)*(factor-1)*2*a.Marginal().Moment(2), 0.05)
	}
	// So is a stretch of one coordinate, and a dilation past the dimensions of a grid.
	holds(parse(t, "clayton:d=2,theta=2"), parse(t, "clayton:d=2,theta=2,scale=1+3"), 2, 4, 0.05)
	holds(parse(t, "compound:d=5,phi=1"), parse(t, "compound:d=5,phi=1,rate=2"), 2, 5.0/4, 0.03)
	// Here ∫s₁⁴ = 6 and ∫s₁²s₂² = 1.
	holds(parse(t, "compound:d=3,phi=1"), parse(t, "compound:d=3,phi=1,rate=2"), 4, (3*6+6*1)/16.0, 0.15)
	// At order 1, added mass comes from the origin. Thinned jumps move 1, 2 or 3 coordinates.
	holds(parse(t, "thinned:d=3,keep=0.5"), parse(t, "thinned:d=3,keep=0.5,mass=2"), 1, (3+3*math.Sqrt2+math.Sqrt(3))/4, 0.01)
	// Independent coordinates are transported one by one.
	holds(parse(t, "independent:d=100"), parse(t, "independent:d=100,marginal=beta,c=2"), 3, 100*formula(t, parse(t, "gamma"), parse(t, "beta:c=2"), 3), 0.01)
}

// Here most of the cost lies in rare large jumps. A dilation by 1.5 costs ∫‖s‖⁴/16.
func TestRareLargeJumpsAreCounted(t *testing.T) {
	for text, known := range map[string]float64{
		"hierarchical:alpha=0.01,d=3": 0.01149753, "hierarchical:alpha=0.01": 0.00765202, "hierarchical:alpha=0.03": 0.02390521,
		"scored:scores=lognormal,sdlog=1.5": 49251054.17, "scored:shape=0.01": 0.0459060,
	} {
		s := solve(t, parse(t, "%s", text), parse(t, "%s,scale=1.5", text), 4)
		assert.Less(t, s.Lower, known, text)
		assert.Greater(t, s.Upper, known, text)
		assert.Less(t, s.Upper, 1.1*known, text)
	}
}

func TestAFloorAboveTheCouplingIsAnError(t *testing.T) {
	_, err := coupling.Solve(t.Context(), parse(t, "gamma"), parse(t, "gamma:rate=2"), 2, 0.26, coupling.Rough)
	assert.ErrorContains(t, err, "cannot be bracketed")
}

func TestEqualModelsCostNothing(t *testing.T) {
	m := parse(t, "clayton:d=3,theta=1")
	assert.Zero(t, solve(t, m, m, 3).Upper)
}

// A tally sums a function over the bands, with the variance of that sum.
type tally struct{ sum, variance float64 }

func (s *tally) add(weight, value float64) {
	s.sum += weight * value
	s.variance += weight * value * weight * value
}

func (s tally) agrees(t *testing.T, want, slack float64, name string) {
	assert.InDelta(t, want, s.sum, 4*math.Sqrt(s.variance)+slack, name)
	assert.Less(t, math.Sqrt(s.variance), 0.06*want+1e-12, "too few pairs to test %s", name)
}

func TestDrawnPairsHaveTheirLawsAndCost(t *testing.T) {
	for _, texts := range [][2]string{
		{"additive:d=3,z=0.5,marginal=gengamma,sigma=0.6", "compound:d=3,phi=1"},
		{"clayton:d=3,theta=1", "blocks:sizes=2+1"},
		{"thinned:d=3,keep=0.4,scale=1+1+2", "hierarchical:d=3,alpha=2"},
		{"scored:d=12,scores=lognormal,sdlog=0.3", "additive:d=12,z=x"},
	} {
		const order = 1.5
		models := [2]crv.Model{parse(t, "%s", texts[0]), parse(t, "%s", texts[1])}
		s := solve(t, models[0], models[1], order)
		c, err := s.Coupling(t.Context())
		require.NoError(t, err)
		var cost, cube tally
		var mean, square, product [2]tally
		random, last := rand.New(rand.NewPCG(3, 4)), c.Dim-1
		for _, band := range c.Bands {
			count := 1000 + int(60_000*band.Rate*math.Pow(band.Norm(order), order)/s.Upper)
			draw, weight := band.NewDrawer(), band.Rate/float64(count)
			for range count {
				var jumps [2]jumppair.Jump
				draw(random, &jumps[0], &jumps[1])
				var x [2][12]float64
				var apartSq float64
				for side, jump := range jumps {
					for k, place := range jump.Places {
						x[side][place] = jump.Values[k]
					}
					mean[side].add(weight, x[side][last])
					square[side].add(weight, x[side][0]*x[side][0])
					product[side].add(weight, x[side][1]*x[side][last])
				}
				for i := range c.Dim {
					apartSq += (x[0][i] - x[1][i]) * (x[0][i] - x[1][i])
				}
				cost.add(weight, math.Pow(apartSq, order/2))
				cube.add(weight, math.Pow(apartSq, 1.5))
			}
		}
		for side, m := range models {
			mean[side].agrees(t, m.MarginalOf(last).Moment(1)-c.Rest[side].Mean[last], 0, "the mean of "+texts[side])
			square[side].agrees(t, m.Covariance(0, 0), c.Rest[side].Variance, "the variance of "+texts[side])
			product[side].agrees(t, m.Covariance(1, last), c.Rest[side].Variance, "a covariance of "+texts[side])
		}
		cost.agrees(t, s.Upper-c.RestCost[1], 2*s.Quadrature, "the cost against "+texts[1])
		bound, noise := math.Pow(s.Norm(3), 3), 4*math.Sqrt(cube.variance)
		assert.Greater(t, bound, cube.sum-noise, "Norm is an upper bound")
		assert.Less(t, bound, 1.1*cube.sum+noise, "Norm is sharp")
	}
}
