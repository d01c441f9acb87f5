package crv_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/slice"

	. "github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

func TestUnequalMarginals(t *testing.T) {
	m := mustParse(t, "gamma:on=3+1,scale=2+1;beta:c=3,on=2+3,mass=4")
	assert.ErrorContains(t, m.EqualMarginals(), "coordinates 1 and 2")
	for i, mean := range []float64{1, 4, 6} {
		assert.InEpsilon(t, mean, m.MarginalOf(i).Moment(1), 1e-14)
		assert.InEpsilon(t, mean, m.Independent().MarginalOf(i).Moment(1), 1e-14)
		assert.InEpsilon(t, 11.0/3, m.Comonotone().MarginalOf(i).Moment(1), 1e-14)
	}
	assert.Equal(t, []float64{0, 2, 1}, []float64{m.Covariance(0, 1), m.Covariance(0, 2), m.Covariance(2, 1)})
	assert.Zero(t, m.Independent().Covariance(0, 2))
	for _, derived := range []Model{m, m.Comonotone(), m.Independent()} {
		assert.True(t, mustParse(t, derived.String()).Equal(derived), derived.String())
	}
	assert.NoError(t, mustParse(t, "gamma:on=1,scale=2;gamma:on=2,rate=0.5").EqualMarginals())

	_, err := mustParse(t, "hierarchical:alpha=1,scale=1+2").Total()
	assert.ErrorIs(t, err, ErrNoTotal)
}

func TestTheComonotoneVectorOfAKernelHasAString(t *testing.T) {
	shared := mustParse(t, "hierarchical:d=6,alpha=2").Comonotone()
	assert.Equal(t, "hierarchical:d=1,alpha=2,root=gamma,rate=1,mass=1,on=1-6", shared.String())
	assert.True(t, mustParse(t, shared.String()).Equal(shared))
}

func TestClasses(t *testing.T) {
	classes := func(texts ...string) [][]int {
		return series.Classes(slice.Map(texts, func(text string) Model { return mustParse(t, text) })...)
	}
	assert.Equal(t, [][]int{{0, 1, 2}}, classes("additive:d=3,z=0.5", "compound:d=3,phi=1"))
	assert.Equal(t, [][]int{{0, 1}, {2, 3}, {4, 5}}, classes("blocks:sizes=2+2+1+1"))
	assert.Equal(t, [][]int{{0, 2}, {1}}, classes("independent:d=3", "compound:d=3,phi=1,scale=1+2+1"))
}

func TestModelsAreComparedByWhatTheyAre(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"additive:d=3,z=1", "gamma:on=1+2+3"}:                          true,
		{"additive:z=0.25,mass=4", "comonotone;independent:mass=3"}:     true,
		{"gamma:scale=2", "gengamma:sigma=0,rate=0.5"}:                  true,
		{"levy:density=exp(-s) / s", "levy:density=exp(-s)/s"}:          true,
		{"additive:z=0.5,rate=1+x", "additive:z=1/2,rate=x+1"}:          true,
		{"gamma:rate=1+x", "gamma:rate=2-x"}:                            false,
		{"additive:z=x", "additive:z=0.5"}:                              false,
		{"compound:phi=1", "compound:phi=1,mass=1.000001"}:              false,
		{"scored:shape=1", "scored:shape=2"}:                            false,
		{"gamma:on=1+2;gamma:on=2+3", "gamma:on=1+3;gamma:on=2+3"}:      false,
		{"compound:phi=1,scale=1+2", "compound:phi=1,on=2+1,scale=2+1"}: true,
	} {
		assert.Equal(t, want, mustParse(t, pair[0]).Equal(mustParse(t, pair[1])), pair)
	}

	density := func(rate float64) Model {
		m, err := FromDensity("gamma", func(s float64) float64 { return math.Exp(-rate*s) / s }, math.Inf(1))
		require.NoError(t, err)
		return Scalar(m)
	}
	one := density(1)
	assert.True(t, one.Equal(one))
	assert.False(t, one.Equal(density(2)))
	assert.Equal(t, "custom(gamma):mass=1", one.String())
}

