package compare

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/crvsim/crvsim/crv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runCase(t *testing.T, c Case, opt RunOptions) RunResult {
	t.Helper()
	opt.Seed = 1
	result, err := c.Run(t.Context(), opt)
	require.NoError(t, err)
	return *result.Run
}

func verdictOf(r RunResult, name string) Verdict {
	for _, c := range r.Checks {
		if c.Name == name {
			return c.Verdict
		}
	}
	return ""
}

// Few draws and a coarse resolution keep the test quick, so some laws stay inconclusive.
func TestBuiltinSuiteFindsNothingWrong(t *testing.T) {
	for _, c := range BuiltinSuite().Cases {
		if c.Simulates() || c.HasData() {
			continue
		}
		c.Resolution, c.Draws = 0.3, 0
		r := runCase(t, c, RunOptions{Draws: 1000})
		assert.Equal(t, Pass, verdictOf(r, "cost"), "%+v", r)
		if r.Needed <= 1000 {
			assert.Equal(t, Pass, r.Verdict, "%+v", r)
		}
		assert.NotEqual(t, Fail, r.Verdict, "%+v", r)
	}
}

func TestClaims(t *testing.T) {
	for claim, want := range map[float64]Verdict{0.17606: Pass, 0.218: Fail, 0.16: Fail} {
		r := runCase(t, Case{Model: "compound:d=2,phi=5", Claim: &claim}, RunOptions{Draws: 1000})
		assert.Equal(t, want, r.Verdict, "claim %g: %+v", claim, r)
	}
}

func TestAnAnalyticValueFivePercentOffFails(t *testing.T) {
	const truth = 1.135115354068
	for _, claim := range []float64{0.95 * truth, 1.05 * truth} {
		r := runCase(t, Case{Model: "additive:d=3,z=0.5", Claim: &claim}, RunOptions{Draws: 1000})
		assert.Equal(t, Fail, verdictOf(r, "cost"), "claim %g", claim)
	}
}

func TestPairsWithNoFormulaAreTestedFromBothSides(t *testing.T) {
	for _, c := range []Case{
		{Model: "additive:d=3,z=0.5", Order: 3},
		{Model: "additive:d=2,z=0.5", Other: "thinned:d=2,keep=0.2", Order: 1},
		{Model: "compound:d=2,phi=1", Other: "additive:d=2,z=0.5,scale=1+2", Order: 1.5},
	} {
		r := runCase(t, c, RunOptions{Draws: 1500})
		assert.Equal(t, Pass, r.Verdict, "%+v", r)
		assert.Greater(t, *r.Bound, r.Lower)
		assert.Nil(t, r.Index)
		cost := r.Checks[slices.IndexFunc(r.Checks, func(c Check) bool { return c.Name == "cost" })]
		assert.Less(t, math.Abs(cost.Estimate-cost.Target)+cost.Margin, DefaultResolution*cost.Target, "%+v", c)
	}
}

func TestTooFewDrawsAreInconclusive(t *testing.T) {
	r := runCase(t, Case{Model: "additive:d=3,z=0.99,mass=0.1", Draws: 1000}, RunOptions{})
	assert.Equal(t, Inconclusive, r.Verdict)
	assert.EqualValues(t, 10_000, r.NeededDraws)
	assert.Equal(t, []string{"to test the laws takes 10000 draws, and this run made 1000"}, r.Findings)
	assert.Equal(t, Inconclusive, runCase(t, Case{Model: "comonotone", Draws: 1}, RunOptions{}).Verdict)
}

func TestAPassMeansThatTheCostWasTested(t *testing.T) {
	for words, c := range map[string]Case{
		"pairs of jumps":          {Model: "gamma", Other: "gamma:rate=2", Resolution: 1e-4},
		"too small to draw":       {Model: "gamma", Other: "gengamma:sigma=0.999", Order: 1},
		"numerical error":         {Model: "gamma", Other: "gamma:rate=1.000000001"},
		"the mass is too small":   {Model: "additive:z=0.5,mass=1e-6"},
		"too small to test":       {Model: "gamma:on=1;gamma:on=2,mass=1e-9"},
		"of a standard deviation": {Model: "gamma", Jumps: 2},
	} {
		c.Draws = 1000
		r := runCase(t, c, RunOptions{})
		assert.Equal(t, Inconclusive, r.Verdict, words)
		assert.Contains(t, strings.Join(r.Findings, "\n"), words)
	}
}

