package levy

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/cumul"
)

// exponential has the Lévy density e^(−s), so its tail is that too, and its moments are factorials.
func exponential() *Shape {
	return (&Shape{Density: cumul.Density{Log: func(y float64) float64 { return y - math.Exp(y) }}}).Tabulated()
}

func TestASumOfStretchedMultiples(t *testing.T) {
	unit := New(exponential(), 1, 1)
	m := unit.Times(2).Plus(unit.Stretched(3), unit.Times(0.5))
	require.Len(t, Terms(m), 2, "terms of one shape and scale are added")
	for _, x := range []float64{1e-3, 1, 40} {
		tail := 2.5*math.Exp(-x) + math.Exp(-x/3)
		assert.InEpsilon(t, tail, m.Tail(x), 1e-12)
		assert.InEpsilon(t, x, m.InverseTail(tail), 1e-9)
	}
	assert.InEpsilon(t, 2.5*2+9*2, m.Moment(2), 1e-12)
	assert.InEpsilon(t, 2.5*2/3+6.0/7, m.LaplaceExponent(2), 1e-12)
	assert.Equal(t, 0.25, Ratio(m, m.Times(4)))
	assert.Zero(t, Ratio(unit, m))
	assert.False(t, Equal(unit, New(exponential(), 1, 1)), "a shape with no key equals only itself")
}

func TestAReweightedMeasure(t *testing.T) {
	biased := Reweighted(New(exponential(), 1, 2), func(logSize float64) float64 { return logSize })
	assert.InEpsilon(t, (2+3)*math.Exp(-1.5), biased.Tail(3), 1e-12)
}

func TestIntegratedMomentsKeepNoTable(t *testing.T) {
	s := exponential()
	s.IntegrateMoments()
	assert.InEpsilon(t, math.Gamma(17), New(s, 1, 1).Moment(16), 1e-12)
	_, kept := s.partial.Load(partialMoment{order: 16})
	assert.False(t, kept)
}
