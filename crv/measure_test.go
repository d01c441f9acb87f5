package crv_test

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"

	. "github.com/crvsim/crvsim/crv"
)

func mustParse(t testing.TB, text string) Model {
	t.Helper()
	m, err := Parse(text)
	require.NoError(t, err)
	return m
}

func TestReferenceTails(t *testing.T) {
	file, err := os.ReadFile("../testdata/reference/tails.csv")
	require.NoError(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(file))).ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(rows), 100)
	for _, row := range rows[1:] {
		m := mustParse(t, row[0]+":"+strings.ReplaceAll(row[1], ";", ",")).Marginal()
		x, _ := strconv.ParseFloat(row[2], 64)
		tail, _ := strconv.ParseFloat(row[3], 64)
		assert.InEpsilon(t, tail, m.Tail(x), 1e-12, "%v", row)
		assert.InEpsilon(t, x, m.InverseTail(tail), 1e-12, "inverse of %v", row)
	}
}

var everyMarginal = []string{
	"gamma", "gamma:rate=1e-6,mass=3", "gamma:rate=1e6", "gengamma:sigma=0.5,rate=2", "gengamma:sigma=0.99",
	"gengamma:sigma=0.9999", "gengamma:sigma=1e-9", "gengamma:sigma=-0.001", "gengamma:sigma=-1.5", "gengamma:sigma=-100",
	"beta:c=1e-4", "beta:c=0.5", "beta:c=1e6", "stable-beta:c=-0.4,sigma=0.5", "stable-beta:c=1e6,sigma=0.99",
}

// The closed forms, the cumulative tables and the quadrature are three routes to each value.
func TestMomentsAgreeByEveryRoute(t *testing.T) {
	for _, text := range everyMarginal {
		m := mustParse(t, text).Marginal()
		assert.Less(t, m.Accuracy(), 1e-12, text)
		x := m.InverseTail(min(0.3, m.Activity()/2))
		for k := 1; k <= 2; k++ {
			want := m.Moment(float64(k))
			assert.InEpsilon(t, want, m.MomentBelow(k, x)+m.MomentAbove(k, x), 1e-11, "%s, order %d", text, k)
			got, _ := m.Integrate(func(s float64) float64 { return math.Pow(s, float64(k)) })
			assert.InEpsilon(t, want, got, 1e-11, "%s, order %d", text, k)
		}
		assert.InEpsilon(t, m.Moment(3), m.Moment(3+1e-13), 1e-10, text)
		lambda := 2 / m.Moment(1)
		got, _ := m.Integrate(func(s float64) float64 { return -math.Expm1(-lambda * s) })
		assert.InEpsilon(t, m.LaplaceExponent(lambda), got, 1e-11, text)
	}
}

func TestInverseTailInvertsFarPastUnderflow(t *testing.T) {
	for _, text := range append(everyMarginal, "additive:d=7,z=0.3", "blocks:sizes=1+2+3,marginal=gengamma,sigma=-1") {
		m, err := mustParse(t, text).Total()
		require.NoError(t, err)
		for tail := 1e-3; tail < min(1e200, 0.999*m.Activity()); tail *= 3.7 {
			if logX := m.LogInverseTail(tail); logX < math.Log(m.Upper())-1e-3 {
				assert.InEpsilon(t, tail, m.TailAtLog(logX), 1e-11, "%s at %g", text, tail)
			}
		}
		assert.Zero(t, m.InverseTail(m.Activity()*1.0001), text)
	}
	gamma := mustParse(t, "gamma").Marginal()
	assert.InEpsilon(t, -1e6-0.5772156649015329, gamma.LogInverseTail(1e6), 1e-15)
	assert.InEpsilon(t, -2e6-math.Ln2, gamma.LogMomentBelow(2, -1e6), 1e-15)
	assert.True(t, math.IsInf(gamma.Activity(), 1))
}

