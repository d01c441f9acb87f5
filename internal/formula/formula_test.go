package formula

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFormulasMeanWhatTheyDoInPrint(t *testing.T) {
	const s, x = 3, 0.25
	for text, want := range map[string]float64{
		"-s^2": -9, "2^-1*s": 1.5, "2^3^2": 512, "s**2": 9, "1/2": 0.5, "s-1-1": 1, "12/s/2": 2, "010": 10,
		"9223372036854775807+1": 0x1p63, "1e-3*s": 0.003, ".5+x": 0.75,
		"0.2<x<0.3": 1, "x<.5?.3:.7": 0.3, "0<x<1<s<=2": 0, "x > 0.5 ? .2 : .8": 0.8, "s>1 && x>1": 0, "s>=3 || x<=0": 1,
		"max(s,x)+min(s,x)": 3.25, "gamma(s+1)": 6, "log(e)+cos(pi)": 0, "expm1(1e-20*s)": 3e-20, "pow(x,0.5)": 0.5,
	} {
		f, err := Compile(text, Size|Location)
		require.NoError(t, err, text)
		assert.InDelta(t, want, f.At(s, x), 1e-15*math.Abs(want), text)
		again, err := Compile(f.Fixed(x), Size)
		require.NoError(t, err, f.Fixed(x))
		assert.Equal(t, f.At(s, x), again.At(s, 0), text)
	}
}

func TestNothingReachesOutsideAFormula(t *testing.T) {
	for _, text := range []string{"", "now()", "$env", "s.x", "1..3", "let y=1", "true", "nil", "s in x", "s?:1", "s==1", "!s", "exp", "exp(1,2)", "1 2", "s??1"} {
		_, err := Compile(text, Size|Location)
		assert.ErrorAs(t, err, new(*Error), text)
	}
}

func TestAFaultKeepsItsPlaceAfterAChoiceOfDecimals(t *testing.T) {
	_, err := Compile("x<.5?.3:x<.6?.4:y", Location)
	var fault *Error
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, 16, fault.Offset)
}

func TestTheMiddleOfAChainIsCompiledOnce(t *testing.T) {
	const depth = 30
	f, err := Compile(strings.Repeat("0<(", depth)+"x"+strings.Repeat(")<2", depth), Location)
	require.NoError(t, err)
	assert.Equal(t, 3*depth+1, f.nodes)
	assert.Equal(t, []float64{1, 0}, []float64{f.At(0, 1), f.At(0, 3)})
}
