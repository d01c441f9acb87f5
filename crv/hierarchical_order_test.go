package crv_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// The jumps down to each size, and the moments stated for those below it, must add up to
// the model's moments.
func TestLargestFirstKeepsTheLevyMeasure(t *testing.T) {
	for text, order := range map[string]float64{
		"hierarchical:alpha=1,root=gengamma,sigma=0.7,mass=50":  2,
		"hierarchical:d=3,alpha=1,root=gengamma,sigma=0.999":    1,
		"hierarchical:alpha=0.0001":                             4,
		"hierarchical:alpha=10000,root=gengamma,sigma=-3":       3,
		"hierarchical:d=5,alpha=2,root=beta,c=0.001":            2,
		"hierarchical:alpha=3,root=levy,density=(s>1),upper=2":  2,
		"hierarchical:alpha=3,root=levy,density=1/(s*(1+s)^5)":  2,
		"hierarchical:alpha=0.5,root=gamma,rate=1+x,mass=0.001": 2,
	} {
		model, err := crv.Parse(text)
		require.NoError(t, err)
		dim, marginal := model.Dim(), model.Marginal()
		part := series.Parts(model)[0].LargestFirst(order)
		require.Len(t, series.Parts(model), 1)
		size := 1.0
		for part.LogMomentBelow(2, math.Log(size)) < math.Log(marginal.Moment(2)/10) {
			size *= 1.5
		}
		for part.LogMomentBelow(2, math.Log(size)) > math.Log(marginal.Moment(2)/3) {
			size /= 1.2
		}
		const count = 5000
		horizon, random := part.Size.Tail(size), rand.New(rand.NewPCG(1, 2))
		fills := map[string]func(arrival, size float64, uniforms, jump []float64){
			"Fill": part.Fill,
			"FillScores": func(arrival, size float64, uniforms, jump []float64) {
				part.FillScores([]float64{arrival}, []float64{size}, uniforms, random, jump)
			},
		}
		for name, fill := range fills {
			var sums, squares [2]float64
			uniforms, jump := make([]float64, dim), make([]float64, dim)
			for k := range count {
				for i := range uniforms {
					uniforms[i] = random.Float64()
				}
				arrival := horizon * (float64(k) + 0.5) / count
				fill(arrival, part.Size.InverseTail(arrival), uniforms, jump)
				for j, value := range [2]float64{jump[0], jump[dim-1] * jump[dim-1]} {
					term := value * horizon / count
					sums[j], squares[j] = sums[j]+term, squares[j]+term*term
				}
			}
			for j, sum := range sums {
				want := marginal.Moment(float64(j+1)) - math.Exp(part.LogMomentBelow(j+1, math.Log(size)))
				assert.InDelta(t, want, sum, 4*math.Sqrt(squares[j]), "moment %d of %s by %s", j+1, text, name)
				assert.Less(t, math.Sqrt(squares[j]), 0.1*want, "too few jumps to test %s", text)
			}
		}
		// Just short of every jump, the integral for the small ones is the whole moment.
		for k := 1; k <= 2; k++ {
			most := math.Exp(part.LogMomentBelow(k, part.Size.LogInverseTail(1e-14*horizon)))
			assert.InEpsilon(t, marginal.Moment(float64(k)), most, 1e-6, text)
		}
	}
}

func TestLargestFirstLeavesOnlySmallJumpsLate(t *testing.T) {
	model, err := crv.Parse("hierarchical:alpha=1,root=gengamma,sigma=0.75")
	require.NoError(t, err)
	part := series.Parts(model)[0].LargestFirst(2)
	late := math.Exp(part.LogMomentBelow(2, part.Size.LogInverseTail(100)))
	assert.Less(t, late, 1e-9*model.Marginal().Moment(2))
}
