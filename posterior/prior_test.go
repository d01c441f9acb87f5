package posterior

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

// observe draws an observation in each of the groups from normalized atoms. It returns the table,
// and the weights in the layout of a posterior's row.
func observe(atoms sim.Atoms, groups []int, random *rand.Rand) (counts [][]int, row []float64) {
	var seen []int
	for k, group := range groups {
		atom, rest := 0, random.Float64()
		for ; atom < len(atoms.Locations); atom++ {
			if rest -= atoms.Jumps[2*atom+group]; rest < 0 {
				break
			}
		}
		weights := []float64{0, 0}
		if atom < len(atoms.Locations) {
			weights = atoms.Jumps[2*atom:][:2]
		} else {
			atom = -1 - k // one of the tiny atoms in the remainder
		}
		if !slices.Contains(seen, atom) {
			seen, counts, row = append(seen, atom), append(counts, []int{0, 0}), append(row, weights...)
		}
		counts[slices.Index(seen, atom)][group]++
	}
	unseen := []float64{1, 1}
	for k, weight := range row {
		unseen[k%2] -= weight
	}
	return counts, append(row, unseen...)
}

// A prior draw, a table from it, and a posterior draw given that table: the first and the last have
// one law, jointly with the table (Geweke 2004). And each table comes as often as its evidence says.
func TestPriorThenTableThenPosteriorIsThePrior(t *testing.T) {
	const n = 1500
	features := []func(row []float64) float64{
		func(row []float64) float64 { return row[0] },
		func(row []float64) float64 { return row[0] * row[1] },
		func(row []float64) float64 { return math.Sqrt(max(row[len(row)-1], 0)) },
		func(row []float64) float64 { return math.Abs(row[len(row)-2] - row[len(row)-1]) },
	}
	for _, text := range []string{
		"additive:d=2,z=0.6,marginal=gengamma,sigma=0.2,mass=1.5",
		"thinned:d=2,keep=0.6,mass=1.5",
		"compound:d=2,phi=1.6,mass=1.5",
		"scored:d=2,shape=0.6,directing=beta,c=2,mass=2",
		"scored:d=2,scores=lognormal,sdlog=0.8,directing=gamma,mass=1.5",
		"clayton:d=2,theta=1.7,mass=1.5",
		"hierarchical:d=2,alpha=2.5,mass=2",
		"additive:d=2,z=0.5,mass~gamma(3,2)",
		"comonotone:d=2,marginal=levy,density=(1-s)/s,upper=1,scale=1+4;gamma:on=2,mass=0.7",
	} {
		t.Run(text, func(t *testing.T) {
			t.Parallel()
			model, err := crv.Parse(text)
			require.NoError(t, err)
			prior, err := sim.NewAtoms(model, nil, sim.Options{Seed: 1, Normalize: true, RemainderRow: true})
			require.NoError(t, err)
			draws, err := prior.Sample(t.Context(), n)
			require.NoError(t, err)
			random := rand.New(rand.NewPCG(1, 1))
			tables, truths := map[string][][]int{}, map[string][][]float64{}
			for _, atoms := range draws {
				counts, row := observe(atoms, []int{0, 1}, random)
				key := fmt.Sprint(counts)
				tables[key], truths[key] = counts, append(truths[key], row)
			}
			require.Len(t, tables, 2)
			for key, counts := range tables {
				p, m := given(t, text, Data{Counts: counts}), len(truths[key])
				rule, err := p.newLatent(noGroup).integrate(t.Context())
				require.NoError(t, err)
				chance := math.Exp(rule.LogIntegral)
				assert.InDelta(t, chance, float64(m)/n, 4.5*math.Sqrt(chance*(1-chance)/n), key)
				sampler, err := p.NewSampler(t.Context(), sim.Options{Seed: 2})
				require.NoError(t, err)
				rows, err := sampler.Sample(t.Context(), m)
				require.NoError(t, err)
				for k, feature := range features {
					differences := make([]float64, m)
					for j, truth := range truths[key] {
						differences[j] = feature(rows[j*len(truth):][:len(truth)]) - feature(truth)
					}
					mean, deviation := stat.MeanStdDev(differences, nil)
					assert.InDelta(t, 0, mean, 4.5*deviation/math.Sqrt(float64(m)), "%s, feature %d", key, k)
				}
			}
		})
	}
}
