package crv

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExtendedGammaInClosedForm(t *testing.T) {
	xLogX := func(x float64) float64 { return x * math.Log(x) }
	for _, set := range [][2]float64{{0, 1}, {0.2, 0.7}, {0.999, 1}} {
		for _, least := range []float64{1, 1e-5} {
			m, err := mustParse(t, "gamma:mass=3,rate=x+"+digits(least)).On(set[0], set[1])
			require.NoError(t, err)
			a, b := least+set[0], least+set[1]
			assert.InEpsilon(t, 3*math.Log(b/a), m.Marginal().Moment(1), 1e-12)
			assert.InEpsilon(t, 3*(1/a-1/b), m.Covariance(0, 0), 1e-12)
			assert.InEpsilon(t, 3*(xLogX(b+5)-xLogX(a+5)-xLogX(b)+xLogX(a)), m.LaplaceExponent([]float64{5}), 1e-11)
		}
	}
}

func TestFormulasWithStepsAndRoots(t *testing.T) {
	for text, want := range map[string]float64{
		"additive:z=x<0.3?0.1:0.9":                         0.66,
		"additive:z=x<1e-3?1:0":                            1e-3,
		"additive:z=sqrt(x),mass=x":                        0.4,
		"additive:z=abs(x-1/3)":                            5.0 / 18,
		"additive:z=exp(-(100*(x-0.4))^2)":                 math.SqrtPi / 100,
		"compound:phi=1+x":                                 1 - math.Log(1.5),
		"gamma:on=1+2,mass=x>0.75;gamma:on=2":              0.25,
		"comonotone:marginal=beta,c=1+x":                   math.Log(1.5),
		"comonotone:marginal=levy,density=exp(-s*(1+x))/s": 0.5,
	} {
		assert.InEpsilon(t, want, mustParse(t, text).Covariance(0, 1), 1e-10, text)
	}
}

func TestSetsAndLocations(t *testing.T) {
	m := mustParse(t, "additive:z=x,mass=2*(x>0.5)")
	local, err := m.At(0.75)
	require.NoError(t, err)
	assert.True(t, local.Equal(mustParse(t, "additive:z=0.75,mass=2")))
	_, err = m.At(0.25)
	assert.ErrorIs(t, err, ErrNoMass)
	_, err = m.On(0, 0.5)
	assert.ErrorIs(t, err, ErrNoMass)
	_, err = m.On(0.5, 0.5)
	assert.ErrorContains(t, err, "must run upwards")

	half, err := mustParse(t, "gamma:mass=4").On(0.5, 0.75)
	require.NoError(t, err)
	assert.Equal(t, 1.0, half.Mass())
	assert.Equal(t, 0.625, half.Parts()[0].Locate(0, 0.5))

	shared, err := mustParse(t, "additive:z=0.3,rate=1+x").Comonotone().On(0, 0.5)
	require.NoError(t, err)
	assert.True(t, shared.IsComonotone())
	assert.InEpsilon(t, math.Log(1.5), shared.Marginal().Moment(1), 1e-12)
}

// Given its size s, an atom of this model lies at x with density proportional to e^(−sx).
func TestLocationGivenTheSize(t *testing.T) {
	m, err := mustParse(t, "gamma:rate=1+x").On(0.2, 0.9)
	require.NoError(t, err)
	part := m.Parts()[0]
	for _, s := range []float64{1e-200, 0.5, 6} {
		for _, u := range []float64{1e-6, 0.3, 0.999} {
			assert.InDelta(t, 0.2-math.Log1p(u*math.Expm1(-0.7*s))/s, part.Locate(math.Log(s), u), 1e-8, "size %g at %g", s, u)
		}
	}
}

// Where the kernel changes with x, the parts together must give the continuous law.
func TestLocationsOfManyPartsFillTheSet(t *testing.T) {
	parts := mustParse(t, "scored:shape=1+x,mass=x").Parts()
	require.Greater(t, len(parts), 10)
	rng, moments := rand.New(rand.NewPCG(5, 6)), [3]float64{}
	const n = 200
	last := 0.0
	for _, part := range parts {
		for k := range n {
			x := part.Locate(0, (float64(k)+rng.Float64())/n)
			require.GreaterOrEqual(t, x, last, "each part keeps to the stretch round its own node")
			last = x
			moments[0], moments[1], moments[2] = moments[0]+part.Size.Density(1), moments[1]+part.Size.Density(1)*x, moments[2]+part.Size.Density(1)*truth(x < 0.5)
		}
	}
	assert.InDelta(t, 2.0/3, moments[1]/moments[0], 1e-4)
	assert.InDelta(t, 0.25, moments[2]/moments[0], 1e-3)
}

func TestATypedDensityIsAveragedAtItsOwnScale(t *testing.T) {
	typed := mustParse(t, "levy:density=(s<2e-6)*exp(-s*1e6*(x<0.3?1:2))/s").Marginal()
	named := mustParse(t, "gamma:rate=1e6*(x<0.3?1:2)").Marginal()
	assert.InEpsilon(t, named.Tail(1e-6)-named.Tail(2e-6), typed.Tail(1e-6), 1e-11)
}

// With a uniform chance, each number k of keepers has the weight 1/k.
func TestThinningThatVariesInManyDimensions(t *testing.T) {
	sums, err := mustParse(t, "thinned:d=1000,keep=x").Total()
	require.NoError(t, err)
	gamma := mustParse(t, "gamma").Marginal()
	for _, s := range []float64{0.5, 10, 300, 4000} {
		want := 0.0
		for k := 1.0; k <= 1000; k++ {
			want += gamma.Tail(s/k) / k
		}
		assert.InEpsilon(t, want, sums.Tail(s), 1e-11, "at %g", s)
	}
}
