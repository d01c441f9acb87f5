package posterior

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/sim"
)

// A weight's mean is its species' chance, which comes by quadrature and not from any draw.
func TestDrawsHaveThePredictedMeans(t *testing.T) {
	const n = 2000
	counts := table(t, "6 2 / 3 0 / 0 0 / 1 1 / 0 1 / 0 1")
	for _, c := range []struct {
		model string
		data  Data
	}{
		{"additive:d=2,z=0.5,marginal=gengamma,sigma=0.2,rate=3,mass=2", Data{Counts: counts}},
		{"compound:d=2,phi=0.7,mass=2,scale=0.1+3", Data{Counts: counts}},
		{"hierarchical:d=2,alpha=1.7,mass=0.8", Data{Counts: counts}},
		{"thinned:d=2,keep=0.4,marginal=beta,c=2,mass=2", Data{Counts: counts, Exposure: []float64{9, 2}}},
		{"hierarchical:d=2,alpha=0.6,mass=2;gamma:on=2", Data{Counts: table(t, "4 0 / 1 0")}},
	} {
		p := given(t, c.model, c.data)
		prediction, err := p.Predict(t.Context())
		require.NoError(t, err)
		sampler, err := p.NewSampler(t.Context(), sim.Options{Seed: 1, Normalize: true})
		require.NoError(t, err)
		rows, err := sampler.Sample(t.Context(), n)
		require.NoError(t, err)
		for i, chances := range prediction.Chances {
			for j, chance := range append(chances, prediction.New[i]) {
				column := make([]float64, n)
				for k := range column {
					column[k] = rows[k*sampler.Width()+2*j+i]
				}
				mean, deviation := stat.MeanStdDev(column, nil)
				assert.InDelta(t, chance, mean, 4.5*deviation/math.Sqrt(n), "%s: species %d in group %d", c.model, j+1, i+1)
			}
		}
	}
}
