package laplace

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/internal/verdict"
)

func verdictOf(t *testing.T, model crv.Model, rows []float64, unseen float64) verdict.Verdict {
	t.Helper()
	check, err := Check(t.Context(), "law", model, rows, verdict.DefaultLevel, func(int) float64 { return unseen }, 0, 0)
	require.NoError(t, err)
	return check.Verdict
}

func TestCheckTellsRightFromWrongAtAnyMassAndRate(t *testing.T) {
	for _, c := range []struct {
		mass, rate float64
		n          int
	}{{1e-3, 1, 150_000}, {1, 1e-6, 5000}, {30, 1e6, 5000}, {1e6, 1, 5000}} {
		model := plain.Model(t, "additive:d=2,z=0.3,mass=%g,rate=%g", c.mass, c.rate)
		draw := func(z, scale float64) []float64 {
			return plain.Map(plain.Additive(1, c.n, 2, z, c.mass, plain.Gamma), func(x float64) float64 { return x * scale / c.rate })
		}
		require.Equal(t, verdict.Pass, verdictOf(t, model, draw(0.3, 1), 0), model)
		require.Equal(t, verdict.Fail, verdictOf(t, model, draw(0.8, 1), 0), model)
		require.Equal(t, verdict.Fail, verdictOf(t, model, draw(0.3, 1+0.5/c.mass+0.3/math.Sqrt(c.mass)), 0), model)
	}
}

func TestCheckInManyDimensions(t *testing.T) {
	model := plain.Model(t, "additive:d=1000,z=0.01,mass=10")
	require.Equal(t, verdict.Pass, verdictOf(t, model, plain.Additive(2, 500, 1000, 0.01, 10, plain.Gamma), 0))
	// No pair can show this error in so few rows, but the sum does.
	require.Equal(t, verdict.Fail, verdictOf(t, model, plain.Additive(2, 500, 1000, 0.05, 10, plain.Gamma), 0))
}

func TestCheckAllowsForWhatTruncationHid(t *testing.T) {
	// A tenth of the mass is replaced by its mean.
	model := plain.Model(t, "additive:d=2,z=0.5")
	rows := plain.Map(plain.Additive(3, 20_000, 2, 0.5, 0.9, plain.Gamma), func(x float64) float64 { return x + 0.1 })
	require.Equal(t, verdict.Pass, verdictOf(t, model, rows, 0.1))
	require.Equal(t, verdict.Fail, verdictOf(t, model, rows, 0))
}

func TestCheckOfUnequalMarginals(t *testing.T) {
	const n = 20_000
	shared, err := crv.Compose(crv.Term{Model: plain.Model(t, "comonotone:d=2"), On: []int{0, 1}, Scale: []float64{1, 1000}},
		crv.Term{Model: plain.Model(t, "gamma:mass=3,rate=1e-3"), On: []int{1}}, crv.Term{Model: plain.Model(t, "gamma:mass=0.2"), On: []int{2}})
	require.NoError(t, err)
	draw := func(common, third float64) (rows []float64) {
		r := plain.Random(7)
		for range n {
			x := plain.Gamma(r, common)
			rows = append(rows, x+plain.Gamma(r, 1-common), 1000*(x+plain.Gamma(r, 4-common)), plain.Gamma(r, third))
		}
		return rows
	}
	require.Equal(t, verdict.Pass, verdictOf(t, shared, draw(1, 0.2), 0))
	require.Equal(t, verdict.Fail, verdictOf(t, shared, draw(0.8, 0.2), 0))
	require.Equal(t, verdict.Fail, verdictOf(t, shared, draw(1, 0.23), 0))
}

func TestMatchedJumpsOfScaledMeasuresAreComonotone(t *testing.T) {
	for _, text := range []string{"gamma:mass=1e-3", "gamma:mass=1e6", "gengamma:sigma=0.7", "beta:c=2"} {
		m := plain.Model(t, "%s", text).Marginal()
		product := matched(&marginal{measure: m}, &marginal{measure: m.Stretched(3)}, func(x, y float64) float64 { return x * y })
		require.InEpsilon(t, 3*m.Moment(2), product, 1e-4, text)
	}
}

