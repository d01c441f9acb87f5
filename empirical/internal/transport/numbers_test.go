package transport

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMassAgainstBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	draw := func() mass { return mass{r.Int64(), r.Uint64()}.shifted(1 + r.UintN(126)) }
	for range 1000 {
		a, b := draw(), draw()
		require.Equal(t, a, massOfBig(a.big()))
		require.Zero(t, new(big.Int).Add(a.big(), b.big()).Cmp(a.plus(b).big()))
		require.Zero(t, new(big.Int).Sub(a.big(), b.big()).Cmp(a.minus(b).big()))
		require.Equal(t, a.big().Cmp(b.big()) < 0, a.less(b))
		upper, _ := a.times(b)
		product := new(big.Int).Mul(a.big(), b.big())
		require.Zero(t, product.Rsh(product, 128).Cmp(upper.big()))
		want, _ := a.big().Float64()
		require.InDelta(t, want, a.float(), 0x1p-52*want)
		require.Equal(t, want, massOf(want).float())
	}
}

func TestBalanceKeepsTheWeights(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	draw := func(n int, decades float64) Cloud {
		c := Cloud{Dim: 1, Points: make([]float64, n)}
		for range n {
			c.Weights = append(c.Weights, math.Pow(10, decades*r.Float64()))
		}
		return c
	}
	for _, decades := range []float64{0, 1, 15} {
		a, b := draw(30, decades), draw(47, 15)
		p := newProblem(a, b, false)
		require.Equal(t, p.a.total(), p.b.total())
		require.Zero(t, p.roundedMass)
		for i, w := range a.Weights {
			require.InEpsilon(t, w/a.Weights[0], p.a.mass(i).float()/p.a.mass(0).float(), 1e-15)
		}
	}
}

// The power of m·2^(20k) has an exact second factor if the exponent is a multiple
// of 1/20, up to the rounding of the exponent itself, which FMA recovers.
func TestPower(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	for _, twentieths := range []int{10, 11, 15, 20, 27, 30, 40, 65, 157, 319, 403} {
		exponent := float64(twentieths) / 20
		p := newPower(exponent)
		require.Zero(t, p.of(0))
		reach := 900 / max(twentieths, 20)
		for range 1000 {
			m, k := 1+r.Float64(), r.IntN(2*reach+1)-reach
			correction := math.Ln2 * float64(k) * math.FMA(exponent, 20, -float64(twentieths))
			want := math.Ldexp(math.Pow(m, exponent), k*twentieths) * (1 + correction)
			require.InEpsilon(t, want, p.of(math.Ldexp(m, 20*k)), newMetric(2*exponent, 1).rounding/2, "exponent %g", exponent)
		}
	}
}
