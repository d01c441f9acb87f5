package analytic_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/series"
)

// TestMain fixes rapid's seed and effort. The flags -rapid.seed and -rapid.checks override them.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// evenly draws from a range without rapid's preference for tiny magnitudes.
func evenly(t *rapid.T, name string, low, high float64) float64 {
	const steps = 1009
	return min(low+(high-low)*float64(rapid.IntRange(0, steps).Draw(t, name)*389%(steps+1))/steps, high)
}

func scale(t *rapid.T, name string, low, high float64) float64 {
	return math.Exp(evenly(t, name, math.Log(low), math.Log(high)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func drawMeasure(t *rapid.T) crv.Measure {
	switch rapid.IntRange(0, 3).Draw(t, "family") {
	case 0:
		return must(crv.Gamma(scale(t, "rate", 1e-2, 1e2)))
	case 1:
		return must(crv.GenGamma(evenly(t, "sigma", -2, 0.99), scale(t, "rate", 1e-2, 1e2)))
	case 2:
		return must(crv.Beta(scale(t, "c", 0.1, 50)))
	}
	return must(crv.StableBeta(scale(t, "c", 0.1, 50), evenly(t, "sigma", 0, 0.99)))
}

// drawVector returns a vector that is neither independent nor comonotone.
func drawVector(t *rapid.T) crv.Model {
	d := int(math.Round(scale(t, "d", 2, 200)))
	switch rapid.IntRange(0, 3).Draw(t, "dependence") {
	case 0:
		return must(crv.Additive(drawMeasure(t), d, evenly(t, "z", 1e-3, 0.999)))
	case 1:
		return must(crv.Compound(must(crv.GenGamma(evenly(t, "sigma", 0, 0.99), 1)), d, scale(t, "phi", 1e-3, 1e3)))
	case 2:
		return must(crv.Blocks(drawMeasure(t), append(rapid.SliceOfN(rapid.IntRange(1, 5), 1, 4).Draw(t, "sizes"), 2)))
	}
	shared := must(crv.Comonotone(must(crv.Gamma(1)), d))
	return must(crv.Sum(shared, must(crv.Independent(must(crv.Beta(scale(t, "c", 0.5, 5))), d))))
}

// Theorem 1: the index is 1 only under complete dependence and, with infinite
// activity, 0 only under independence. Theorem S2: no vector is farther from the
// comonotone one than the independent vector is.
func TestIndexLiesBetweenItsEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawVector(t)
		r := index(t, m)
		require.Greater(t, r.Index, r.Error)
		require.Less(t, r.Index, 1-r.Error)
		require.Less(t, r.Error, 1e-9)
		require.Zero(t, index(t, m.Independent()).Index)
		require.Equal(t, 1.0, index(t, m.Comonotone()).Index)

		own, largest := distance(t, m, m.Comonotone(), 2), distance(t, m.Independent(), m.Comonotone(), 2)
		require.Less(t, own.Cost+own.CostError, largest.Cost-largest.CostError)
		require.LessOrEqual(t, own.Lower, own.Bound)
	})
}

// Proposition 4.
func TestAdditiveIndexIsAtLeastZ(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		z := evenly(t, "z", 0, 1)
		r := index(t, must(crv.Additive(drawMeasure(t), rapid.IntRange(2, 1000).Draw(t, "d"), z)))
		require.GreaterOrEqual(t, r.Index+r.Error, z)
	})
}

// Remark 3.
func TestCostIsProportionalToTheMass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mass, m := scale(t, "mass", 1e-8, 1e8), drawVector(t)
		unit, scaled := index(t, m), index(t, must(m.WithMass(mass)))
		require.InDelta(t, unit.Index, scaled.Index, unit.Error+scaled.Error)
		require.InEpsilon(t, mass*unit.DistanceSq, scaled.DistanceSq, 1e-10)

		a, b, order := crv.Scalar(drawMeasure(t)), crv.Scalar(drawMeasure(t)), evenly(t, "order", 1, 4)
		small, large := distance(t, a, b, order), distance(t, must(a.WithMass(mass)), must(b.WithMass(mass)), order)
		require.InDelta(t, mass*small.Cost, large.Cost, mass*small.CostError+large.CostError)
	})
}

func TestIndexDoesNotDependOnTheRate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := fmt.Sprintf("%s,d=%d,marginal=gengamma,sigma=%v",
			rapid.SampledFrom([]string{"additive:z=0.3", "compound:phi=2.5"}).Draw(t, "model"),
			rapid.IntRange(2, 50).Draw(t, "d"), evenly(t, "sigma", -2, 0.99))
		unit := index(t, parse(t, text))
		scaled := index(t, parse(t, fmt.Sprintf("%s,rate=%v", text, scale(t, "rate", 1e-6, 1e6))))
		require.InDelta(t, unit.Index, scaled.Index, unit.Error+scaled.Error)
	})
}

func TestDistanceIsAMetric(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		order, d := evenly(t, "order", 1, 5), 1
		a := crv.Scalar(drawMeasure(t))
		if rapid.Bool().Draw(t, "vectors") {
			a, order = drawVector(t), 2
			d = a.Dim()
		}
		b, c := must(crv.Comonotone(drawMeasure(t), d)), must(crv.Comonotone(drawMeasure(t), d))
		ab, bc, ac := distance(t, a, b, order), distance(t, b, c, order), distance(t, a, c, order)
		slack := ab.Error + bc.Error + ac.Error
		require.LessOrEqual(t, ac.Extended, ab.Extended+bc.Extended+slack)
		require.LessOrEqual(t, ab.Extended, ac.Extended+bc.Extended+slack)
		require.InDelta(t, bc.Extended, distance(t, c, b, order).Extended, bc.Error)
	})
}

// largestJumps returns a cloud for the part of a vector's Lévy measure, of mass
// r, that has the largest sums. The vector's jumps must lie on rays.
func largestJumps(m crv.Model, r float64) empirical.Sample {
	const cells = 1500
	cloud := empirical.Sample{Dim: m.Dim()}
	least := must(m.Total()).InverseTail(r)
	for _, part := range series.Parts(m) {
		mass := part.Size.Tail(least / part.SumBound)
		arrival := func(i float64) float64 { return mass * math.Pow(i/cells, 4) }
		for i := range cells {
			from, to := arrival(float64(i)), arrival(float64(i+1))
			size := part.Size.InverseTail((from + to) / 2)
			for _, group := range part.Groups {
				jump := make([]float64, m.Dim())
				for _, j := range group {
					jump[j] = size
				}
				cloud.Points, cloud.Weights = append(cloud.Points, jump...), append(cloud.Weights, to-from)
			}
		}
	}
	return cloud
}

// Proposition 1: r times the ordinary W₂² between the normalised parts of mass r
// tends to W*₂². The ordinary distance here comes from the solver for samples.
func TestTruncatedDistancesTendToTheExtendedOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		marginal := must(crv.GenGamma(evenly(t, "sigma", 0, 0.4), 1))
		m := must(crv.Additive(marginal, 2, evenly(t, "z", 0, 0.9)))
		limit := index(t, m).DistanceSq
		var misses []float64
		for _, r := range []float64{0.1, 300} {
			w, err := empirical.Wasserstein(t.Context(), largestJumps(m, r), largestJumps(m.Comonotone(), r), empirical.Options{Workers: 1})
			require.NoError(t, err)
			misses = append(misses, math.Abs(r*w.Cost/limit-1))
		}
		assert.Greater(t, misses[0], 0.1)
		assert.Less(t, misses[1], 1e-3)
	})
}
