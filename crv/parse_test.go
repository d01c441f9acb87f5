package crv_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/crvsim/crvsim/crv"
)

func TestStringIsInFull(t *testing.T) {
	for text, want := range map[string]string{
		"gamma":                                           "gamma:rate=1,mass=1",
		" stable-beta: sigma=.5, c=1,":                    "stable-beta:c=1,sigma=0.5,mass=1",
		"additive:z=0.5":                                  "additive:d=2,z=0.5,marginal=gamma,rate=1,mass=1",
		"blocks:sizes=2+3,mass=1e6":                       "blocks:sizes=2+3,marginal=gamma,rate=1,mass=1e+06",
		"scored:shape=1/4":                                "scored:d=2,scores=gamma,shape=0.25,directing=gamma,rate=1,mass=1",
		"additive:z=x,on=2+1+3,scale=1e+6+1+1":            "additive:d=3,z=x,marginal=gamma,rate=1,mass=1,on=2+1+3,scale=1e06+1+1",
		"gamma:rate=max(1, 2 * x),mass=x;":                "gamma:rate=max(1,2*x),mass=x",
		"beta:c=2,on=1-5+7;levy:density=1/s,upper=2,on=6": "beta:c=2,mass=1,on=1-5+7;levy:density=1/s,upper=2,mass=1,on=6",
		"comonotone:d=3,marginal=beta,c=2":                "comonotone:d=3,marginal=beta,c=2,mass=1",
	} {
		assert.Equal(t, want, mustParse(t, text).String())
		assert.Equal(t, want, mustParse(t, want).String())
	}
}

