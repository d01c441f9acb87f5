package analytic

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

// Each case has covariances that commute, so the distance is that between the
// roots of their eigenvalues.
func TestLowerBoundAgainstEigenvalues(t *testing.T) {
	for _, c := range []struct {
		a, b         string
		ofA, ofB, by []float64 // eigenvalues and their multiplicities
	}{
		{"independent:d=2", "comonotone:d=2", []float64{1, 1}, []float64{2, 0}, []float64{1, 1}},
		{"additive:d=1000,z=0.2", "compound:d=1000,phi=1", []float64{200.8, 0.8}, []float64{500.5, 0.5}, []float64{1, 999}},
		{"blocks:sizes=500+500", "comonotone:d=1000,mass=2", []float64{500, 500}, []float64{2000, 0}, []float64{1, 1}},
		{"blocks:sizes=2+2", "additive:d=4,z=0.5", []float64{2, 2, 0}, []float64{2.5, 0.5, 0.5}, []float64{1, 1, 2}},
		{"blocks:sizes=2+3", "blocks:sizes=2+1+1+1", []float64{2, 3, 0}, []float64{2, 1, 1}, []float64{1, 1, 2}},
	} {
		want := 0.0
		for i, times := range c.by {
			want += times * math.Pow(math.Sqrt(c.ofA[i])-math.Sqrt(c.ofB[i]), 2)
		}
		a, err := crv.Parse(c.a)
		require.NoError(t, err)
		b, err := crv.Parse(c.b)
		require.NoError(t, err)
		r := DistanceResult{Order: 2}
		require.NoError(t, r.setLower(a, b))
		assert.InEpsilon(t, want, r.Lower*r.Lower, 1e-11, "%s against %s", c.a, c.b)
	}
}
