package randmodel

import (
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheWholeLanguageIsDrawn(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(1000) {
		all.WriteString(Draw(NewSource(seed), Options{RandomMass: true}).String() + "\n")
	}
	words := []string{"gamma:", "gengamma", "sigma=-", "=beta,c", "stable-beta", "levy", "upper=", "scores=gamma", "scores=beta", "lognormal",
		";", "on=", "scale=", "?", "floor", "x^(-0.3)", "sin(pi*x)", "mass~gamma", "dirichlet", "pitman-yor"}
	for _, word := range append(words, Families...) {
		assert.True(t, strings.Contains(all.String(), word), word)
	}
}

func TestOptionsNarrowTheModels(t *testing.T) {
	ends := 0
	for seed := range uint64(200) {
		m := Draw(NewSource(seed), Options{Ends: true, Dim: 3, Homogeneous: true, EqualMarginals: true})
		require.Equal(t, 3, m.Dim())
		require.NotRegexp(t, locationName, m.String())
		require.Equal(t, m.Moment(0, 2), m.Moment(2, 2), m)
		if regexp.MustCompile(`mass=1e.09`).MatchString(m.String()) {
			ends++
		}
	}
	assert.Greater(t, ends, 40)
}

func TestShrinkKeepsOnlyWhatTheFailureNeeds(t *testing.T) {
	fails := func(s Source) bool { return strings.Contains(Draw(s, Options{}).String(), "stable-beta") }
	shrunk := 0
	for seed := range uint64(400) {
		source := NewSource(seed)
		if !fails(source) || strings.Contains(Draw(source, Options{}).String(), ";") {
			continue
		}
		shrunk++
		assert.Equal(t, "stable-beta:sigma=0.5,c=1", Draw(Shrink(source, fails), Options{}).String())
	}
	assert.Greater(t, shrunk, 3)
}

func TestClosedForms(t *testing.T) {
	assert.InEpsilon(t, math.Gamma(2.8)/math.Gamma(0.3), rising(0.3, 2.5), 1e-14)
	assert.InEpsilon(t, 1e6*(1e6+1)*(1e6+2), rising(1e6, 3), 1e-14)
	assert.InEpsilon(t, 1/0.7, tanhSinh(func(x float64) float64 { return math.Pow(x, -0.3) }, 0, 1), 1e-14)
	assert.InEpsilon(t, (1-math.Pow(4, -101))/101, tanhSinh(func(x float64) float64 { return math.Pow(x, -102) }, 1, 4), 1e-13)
}
