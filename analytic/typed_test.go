package analytic_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
)

// A typed density comes with a second spelling, and its moments in closed form.
type typed struct {
	density, respelled string
	moment             func(p float64) float64
}

// flat is the moment of the density 1 from a to b.
func flat(p, a, b float64) float64 {
	return math.Pow(a, p+1) * math.Expm1((p+1)*math.Log1p((b-a)/a)) / (p + 1)
}

func ramp(p, end float64) float64 { return math.Pow(end, p+1) / (p + 1) }

// logNormal is the moment of exp(−(log(s/centre)/width)²)/s.
func logNormal(p, centre, width float64) float64 {
	return math.SqrtPi * width * math.Pow(centre, p) * math.Exp(p*p*width*width/4)
}

var typedDensities = []typed{
	{"(s<5)+(s>7),upper=12", "1-(5<s<7)-(s>12)", func(p float64) float64 { return ramp(p, 5) + flat(p, 7, 12) }},
	{"exp(-s)/s+100*(s>3)*(s<3.01)", "(3<s<3.01?100:0)+exp(-s-log(s))", func(p float64) float64 { return math.Gamma(p) + 100*flat(p, 3, 3.01) }},
	{"1e6*(2<s<2.000001)", "1e6*(s>2),upper=2.000001", func(p float64) float64 { return 1e6 * flat(p, 2, 2.000001) }},
	{"exp(-s)/s+1e4*exp(-(log(s/3)/1e-4)^2)/s", "(exp(-s)+1e4/e^(1e8*log(s/3)^2))/s",
		func(p float64) float64 { return math.Gamma(p) + 1e4*logNormal(p, 3, 1e-4) }},
	{"(exp(-(log(s)/0.01)^2)+exp(-(log(s/4)/0.02)^2))/s", "exp(-1e4*log(s)^2)/s+exp(-2500*log(s/4)^2)/s",
		func(p float64) float64 { return logNormal(p, 1, 0.01) + logNormal(p, 4, 0.02) }},
	{"(1-s/3)/s,upper=3", "max(0,3-s)/s/3", func(p float64) float64 { return math.Pow(3, p) / p / (p + 1) }},
	{"abs(s-1),upper=2", "(s<2)*max(s-1,1-s)", func(p float64) float64 { return ramp(p+1, 2) - ramp(p, 2) + 2/(p+1)/(p+2) }},
	{"(s>1)/s^12", "s>1?s^-12:0", func(p float64) float64 { return 1 / (11 - p) }},
	{"floor(s),upper=4", "(1<s<4)+(2<s<4)+(3<s<4)", func(p float64) float64 { return flat(p, 1, 4) + flat(p, 2, 4) + flat(p, 3, 4) }},
}

func assertCost(t *testing.T, a, b string, order, want, scale float64) {
	t.Helper()
	r, err := analytic.Distance(context.Background(), parse(t, a), parse(t, b), order)
	if assert.NoError(t, err, "%s against %s at order %g", a, b, order) {
		assert.InDelta(t, want, r.Cost, r.CostError, "%s against %s at order %g", a, b, order)
		assert.Less(t, r.CostError, 1e-6*scale, "%s against %s at order %g", a, b, order)
		assert.LessOrEqual(t, r.Lower, r.Bound)
	}
}

func TestTypedDensitiesKeepTheIdentitiesOfTheDistance(t *testing.T) {
	for _, c := range typedDensities {
		a := "levy:density=" + c.density
		for _, order := range []float64{1, 2, 3.5} {
			assertCost(t, a, a+",scale=2", order, c.moment(order), c.moment(order))
			assertCost(t, a, "levy:density="+c.respelled, order, 0, c.moment(order))
		}
		for _, mass := range []float64{1.00001, 1.003, 2} {
			assertCost(t, a, fmt.Sprint(a, ",mass=", mass), 1, (mass-1)*c.moment(1), c.moment(1))
		}
	}
}

// gapCost is the cost between (s<5)+(s>7) on (0, 12) and mass times that. The inverse tails are
// 12 − t and 10 − t on either side of t = 5, and the same in t/mass.
func gapCost(mass, p float64) float64 {
	slope := (mass - 1) / mass
	window := 5 * (mass - 1)
	inWindow := math.Pow(2+5*slope, p+1) * math.Expm1((p+1)*math.Log1p(window*slope/(2+5*slope))) / (p + 1) / slope
	return ramp(p, 5*slope)/slope + inWindow + flat(p, 5*mass*slope, 10*slope)/slope + mass*ramp(p, 10*slope)
}

func TestAGapInTheSupportCountsBetweenNearlyEqualMasses(t *testing.T) {
	const text = "levy:density=(s<5)+(s>7),upper=12"
	assert.InDelta(t, 0.06388968, gapCost(1.003, 2), 5e-9)
	// A Go function tells nothing of its steps, so only the moments can reveal them.
	opaque, err := crv.FromDensity("gap", func(s float64) float64 {
		if 5 < s && s < 7 {
			return 0
		}
		return 1
	}, 12)
	require.NoError(t, err)
	for _, mass := range []float64{1.00001, 1.003, 1.3} {
		for _, order := range []float64{1, 2, 3, 20} {
			want := gapCost(mass, order)
			assertCost(t, text, fmt.Sprint(text, ",mass=", mass), order, want, 100*want)
			r := distance(t, crv.Scalar(opaque), crv.Scalar(opaque.Times(mass)), order)
			assert.InDelta(t, want, r.Cost, r.CostError, "a Go function at mass %g and order %g", mass, order)
		}
	}
}

func TestIndexOfASteppedDensity(t *testing.T) {
	r := index(t, parse(t, "additive:d=4,z=0.0186,marginal=levy,density=(s>1)*(s<2)+(s>5),upper=6"))
	assert.InDelta(t, 0.02076439, r.Index, 5e-9)
	assert.Less(t, r.Error, 1e-9)
}

func TestABracketHoldsTheCostAcrossAGap(t *testing.T) {
	const text = "independent:d=10,marginal=levy,density=(s<6)+(s>7),upper=8"
	r := distance(t, parse(t, text), parse(t, text+",mass=1.00001"), 1)
	want := 1e-5 * 10 * (ramp(1, 6) + flat(1, 7, 8))
	assert.LessOrEqual(t, r.CostLower, want)
	assert.GreaterOrEqual(t, r.CostUpper, want)
	assert.Less(t, r.CostError, want/100)
}
