package sim

import (
	"fmt"
	"math"
	"testing"

	"github.com/crvsim/crvsim/internal/divisible"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// mills is Φ(−z)/φ(z), by its continued fraction where both underflow.
func mills(z float64) float64 {
	if z < 20 {
		return math.Erfc(z/math.Sqrt2) / 2 * math.Sqrt(2*math.Pi) * math.Exp(z*z/2)
	}
	return 1 / (z + 1/(z+2/(z+3/(z+4/(z+5/z)))))
}

// waldTails returns the chances below and above x under the inverse Gaussian law of
// mean m and shape 2m²: the total of gengamma at σ = 1/2 and mass m.
func waldTails(m, x float64) (below, above float64) {
	near, far := (x-m)*math.Sqrt(2/x), (x+m)*math.Sqrt(2/x)
	second := math.Exp(-near*near/2) / math.Sqrt(2*math.Pi) * mills(far)
	return math.Erfc(-near/math.Sqrt2)/2 + second, math.Erfc(near/math.Sqrt2)/2 - second
}

// exactQuantiles returns the quantile function of a total, for σ = 0 or 1/2.
func exactQuantiles(sigma, mass float64) func(u float64) float64 {
	if sigma == 0 {
		return variate.NewGamma(mass).Quantile
	}
	return func(u float64) float64 {
		return mass * math.Exp(roots.Crossing(func(y float64) float64 {
			below, above := waldTails(mass, mass*math.Exp(y))
			if u < 0.5 {
				return below/u - 1
			}
			return 1 - above/(1-u)
		}, 0, -50, 50))
	}
}

// With next to no jump left to the series, the table is the whole law.
func TestTabulatedErrorCoversTheTrueOne(t *testing.T) {
	for _, sigma := range []float64{0, 0.5} {
		for _, mass := range []float64{0.01, 0.3, 2.3, 31, 300, 2000, 7300, 4e4, 1e6} {
			label := fmt.Sprintf("gengamma:sigma=%g,mass=%g", sigma, mass)
			m, exact := mustParse(t, label).Marginal(), exactQuantiles(sigma, mass)
			deviation := math.Sqrt(m.Moment(2))
			r := sumAccuracy{tolerance: 1e-3, steps: 1, mean: 1, allowed: 6e-4 * deviation}
			q, e, ok := divisible.Tabulate(m, m.InverseTail(1e-18), 6e-4, r.excess)
			require.True(t, ok, label)
			absolute, squared := 0.0, 0.0
			const step = 0.1
			for logit := -32 + step/2; logit < 32; logit += step {
				u := 1 / (1 + math.Exp(-logit))
				want, got := exact(u), q.At(u-math.Round(u))
				gap := math.Abs(got - want)
				absolute, squared = absolute+step*u*(1-u)*gap, squared+step*u*(1-u)*gap*gap
				// A share of the value, or of the way from the mean: the tolerance down to a
				// chance of 1e-6, then 1% to 1e-9, and 15% where the table is extrapolated.
				allowed := 6e-4
				if math.Abs(logit) > 21 {
					allowed = 0.15
				} else if math.Abs(logit) > 14 {
					allowed = 0.01
				}
				require.LessOrEqual(t, gap, allowed*min(want, deviation+math.Abs(want-mass))+1e-300, "%s at %g", label, u)
			}
			assert.Less(t, absolute, e.W1, label)
			assert.Less(t, math.Sqrt(squared), e.W2, label)
		}
	}
}

// A total is below the cut only if the series has no jump, so there the table that
// the sampler uses has known quantiles.
func TestDefaultTableHasTheQuantilesBelowItsCut(t *testing.T) {
	for _, sigma := range []float64{0, 0.5} {
		for _, mass := range []float64{0.01, 1, 4} {
			label := fmt.Sprintf("gengamma:sigma=%g,mass=%g", sigma, mass)
			m, exact := mustParse(t, label), exactQuantiles(sigma, mass)
			s, err := New(m, Options{FixedSeed: true})
			require.NoError(t, err)
			cut := s.sets[0].cut.(*thresholdCut).parts[0]
			largest := m.Marginal().InverseTail(cut.jumps)
			for logit := -14.0; logit < 14; logit += 0.13 {
				u := 1 / (1 + math.Exp(-logit))
				if want := exact(u * math.Exp(-cut.jumps)); want < 0.95*largest {
					require.InDelta(t, want, cut.remainder.(tabulatedSum).quantiles.At(u), 1e-4*want+1e-300, "%s at %g", label, u)
				}
			}
		}
	}
}

func TestTotalsCostTheSameAtAnyMass(t *testing.T) {
	for _, mass := range []float64{0.01, 31, 1e6} {
		for text, cdf := range map[string]func(float64) float64{
			"gengamma:sigma=0.5":             func(x float64) float64 { below, _ := waldTails(mass, x); return below },
			"gengamma:sigma=0.95":            nil,
			"stable-beta:c=1,sigma=0.3":      nil,
			"additive:d=3,z=0.5,scale=1+2+3": nil,
		} {
			m := mustParse(t, fmt.Sprintf("%s,mass=%g", text, mass))
			s, err := New(m, Options{Seed: 1})
			require.NoError(t, err)
			assert.True(t, s.ByLaw(), m)
			assert.Less(t, s.JumpsPerDraw(), 1.0, m)
			assert.Less(t, s.RelativeError(), DefaultTolerance, m)
			rows, err := s.Sample(t.Context(), 100_000)
			require.NoError(t, err)
			last := column(rows, m.Dim(), m.Dim()-1)
			marginal := m.MarginalOf(m.Dim() - 1)
			mean, variance := stat.MeanVariance(last, nil)
			assert.InDelta(t, marginal.Moment(1), mean, 5*math.Sqrt(marginal.Moment(2)/1e5), m)
			assert.InDelta(t, marginal.Moment(2), variance, 5*math.Sqrt((marginal.Moment(4)+2*variance*variance)/1e5), m)
			if cdf != nil {
				assertLaw(t, last, cdf, m.String())
			}
		}
	}
}

func TestFiniteActivityKeepsItsAtomAtZero(t *testing.T) {
	s, err := New(mustParse(t, "gengamma:sigma=-1,mass=3"), Options{Seed: 1})
	require.NoError(t, err)
	require.True(t, s.ByLaw())
	rows, err := s.Sample(t.Context(), 100_000)
	require.NoError(t, err)
	zeros := 0.0
	for _, x := range rows {
		if x == 0 {
			zeros++
		}
	}
	assert.InDelta(t, 1e5*math.Exp(-3), zeros, 5*math.Sqrt(1e5*math.Exp(-3)))
}

// A Poisson number of Gamma(0.1) jumps has a sum that spreads over fifty decades.
func TestDefaultTableReachesFarDown(t *testing.T) {
	m := mustParse(t, "gengamma:sigma=-0.1")
	s, err := New(m, Options{FixedSeed: true})
	require.NoError(t, err)
	cut, rate := s.sets[0].cut.(*thresholdCut).parts[0], m.Marginal().Activity()
	require.NotNil(t, cut.remainder)
	below := func(x float64) (sum float64) {
		for n := 1.0; n < 60; n++ {
			sum += distuv.Poisson{Lambda: rate}.Prob(n) * mathext.GammaIncReg(n/10, x)
		}
		return (sum + math.Exp(-rate)) * math.Exp(cut.jumps)
	}
	for logX := -100.0; logX < 1; logX += 0.37 {
		x := math.Exp(logX)
		require.InEpsilon(t, x, cut.remainder.(tabulatedSum).quantiles.At(below(x)), 1e-4)
	}
}

func TestShortSeriesOfASumHasATable(t *testing.T) {
	m := mustParse(t, "gamma:rate=1+9*x,mass=0.001")
	s, err := New(m, Options{Seed: 1})
	require.NoError(t, err)
	require.True(t, s.ByLaw())
	rows, err := s.Sample(t.Context(), 100_000)
	require.NoError(t, err)
	assertLaplace(t, m, rows, []float64{1e40})
}

// Where no table meets the tolerance, the series does.
func TestLawGivesWayToTheSeries(t *testing.T) {
	for text, tolerance := range map[string]float64{"beta:c=1": 1e-9, "beta:c=1e-3,mass=5": 1e-3} {
		s, err := New(mustParse(t, text), Options{Truncation: Truncation{Tolerance: tolerance}, FixedSeed: true})
		require.NoError(t, err)
		assert.False(t, s.ByLaw(), text)
		assert.LessOrEqual(t, s.RelativeError(), tolerance, text)
	}
}

// Given a Gamma(1) root total S, a coordinate is Gamma(S), and is below x ≪ 1 with
// chance ∫ e^−s xˢ/Γ(1+s) ds: a law that spreads over hundreds of decades.
func TestHierarchicalTotalsKeepTheirSmallValues(t *testing.T) {
	const n, step = 100_000, 1e-4
	rows := mustSample(t, "hierarchical:d=2,alpha=1", Options{Seed: 1}, n/2)
	for _, x := range []float64{1e-8, 1e-40, 1e-250} {
		want, got := 0.0, 0.0
		for s := step / 2; s < 3; s += step {
			want += step * math.Exp(-s) * math.Pow(x, s) / math.Gamma(1+s)
		}
		for _, value := range rows {
			if value < x {
				got += 1.0 / n
			}
		}
		assert.InDelta(t, want, got, 5*math.Sqrt(2*want/n), "below %g", x)
	}
}

func TestToleranceHoldsForEachCoordinate(t *testing.T) {
	// One threshold for both would have to suit the first's tiny values and the second's many jumps.
	terms := []string{"gamma:mass=0.01", "gengamma:sigma=0.6,rate=1e6", "gengamma:sigma=-1"}
	for _, cut := range []Truncation{{}, {Mean: true}} {
		together, err := New(mustParse(t, terms[0]+",on=1;"+terms[1]+",on=2;"+terms[2]+",on=3"), Options{Truncation: cut, FixedSeed: true})
		require.NoError(t, err)
		assert.LessOrEqual(t, together.RelativeError(), DefaultTolerance*(1+1e-9))
		apart := 0.0
		for _, term := range terms {
			s, err := New(mustParse(t, term), Options{Truncation: cut, FixedSeed: true})
			require.NoError(t, err)
			apart += s.JumpsPerDraw()
		}
		assert.InEpsilon(t, apart, together.JumpsPerDraw(), 1e-6)
	}
}

// Nearly all the jumps are within rounding of 1. By a series of every jump above 1e-9, 87%
// of the totals are within 0.01 of a whole number; a smooth law has 2% there.
func TestTotalsKeepTheirComb(t *testing.T) {
	const text, n = "beta:c=0.0001,mass=150", 4000
	nearWhole := func(cut Truncation) (share float64) {
		for _, x := range mustSample(t, text, Options{Truncation: cut, Seed: 1}, n) {
			if math.Abs(x-math.Round(x)) < 0.01 {
				share += 1.0 / n
			}
		}
		return share
	}
	assert.InDelta(t, 0.87, nearWhole(Truncation{Threshold: 1e-9}), 0.03)
	assert.InDelta(t, 0.87, nearWhole(Truncation{}), 0.03)
}

// At σ = −100 the total of n jumps is Gamma(100·n), so the teeth fade as the mass grows.
func TestTableFollowsAFadingComb(t *testing.T) {
	for _, rate := range []float64{12, 25, 35, 50, 200} {
		m := mustParse(t, fmt.Sprintf("gengamma:sigma=-100,mass=%g", 100*rate))
		cut := cutWithin(series.New(m, false), Options{Truncation: Truncation{Tolerance: DefaultTolerance}}.request(false, 1)).parts[0]
		if cut.remainder == nil {
			assert.Less(t, rate, 50.0, "the comb is gone, so a table will do")
			continue
		}
		law := cut.remainder.(tabulatedSum).quantiles
		for u := 0.05; u < 1; u += 0.0231 {
			x, below := law.At(u), math.Exp(-rate)
			for n := 1.0; n < 2*rate+30; n++ {
				below += distuv.Poisson{Lambda: rate}.Prob(n) * mathext.GammaIncReg(100*n, x)
			}
			require.InDelta(t, u, below, DefaultTolerance/20, "%g jumps a draw", rate)
		}
	}
}

// A sum's deviation is at least that of each term, so adding terms must not make any of
// them much dearer, whatever a size means in each.
func TestSumTakesAboutTheWorkOfItsTerms(t *testing.T) {
	const clayton = "clayton:theta=3,marginal=stable-beta,sigma=0.75,c=10"
	for _, terms := range [][2]string{
		{"hierarchical:alpha=5,root=gengamma,sigma=0.5,rate=0.1,mass=20", clayton},
		{"hierarchical:alpha=0.3,mass=4", "compound:phi=2,marginal=gengamma,sigma=0.6,mass=3"},
		{"hierarchical:alpha=0.3,root=gengamma,sigma=0.3", "thinned:keep=0.3,marginal=gengamma,sigma=0.7,rate=9"},
		{"scored:shape=3000,mass=3,directing=gengamma,sigma=0.2", "scored:shape=0.4,directing=gengamma,sigma=0.8,rate=1e-4"},
	} {
		for _, cut := range []Truncation{{}, {Mean: true}, {Drop: true, Tolerance: 0.2}} {
			work := func(text string) float64 {
				s, err := New(mustParse(t, text), Options{Truncation: cut, FixedSeed: true})
				require.NoError(t, err, text)
				assert.LessOrEqual(t, s.RelativeError(), max(cut.Tolerance, DefaultTolerance)*(1+1e-9), text)
				return s.WorkPerDraw()
			}
			assert.Less(t, work(terms[0]+";"+terms[1]), 2*(work(terms[0])+work(terms[1])), "%s with %+v", terms, cut)
		}
	}
}