func TestParseErrorsSayWhatIsAllowed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "the names are gamma, gengamma",
		"additive:zz=1":                    `unknown key "zz": additive with marginal=gamma takes d, z, marginal, rate, mass`,
		"additive":                         "z is missing: give z=VALUE, from 0 to 1",
		"additive:z=1.5":                   "z = 1.5 is out of range: it must be from 0 to 1",
		"additive:z=0,5":                   "with a point in decimals",
		"additive:z=NaN":                   "out of range",
		"additive:z=1,z=0":                 "given twice",
		"independent:d=2.5":                "not a whole number",
		"independent:d=1e18":               "from 1 to 10000",
		"independent:marginal=normal":      "the marginals are",
		"gamma:d=2":                        "gamma takes rate, mass",
		"gamma:mass=0":                     "mass = 0 is out of range",
		"gamma:rate=fast":                  "is not a number",
		"gengamma:sigma=1":                 "sigma = 1 is out of range",
		"gengamma:sigma=-1,rate=0":         "stable",
		"stable-beta:c=-0.6,sigma=0.5":     "c + sigma",
		"blocks:sizes=2+0":                 "block size 0",
		"blocks:sizes=9999+2":              "from 1 to 10000",
		"compound:phi=1,marginal=beta,c=1": "gamma or gengamma",

		"compound:phi=1,marginal=gengamma,sigma=-2": "at least 2.0001",

		"gamma:rate=1+y":                       `at character 14 ("y"): rate = "1+y" is not a number from 1e-30 to 1e+30, nor a formula: unknown name "y"`,
		"gamma;gamma:rate=-1":                  `at character 18 ("-1"): rate = -1 is out of range`,
		"gamma:rate=2x":                        "write a product with *",
		"gamma:rate=1//x":                      `"//" has no meaning`,
		"gamma:rate=len(x)":                    "unknown function",
		"gamma:rate=(1+x":                      "unexpected end",
		"gamma:rate=1+x%2":                     `"%" has no meaning`,
		"gamma:rate=1-2*x":                     "at x = 0.5, rate = 0 is out of range",
		"additive:z=2*x":                       `at character 12 ("2*x"): at x = 0.5005, z = 1.0009765625 is out of range`,
		"gamma:mass=x-0.5":                     "at x = 0, mass = -0.5 is out of range",
		"gamma:rate=2+sin(1e5*x)":              "change too fast",
		"stable-beta:c=-x/2,sigma=0.3":         "c + sigma",
		"levy:density=(s<1+x/100)/s":           "moves with x",
		"levy:density=exp(-max(s,1+x))/s":      "moves with x",
		"levy":                                 "density is missing",
		"levy:density=exp(-x)/x":               "a formula in the size s",
		"levy:density=(1-s)*exp(-s)":           `at character 14 ("(1-s)*exp(-s)"): density (1-s)*exp(-s) is -`,
		"levy:density=exp(-s)/s^2":             "no finite sum",
		"levy:density=1/s":                     "not integrable",
		"levy:density=1/s,upper=1+x":           `unknown name "x"`,
		"levy:density=1/(exp(s)-1)":            "expm1",
		"levy:density=(1-exp(-s))*exp(-s)/s^2": "expm1",
		"gamma:on=1;gamma:on=3":                "no term covers coordinate 2",
		"gamma:on=1+1":                         "coordinate 1 twice",
		"gamma:on=0":                           "coordinates from 1 to 10000",
		"gamma;independent":                    "say with on=",
		"additive:d=3,z=0.5,on=1+2":            "on lists 2 coordinates, and the term has 3",
		"independent:scale=1+2+3":              "scale lists 3 factors",
		"gamma:scale=0":                        "scale = 0 is out of range",
		"scored:scores=normal":                 "the scores are gamma, beta, lognormal",
		"scored:sdlog=1":                       "scored with directing=gamma takes d, scores, shape",
		strings.Repeat("gamma;", 257):          "the limit is 256",
		"gamma:rate=" + strings.Repeat("(", 33) + "1" + strings.Repeat(")", 33): "at most 32 deep",
		"gamma:rate=1" + strings.Repeat("+1", 1000):                             "at most 2000 characters",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestSetAndFamily(t *testing.T) {
	text, err := Set("additive:z=0.1,d=3", "z", "0.2")
	require.NoError(t, err)
	assert.Equal(t, "additive:d=3,z=0.2", text)
	_, err = Set("gamma", "z", "0.2")
	assert.ErrorContains(t, err, "unknown key")

	family, err := ParseFamily("compound:d=3,mass=2")
	require.NoError(t, err)
	m, err := family.At(4)
	require.NoError(t, err)
	assert.Equal(t, mustParse(t, "compound:d=3,phi=4,mass=2").String(), m.String())
	_, err = ParseFamily("additive:z=1")
	assert.ErrorContains(t, err, "leave it out")
	_, err = ParseFamily("independent")
	assert.ErrorContains(t, err, "additive (z)")

	text, err = Set("gamma:on=1+2; additive:z=0.1", "z", "x")
	require.NoError(t, err)
	assert.Equal(t, "gamma:on=1+2;additive:z=x", text)
	text, err = Set(text, "1.mass", "2")
	require.NoError(t, err)
	assert.Equal(t, "gamma:on=1+2,mass=2;additive:z=x", text)
	_, err = Set(text, "mass", "2")
	assert.ErrorContains(t, err, "as in 1.mass or 2.mass")
	_, err = Set(text, "z", "1;gamma")
	assert.ErrorContains(t, err, "more than one value")
	_, err = ParseFamily("scored:scores=beta")
	assert.ErrorContains(t, err, "a and b are both left out")
}

func FuzzParse(f *testing.F) {
	for _, text := range append(everyMarginal, "additive:d=3,z=0.5", "compound:phi=1,marginal=gengamma,sigma=0.5", "blocks:sizes=2+2+3", "clayton:theta=2",
		"gamma:on=1+2,scale=1+3;beta:c=1+x,on=2-3", "thinned:keep=x<0.5?0.1:1,marginal=levy,density=exp(-s^2)/s", "scored:scores=beta,a=1,b=2", "hierarchical:alpha=2") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(text)
		if err != nil {
			return
		}
		again, err := Parse(m.String())
		require.NoError(t, err)
		require.Equal(t, m.String(), again.String())
		require.Positive(t, m.Marginal().Moment(1))
		require.False(t, math.IsNaN(m.Marginal().InverseTail(1)))
	})
}
