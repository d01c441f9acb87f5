package series

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

func locationAt(table *LocationTable, arrival, logSize, uniform float64) float64 {
	values := []float64{uniform}
	table.Map(values, []float64{arrival}, []float64{logSize})
	return values[0]
}

func TestLocationTableMatchesLocate(t *testing.T) {
	for _, text := range []string{"gamma:rate=1+9*x,mass=4", "gengamma:sigma=0.1+0.5*x", "beta:c=1+x", "gamma:mass=x^2"} {
		m, err := crv.Parse(text)
		require.NoError(t, err)
		s, random := New(m, true), rand.New(rand.NewPCG(1, 1))
		table, p := s.LocationTables()[0], &s.Parts[0]
		for range 100 {
			arrival, u := math.Exp(6*random.Float64()-2), random.Float64()
			logSize := p.LogSizeTable().At(arrival)
			require.InDelta(t, p.Locate(logSize, u), locationAt(table, arrival, logSize, u), 2*locationAccuracy, text)
		}
	}
}

// At rate 1 + x, the location of a jump s has a density in proportion to exp(−s·x).
func TestLocationTableMatchesClosedForm(t *testing.T) {
	m, err := crv.Parse("gamma:rate=1+x,mass=5")
	require.NoError(t, err)
	s, random := New(m, true), rand.New(rand.NewPCG(1, 1))
	table := s.LocationTables()[0]
	for range 2000 {
		arrival, u := 30*random.Float64(), random.Float64()
		size := s.Parts[0].SizeTable().At(arrival)
		require.InDelta(t, -math.Log1p(u*math.Expm1(-size))/size, locationAt(table, arrival, math.Log(size), u), 2*locationAccuracy)
	}
}
