package analytic_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
)

var parameterOf = map[string]string{"additive": "z", "compound": "phi", "clayton": "theta"}

func (r row) family() string {
	return fmt.Sprintf("%s:d=%s,marginal=%s,%s", r["model"], r["d"], r["marginal"], r["marginal_params"])
}

func TestIndexMatchesReference(t *testing.T) {
	for _, r := range reference(t, "index.csv") {
		text := fmt.Sprintf("%s,%s=%s", r.family(), parameterOf[r["model"]], r["param"])
		got, want := index(t, parse(t, text)), r.number(t, "index")
		assert.InDelta(t, want, got.Index, 1e-10, text)
		assert.InDelta(t, want, got.Index, got.Error+printed(want)+r.number(t, "abs_err"), "the error must cover: %s", text)
		assert.Less(t, got.Error, 1e-10, text)
		assert.InDelta(t, r.number(t, "distance_sq"), got.DistanceSq, 1e-10*got.DistanceSq, text)
		assert.InEpsilon(t, r.number(t, "independence_sq"), got.IndependenceSq, 1e-10, text)
	}
}

func TestIndexEndsAreExact(t *testing.T) {
	for text, want := range map[string]float64{
		"independent:d=3": 0, "additive:d=7,z=0,marginal=beta,c=2": 0, "blocks:sizes=1+1+1": 0,
		"comonotone:d=3": 1, "additive:d=7,z=1,marginal=gengamma,sigma=0.9": 1, "blocks:sizes=4": 1,
	} {
		r := index(t, parse(t, text))
		assert.Equal(t, want, r.Index, text)
		assert.Zero(t, r.Error, text)
		assert.Equal(t, (1-want)*r.IndependenceSq, r.DistanceSq, text)
	}
}

// Near complete dependence W*₂² is (d−1)(1−z) to first order, and a formula that
// subtracts two moments would lose it.
func TestDistanceKeepsItsDigitsNearIndexOne(t *testing.T) {
	const gap = 0x1p-40
	r := index(t, parse(t, fmt.Sprintf("additive:d=3,z=%v", 1-gap)))
	assert.InEpsilon(t, 2*gap, r.DistanceSq, 1e-9)
}

func TestIndexIgnoresExtremeRatesAndMasses(t *testing.T) {
	for _, base := range []string{"additive:d=3,z=0.5", "compound:d=3,phi=2", "additive:d=4,z=0.3,marginal=gengamma,sigma=0.99"} {
		want := index(t, parse(t, base)).Index
		for _, scale := range []string{"rate=1e-6", "rate=1e6", "mass=1e-6", "mass=1e8,rate=1e-6"} {
			assert.InDelta(t, want, index(t, parse(t, base+","+scale)).Index, 1e-12, "%s,%s", base, scale)
		}
	}
}

// The paper says that the index grows with the dimension.
func TestCompoundIndexPeaksInTheDimension(t *testing.T) {
	at := func(d int) float64 { return index(t, parse(t, fmt.Sprintf("compound:d=%d,phi=0.1", d))).Index }
	assert.InDelta(t, 0.126677, at(27), 5e-7)
	assert.Less(t, at(26), at(27))
	assert.Less(t, at(28), at(27))
	assert.InDelta(t, 0.111410, at(1000), 5e-7)
}

// With Lévy density 1/x on (0, 1), Q(t) = e^−t, and k blocks of size n have
// Q₊(t) = n·e^(−t/k), so W*₂² = d − 2d/(k+1).
func TestBlocksOfBetaHaveAClosedForm(t *testing.T) {
	for sizes, k := range map[string]float64{"2+2": 2, "5+5+5": 3, "100+100+100+100": 4} {
		m := parse(t, "blocks:marginal=beta,c=1,sizes="+sizes)
		d := float64(m.Dim())
		r := index(t, m)
		assert.InDelta(t, 1-(k-1)/(k+1)*(d+1)/(d-1), r.Index, r.Error, sizes)
	}
}

func TestIndexOfAUsersDensityAndOfASum(t *testing.T) {
	want := index(t, parse(t, "additive:d=3,z=0.25")).Index

	measure, err := crv.FromDensity("mine", func(x float64) float64 { return math.Exp(-x) / x }, math.Inf(1))
	require.NoError(t, err)
	own, err := crv.Additive(measure, 3, 0.25)
	require.NoError(t, err)
	sum, err := crv.Sum(parse(t, "comonotone:d=3"), parse(t, "independent:d=3,mass=3"))
	require.NoError(t, err)
	for _, m := range []crv.Model{own, sum} {
		r := index(t, m)
		assert.InDelta(t, want, r.Index, r.Error, m.String())
		assert.Less(t, r.Error, 1e-9)
	}
}

func TestIndexSaysWhyThereIsNone(t *testing.T) {
	_, err := analytic.Index(parse(t, "gamma"))
	assert.ErrorContains(t, err, "at least two coordinates")
	_, err = analytic.Index(parse(t, "additive:z=0.5,marginal=gengamma,sigma=0.5,rate=0"))
	assert.ErrorContains(t, err, "finite moment of order 2")
	_, err = analytic.Index(crv.Model{})
	assert.ErrorContains(t, err, "empty")
}

// BenchmarkPaperIndices computes the 180 points of the paper's Figure 2, each
// from its model string.
func BenchmarkPaperIndices(b *testing.B) {
	var additive, compound []string
	for d := 2; d <= 4; d++ {
		for i := range 20 {
			additive = append(additive, fmt.Sprintf("additive:d=%d,z=%v", d, float64(i)/19))
		}
	}
	for d := 2; d <= 5; d++ {
		for i := range 30 {
			compound = append(compound, fmt.Sprintf("compound:d=%d,phi=%v", d, 0.1+4.9*float64(i)/29))
		}
	}
	run := func(models []string) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				for _, text := range models {
					index(b, parse(b, text))
				}
			}
		}
	}
	b.Run("additive60", run(additive))
	b.Run("compound120", run(compound))
}