// Jumps near 1 round to 1, and their sums lose the distance from the end of the support.
func TestJumpsThatCrowdAtTheEndOfTheSupport(t *testing.T) {
	for _, c := range []Case{
		{Model: "clayton:theta=2,marginal=beta,c=0.35", Other: "comonotone"},
		{Model: "clayton:theta=2,marginal=beta,c=0.2", Other: "comonotone"},
		{Model: "clayton:theta=2,marginal=beta,c=0.1", Other: "comonotone:marginal=beta,c=20"},
		{Model: "additive:d=3,z=0.5,marginal=beta,c=0.0001", Other: "comonotone:d=3"},
		{Model: "beta:c=0.0001", Other: "beta:c=0.0001,mass=1.001"},
	} {
		r := runCase(t, c, RunOptions{Resolution: 0.2, Draws: 5000})
		assert.Equal(t, Pass, r.Verdict, "%+v", r)
	}
}

func TestTheBudgetHoldsAtAnyMass(t *testing.T) {
	for _, c := range []Case{
		{Model: "gamma:mass=1e9", Other: "gamma:mass=1e9,rate=2", Order: 1, Claim: new(5e8)},
		{Model: "additive:d=2,z=0.5,mass=1e7", Order: 1},
		{Model: "gamma:mass=1e-9", Other: "gamma:mass=1e-9,rate=2", Claim: new(0.25e-9)},
	} {
		r := runCase(t, c, RunOptions{})
		assert.Equal(t, Pass, r.Verdict, "%+v", r)
		assert.Contains(t, r.Findings[0], "times the mass")
		assert.True(t, math.IsNaN(r.Empirical))
	}
	// No one mass suits both of these.
	r := runCase(t, Case{Model: "gamma:mass=1e9", Other: "gamma"}, RunOptions{})
	assert.Equal(t, Inconclusive, r.Verdict)
	assert.Equal(t, Pass, verdictOf(r, "cost"))
	assert.Zero(t, r.Draws)
}

func TestEveryOrderOfTheManualRuns(t *testing.T) {
	for _, order := range []float64{60, 100} {
		cost := math.Gamma(order) / math.Exp2(order)
		r := runCase(t, Case{Model: "gamma", Other: "gamma:rate=2", Order: order, Claim: &cost, Draws: 1000}, RunOptions{})
		assert.Equal(t, Pass, r.Verdict, "%+v", r)
	}
}

func TestAMissingMomentIsNamed(t *testing.T) {
	heavy, err := crv.FromDensity("heavy", func(s float64) float64 { return 1 / (s * math.Pow(1+s, 3.5)) }, math.Inf(1))
	require.NoError(t, err)
	model, err := crv.Independent(heavy, 2)
	require.NoError(t, err)
	_, err = Run(t.Context(), model, crv.Model{}, RunOptions{})
	assert.ErrorContains(t, err, "needs a finite moment of order 4")
}

func TestAReferenceThatIsOffInTheSeventhDigitFails(t *testing.T) {
	off := func(x float64) *float64 { x *= 1 + 1e-7; return &x }
	reference := Reference{Cost: off(1.135115354068), Mean: off(1), Variance: off(1), Covariance: off(0.5)}
	r := runCase(t, Case{Model: "additive:d=3,z=0.5", Draws: 1000, Reference: reference}, RunOptions{})
	assert.Equal(t, Fail, r.Verdict)
	for _, name := range []string{"cost", "mean", "variance", "covariance"} {
		assert.Equal(t, Fail, verdictOf(r, "reference "+name), name)
	}
}