func TestCompoundTakesAnyGeneralizedGammaMarginal(t *testing.T) {
	want := mustParse(t, "compound:d=3,phi=2,marginal=gengamma,sigma=0.5,rate=2,mass=3")
	tripled, err := Compound(mustParse(t, "gengamma:sigma=0.5,rate=2").Marginal().Times(3), 3, 2)
	require.NoError(t, err)
	assert.Equal(t, want.String(), tripled.String())

	typed := mustParse(t, "compound:d=3,phi=2,marginal=levy,density=3*s^-1.5*exp(-2*s)/sqrt(pi)")
	lambda := []float64{1, 0.5, 3}
	assert.InEpsilon(t, want.LaplaceExponent(lambda), typed.LaplaceExponent(lambda), 1e-9)

	mixed, err := Compound(mustParse(t, "gamma;gengamma:sigma=0.5,rate=2").Marginal(), 3, 2)
	require.NoError(t, err)
	assert.InEpsilon(t, mustParse(t, "compound:d=3,phi=2").LaplaceExponent(lambda)+want.LaplaceExponent(lambda)/3, mixed.LaplaceExponent(lambda), 1e-12)

	_, err = Parse("compound:phi=2,marginal=levy,density=exp(-s^2)/s")
	assert.ErrorContains(t, err, "use scored")
}

func TestBadArgumentsAreNamed(t *testing.T) {
	m := mustParse(t, "additive:z=0.5")
	for want, call := range map[string]func(){
		"crv: lambda has 1 numbers; the model has 2 coordinates":             func() { m.LaplaceExponent([]float64{1}) },
		"crv: lambda holds -1; its numbers must not be negative":             func() { m.LaplaceExponent([]float64{1, -1}) },
		"crv: coordinate 99 is out of range: the model's are 0 to 1":         func() { m.Covariance(0, 99) },
		"crv: the weight of Times is -1; it must be finite and not negative": func() { m.Marginal().Times(-1) },
		"crv: the order k of a partial moment is 0; it must be at least 1":   func() { m.Marginal().MomentAbove(0, 1) },
		"crv: the factor of Stretched is 0; it must be finite and above 0":   func() { m.Marginal().Stretched(0) },
		"crv: " + Model{}.Validate().Error():                                 func() { Model{}.Scatter() },
	} {
		assert.PanicsWithValue(t, want, call)
	}
	assert.InEpsilon(t, 5/math.E, m.Marginal().MomentAbove(3, 1), 1e-12)

	_, errTotal := Model{}.Total()
	_, errMass := Model{}.WithMass(2)
	_, errOn := Model{}.On(0, 0.5)
	_, errSum := Sum(Model{})
	for _, err := range []error{errTotal, errMass, errOn, errSum, Model{}.Prepare(context.Background()), Model{}.EqualMarginals()} {
		assert.ErrorIs(t, err, Model{}.Validate())
	}
}

func TestModelFilesAsPeopleSaveThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "prior.txt")
	utf16 := "\xff\xfe"
	for _, r := range "gamma:on=1\r\ngamma:on=2\r\n" {
		utf16 += string([]byte{byte(r), 0})
	}
	for _, text := range []string{"gamma:on=1\ngamma:on=2", "\ufeff# σ\r\ngamma:on=1; # one\r\n\r\n\tgamma:on=2\r\n", "gamma:on=1\rgamma:on=2\r", utf16} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		got, err := ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, "gamma:on=1;gamma:on=2", got)
	}
	require.NoError(t, os.WriteFile(path, []byte("# nothing\n"), 0o600))
	_, err := ReadFile(path)
	assert.ErrorContains(t, err, "holds no model")
}

func TestTheComonotoneVectorHasAStringAtExtremeMasses(t *testing.T) {
	for _, text := range []string{"gamma:on=1,mass=1e-9;beta:c=1,on=2", "independent:mass=1e9;comonotone:mass=1e9"} {
		shared := mustParse(t, text).Comonotone()
		assert.True(t, mustParse(t, shared.String()).Equal(shared), text)
	}
}
