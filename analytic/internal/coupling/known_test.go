package coupling_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic/internal/coupling"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/special"
)

func assertHolds(t *testing.T, s *coupling.Solution, known, width float64) {
	t.Helper()
	assert.LessOrEqual(t, s.Lower, known)
	assert.GreaterOrEqual(t, s.Upper, known)
	assert.Less(t, s.Upper-s.Lower, width*known)
}

// Neither model lies on rays, and the order is not 2, so only a projection gives a lower
// end. A stretch of one coordinate by 3 costs 2³·∫s³ = 16, if the projection finds it.
func TestLowerEndAboveThreeDimensions(t *testing.T) {
	a, b := parse(t, "compound:d=5,phi=1"), parse(t, "compound:d=5,phi=1,scale=1+1+3+1+1")
	assertHolds(t, solve(t, a, b, 3), 16, 0.05)
}

func TestRoughRootsOfHierarchicalVectors(t *testing.T) {
	other := parse(t, "hierarchical:alpha=2,root=gengamma,sigma=0.3,rate=0.5,mass=2")
	a := parse(t, "hierarchical:alpha=1,root=gengamma,sigma=0.75,mass=50")
	assertHolds(t, solve(t, a, other.Comonotone(), 2), formula(t, a, other.Comonotone(), 2), 0.02)
}

// gammaKernel is the hierarchical kernel with alpha = 1, as a user would write it.
type gammaKernel struct{}

func (gammaKernel) Uniforms() int { return 2 }

func (gammaKernel) Fill(size float64, uniforms, jump []float64) {
	special.LogGammaQuantiles(size, uniforms, jump)
	jump[0], jump[1] = math.Exp(jump[0]), math.Exp(jump[1])
}

func (gammaKernel) Sum(sizes crv.Measure, k int) (crv.Measure, error) {
	m, err := crv.Hierarchical(sizes, k, 1)
	if err != nil {
		return crv.Measure{}, err
	}
	return m.Total()
}

func (gammaKernel) Moment(size float64, powers []int) float64 {
	moment := 1.0
	for _, power := range powers {
		for k := range power {
			moment *= size + float64(k)
		}
	}
	return moment
}

func (gammaKernel) Laplace(lambda []float64) func(size float64) float64 {
	return func(size float64) float64 {
		return -math.Expm1(-size * (math.Log1p(lambda[0]) + math.Log1p(lambda[1])))
	}
}

// A kernel from Go keeps the root's order, so one cell holds masses from 1 to 1e18. The
// built-in kernel gives the same two measures in another order.
func TestMassesThatSpanMoreThanFloat64(t *testing.T) {
	const explicit = 90.95 // the cost of one coupling of the pair
	var custom, builtIn [2]crv.Model
	for side, text := range []string{"gengamma:sigma=0.7,mass=50", "gengamma:sigma=0.3,rate=0.5,mass=2,scale=2"} {
		root := parse(t, "%s", text).Marginal()
		var err error
		custom[side], err = crv.FromKernel("gamma", root, 2, gammaKernel{})
		require.NoError(t, err)
		builtIn[side], err = crv.Hierarchical(root, 2, 1)
		require.NoError(t, err)
	}
	s, known := solve(t, custom[0], custom[1], 2), solve(t, builtIn[0], builtIn[1], 2)
	assert.Less(t, known.Upper, explicit)
	assert.Less(t, s.Lower, known.Upper)
	assert.Greater(t, s.Upper, known.Lower)
	assert.Less(t, s.Upper-s.Lower, 0.03*known.Upper)
}

// The gamma series is cut as late as its counterpart, 1e16 jumps after its own sizes have vanished.
func TestASeriesCutFarPastItsLastJump(t *testing.T) {
	a, b := parse(t, "gamma"), parse(t, "gengamma:sigma=0.9")
	assertHolds(t, solve(t, a, b, 1.2), formula(t, a, b, 1.2), 0.01)
}
