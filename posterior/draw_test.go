package posterior

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/sim"
)

// Atoms are drawn in logarithms, one at a time, by a series, and always with latent rates.
func TestBatchesHaveTheLawOfAtoms(t *testing.T) {
	const n, dim = 2000, 2
	shared, apart := table(t, "6 2 / 3 0 / 1 1 / 0 1 / 0 1"), table(t, "6 0 / 3 0 / 0 1 / 0 1")
	for _, c := range []struct {
		model string
		data  Data
	}{
		{"independent:d=2,mass=2,scale=1+4", Data{Counts: apart}},
		{"additive:d=2,z=0.5,marginal=gengamma,sigma=0.3,rate=3,mass=2", Data{Counts: shared}},
		{"additive:d=2,z=0.5,marginal=gengamma,sigma=-0.7,mass=6", Data{Counts: shared}},
		{"hierarchical:d=2,alpha=1.7,root=gengamma,sigma=0.2,scale=0.5+3", Data{Counts: shared}},
		{"additive:d=2,z=0.6,marginal=beta,c=2;hierarchical:d=2,alpha=1", Data{Counts: shared, Exposure: []float64{9, 2}}},
	} {
		p, opt := given(t, c.model, c.data), sim.Options{Seed: 1, Truncation: sim.Truncation{Tolerance: 0.01}}
		sampler, err := p.NewSampler(t.Context(), opt)
		require.NoError(t, err)
		require.True(t, sampler.linear)
		rows, err := sampler.Sample(t.Context(), n)
		require.NoError(t, err)
		opt.Seed, opt.RemainderRow = 2, true
		atomSampler, err := p.NewAtomSampler(t.Context(), opt)
		require.NoError(t, err)
		draws, err := atomSampler.Sample(t.Context(), n)
		require.NoError(t, err)
		seen := dim * len(c.data.Counts)
		for column := range sampler.Width() {
			fast, plain := make([]float64, n), make([]float64, n)
			for k, atoms := range draws {
				fast[k] = rows[k*sampler.Width()+column]
				if column < seen {
					plain[k] = atoms.Jumps[column]
					continue
				}
				plain[k] = atoms.Remainder[column-seen]
				for at := column; at < len(atoms.Jumps); at += dim {
					plain[k] += atoms.Jumps[at]
				}
			}
			slices.Sort(fast)
			slices.Sort(plain)
			assert.Less(t, stat.KolmogorovSmirnov(fast, nil, plain, nil)*math.Sqrt(n/2), 2.2, "%s: column %d", c.model, column)
		}
	}
}

func TestWorkersChangeNoCurveAndNoDraw(t *testing.T) {
	var samples [][]float64
	for _, workers := range []int{1, 3} {
		p := given(t, "hierarchical:d=2,alpha=2,mass=3", Data{Counts: table(t, "6 2 / 3 0 / 0 1")})
		p.workers = workers
		sampler, err := p.NewSampler(t.Context(), sim.Options{Seed: 1, Workers: workers})
		require.NoError(t, err)
		rows, err := sampler.Sample(t.Context(), 5000)
		require.NoError(t, err)
		samples = append(samples, rows)
	}
	assert.True(t, slices.Equal(samples[0], samples[1]))
}
