package crv_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/series"

	. "github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/levy"
)

func TestExtendedGammaInClosedForm(t *testing.T) {
	xLogX := func(x float64) float64 { return x * math.Log(x) }
	for _, set := range [][2]float64{{0, 1}, {0.2, 0.7}, {0.999, 1}} {
		for _, least := range []float64{1, 1e-5} {
			m, err := mustParse(t, "gamma:mass=3,rate=x+"+fmt.Sprint(least)).On(set[0], set[1])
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
	assert.Equal(t, 0.625, series.Parts(half)[0].Locate(0, 0.5))

	shared, err := mustParse(t, "additive:z=0.3,rate=1+x").Comonotone().On(0, 0.5)
	require.NoError(t, err)
	assert.True(t, shared.IsComonotone())
	assert.InEpsilon(t, math.Log(1.5), shared.Marginal().Moment(1), 1e-12)
}

// Given its size s, an atom of this model lies at x with density proportional to e^(−sx).
func TestLocationGivenTheSize(t *testing.T) {
	m, err := mustParse(t, "gamma:rate=1+x").On(0.2, 0.9)
	require.NoError(t, err)
	part := series.Parts(m)[0]
	for _, s := range []float64{1e-200, 0.5, 6} {
		for _, u := range []float64{1e-6, 0.3, 0.999} {
			assert.InDelta(t, 0.2-math.Log1p(u*math.Expm1(-0.7*s))/s, part.Locate(math.Log(s), u), 1e-8, "size %g at %g", s, u)
		}
	}
}

// Where the kernel changes with x, the parts together must give the continuous law.
func TestLocationsOfManyPartsFillTheSet(t *testing.T) {
	parts := series.Parts(mustParse(t, "scored:shape=1+x,mass=x"))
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

func TestMassesWithPolesStepsAndSpikes(t *testing.T) {
	for mass, want := range map[string]float64{
		"0.7*x^(-0.3)":                    1,
		"0.01*x^(-0.99)":                  1,
		"x^(-0.5)+x^(-0.75)":              6,
		"0.2*(1-x)^(-0.8)":                1,
		"1/sqrt(x*(1-x))":                 math.Pi,
		"-log(x)":                         1,
		"1+floor(50*x)":                   25.5,
		"1+1e4*(x>0.3)*(x<0.3001)":        2,
		"1+1e6*exp(-(1e6*(x-0.3))^2)":     1 + math.SqrtPi,
		"1+1e-7/((x-0.61)^2+1e-14)":       1 + math.Atan(0.39e7) + math.Atan(0.61e7),
		"1e4*max(0,1-1e4*abs(x-0.71234))": 1,
	} {
		assert.InEpsilon(t, want, mustParse(t, "gamma:mass="+mass).Marginal().Moment(1), 5e-12, mass)
	}
	// The mean of the gamma measure is 1/rate.
	for text, want := range map[string]float64{
		"gamma:mass=1/sqrt(x),rate=1+x":                      math.Pi / 2,
		"gamma:mass=1/sqrt(1-x),rate=2-x":                    math.Pi / 2,
		"gamma:rate=1/(1+1e3*exp(-(1e6*(x-0.3))^2))":         1 + 1e-3*math.SqrtPi,
		"levy:density=exp(-s)/s*(1+1e5*(x>0.3)*(x<0.30001))": 2,
	} {
		assert.InEpsilon(t, want, mustParse(t, text).Marginal().Moment(1), 1e-11, text)
	}
	for text, want := range map[string]string{
		"gamma:mass=1/x":                           "not integrable towards x = 0",
		"gamma:mass=(1-x)^(-1.2)":                  "not integrable towards x = 1",
		"gamma:mass=1-2*(x>0.3)*(x<0.30001)":       "mass = -1 is out of range",
		"gamma:rate=1-2*(x>0.3)*(x<0.30001)":       "rate = -1 is out of range",
		"gamma:mass=1e9*(x>0.3)*(x<0.300000001)":   "too narrow a spike",
		"gamma:mass=1+1e15*(x>0.3)*(x<0.3001)":     "over all x, mass = ",
		"additive:z=1.1*exp(-(1e6*(x-0.30001))^2)": "is out of range",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestHighMomentsOfModelsInX(t *testing.T) {
	for _, order := range []float64{3, 11, 27, 60, 100} {
		want := math.Gamma(order) * (1 - math.Pow(10, 1-order)) / (9 * (order - 1))
		assert.InEpsilon(t, want, mustParse(t, "gamma:rate=1+9*x").Marginal().Moment(order), 1e-11, "order %g", order)
	}
	typed := mustParse(t, "levy:density=exp(-(1+x)*s)/s").Marginal()
	for _, order := range []float64{2, 16, 60} {
		assert.InEpsilon(t, math.Gamma(order)*(1-math.Pow(2, 1-order))/(order-1), typed.Moment(order), 1e-11, "order %g", order)
	}
	heavy := mustParse(t, "levy:density=(1+x)*(s>1)/s^3.1").Marginal()
	assert.InEpsilon(t, 15, heavy.Moment(2), 1e-10)
	assert.True(t, math.IsInf(heavy.Moment(3), 1))
}

func TestLocationsFollowTheMass(t *testing.T) {
	// Each function is the distribution function of the location of a tiny jump.
	for text, below := range map[string]func(x float64) float64{
		"gamma:mass=(x>0.5)*(x<0.5078125)":          func(x float64) float64 { return 128 * (x - 0.5) },
		"gamma:mass=0.7*x^(-0.3),rate=1+x":          func(x float64) float64 { return math.Pow(x, 0.7) },
		"gamma:mass=(1-x)^(-0.5)":                   func(x float64) float64 { return 1 - math.Sqrt(1-x) },
		"gamma:mass=(x<0.25)+(x>0.75)":              func(x float64) float64 { return 2 * (min(x, 0.25) + max(x-0.75, 0)) },
		"beta:c=x<0.5?1:3":                          func(x float64) float64 { return x/2 + max(x-0.5, 0) },
		"gamma:mass=x<0.5?1:0;gamma:mass=x>0.5?3:0": func(x float64) float64 { return x/2 + max(x-0.5, 0) },
	} {
		m := mustParse(t, text)
		for _, u := range []float64{1e-15, 0.001, 0.2, 0.49, 0.51, 0.9, 0.999} {
			x := series.Parts(m)[0].Locate(-100, u)
			assert.InDelta(t, u, below(x), 1e-9, "%s at %g", text, u)
			_, err := m.At(x)
			assert.NoError(t, err, "%s at %g", text, u)
		}
	}
}

func TestLocationsOfASumMadeIndependent(t *testing.T) {
	part := series.Parts(mustParse(t, "gamma:mass=2*x,on=1;gamma:mass=2*x,on=2").Independent())[0]
	const n = 1000
	mean := 0.0
	for k := range n {
		mean += part.Locate(0, (float64(k)+0.5)/n) / n
	}
	assert.InDelta(t, 2.0/3, mean, 1e-4)
}

func TestModelsDifferWhereOneHasNoMass(t *testing.T) {
	assert.False(t, mustParse(t, "gamma:mass=x>1e-6").Equal(mustParse(t, "gamma")))
	assert.True(t, mustParse(t, "gamma:mass=x;gamma:mass=1-x").Equal(mustParse(t, "gamma")))
}

// A set's end that misses a step by rounding gets no sliver of the mass beyond it.
func TestASetThatEndsAtAStep(t *testing.T) {
	_, err := mustParse(t, "gamma:mass=x>0.3").On(0.2, math.Nextafter(0.3, 1))
	assert.ErrorIs(t, err, ErrEmpty)
}

// Tables are built for each node, so their number decides how long a path can be.
func TestShortSetsTakeFewNodes(t *testing.T) {
	for _, text := range []string{"beta:c=1+x,mass=sqrt(x)", "levy:density=exp(-(1+x)*s)/s"} {
		m, err := mustParse(t, text).On(0, 0.01)
		require.NoError(t, err)
		assert.LessOrEqual(t, len(levy.Terms(m.Marginal())), 8, text)
		// Nor is a table kept for a whole moment.
		for _, term := range levy.Terms(m.Marginal()) {
			assert.NotNil(t, term.WholeMoment, text)
		}
	}
}
