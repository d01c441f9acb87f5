package crv_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/crvsim/crvsim/crv"
)

func parsedOrFatal(t *testing.T, text string) crv.Model {
	t.Helper()
	m, err := crv.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRandomMassStrings(t *testing.T) {
	for text, want := range map[string]string{
		"gamma:mass~gamma(2,0.5)":                          "gamma:rate=1,mass~gamma(2,0.5)",
		"gamma: mass ~ gamma( 1/2 , gamma(4) ) ,scale=2":   "gamma:rate=1,mass~gamma(0.5,6),scale=2",
		"gamma:mass=gamma(4)":                              "gamma:rate=1,mass=6",
		"gamma:rate=1+x,mass~gamma(2,3)":                   "gamma:rate=1+x,mass~gamma(2,3)",
		"dirichlet:mass=2":                                 "gamma:rate=1,mass=2",
		"pitman-yor:sigma=0.25,theta=5":                    "gengamma:sigma=0.25,rate=1,mass~gamma(20,4)",
		"pitman-yor:sigma=0,theta=5":                       "gamma:rate=1,mass=5",
		"pitman-yor:sigma=0.25,theta=0":                    "gengamma:sigma=0.25,rate=0,mass=1",
		"comonotone:marginal=pitman-yor,sigma=0.5,theta=1": "comonotone:d=2,marginal=gengamma,sigma=0.5,rate=1,mass~gamma(2,2)",
	} {
		m := parsedOrFatal(t, text)
		if m.String() != want || !parsedOrFatal(t, m.String()).Equal(m) {
			t.Errorf("%s prints as %v, want %s and an equal model", text, m, want)
		}
		if random := strings.Contains(want, "~"); errors.Is(m.Validate(), crv.ErrRandomMass) != random || m.Equal(m.AtMeanMass()) == random {
			t.Errorf("%s: Validate gives %v", text, m.Validate())
		}
	}
	swept, err := crv.Set("additive:z=0.5,mass~gamma(2,1)", "z", "0.25")
	if err != nil || swept != "additive:mass~gamma(2,1),z=0.25" {
		t.Errorf("Set gives %q, %v", swept, err)
	}
}

func TestRandomMassErrors(t *testing.T) {
	for text, want := range map[string]string{
		"gamma:mass~gamma(2)":                   "write mass~gamma(SHAPE,RATE)",
		"gamma:mass~":                           "write mass~gamma(SHAPE,RATE)",
		"gamma:mass~beta(2,1)":                  "write mass~gamma(SHAPE,RATE)",
		"gamma:mass~gamma(0,1)":                 "shape of the mass = 0",
		"gamma:mass~gamma(1,-1)":                "rate of the mass = -1",
		"gamma:mass~gamma(1e9,0.01)":            "mean of the mass",
		"gamma:mass~gamma(x,1)":                 "must be numbers",
		"gamma:rate~gamma(2,1)":                 "rate cannot be random",
		"gamma:mass=2,mass~gamma(2,1)":          "given twice",
		"gamma;gamma:mass~gamma(2,1)":           "one term",
		"gamma;pitman-yor:sigma=0.5,theta=1":    "one term",
		"pitman-yor:sigma=0.5,theta=1,mass=2":   "unknown key",
		"pitman-yor:sigma=0.5,theta=-0.2":       "theta = -0.2 is out of range",
		"pitman-yor:sigma=0,theta=0":            "needs sigma",
		"pitman-yor:sigma=0.5,theta=1e-6":       "theta/sigma",
		"hierarchical:alpha=1,root=pitman-yor,": "cannot be the root",
	} {
		if _, err := crv.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	if _, err := crv.Sum(parsedOrFatal(t, "gamma"), parsedOrFatal(t, "gamma:mass~gamma(2,1)")); err == nil {
		t.Error("a sum took a random mass")
	}
}

// The total of the Pitman–Yor measure is Gamma(θ).
func TestPitmanYorTotal(t *testing.T) {
	const sigma, theta, lambda = 0.3, 5, 2
	m, err := crv.PitmanYor(sigma, theta)
	if err != nil || !m.Equal(parsedOrFatal(t, "pitman-yor:sigma=0.3,theta=5")) {
		t.Fatal(m, err)
	}
	exponent, variance := m.LaplaceExponent([]float64{lambda}), m.Covariance(0, 0)
	if math.Abs(exponent-theta*math.Log1p(lambda)) > 1e-12 || math.Abs(variance-theta) > 1e-12 {
		t.Errorf("the exponent is %v and the variance %v", exponent, variance)
	}
}

func TestRandomMassOnASet(t *testing.T) {
	quarter, _ := parsedOrFatal(t, "gamma:mass~gamma(2,3)").On(0.5, 0.75)
	if shape, rate, ok := quarter.RandomMass(); shape != 2 || rate != 12 || !ok {
		t.Errorf("a quarter has the mass Gamma(%g, %g), %t", shape, rate, ok)
	}
	if other, _ := quarter.WithRandomMass(1, 8); other.String() != "gamma:rate=1,mass~gamma(1,2)" {
		t.Errorf("WithRandomMass gives %v", other)
	}
	if fixed, err := quarter.WithMass(1); err != nil || fixed.Validate() != nil || fixed.Mass() != 1 {
		t.Errorf("WithMass gives %v, %v", fixed, err)
	}
}
