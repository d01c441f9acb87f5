package posterior

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

// The values are by the trapezoid rule in NumPy, on fixed grids.
func TestPredictForScoresWithNoClosedForm(t *testing.T) {
	data := Data{Counts: table(t, "5 2 / 1 0 / 0 3 / 2 1 / 0 1")}
	for model, want := range map[string][3]float64{
		"scored:d=2,scores=lognormal,sdlog=1,directing=gamma": {-19.465625902, 0.0561767950, 0.0682901413},
		"scored:d=2,scores=beta,a=0.5,b=2,directing=gamma":    {-19.627348644, 0.0561728963, 0.0649914454},
	} {
		got := predict(t, model, data)
		assert.Less(t, max(got.EvidenceError, got.Error), 1e-6, model)
		assert.InDelta(t, want[0], got.LogEvidence, got.EvidenceError, model)
		assert.InDeltaSlice(t, want[1:], got.New, got.Error, model)
	}
}

// The value is by the same rule on the Clayton Lévy density in two coordinates, with no frailty.
func TestClaytonGivenPoissonCounts(t *testing.T) {
	const n = 400
	p := given(t, "clayton:d=2,theta=2", Data{Counts: table(t, "5 2 / 1 0 / 0 3 / 2 1 / 0 1"), Exposure: []float64{9, 4}})
	at := p.newLatent(noGroup).newPoint()
	assert.InDelta(t, -14.1425204686, at.evaluate(true), at.noise())

	sampler, err := p.NewSampler(t.Context(), sim.Options{Seed: 1})
	require.NoError(t, err)
	rows, err := sampler.Sample(t.Context(), n)
	require.NoError(t, err)
	for j, want := range slices.Concat(at.rates.Means, at.unseen) {
		column := make([]float64, n)
		for k := range column {
			column[k] = rows[k*sampler.Width()+j] * p.data.Exposure[j%2]
		}
		mean, deviation := stat.MeanStdDev(column, nil)
		assert.InDelta(t, want, mean, 4.5*deviation/math.Sqrt(n), "column %d", j+1)
	}
}

// Clayton's quadrature cannot resolve a pole inside the marginal's support.
func TestClaytonRefusesAnInnerPole(t *testing.T) {
	marginal := given(t, "gamma;beta:c=0.2", Data{}).model.Marginal()
	model, err := crv.Clayton(marginal, 2, 1)
	require.NoError(t, err)
	p, err := New(model, Data{Counts: table(t, "2 1")}, Options{})
	require.NoError(t, err)
	_, err = p.Predict(t.Context())
	assert.ErrorContains(t, err, "out of reach")
}

// With no exposure in the other group, a Clayton vector's evidence is that of its marginal.
func TestClaytonEvidenceOfOneGroup(t *testing.T) {
	for _, c := range []struct {
		theta    float64
		marginal string
		count    int
		exposure float64
	}{
		{0.01, "gamma", 3, 1e30},
		{100, "gengamma,sigma=0.5", 2, 5},
		{3, "beta,c=0.5", 40, 50},
		{0.5, "gengamma,sigma=-2", 1e6, 1e6},
	} {
		logEvidence := func(model string) (value, errorBound float64) {
			p := given(t, model+",marginal="+c.marginal, Data{Counts: [][]int{{c.count, 0}}, Exposure: []float64{c.exposure, 0}}).newLatent(noGroup).newPoint()
			return p.Log(nil), p.noise() + p.rates.UnlikelyError()
		}
		want, itsError := logEvidence("comonotone:d=2")
		got, errorBound := logEvidence(fmt.Sprintf("clayton:d=2,theta=%g", c.theta))
		assert.Less(t, errorBound, 1e-6, "%v", c)
		assert.InDelta(t, want, got, errorBound+itsError, "%v", c)
	}
}
