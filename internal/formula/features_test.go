package formula

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// randomFormula offsets its comparisons, since rounding decides a tie such as s-(s-1) >= 1.
func randomFormula(rng *rand.Rand, depth int) string {
	pick := func(words ...string) string { return words[rng.IntN(len(words))] }
	if depth == 0 {
		return pick("s", "s", "x", "0.5", "2", "3", "(-1)", "(s-1)")
	}
	next := func() string { return randomFormula(rng, rng.IntN(depth)) }
	switch rng.IntN(8) {
	case 0, 1, 2:
		return fmt.Sprintf("%s(%s)", pick(slices.Sorted(maps.Keys(ofOne))...), next())
	case 3:
		return fmt.Sprintf("%s(%s,%s)", pick("min", "max"), next(), next())
	case 4:
		return fmt.Sprintf("(%s<0.01+%s?%s:%s)", next(), next(), next(), next())
	}
	return "(" + next() + pick("+", "-", "*", "/", "^", "+", "-", "*", "/", "<0.01+", ">=0.01+", "&&", "||") + next() + ")"
}

func TestRangeHoldsEveryValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	side := func() Interval {
		low := 6*rng.Float64() - 2
		return Interval{low, low + 4*math.Pow(rng.Float64(), 3)*float64(rng.IntN(3))}
	}
	bounded := 0
	for range 10000 {
		f, err := Compile(randomFormula(rng, 4), Size|Location)
		require.NoError(t, err)
		s, x := side(), side()
		values, _ := f.Range(s, x)
		if values.width() < math.Inf(1) {
			bounded++
		}
		for range 20 {
			value := f.At(s.Low+rng.Float64()*s.width(), x.Low+rng.Float64()*x.width())
			slack := 1e-9 * (1 + math.Abs(value))
			if slack < math.Inf(1) && !(values.Low-slack <= value && value <= values.High+slack) {
				t.Errorf("%v is %g on %v × %v, outside %v", f, value, s, x, values)
				break
			}
		}
	}
	assert.Greater(t, bounded, 7000)
}

func featuresOf(t *testing.T, text string) Features {
	t.Helper()
	f, err := Compile(text, Size)
	require.NoError(t, err)
	found, err := f.Features(Size, Interval{1e-90, 1e45}, 0)
	require.NoError(t, err, text)
	return found
}

func TestEveryStepAndKinkIsFound(t *testing.T) {
	for text, want := range map[string][]float64{
		"exp(-s)/s": nil, "s^3*exp(-s^2)*(2+sin(s))": nil, "min(s,s)": nil, "(s>0)/(1+s)^3": nil,
		"(s<5)+(s>7)": {5, 7}, "1+(3<s<3.000000001)": {3, 3.000000001}, "s>1&&s<2||s>4": {1, 2, 4},
		"abs(s-3)": {3}, "max(s-3,0)": {3}, "log(1+max(0,s-3)/1000)": {3}, "min(s^2,2*s)": {2},
		"s<2?1:sqrt(s-1)": {2}, "(s>2)*abs(s-1)": {2}, "floor(s)*(s<3.5)": {1, 2, 3, 3.5},
		"sqrt((s-3)^2)": {3}, "sqrt(1-s)": {1}, "s^2-6*s+8.9999<0": {2.99, 3.01},
		"min(1/s,exp(-s)/s)": nil, "max(1/s,exp(s*(s-2))/s)": {2}, "min(s,1.01*s-0.03)": {3}, "min(s,s+(s-3)^2-1e-4)": {2.99, 3.01},
	} {
		got := featuresOf(t, text).Breaks
		if assert.Len(t, got, len(want), text) {
			assert.InEpsilonSlice(t, want, got, 1e-12, text)
		}
	}
}

func TestEdgesCloseInOnASmoothPeak(t *testing.T) {
	const place, width = 3, 1e-5
	for _, peak := range []string{
		"exp(-((s-3)/1e-5)^2)", "1e-9*exp(-((s-3)/1e-5)^2)", "1/(1+1e10*(s-3)^2)", "1/cosh(1e5*(s-3))", "2^(-1e10*(s-3)^2)",
		"tanh(1e5*(s-3))", "erf(1e5*(s-3))", "atan(1e5*(s-3))", "(6*s/(9+s^2))^1e11", "1/(s^2-6*s+9+1e-10)",
	} {
		edges := featuresOf(t, "exp(-s)/s+"+peak).Edges
		i, _ := slices.BinarySearch(edges, place)
		assert.Less(t, edges[i]-edges[i-1], 6*width, peak)
		assert.Less(t, len(edges), 1500, peak)
	}
}

func TestEndlessStepsAreAnError(t *testing.T) {
	f, err := Compile("floor(1/x)", Location)
	require.NoError(t, err)
	_, err = f.Features(Location, Interval{0, 1}, 0)
	assert.ErrorIs(t, err, ErrTooIntricate)
}
