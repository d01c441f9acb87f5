package coupling

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

// triedRuns joins neighbouring uniforms whose exchange leaves some trial jumps as they are.
func triedRuns(s *component) (runs []run) {
	var random stream
	uniforms, jump := make([]float64, s.Uniforms()), make([]float64, len(s.Groups[0]))
	same := func(x, y float64) bool { return x == y || math.Abs(x-y) < 1e-9*s.scale }
	apart := make([]bool, len(uniforms)) // from the one before
	for trial := range 1 + 200/len(uniforms) {
		arrival := s.medianArrival * math.Pow(0.1, float64(trial%3)) * random.next()
		logJump := func() []float64 {
			s.FillLog(arrival, s.Size.LogInverseTail(arrival), uniforms, jump)
			return s.sortJump(jump, make([]float64, s.length))
		}
		spread(uniforms, 0, 1, &random)
		before := logJump()
		for i := 1; i < len(uniforms); i++ {
			uniforms[i-1], uniforms[i] = uniforms[i], uniforms[i-1]
			after := logJump()
			apart[i], before = apart[i] || !slices.EqualFunc(before, after, same), after
		}
	}
	for i := range uniforms {
		if i == 0 || apart[i] {
			runs = append(runs, run{first: i})
		}
		runs[len(runs)-1].length++
	}
	return runs
}

func TestDeclaredExchangesAreThoseFoundByTrial(t *testing.T) {
	for _, text := range []string{
		"compound:d=4,phi=1", "compound:d=4,phi=1,scale=1+1+2+2", "compound:d=100,phi=1",
		"scored:d=3,scores=lognormal,sdlog=0.5", "scored:d=4,scores=gamma,shape=2,scale=1+2+2+1",
		"hierarchical:d=3,alpha=2", "hierarchical:d=4,alpha=2,scale=1+2+2+2",
		"clayton:d=2,theta=1", "clayton:d=5,theta=1", "clayton:d=6,theta=1,scale=1+1+1+2+2+2", "clayton:d=100,theta=1",
	} {
		m, err := crv.Parse(text)
		require.NoError(t, err)
		p, err := newProblem(m, m.Comonotone(), 2, false)
		require.NoError(t, err)
		assert.Equal(t, triedRuns(p.sides[0][0]), findRuns(p.sides[0][0]), text)
	}
}
