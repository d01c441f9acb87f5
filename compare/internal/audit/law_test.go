package audit

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/sim"
)

// randomMass is the gamma process whose mass is Gamma(shape, rate). It has no Lévy
// measure, and its disjoint sets are dependent.
type randomMass struct{ shape, rate float64 }

func (randomMass) String() string                { return "gamma with a random mass" }
func (randomMass) Dim() int                      { return 1 }
func (randomMass) Set() (from, to float64)       { return 0, 1 }
func (randomMass) Prepare(context.Context) error { return nil }

func (l randomMass) mass(r *rand.Rand) float64 { return plain.Gamma(r, l.shape) / l.rate }

func (l randomMass) NewSampler(opt sim.Options) (RowSampler, error) {
	return plainSampler[float64]{opt.Seed, func(r *rand.Rand) (row []float64) {
		mass := l.mass(r)
		for _, share := range opt.Sets {
			row = append(row, plain.Gamma(r, share*mass))
		}
		return row
	}}, nil
}

func (l randomMass) NewAtomSampler(opt sim.Options) (AtomSampler, error) {
	return plainSampler[sim.Atoms]{opt.Seed, func(r *rand.Rand) []sim.Atoms {
		mass, left, weights := l.mass(r), 1.0, []float64(nil)
		for left > 1e-4 {
			weights = append(weights, left*-math.Expm1(-r.ExpFloat64()/mass))
			left -= weights[len(weights)-1]
		}
		return []sim.Atoms{{Jumps: weights}}
	}}, nil
}

type plainSampler[Value float64 | sim.Atoms] struct {
	seed uint64
	draw func(*rand.Rand) []Value
}

func (plainSampler[Value]) JumpsPerDraw() float64 { return 1 }
func (plainSampler[Value]) WorkPerDraw() float64  { return 1 }

func (s plainSampler[Value]) Sample(_ context.Context, n int) (values []Value, err error) {
	r := plain.Random(s.seed)
	for range n {
		values = append(values, s.draw(r)...)
	}
	return values, nil
}

// transformedMass adds the Laplace transform, (1 + ψ(λ)/rate)^−shape.
type transformedMass struct{ randomMass }

func (transformedMass) TruncationError(layout.Row, int) float64 { return 0 }

func (l transformedMass) RowExponent(row layout.Row, lambda []float64) float64 {
	psi := 0.0
	for set, share := range row.Sets {
		psi += share * math.Log1p(lambda[set])
	}
	return l.shape * math.Log1p(psi/l.rate)
}

func TestRowsAreHeldAgainstALawWithNoLevyMeasure(t *testing.T) {
	truth, opt := randomMass{4, 1}, sim.Options{Sets: []float64{0.4, 0.6}, Seed: 1}
	sampler, err := truth.NewSampler(opt)
	require.NoError(t, err)
	values, err := sampler.Sample(t.Context(), 10_000)
	require.NoError(t, err)
	run := func(law Law) Outcome {
		outcome, err := Run(t.Context(), Claim{Law: law, Options: opt, Thin: 1, Level: 1e-6}, empirical.Sample{Dim: 2, Points: values})
		require.NoError(t, err)
		return outcome
	}
	drawn, transformed := run(truth), run(transformedMass{truth})
	require.Equal(t, verdict.Pass, drawn.Verdict, drawn.Findings)
	require.Equal(t, verdict.Pass, transformed.Verdict, transformed.Findings)
	require.Zero(t, drawn.Unseen.Scale)
	require.InDelta(t, 0.1, transformed.Unseen.Scale, 0.09)

	nearlyFixed := randomMass{400, 100}
	require.Equal(t, verdict.Fail, run(nearlyFixed).Verdict)
	require.Contains(t, run(transformedMass{nearlyFixed}).Findings[0], "the Laplace transform is off")
	require.Equal(t, verdict.Fail, run(Prior{plain.Model(t, "gamma:mass=4")}).Verdict)
}

func TestAtomsAreHeldAgainstALawWithNoLevyMeasure(t *testing.T) {
	truth, opt := randomMass{4, 2}, sim.Options{Normalize: true, Seed: 1}
	sampler, err := truth.NewAtomSampler(opt)
	require.NoError(t, err)
	draws, err := sampler.Sample(t.Context(), 3000)
	require.NoError(t, err)
	sample := empirical.Sample{Dim: 2}
	for k, draw := range draws {
		for _, weight := range draw.Jumps {
			sample.Points = append(sample.Points, float64(k+1), weight)
		}
	}
	for law, want := range map[randomMass]verdict.Verdict{truth: verdict.Pass, {400, 200}: verdict.Fail} {
		outcome, err := Run(t.Context(), Claim{Law: law, Options: opt, Atoms: true, Thin: 1, Level: 1e-6}, sample)
		require.NoError(t, err)
		require.Equal(t, want, outcome.Verdict, outcome.Findings)
	}
}
