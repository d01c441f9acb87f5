package lookup

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTableMatchesItsFunction(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, f := range map[string]func(float64) float64{
		"steep": func(x float64) float64 { return math.Exp(-x) },
		"power": func(x float64) float64 { return math.Pow(x, -1.7) },
		"kink":  func(x float64) float64 { return 1 + math.Sqrt(math.Abs(x-1.37)) },
	} {
		table := New(f)
		for range 20_000 {
			x := math.Exp(6.4 - 12*rng.Float64())
			require.InEpsilon(t, f(x), table.At(x), 5e-13, "%s at %g", name, x)
		}
		require.Equal(t, f(0), table.At(0))
		require.True(t, math.IsNaN(table.At(math.NaN())))
	}
}

func TestValuesThatUnderflowKeepTheirSign(t *testing.T) {
	for rate := 1.0; rate < 2; rate += 0.02 {
		table := New(func(x float64) float64 { return math.Exp(-rate * x) })
		flat := table.Flat(600/rate, 800/rate, 1024)
		for y := 700.0; y < 760; y += 0.01 {
			if x := y / rate; table.At(x) < 0 || flat.At(x) < 0 {
				t.Fatalf("exp(-%g) is %g and %g", y, table.At(x), flat.At(x))
			}
		}
	}
}
