package sim

import (
	"math"
	"testing"

	"github.com/crvsim/crvsim/crv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
)

func TestCoupledDrawsHaveBothLawsAndTheOptimalCost(t *testing.T) {
	// The costs are from testdata/reference, or closed forms at order 1.
	for _, c := range []struct {
		model, partner string
		order, cost    float64
	}{
		{"additive:d=3,z=0.5", "comonotone:d=3", 2, 1.135115354068},
		{"compound:d=2,phi=1", "comonotone:d=2", 2, 0.5705652997597},
		{"additive:d=2,z=0.2,marginal=beta,c=0.5", "comonotone:marginal=beta,c=0.5", 2, 0.7271838562625},
		{"gamma", "gamma:mass=2", 3, 0.07910268560576},
		{"gamma", "gengamma:sigma=0.5", 2, 0.09619995840983},
		{"gengamma:sigma=-1,mass=0.1", "gamma", 1, 0.9},
	} {
		model, partner := mustParse(t, c.model), mustParse(t, c.partner)
		coupled, err := NewCoupled(model, partner, CoupledOptions{Order: c.order, Seed: 1})
		require.NoError(t, err)
		draws, err := coupled.Sample(t.Context(), 30_000)
		require.NoError(t, err)
		lambda := []float64{1, 0.5, 0}[:model.Dim()]
		assertLaplace(t, model, draws.X, lambda)
		assertLaplace(t, crv.Scalar(partner.Marginal()), draws.Y, []float64{1})
		mean, deviation := stat.MeanStdDev(draws.Cost, nil)
		assert.InDelta(t, c.cost, mean, 5*deviation/math.Sqrt(30_000), c.model)
	}
}

func TestCoupledDrawsDependOnNeitherWorkersNorTheirNumber(t *testing.T) {
	model := mustParse(t, "gamma:on=1+2;compound:phi=1,on=2+3")
	sample := func(n, workers int) CoupledBlock {
		coupled, err := NewCoupled(model, model.Comonotone(), CoupledOptions{Seed: 1, Workers: workers})
		require.NoError(t, err)
		draws, err := coupled.Sample(t.Context(), n)
		require.NoError(t, err)
		return draws
	}
	long, short := sample(5000, 1), sample(3001, 5)
	assert.Equal(t, CoupledBlock{long.X[:3*3001], long.Partner[:3*3001], long.Y[:3001], long.Cost[:3001]}, short)
}
