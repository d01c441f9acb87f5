package crv

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
)

// logMoments returns log E xⁿe⁻ˣ for n = 0 and the count, where log(rate·size) is given.
func logMoments(law kernel.Tilted, count float64, at *kernel.Nodes) (empty, moment kernel.Nodes) {
	logs := make([]kernel.Nodes, 2)
	law.Moments([]float64{0, count})(0, at, logs, nil)
	for node := range moment {
		moment[node] = logs[0][node] + logs[1][node]
	}
	return logs[0], moment
}

// allowed is the stated error of a logarithm of a moment, with the rounding of its n·log n.
func allowed(law kernel.Tilted, count, logMoment float64) float64 {
	logPeak := count * (math.Log(count) - 1)
	return law.(kernel.TiltedNumerically).Error(logPeak-logMoment) + 1e-15*math.Abs(logPeak)
}

// Gamma scores have a density too, and a closed form to hold the quadrature against.
func TestTiltedScoreAgainstGamma(t *testing.T) {
	at := kernel.Nodes{-1e5, -800, -70, -9, -1, 0, 0.3, 2, 5, 9.2, 13, 18.4, 25, 90, 900, 1e6}
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range []float64{0.01, 2, 1e4} {
		score := &levy.Shape{Density: cumul.Density{Log: gammaLaw(shape).Log}}
		law := tiltedScore(score, math.Log(shape), math.Log(shape), func(random *rand.Rand) float64 { return variate.LogGamma(shape, random) })
		for _, count := range []float64{1, 17, 1e4, 1e8} {
			gotEmpty, got := logMoments(law, count, &at)
			wantEmpty, want := logMoments(tiltedGammaScore{shape}, count, &at)
			for node, t0 := range at {
				assert.InDelta(t, wantEmpty[node], gotEmpty[node], 1e-9*math.Abs(wantEmpty[node]), "shape %g at %g", shape, t0)
				assert.InDelta(t, want[node], got[node], allowed(law, count, want[node]), "shape %g, count %g at %g", shape, count, t0)
			}
			// Far from the count's usual rate, x is still Gamma(shape + count).
			standard := make([]float64, 200)
			for k := range standard {
				standard[k] = (math.Exp(law.LogDraw(2000, -100, count, random)) - shape - count) / math.Sqrt(shape+count)
			}
			mean, deviation := stat.MeanStdDev(standard, nil)
			assert.InDelta(t, 0, mean, 0.3, "shape %g, count %g", shape, count)
			assert.InDelta(t, 1, deviation, 0.4, "shape %g, count %g", shape, count)
		}
	}
}

// At a tiny rate a tilted moment is a plain one. At a huge rate only a beta density's power at 0 is left.
func TestTiltedScoresAtTheEndsOfTheirRanges(t *testing.T) {
	const far = 1000
	at := kernel.Nodes{-far, far}
	for _, count := range []float64{1, 30, 1e8} {
		for _, ab := range [][2]float64{{0.01, 0.01}, {0.01, 1e4}, {1e4, 0.01}, {1e4, 1e4}} {
			a, b := ab[0], ab[1]
			scores, err := BetaScores(a, b)
			require.NoError(t, err)
			_, got := logMoments(scores.tilted, count, &at)
			plain := -far*count + special.LogGammaRatio(a, count) - special.LogGammaRatio(a+b, count)
			power := -far*a + special.LogGammaRatio(a, count) + special.LogGammaRatio(b, a)
			assert.InDelta(t, plain, got[0], allowed(scores.tilted, count, plain), "beta %v, count %g", ab, count)
			assert.InDelta(t, power, got[1], allowed(scores.tilted, count, power), "beta %v, count %g", ab, count)
		}
		for _, sdlog := range []float64{0.01, 3} {
			scores, err := LognormalScores(sdlog)
			require.NoError(t, err)
			tiny := kernel.Nodes{-far - count*sdlog*sdlog}
			plain := count*tiny[0] + count*count*sdlog*sdlog/2
			if _, got := logMoments(scores.tilted, count, &tiny); plain > -1e15 {
				assert.InDelta(t, plain, got[0], allowed(scores.tilted, count, plain), "sdlog %g, count %g", sdlog, count)
			}
		}
	}
}
