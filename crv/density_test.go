package crv_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/crvsim/crvsim/crv"
)

func TestTypedDensitiesHaveTheirExactVariances(t *testing.T) {
	for density, want := range map[string]float64{
		"exp(-s)/s+100*(s>3)*(s<3.01)":             1 + 100*(3.01*3.01*3.01-27)/3,
		"exp(-s)/s+1e-3*exp(-((s-30)/1e-5)^2)/s^2": 1 + 1e-8*math.SqrtPi,
		"1e3*exp(-((s-3)/1e-3)^2)/s^2":             math.SqrtPi,
		"(1e-20<s<1.001e-20)/s^3":                  math.Log(1.001),
		"exp(-floor(s))*(s>1)/s^2":                 1 / (math.E - 1),
		"(1-s/3)/s,upper=3":                        1.5,
		"cos(pi*s/2)/s,upper=1":                    2/math.Pi - 4/math.Pi/math.Pi,
		"(1-s/3)^-0.5/s,upper=3":                   12,
		"(1-s/3)^-0.9/s,upper=3":                   9 / 0.11,
		"(1-s^2)^-0.95/s,upper=1":                  10,
		"(1-s^3)^-0.9,upper=1":                     10.0 / 3,
		"(1-s^20)^-0.97*s^17,upper=1":              1 / 0.6,
		"(1-s)^-0.95/s,upper=1":                    1 / (0.05 * 1.05),
		"min(1/s,exp(-s)/s)":                       1,
		"exp(-s)/s,upper=500":                      1,
		"(s>1)/s^5":                                0.5,
		"exp(-1/s)/s^6":                            2,
	} {
		m := mustParse(t, "levy:density="+density).Marginal()
		assert.InEpsilon(t, want, m.Moment(2), m.Accuracy(), density)
		assert.InEpsilon(t, want, m.MomentAbove(2, 0), m.Accuracy(), density)
	}
}

func TestKinksHoldTheStepsOfATypedDensity(t *testing.T) {
	assert.InEpsilonSlice(t, []float64{10, 14, 24}, mustParse(t, "levy:density=(s<5)+(s>7),upper=12,scale=2").Marginal().Kinks(), 1e-15)
	assert.Equal(t, []float64{2}, mustParse(t, "levy:density=abs(s-2)*exp(-s)").Marginal().Kinks())
}

func TestADensityThatEndsOrNeverSettlesIsRefused(t *testing.T) {
	for density, want := range map[string]string{
		"(1-s)^0.5/s":                "is NaN at s = 2.718281828459045: it must be finite and not negative; if its support ends, give upper",
		"(s<0.5)+(s>99)*(s-50)^-2.5": "is NaN",
		"exp(-s)*(1-2*(3<s<3.0001))": "not negative",
		"(2+sin(1/s))*exp(-s)":       "too many steps, kinks or waves",
	} {
		_, err := Parse("levy:density=" + density)
		assert.ErrorContains(t, err, want, density)
	}
}

// A sum's table comes of a mixture over the density, and its covariances of the density's moments.
func TestANarrowPeakReachesTheSumOfTheCoordinates(t *testing.T) {
	for _, family := range []string{"scored:d=2,shape=2,directing", "hierarchical:d=2,alpha=2,root", "thinned:d=2,keep=0.4,marginal"} {
		for _, peak := range []string{"100*(3<s<3.01)", "1e3*exp(-((s-3)/1e-3)^2)"} {
			m := mustParse(t, family+"=levy,density=exp(-s)/s+"+peak)
			total, err := m.Total()
			if assert.NoError(t, err) {
				assert.InEpsilon(t, 2*m.Covariance(0, 0)+2*m.Covariance(0, 1), total.MomentAbove(2, 0), 1e-10, "%v", m)
			}
		}
	}
}

func TestAFactorInXHidesNoFeatureInS(t *testing.T) {
	for term, want := range map[string]float64{
		"1e4*(x>0.3)*(x<0.3001)*(s>10)*exp(-s/10)":       5000 / math.E,
		"(s>50)*1e4*(x>0.7)*(s<50.1)*(x<0.7001)/s^2":     0.1,
		"1e4*(abs(x-0.7)<1e-4*(50<s<50.1))/s^2":          0.2,
		"1e7*(0.7<x<0.7001)*exp(-((s-30)/1e-3)^2)/s^2":   math.SqrtPi,
		"1e4*exp(-((x-0.7)/1e-4)^2)*(s>50)*(s<50.1)/s^2": 0.1 * math.SqrtPi,
	} {
		assert.InEpsilon(t, 1+want, mustParse(t, "levy:density=exp(-s)/s+"+term).Marginal().Moment(2), 1e-11, term)
	}
}

func TestAStrongPoleOfTheMassAtOneKeepsItsDigits(t *testing.T) {
	for _, power := range []float64{0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.88, 0.89, 0.9, 0.93, 0.95, 0.97} {
		mass := fmt.Sprintf("gamma:mass=(1-x)^(-%g)", power)
		assert.InEpsilon(t, 1/(1-power), mustParse(t, mass).Marginal().Moment(2), 5e-12, mass)
		if power <= 0.9 {
			want := 1 / (1 - power) / (2 - power)
			assert.InEpsilon(t, want, mustParse(t, mass+"*x").Marginal().Moment(2), 5e-12, mass)
			assert.InEpsilon(t, want+1/(1-power), mustParse(t, mass+",rate=(1+x)^-0.5").Marginal().Moment(2), 5e-12, mass)
		}
	}
	for mass, want := range map[string]float64{
		"(3-3*x)^(-0.5)": 2 / math.Sqrt(3), "(0.3-0.3*x)^(-0.3)": math.Pow(0.3, -0.3) / 0.7,
		"(1-x^2)^(-0.5)": math.Pi / 2, "-log(1-x^2)": 2 - 2*math.Ln2,
	} {
		assert.InEpsilon(t, want, mustParse(t, "gamma:mass="+mass).Marginal().Moment(2), 5e-12, mass)
	}
	_, err := Parse("gamma:mass=(1-x^2)^(-0.9)")
	assert.ErrorContains(t, err, "too nearly so for ten digits")
}
