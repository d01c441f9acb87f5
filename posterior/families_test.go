package posterior

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The values are by the trapezoid rule in NumPy, on fixed grids. Clayton's use its Lévy density in
// two coordinates, and no frailty.
func TestPredictForLawsWithNoClosedForm(t *testing.T) {
	data := Data{Counts: table(t, "5 2 / 1 0 / 0 3 / 2 1 / 0 1")}
	for model, want := range map[string][3]float64{
		"scored:d=2,scores=lognormal,sdlog=1,directing=gamma": {-19.465625902, 0.0561767950, 0.0682901413},
		"scored:d=2,scores=beta,a=0.5,b=2,directing=gamma":    {-19.627348644, 0.0561728963, 0.0649914454},
		"clayton:d=2,theta=0.2":                               {-24.550096313, 0.0977040145, 0.1108130556},
	} {
		got := predict(t, model, data)
		assert.Less(t, max(got.EvidenceError, got.Error), 1e-6, model)
		assert.InDelta(t, want[0], got.LogEvidence, got.EvidenceError, model)
		assert.InDeltaSlice(t, want[1:], got.New, got.Error, model)
	}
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
		{1000, "gengamma,sigma=0.5", 2, 5},
		{3, "beta,c=0.5", 40, 50},
		{0.5, "gengamma,sigma=-2", 1e6, 1e6},
		//MORE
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
