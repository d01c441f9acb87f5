package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/plain"
	"github.com/crvsim/crvsim/sim"
)

// scoredPair multiplies each jump of a gamma measure of mass 1 by two scores. It
// takes the jumps from sticks, which needs no tail and no inverse.
func scoredPair(score func(r *rand.Rand, size float64) float64) func(*rand.Rand) []float64 {
	return func(r *rand.Rand) []float64 {
		row := make([]float64, 2)
		for rest := r.ExpFloat64(); rest > 1e-6; {
			size := rest * r.Float64()
			rest, row[0], row[1] = rest-size, row[0]+score(r, size), row[1]+score(r, size)
		}
		return row
	}
}

func TestSampleOfEachKindTellsItsDependence(t *testing.T) {
	for _, c := range []struct {
		model string
		value float64
		n     int
		draw  func(r *rand.Rand) []float64
	}{
		{"thinned:d=3,keep=%g", 0.5, 50_000, func(r *rand.Rand) []float64 {
			row := make([]float64, 3)
			for moved := range 8 {
				x := plain.Gamma(r, 0.25)
				for i := range row {
					row[i] += x * float64(moved>>i&1)
				}
			}
			return row
		}},
		{"scored:d=2,scores=gamma,shape=%g", 1, 20_000, scoredPair(func(r *rand.Rand, size float64) float64 { return size * r.ExpFloat64() })},
		{"scored:d=2,scores=lognormal,sdlog=%g", 1, 60_000, scoredPair(func(r *rand.Rand, size float64) float64 { return size * math.Exp(r.NormFloat64()) })},
		{"scored:d=2,scores=beta,a=%g,b=1", 1, 60_000, scoredPair(func(r *rand.Rand, size float64) float64 { return size * r.Float64() })},
		{"hierarchical:d=2,alpha=%g", 2, 20_000, func(r *rand.Rand) []float64 {
			root := r.ExpFloat64()
			return []float64{plain.Gamma(r, 2*root), plain.Gamma(r, 2*root)}
		}},
		{"additive:d=2,z=%g*x,scale=1+1000", 0.9, 100_000, func(r *rand.Rand) []float64 {
			shared := plain.Gamma(r, 0.45)
			return []float64{shared + plain.Gamma(r, 0.55), 1000 * (shared + plain.Gamma(r, 0.55))}
		}},
		{"gamma:mass=%g,on=1+2;gamma:mass=2,rate=5,on=2+3", 1, 20_000, func(r *rand.Rand) []float64 {
			first, second := r.ExpFloat64(), plain.Gamma(r, 2)/5
			return []float64{first, first + second, second}
		}},
	} {
		rows := rowsOf(c.n, c.draw).Points
		for factor, want := range map[float64]Verdict{1: Pass, 1.1: Fail} {
			model := plain.Model(t, c.model, factor*c.value)
			result := sampleJudge(t, model, rows, DefaultLevel)
			require.Equal(t, want, result.Verdict, "%s: %v", model, result.Findings)
		}
	}
}

func TestSampleOfLatentAndLocatedAtoms(t *testing.T) {
	const n = 1500
	atoms := SampleOptions{Atoms: true, Truncation: sim.Truncation{Threshold: 1e-3}}
	above := func(least float64) func(r *rand.Rand) []float64 {
		return func(r *rand.Rand) (sizes []float64) {
			for rest := plain.Gamma(r, 2); rest > least; {
				size := rest * (1 - math.Sqrt(r.Float64()))
				if rest -= size; size > least {
					sizes = append(sizes, size)
				}
			}
			return sizes
		}
	}
	scored := func(shared bool) func(*rand.Rand, float64) []float64 {
		return func(r *rand.Rand, size float64) []float64 {
			atom := []float64{r.Float64(), size * r.ExpFloat64(), size * r.ExpFloat64()}
			if shared && r.IntN(4) == 0 {
				atom[2] = atom[1]
			}
			return atom
		}
	}
	extended := atomsOf(n, above(1e-3), func(r *rand.Rand, size float64) []float64 {
		x := r.Float64()
		return []float64{x, size / (1 + 9*x)}
	})
	const model = "scored:d=2,scores=gamma,shape=1,mass=%g"
	runFormCases(t, map[string]formCase{
		"a finer cut":   {fmt.Sprintf(model, 2.0), SampleOptions{Atoms: true}, atomsOf(n, above(1e-12), scored(false)), nothingOff},
		"a stated cut":  {fmt.Sprintf(model, 2.0), atoms, atomsOf(n, above(1e-3), scored(false)), nothingOff},
		"mass":          {fmt.Sprintf(model, 2.3), atoms, atomsOf(n, above(1e-3), scored(false)), `^fail: the jumps of coordinate \d are too few`},
		"shared scores": {fmt.Sprintf(model, 2.0), SampleOptions{Atoms: true}, atomsOf(n, above(1e-12), scored(true)), `^fail: the directions are off`},
		"located":       {"gamma:rate=1+9*x,mass=2", atoms, extended, nothingOff},
		"mirrored":      {"gamma:rate=10-9*x,mass=2", atoms, extended, `^fail: the locations are off`},
	})
}
