package sim_test

import (
	"io"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

func drawSticks(t *testing.T, text string, opt sim.Options, n int) (crv.Model, *sim.AtomSampler, []sim.Atoms) {
	t.Helper()
	model, err := crv.Parse(text)
	require.NoError(t, err)
	opt.Seed = 1
	sampler, err := sim.NewAtoms(model, nil, opt)
	require.NoError(t, err)
	draws, err := sampler.Sample(t.Context(), n)
	require.NoError(t, err)
	return model, sampler, draws
}

func assertMean(t *testing.T, want float64, values []float64, message ...any) {
	t.Helper()
	got, deviation := stat.MeanStdDev(values, nil)
	assert.InDelta(t, want, got, 4.5*deviation/math.Sqrt(float64(len(values)))+1e-12, message...)
}

// The k-th break of a Pitman–Yor process is Beta(1 − σ, θ + kσ). A typed density has no closed form.
func TestSticksHaveBetaBreaks(t *testing.T) {
	const n, sticks = 3000, 4
	for _, c := range []struct {
		model        string
		sigma, theta float64
	}{
		{"gamma:mass=2,rate=7", 0, 2},
		{"gamma:mass=1e4", 0, 1e4},
		{"pitman-yor:sigma=0.4,theta=1.5", 0.4, 1.5},
		{"gengamma:sigma=0.7,rate=0", 0.7, 0},
		{"gamma:mass=1;gamma:mass=2", 0, 3},
		{"levy:density=exp(-s)/s,mass=2", 0, 2},
		{"levy:density=exp(-s)/s^1.5/gamma(0.5),mass~gamma(3,2)", 0.5, 1.5},
	} {
		_, _, draws := drawSticks(t, c.model, sim.Options{Truncation: sim.Truncation{Sticks: sticks}, Normalize: true}, n)
		for k := range sticks {
			chances, squares := make([]float64, n), make([]float64, n)
			for i, draw := range draws {
				left := 1.0
				for _, weight := range draw.Jumps[:k] {
					left -= weight
				}
				chances[i] = mathext.RegIncBeta(1-c.sigma, c.theta+float64(k+1)*c.sigma, min(max(draw.Jumps[k]/left, 0), 1))
				squares[i] = (chances[i] - 0.5) * (chances[i] - 0.5)
			}
			assertMean(t, 0.5, chances, "%s, break %d", c.model, k+1)
			assertMean(t, 1.0/12, squares, "%s, break %d", c.model, k+1)
		}
	}
}

// With the rest on the last stick, the atoms add up to the model's totals. Without it, they lack
// the share that the sampler states, and the mean makes up for that.
func TestSticksAndTheirRestMakeTheTotal(t *testing.T) {
	const n = 1000
	for _, text := range []string{
		"additive:d=2,z=0.4,mass=3", "compound:phi=2,mass=2", "hierarchical:alpha=2,mass=2", "clayton:theta=2,mass=2",
		"beta:c=0.3,mass=4", "gengamma:sigma=-1,mass=3", "gamma:mass=1;gamma:rate=3", "gamma:mass~gamma(3,1)",
		"thinned:keep=0.5,marginal=stable-beta,c=1,sigma=0.4,scale=1+3",
	} {
		for _, cut := range []sim.Truncation{{Sticks: 3, Last: true}, {Sticks: 3, Mean: true}, {Sticks: 3}} {
			model, sampler, draws := drawSticks(t, text, sim.Options{Truncation: cut}, n)
			dim := model.Dim()
			totals, transforms := make([]float64, n), make([]float64, n)
			for i, draw := range draws {
				for k := dim - 1; k < len(draw.Jumps); k += dim {
					totals[i] += draw.Jumps[k]
				}
				if cut.Mean {
					totals[i] += draw.Remainder[dim-1]
				}
				transforms[i] = math.Exp(-totals[i] / 2)
			}
			marginal := model.MarginalOf(dim - 1)
			want := marginal.Moment(1)
			if !cut.Last && !cut.Mean {
				want *= 1 - sampler.ShareLeftOut()
			}
			assertMean(t, want, totals, "%s, %+v", text, cut)
			if _, _, random := model.RandomMass(); cut.Last && !random {
				assertMean(t, math.Exp(-marginal.LaplaceExponent(0.5)), transforms, text)
			}
		}
	}
}

// A gamma measure's total is independent of its weights, and its breaks are Beta(1, mass).
func TestSticksErrorOfAGammaMeasure(t *testing.T) {
	const mass, sticks = 3.0, 7
	for _, text := range []string{"gamma:mass=3", "levy:density=exp(-s)/s,mass=3"} {
		_, sampler, _ := drawSticks(t, text, sim.Options{Truncation: sim.Truncation{Sticks: sticks}}, 1)
		assert.InEpsilon(t, math.Pow(mass/(mass+1), sticks), sampler.ShareLeftOut(), 1e-7)
		assert.InEpsilon(t, math.Sqrt((mass+1)*math.Pow(mass/(mass+2), sticks)), sampler.RelativeError(), 1e-7)
	}
}

func TestSticksSumToOneAtTheEndsOfTheRanges(t *testing.T) {
	for _, text := range []string{
		"gamma:mass=1e-3", "gamma:mass=1e6", "gengamma:sigma=0.9999", "gengamma:sigma=0.05,rate=0", "gamma:mass~gamma(0.01,1)",
		"beta:c=0.01,mass=1e-3", "stable-beta:c=1,sigma=0.999", "hierarchical:alpha=0.1,mass=0.5", "independent:d=3,mass=0.01",
	} {
		model, _, draws := drawSticks(t, text, sim.Options{Truncation: sim.Truncation{Sticks: 30, Last: true}, Normalize: true}, 20)
		for _, draw := range draws {
			require.Len(t, draw.Locations, 30, text)
			sum := 0.0
			for _, weight := range draw.Jumps {
				sum += weight
			}
			require.InDelta(t, float64(model.Dim()), sum, 1e-12, text)
		}
	}
}

func BenchmarkSticks(b *testing.B) {
	for _, text := range []string{"dirichlet:mass=5", "pitman-yor:sigma=0.25,theta=5", "beta:c=2,mass=5"} {
		b.Run(text, func(b *testing.B) {
			model, _ := crv.Parse(text)
			sampler, err := sim.NewAtoms(model, nil, sim.Options{Truncation: sim.Truncation{Sticks: 100, Last: true}, Normalize: true, Workers: 1})
			require.NoError(b, err)
			require.NoError(b, sampler.Stream(b.Context(), b.N, func(dst []byte, _ []float64) []byte { return dst }, io.Discard))
		})
	}
}
