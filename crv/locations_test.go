package crv_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

func TestParseOnIntegratesAnyInterval(t *testing.T) {
	for _, c := range []struct {
		text       string
		a, b, mean float64
	}{
		{"gamma:mass=2", 0, 12, 24},
		{"gamma:rate=1+x", 0, 12, math.Log(13)},
		{"gamma:rate=x-2019", 2020, 2024, math.Log(5)},
		{"gamma:rate=x-0.25", 0.5, 1, math.Log(3)},
		{"gamma:mass=1+sin(x)", 3, 100, 97 + math.Cos(3) - math.Cos(100)},
		{"gamma:mass=x^(-0.5)", 0, 9, 6},
		{"gamma:mass=(9-x)^(-0.5)", 5, 9, 4},
		{"gamma:mass=1+exp(-((x-7)*1000)^2)", 0, 12, 12 + math.Sqrt(math.Pi)/1000},
		{"gamma:mass=x;gamma:rate=2", 2, 4, 7},
		{"gamma:mass=1/x", 1e9, 2e9, math.Ln2},
		{"levy:density=exp(-s*x)/s", 2, 6, math.Log(3)},
	} {
		m, err := crv.ParseOn(c.text, c.a, c.b)
		require.NoError(t, err, c.text)
		assert.InEpsilon(t, c.mean, m.Marginal().Moment(1), 1e-10, c.text)
		left, errLeft := m.On(c.a, (c.a+c.b)/2)
		right, errRight := m.On((c.a+c.b)/2, c.b)
		require.NoError(t, errLeft, c.text)
		require.NoError(t, errRight, c.text)
		assert.InEpsilon(t, c.mean, left.Marginal().Moment(1)+right.Marginal().Moment(1), 1e-10, c.text)
	}
}

func TestParseOnChecksTheInterval(t *testing.T) {
	for text, want := range map[string]string{
		"gamma:rate=2-x": "at x = 2", "additive:z=x": "at x = 1.0", "gamma:mass=1e9": "limit", "gamma:mass=1/abs(x-7.1)": "x = 7.1",
	} {
		_, err := crv.ParseOn(text, 0, 12)
		assert.ErrorContains(t, err, want, text)
	}
	m, err := crv.Parse("gamma:rate=1+x")
	require.NoError(t, err)
	_, err = m.On(0, 2)
	assert.ErrorContains(t, err, "were read for 0 to 1")
}

func TestALongSetIsNotGivenAMassThatItLacks(t *testing.T) {
	for text, want := range map[string]string{
		"gamma:mass=exp(-x)": "longer than 1e+09", "gamma:mass=1e-6;beta:c=1,mass=1e-6": "longer than 1e+09", "gamma:mass=2": "has the mass 2e+12",
	} {
		_, err := crv.ParseOn(text, 0, 1e12)
		assert.ErrorContains(t, err, want)
	}
}
