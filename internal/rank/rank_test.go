package rank_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/jumppair"
	"github.com/crvsim/crvsim/internal/rank"
)

func parse(t *testing.T, text string) crv.Model {
	t.Helper()
	model, err := crv.Parse(text)
	require.NoError(t, err)
	return model
}

// A tally sums a function of the pairs over the bands, with the variance of that sum.
type tally struct{ sum, variance float64 }

func (s *tally) add(rate float64, values []float64) {
	n, mean, square := float64(len(values)), 0.0, 0.0
	for _, v := range values {
		mean, square = mean+v/n, square+v*v/n
	}
	s.sum, s.variance = s.sum+rate*mean, s.variance+rate*rate*max(square-mean*mean, 0)/n
}

// The costs are from testdata/reference, or closed forms.
func TestBandsHoldTheCostBothMeansAndTheirNorms(t *testing.T) {
	for _, c := range []struct {
		model, partner string
		order, cost    float64
	}{
		{"additive:d=3,z=0.5", "comonotone:d=3", 2, 1.135115354068},
		{"compound:d=2,phi=1", "comonotone:d=2", 2, 0.5705652997597},
		{"clayton:d=2,theta=2", "comonotone:d=2", 2, 0.1012224101894},
		{"additive:d=2,z=0.2,marginal=beta,c=0.5", "comonotone:marginal=beta,c=0.5", 2, 0.7271838562625},
		{"gamma", "gengamma:sigma=0.9", 1, 1.387527864915},
		{"gengamma:sigma=-1,mass=0.1", "gamma", 1, 0.9},
		{"beta:c=0.0001,mass=2", "beta:c=0.0001", 1, 1},
		{"comonotone:d=4", "comonotone:d=4,rate=2", 7, 720},
	} {
		model, partner := parse(t, c.model), parse(t, c.partner)
		ranks, err := rank.New(model, partner, c.order)
		require.NoError(t, err)
		coupling := ranks.Coupling(ranks.LastRank(func(cut crv.Coupling, _ float64) bool { return cut.RestCost[1]-cut.RestCost[0] < 1e-2*c.cost }))
		random, squaredDistance := rand.New(rand.NewPCG(1, 2)), jumppair.NewSquaredDistance(coupling.Dim)
		var cost, own, other tally
		for _, band := range coupling.Bands {
			n, draw := 200_000/len(coupling.Bands), band.NewDrawer()
			costs, owns, others, square := make([]float64, n), make([]float64, n), make([]float64, n), 0.0
			for i := range n {
				var a, b jumppair.Jump
				draw(random, &a, &b)
				costs[i], owns[i], others[i] = math.Pow(squaredDistance(&a, &b, 1), c.order/2), a.Common, b.Common
				if len(a.Places) > 0 && a.Places[0] == 0 {
					owns[i] += a.Values[0]
				}
				square += costs[i] * costs[i] / float64(n)
			}
			cost.add(band.Rate, costs)
			own.add(band.Rate, owns)
			other.add(band.Rate, others)
			assert.LessOrEqual(t, math.Pow(square, 0.5/c.order), band.Norm(2*c.order), c.model)
		}
		rest := coupling.RestCost
		assert.InDelta(t, c.cost, cost.sum+(rest[0]+rest[1])/2, 5*math.Sqrt(cost.variance)+(rest[1]-rest[0])/2, c.model)
		assert.InDelta(t, model.Marginal().Moment(1), own.sum+coupling.Rest[0].Mean[0], 5*math.Sqrt(own.variance)+1e-7, c.model)
		assert.InDelta(t, partner.Marginal().Moment(1), other.sum+coupling.Rest[1].Mean[0], 5*math.Sqrt(other.variance)+1e-7, c.model)
	}
}

// Of a beta measure with a tiny c, the first arrivals all round to 1.
func TestACutAmongEqualSizesKeepsTheMeans(t *testing.T) {
	ranks, err := rank.New(parse(t, "gamma"), parse(t, "beta:c=0.0001"), 2)
	require.NoError(t, err)
	assert.InDelta(t, 0.75, ranks.Coupling(0.25).Rest[1].Mean[0], 1e-6)
}
