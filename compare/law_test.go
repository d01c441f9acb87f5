package compare

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/crvsim/crvsim/crv"
)

func lawModel(t testing.TB, format string, args ...any) crv.Model {
	t.Helper()
	model, err := crv.Parse(fmt.Sprintf(format, args...))
	require.NoError(t, err)
	return model
}

func lawRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15)) }

// lawGamma draws an exact gamma variate, with no series.
func lawGamma(r *rand.Rand, shape float64) float64 {
	if shape == 0 {
		return 0
	}
	return distuv.Gamma{Alpha: shape + 1, Beta: 1, Src: r}.Rand() * math.Exp(-r.ExpFloat64()/shape)
}

// lawAdditive draws n rows of an additive vector from its parts.
func lawAdditive(seed uint64, n, d int, z, mass float64, part func(*rand.Rand, float64) float64) []float64 {
	r, rows := lawRandom(seed), make([]float64, 0, n*d)
	for range n {
		shared := part(r, z*mass)
		for range d {
			rows = append(rows, shared+part(r, (1-z)*mass))
		}
	}
	return rows
}

// lawCompound draws the compound gamma vector with φ = 1, whose directing
// jumps are exp(−arrival/mass) and whose scores are exponential.
func lawCompound(seed uint64, n, d int, mass float64) []float64 {
	r, rows := lawRandom(seed), make([]float64, n*d)
	for row := range n {
		for depth := r.ExpFloat64() / mass; depth < 16; depth += r.ExpFloat64() / mass {
			size := math.Exp(-depth)
			for i := range d {
				rows[row*d+i] += size * r.ExpFloat64()
			}
		}
	}
	return rows
}

func lawMap(values []float64, f func(float64) float64) []float64 {
	mapped := make([]float64, len(values))
	for k, x := range values {
		mapped[k] = f(x)
	}
	return mapped
}

func lawVerdict(t *testing.T, model crv.Model, rows []float64, unseen float64) Verdict {
	t.Helper()
	check, err := lawCheck(t.Context(), "law", model, rows, DefaultLevel, unseen, 0, 0)
	require.NoError(t, err)
	return check.Verdict
}

func TestLawCheckTellsRightFromWrongAtAnyMassAndRate(t *testing.T) {
	for _, c := range []struct {
		mass, rate float64
		n          int
	}{{1e-3, 1, 150_000}, {1, 1e-6, 5000}, {30, 1e6, 5000}, {1e6, 1, 5000}} {
		model := lawModel(t, "additive:d=2,z=0.3,mass=%g,rate=%g", c.mass, c.rate)
		draw := func(z, scale float64) []float64 {
			return lawMap(lawAdditive(1, c.n, 2, z, c.mass, lawGamma), func(x float64) float64 { return x * scale / c.rate })
		}
		require.Equal(t, Pass, lawVerdict(t, model, draw(0.3, 1), 0), model)
		require.Equal(t, Fail, lawVerdict(t, model, draw(0.8, 1), 0), model)
		require.Equal(t, Fail, lawVerdict(t, model, draw(0.3, 1+0.5/c.mass+0.3/math.Sqrt(c.mass)), 0), model)
	}
}

func TestLawCheckInManyDimensions(t *testing.T) {
	model := lawModel(t, "additive:d=1000,z=0.01,mass=10")
	require.Equal(t, Pass, lawVerdict(t, model, lawAdditive(2, 500, 1000, 0.01, 10, lawGamma), 0))
	// No pair can show this error in so few rows, but the sum does.
	require.Equal(t, Fail, lawVerdict(t, model, lawAdditive(2, 500, 1000, 0.05, 10, lawGamma), 0))
}

func TestLawCheckAllowsForWhatTruncationHid(t *testing.T) {
	// A tenth of the mass is replaced by its mean.
	model := lawModel(t, "additive:d=2,z=0.5")
	rows := lawMap(lawAdditive(3, 20_000, 2, 0.5, 0.9, lawGamma), func(x float64) float64 { return x + 0.1 })
	require.Equal(t, Pass, lawVerdict(t, model, rows, 0.1))
	require.Equal(t, Fail, lawVerdict(t, model, rows, 0))
}