func TestRingPairsNeighbours(t *testing.T) {
	for size := range 12 {
		var got, want [][2]int
		for i, j := range Ring(size).Pairs {
			got = append(got, [2]int{i, j})
		}
		for k := range size * size {
			if i, j := k/size, k%size; i < j && min(j-i, size+i-j) <= 3 {
				want = append(want, [2]int{i, j})
			}
		}
		require.Equal(t, want, got)
		require.Equal(t, len(got) == size*(size-1)/2, Ring(size).Complete())
	}
}

func TestCheckOfAStableLaw(t *testing.T) {
	// ψ(λ) = 2√λ belongs to 2/Z² for a standard normal Z.
	r := plain.Random(4)
	rows := plain.Map(make([]float64, 20_000), func(float64) float64 { return 2 / math.Pow(r.NormFloat64(), 2) })
	require.Equal(t, verdict.Pass, verdictOf(t, plain.Model(t, "gengamma:sigma=0.5,rate=0"), rows, 0))
	require.Equal(t, verdict.Fail, verdictOf(t, plain.Model(t, "gengamma:sigma=0.5,rate=0,mass=1.15"), rows, 0))
}

func TestCheckIsTheSameOnAnyWorkers(t *testing.T) {
	model, rows := plain.Model(t, "compound:d=3,phi=1"), plain.Compound(5, 10_000, 3, 1)
	one, err := Check(t.Context(), "law", model, rows, 0.01, uncut, 0, 1)
	require.NoError(t, err)
	require.Equal(t, verdict.Pass, one.Verdict)
	seven, err := Check(t.Context(), "law", model, rows, 0.01, uncut, 0, 7)
	require.NoError(t, err)
	require.Equal(t, one, seven)

	rows[7] = math.NaN()
	require.Equal(t, verdict.Fail, verdictOf(t, model, rows, 0))

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Check(ctx, "law", model, rows, 0.01, uncut, 0, 1)
	require.ErrorIs(t, err, context.Canceled)
}

func TestTransformIsTheExponential(t *testing.T) {
	m, u := variable{lambda: 1, shift: 3}, []float64{0}
	for x := -300.0; x < 300; x += 0.0371 {
		m.transform(u, []float64{x})
		logU := max(-200, min(200, 3-x))
		require.InEpsilon(t, math.Exp(logU), u[0], 5e-16*(1+math.Abs(logU)), x)
	}
}

func evaluate(p *poly, u, v float64) (value float64) {
	for a, b := range p.terms {
		value += p[a][b] * math.Pow(u, float64(a)) * math.Pow(v, float64(b))
	}
	return value
}

func TestProbesBoundTheirRounding(t *testing.T) {
	const n, relative, absolute = 2000, 5e-6, 5e-7
	for _, mass := range []float64{0.1, 2, 1e4} {
		battery, err := New(t.Context(), []crv.Model{plain.Model(t, "additive:z=0.9,mass=%g", mass)}, func(int, int) Allowance {
			return Allowance{Relative: relative, Absolute: absolute}
		})
		require.NoError(t, err)
		rows, joint := plain.Additive(6, n, 2, 0.9, mass, plain.Gamma), &battery.Pairs[0].class.joints[0]
		exact, rounded := make([]float64, 2*n), make([]float64, 2*n)
		joint.moments.u.transform(exact, rows)
		for k := range rows {
			rows[k] += float64(1-k%2*2) * (relative*rows[k] + absolute)
		}
		joint.moments.u.transform(rounded, rows)
		var closest float64
		for _, condition := range append(battery.marginals[0].grid[0].conditions[:], joint.condition) {
			var squares float64
			for k := 0; k < 2*n; k += 2 {
				squares += math.Pow(evaluate(condition.poly, exact[k], exact[k+1])-evaluate(condition.poly, rounded[k], rounded[k+1]), 2)
			}
			closest = max(closest, math.Sqrt(squares/n)/joint.moments.rounding(condition.poly))
		}
		// Some condition nearly attains its bound, so there is room for sampling noise.
		require.InDelta(t, 0.8, closest, 0.3, mass)
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, d := range []int{1, 3, 1000} {
		b.Run(fmt.Sprint("d=", d), func(b *testing.B) {
			model, rows := plain.Model(b, "additive:d=%d,z=0.5", d), plain.Additive(1, 1_000_000/d, d, 0.5, 1, plain.Gamma)
			for b.Loop() {
				_, err := Check(b.Context(), "law", model, rows, verdict.DefaultLevel, uncut, 0, 1)
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(rows)), "ns/value")
		})
	}
}

func uncut(int) float64 { return 0 }