func TestCompleteDependence(t *testing.T) {
	r := runCase(t, Case{Model: "additive:d=3,z=1"}, RunOptions{})
	assert.Equal(t, Pass, r.Verdict, "%+v", r)
	assert.Equal(t, 1.0, *r.Index)
	claim := 1e-6
	assert.Equal(t, Fail, runCase(t, Case{Model: "additive:d=3,z=1", Claim: &claim}, RunOptions{}).Verdict)
}

func TestUnequalMeansNeedTheCorrectedBound(t *testing.T) {
	r := runCase(t, Case{Model: "gamma:mass=10", Other: "gamma:mass=10,rate=2"}, RunOptions{})
	assert.Equal(t, Pass, r.Verdict)
	assert.InDelta(t, math.Sqrt(2.5), r.Extended, 1e-10)
	assert.InDelta(t, math.Sqrt(27.5), r.Empirical, 0.05)
}

func TestAwkwardCasesPass(t *testing.T) {
	for _, c := range []Case{
		{Model: "gamma"},
		{Model: "comonotone:d=3", Other: "additive:d=3,z=0.2,marginal=beta,c=1,mass=2"},
		{Model: "gamma", Other: "gengamma:sigma=0.9", Order: 1},
		{Model: "gengamma:sigma=-2,mass=0.5", Other: "gamma", Order: 1.5},
		{Model: "beta:c=0.01", Other: "gamma", Order: 2.5},
		{Model: "gamma:mass=3", Other: "gamma:mass=3.00001", Order: 4},
		{Model: "additive:d=4,z=0.5,marginal=beta,c=0.01,mass=0.01"},
		{Model: "independent:d=2,rate=1e6,mass=300", Draws: 2000},
		{Model: "compound:d=40,phi=0.001,rate=1e-6"},
	} {
		r := runCase(t, c, RunOptions{Resolution: 0.3})
		assert.Equal(t, Pass, r.Verdict, "%+v", r)
	}
}

func TestAUsersDensityAndASumValidate(t *testing.T) {
	marginal, err := crv.FromDensity("gauss", func(s float64) float64 { return math.Exp(-s*s) / math.Pow(s, 1.2) }, math.Inf(1))
	require.NoError(t, err)
	own, err := crv.Additive(marginal, 3, 0.4)
	require.NoError(t, err)
	compound, err := crv.Parse("compound:d=3,phi=2")
	require.NoError(t, err)
	sum, err := crv.Sum(own, compound)
	require.NoError(t, err)
	for _, model := range []crv.Model{own, sum} {
		r, err := Run(t.Context(), model, crv.Model{}, RunOptions{Seed: 1, Resolution: 0.2, Draws: 5000})
		require.NoError(t, err)
		assert.Equal(t, Pass, r.Verdict, "%+v", r)
	}
}

func TestRunDoesNotDependOnWorkers(t *testing.T) {
	c := Case{Model: "compound:d=3,phi=1", Draws: 30_000}
	assert.Equal(t, runCase(t, c, RunOptions{Workers: 1}), runCase(t, c, RunOptions{Workers: 7}))
}

// The hierarchical vectors get much of their variance from rare large jumps of tiny root
// jumps. The sums of the beta scores have a law that is known to three digits only.
func TestRareLargeJumpsAndCoarseSumsPass(t *testing.T) {
	for _, c := range []Case{
		{Model: "hierarchical:alpha=1,root=gengamma,sigma=0.5", Order: 3},
		{Model: "hierarchical:alpha=1,root=gengamma,sigma=0.9", Order: 1.5},
		{Model: "hierarchical:alpha=1,root=gengamma,sigma=0.5"},
		{Model: "hierarchical:alpha=0.5,root=beta,c=50,mass=10"},
		{Model: "scored:scores=beta,a=5,b=2,directing=beta,c=0.5,mass=10"},
	} {
		r := runCase(t, c, RunOptions{Draws: 3000})
		assert.Equal(t, Pass, r.Verdict, "%+v", r)
	}
}