func TestKnownValues(t *testing.T) {
	marginal := func(text string) Measure { return mustParse(t, text).Marginal() }
	assert.InDelta(t, 0.1781477118, marginal("gengamma:sigma=0.5").Tail(1)*math.Gamma(0.5), 1e-10, "Γ(−0.5, 1)")
	assert.InDelta(t, 0.0253565093, marginal("gengamma:sigma=-0.5").Tail(3)*math.Gamma(1.5), 1e-10, "Γ(0.5, 3)")
	assert.InDelta(t, 1, marginal("beta:c=1").Density(1-0x1p-53), 1e-14)
	assert.InEpsilon(t, 1/1.5, marginal("gengamma:sigma=-1.5").Activity(), 1e-13)
	assert.InEpsilon(t, mathext.GammaIncRegComp(7, 4)/7, marginal("gengamma:sigma=-7").Tail(4), 1e-13)

	stable := marginal("gengamma:sigma=0.3,rate=0")
	for _, x := range []float64{1e-200, 1, 1e200} {
		assert.InEpsilon(t, math.Pow(x, -0.3)/0.3/math.Gamma(0.7), stable.Tail(x), 1e-12)
	}
	assert.True(t, math.IsInf(stable.Moment(1), 1))
	assert.True(t, math.IsInf(stable.Moment(1.5), 1))
	assert.True(t, math.IsInf(stable.MomentAbove(1, 1), 1))
	assert.InEpsilon(t, 1/0.7/math.Gamma(0.7), stable.MomentBelow(1, 1), 1e-12)
}

func TestFromDensityMatchesTheFamilies(t *testing.T) {
	for text, c := range map[string]struct {
		density func(float64) float64
		upper   float64
	}{
		"gamma:rate=1000":     {func(s float64) float64 { return math.Exp(-1000*s) / s }, math.Inf(1)},
		"gengamma:sigma=0.99": {func(s float64) float64 { return math.Pow(s, -1.99) * math.Exp(-s) / math.Gamma(0.01) }, math.Inf(1)},
		"gengamma:sigma=-20":  {func(s float64) float64 { return math.Pow(s, 19) * math.Exp(-s) / math.Gamma(21) }, math.Inf(1)},
		"beta:c=0.1":          {func(s float64) float64 { return 0.1 * math.Pow(1-s, -0.9) / s }, 1},
	} {
		got, err := FromDensity("mine", c.density, c.upper)
		require.NoError(t, err, text)
		want := mustParse(t, text).Marginal()
		for _, x := range []float64{1e-200, 1e-9, 0.003, 0.2} {
			assert.InEpsilon(t, want.Tail(x), got.Tail(x), 1e-11, "%s at %g", text, x)
		}
		assert.InEpsilon(t, want.Moment(1), got.Moment(1), 1e-11, text)
		assert.InEpsilon(t, want.Moment(4), got.Moment(4), 1e-11, text)
		assert.InEpsilon(t, want.LaplaceExponent(3), got.LaplaceExponent(3), 1e-11, text)
		assert.Equal(t, math.IsInf(want.Activity(), 1), math.IsInf(got.Activity(), 1), text)
	}
}

func TestFromDensityWithStepsAndGaps(t *testing.T) {
	m, err := FromDensity("steps", func(s float64) float64 {
		if s > 0.3 && s < 0.7 || s > 5 && s < 5.5 {
			return 2
		}
		return 0
	}, math.Inf(1))
	require.NoError(t, err)
	assert.InEpsilon(t, 1.8, m.Activity(), 1e-12)
	assert.InEpsilon(t, 1.0, m.Tail(2), 1e-12)
	assert.InEpsilon(t, 0.6, m.InverseTail(1.2), 1e-12)
	mean, _ := m.Integrate(func(s float64) float64 { return s })
	assert.InEpsilon(t, 0.4+5.25, mean, 1e-12)
}

func TestFromDensityNamesTheFault(t *testing.T) {
	for message, density := range map[string]func(float64) float64{
		"not negative":   func(s float64) float64 { return (1 - s) * math.Exp(-s) },
		"is NaN":         func(s float64) float64 { return math.Sqrt(s-1) * math.Exp(-s) },
		"no finite sum":  func(s float64) float64 { return math.Pow(s, -2.5) },
		"not integrable": func(s float64) float64 { return 1 / s },
		"is zero":        func(float64) float64 { return 0 },
		"too rough":      func(s float64) float64 { return math.Exp(-s) * float64(math.Float64bits(s)%7) },
		"is nil":         nil,
	} {
		_, err := FromDensity("mine", density, math.Inf(1))
		assert.ErrorContains(t, err, message)
	}
}

func BenchmarkMeasure(b *testing.B) {
	for _, text := range []string{"gengamma:sigma=0.5", "beta:c=2", "compound:d=3,phi=0.3", "compound:d=3,phi=3"} {
		b.Run("build/"+text, func(b *testing.B) {
			for b.Loop() {
				total, _ := mustParse(b, text).Total()
				total.Tail(1)
			}
		})
	}
	m := mustParse(b, "gamma").Marginal()
	b.Run("InverseTail", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			m.InverseTail(float64(i%1000+1) / 200)
		}
	})
}