func TestLawCheckOfAStableLaw(t *testing.T) {
	// ψ(λ) = 2√λ belongs to 2/Z² for a standard normal Z.
	r := lawRandom(4)
	rows := lawMap(make([]float64, 20_000), func(float64) float64 { return 2 / math.Pow(r.NormFloat64(), 2) })
	require.Equal(t, Pass, lawVerdict(t, lawModel(t, "gengamma:sigma=0.5,rate=0"), rows, 0))
	require.Equal(t, Fail, lawVerdict(t, lawModel(t, "gengamma:sigma=0.5,rate=0,mass=1.15"), rows, 0))
}

func TestLawCheckIsTheSameOnAnyWorkers(t *testing.T) {
	model, rows := lawModel(t, "compound:d=3,phi=1"), lawCompound(5, 10_000, 3, 1)
	one, err := lawCheck(t.Context(), "law", model, rows, 0.01, 0, 0, 1)
	require.NoError(t, err)
	require.Equal(t, Pass, one.Verdict)
	seven, err := lawCheck(t.Context(), "law", model, rows, 0.01, 0, 0, 7)
	require.NoError(t, err)
	require.Equal(t, one, seven)

	rows[7] = math.NaN()
	require.Equal(t, Fail, lawVerdict(t, model, rows, 0))

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = lawCheck(ctx, "law", model, rows, 0.01, 0, 0, 1)
	require.ErrorIs(t, err, context.Canceled)
}

// The tail bound rests on this inequality alone.
func TestLawScoreIsDominated(t *testing.T) {
	for x := -20.0; x < 20; x += 1.0 / 128 {
		require.LessOrEqual(t, math.Exp(lawScore(x)), 1+x+x*x/2, x)
		require.Equal(t, -lawScore(x), lawScore(-x))
	}
}

func TestLawTransformIsTheExponential(t *testing.T) {
	m, u := lawMoments{lambda: 1, shift: 3}, []float64{0}
	for x := -300.0; x < 300; x += 0.0371 {
		m.transform(u, []float64{x})
		logU := max(-200, min(200, 3-x))
		require.InEpsilon(t, math.Exp(logU), u[0], 5e-16*(1+math.Abs(logU)), x)
	}
}

func lawEvaluate(p *lawPoly, u, v float64) (value float64) {
	for a, b := range p.terms {
		value += p[a][b] * math.Pow(u, float64(a)) * math.Pow(v, float64(b))
	}
	return value
}

func TestLawProbesBoundTheirRounding(t *testing.T) {
	const n, relative, absolute = 2000, 5e-6, 5e-7
	for _, mass := range []float64{0.1, 2, 1e4} {
		battery, err := newLawBattery(t.Context(), lawModel(t, "additive:z=0.9,mass=%g", mass), lawSlack{relative: relative, absolute: absolute})
		require.NoError(t, err)
		rows, joint := lawAdditive(6, n, 2, 0.9, mass, lawGamma), &battery.pairs[0].class[0]
		exact, rounded := make([]float64, 2*n), make([]float64, 2*n)
		joint.moments.transform(exact, rows)
		for k := range rows {
			rows[k] += float64(1-k%2*2) * (relative*rows[k] + absolute)
		}
		joint.moments.transform(rounded, rows)
		var closest float64
		for _, probe := range append(battery.marginal[0].probes[:], joint.probe) {
			var squares float64
			for k := 0; k < 2*n; k += 2 {
				squares += math.Pow(lawEvaluate(probe.poly, exact[k], exact[k+1])-lawEvaluate(probe.poly, rounded[k], rounded[k+1]), 2)
			}
			closest = max(closest, math.Sqrt(squares/n)/joint.moments.rounding(probe.poly))
		}
		// Some probe nearly attains its bound, so there is room for sampling noise.
		require.InDelta(t, 0.8, closest, 0.3, mass)
	}
}

func BenchmarkLawCheck(b *testing.B) {
	for _, d := range []int{1, 3, 1000} {
		b.Run(fmt.Sprint("d=", d), func(b *testing.B) {
			model, rows := lawModel(b, "additive:d=%d,z=0.5", d), lawAdditive(1, 1_000_000/d, d, 0.5, 1, lawGamma)
			for b.Loop() {
				_, err := lawCheck(b.Context(), "law", model, rows, DefaultLevel, 0, 0, 1)
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(rows)), "ns/value")
		})
	}
}
