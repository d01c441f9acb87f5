package sim

import (
	"io"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/internal/series"
)

// In each of these models a jump's size is its largest coordinate. Whatever the cut, the k-th
// largest size then arrives at a Gamma(k) time.
func TestRankedAtomsArriveAtGammaTimes(t *testing.T) {
	for _, text := range []string{
		"gamma:mass=5", "gamma:mass=0.1", "beta:c=2,mass=3", "additive:d=3,z=0.3,mass=2",
		"gamma:on=1,mass=2;beta:c=2,on=2;gengamma:sigma=0.5,on=1+2",
	} {
		m := mustParse(t, text)
		sizes := series.New(m, true).Sizes
		for _, cut := range []Truncation{{Jumps: 7}, {Threshold: sizes.InverseTail(35)}} {
			times := map[int][]float64{1: nil, 3: nil, 7: nil}
			for _, atoms := range mustAtoms(t, text, nil, Options{Truncation: cut, Seed: 1}, 4000) {
				var own []float64
				for jump := range slices.Chunk(atoms.Jumps, m.Dim()) {
					own = append(own, -slices.Max(jump))
				}
				require.True(t, slices.IsSorted(own), text)
				for k := range times {
					times[k] = append(times[k], sizes.Tail(-own[k-1]))
				}
			}
			for k, sample := range times {
				assertLaw(t, sample, gammaCDF(float64(k)), text)
			}
		}
	}
}

// Two independent beta processes at c = 0.02 have most of their large jumps round to 1.
func TestTiedAtomsFavorNoPart(t *testing.T) {
	const n = 3000
	first := 0.0
	for _, atoms := range mustAtoms(t, "beta:c=0.02,mass=9,on=1;beta:c=0.021,mass=9,on=2", nil, Options{Truncation: Truncation{Jumps: 12}, Seed: 1}, n) {
		first += atoms.Jumps[0] / n
	}
	assert.InDelta(t, 0.5, first, 0.05)
}

// A coordinate of these is a Dirichlet process, whose squared weights have the mean sum 1/(1 + mass).
func TestWeightsWithAndWithoutLogarithms(t *testing.T) {
	for text, want := range map[string]logarithms{
		"gamma:mass=2":                  {},
		"gamma:mass=0.3":                {sizes: true},
		"gamma:mass=0.01":               {true, true},
		"compound:d=2,phi=1,mass=2":     {},
		"compound:d=2,phi=0.001,mass=2": {true, true},
		"thinned:d=2,keep=0.5,mass=2":   {},
	} {
		m := mustParse(t, text)
		s, err := NewAtoms(m, nil, Options{Truncation: Truncation{Jumps: 60}, Normalize: true, RemainderRow: true, Seed: 1})
		require.NoError(t, err)
		assert.Equal(t, want, s.logs, text)
		draws, err := s.Sample(t.Context(), 3000)
		require.NoError(t, err)
		var squares []float64
		for _, atoms := range draws {
			weights := column(atoms.Jumps, m.Dim(), m.Dim()-1)
			require.InDelta(t, 1, floats.Sum(weights)+atoms.Remainder[m.Dim()-1], 1e-14, text)
			squares = append(squares, floats.Dot(weights, weights))
		}
		mean, deviation := stat.MeanStdDev(squares, nil)
		assert.InDelta(t, 1/(1+m.Mass()), mean, 5*deviation/math.Sqrt(3000), text)
	}
}

func TestAtomsDependOnTheSeedAlone(t *testing.T) {
	for _, text := range []string{"gamma:mass=3", "additive:z=0.5,mass=3", "gamma:mass=1+x"} {
		opt := Options{Truncation: Truncation{Threshold: 0.01}, RemainderRow: true, Seed: 1, Workers: 1}
		var want, got []float64
		for i, atoms := range mustAtoms(t, text, nil, opt, 7001) {
			want = atoms.AppendRows(want, i+1)
		}
		opt.Workers = 3
		s, err := NewAtoms(mustParse(t, text), nil, opt)
		require.NoError(t, err)
		for i, atoms := range mustAtoms(t, text, nil, opt, 9000)[:7001] {
			got = atoms.AppendRows(got, i+1)
		}
		require.True(t, slices.Equal(want, got), text)
		got = nil
		require.NoError(t, s.Stream(t.Context(), 300, func(dst []byte, rows []float64) []byte { got = append(got, rows...); return dst }, io.Discard))
		require.Equal(t, want[:len(got)], got, text)
	}
}

// Given the root's weights w, two coordinates are independent with the mean w. So their inner
// product has the mean of Σw², which is 1/(1 + mass).
func TestHierarchicalWeightsShareTheRoot(t *testing.T) {
	const n = 3000
	var products []float64
	for _, atoms := range mustAtoms(t, "hierarchical:d=2,alpha=2,mass=3", nil, Options{Truncation: Truncation{Jumps: 40}, Normalize: true, Seed: 1}, n) {
		products = append(products, floats.Dot(column(atoms.Jumps, 2, 0), column(atoms.Jumps, 2, 1)))
	}
	mean, deviation := stat.MeanStdDev(products, nil)
	assert.InDelta(t, 1.0/4, mean, 5*deviation/math.Sqrt(n))
}
