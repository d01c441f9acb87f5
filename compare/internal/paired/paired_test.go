package paired

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/jumppair"
	"github.com/crvsim/crvsim/internal/verdict"
)

var usual = Options{Order: 2, Level: 1e-6, Resolution: 0.05, Draws: 30_000}

// failed plants a fault in the plan of a model, and returns the checks that fail.
func failed(t *testing.T, opt Options, plant func(p *Plan)) (names []string, err error) {
	t.Helper()
	model, err := crv.Parse("additive:d=3,z=0.5")
	require.NoError(t, err)
	p, err := NewPlan(t.Context(), model, model.Comonotone(), opt)
	require.NoError(t, err)
	plant(&p)
	found, err := p.Test(t.Context(), 1)
	for _, check := range found.Checks {
		if check.Verdict == verdict.Fail {
			names = append(names, check.Name)
		}
	}
	return names, err
}

// changePairs returns a fault that changes each pair once it is drawn.
func changePairs(change func(a, b *jumppair.Jump)) func(p *Plan) {
	return func(p *Plan) {
		for _, coupling := range []*crv.Coupling{&p.forCost, &p.forVectors} {
			coupling.Bands = slices.Clone(coupling.Bands)
			for i, band := range coupling.Bands {
				coupling.Bands[i].NewDrawer = func() func(*rand.Rand, *jumppair.Jump, *jumppair.Jump) {
					draw := band.NewDrawer()
					return func(random *rand.Rand, a, b *jumppair.Jump) { draw(random, a, b); change(a, b) }
				}
			}
		}
	}
}

func TestEachCheckCatchesItsFault(t *testing.T) {
	for _, c := range []struct {
		fault, check string
		plant        func(p *Plan)
	}{
		{"a cost 5% high", "cost", func(p *Plan) { p.theory.Cost *= 1.05 }},
		{"a cost 5% low", "cost", func(p *Plan) { p.theory.Cost *= 0.95 }},
		{"a cost 10% low", "index", func(p *Plan) { p.theory.Cost *= 0.9 }},
		{"no cost", "cost", func(p *Plan) { p.theory.Cost = 0 }},
		{"an upper bound 10% low", "upper bound", func(p *Plan) { p.theory.Bound *= 0.9 }},
		{"an upper bound of 0", "upper bound", func(p *Plan) { p.theory.Bound = 0 }},
		{"a lower bound 10% high", "lower bound", func(p *Plan) { p.theory.Lower *= 1.1 }},
		{"no remainder", "law of X", func(p *Plan) { clear(p.forVectors.Rest[0].Mean) }},
		{"partners 10% large", "law of Y", changePairs(func(_, b *jumppair.Jump) { b.Common *= 1.1 })},
		{"the average as the partner", "law of Y", changePairs(func(a, b *jumppair.Jump) {
			if b.Common = a.Common; len(a.Values) > 0 {
				b.Common = a.Values[0] / 3
			}
		})},
	} {
		names, err := failed(t, usual, c.plant)
		require.NoError(t, err, c.fault)
		assert.Contains(t, names, c.check, c.fault)
	}
	names, err := failed(t, usual, func(*Plan) {})
	require.NoError(t, err)
	assert.Empty(t, names)
}

func TestAStatisticThatIsNotFiniteIsAnError(t *testing.T) {
	opt := usual
	opt.Draws = 1000
	for _, value := range []float64{math.NaN(), math.Inf(1)} {
		_, err := failed(t, opt, func(p *Plan) {
			vectors := p.forVectors
			changePairs(func(_, b *jumppair.Jump) { b.Common = value })(p)
			p.forVectors = vectors
		})
		assert.ErrorContains(t, err, `the check "cost" has no finite result`)
	}
}

func TestProgressRisesToItsEnd(t *testing.T) {
	var last, end int64
	opt := usual
	opt.Draws, opt.Progress = 5000, func(done, total int64) {
		assert.GreaterOrEqual(t, done, last)
		last, end = done, total
	}
	_, err := failed(t, opt, func(*Plan) {})
	require.NoError(t, err)
	assert.Equal(t, end, last)
}
