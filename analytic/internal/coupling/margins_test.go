package coupling

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
)

// gammaArcs couples two gamma measures, whose second moments are 1 and ¼.
func gammaArcs(t *testing.T) (*problem, *cloud, []arc) {
	a, errA := crv.Parse("gamma")
	b, errB := crv.Parse("gamma:rate=2")
	require.NoError(t, errA)
	require.NoError(t, errB)
	p, err := newProblem(a, b, 2, false)
	require.NoError(t, err)
	blocks, err := p.refineBlocks(t.Context(), nil, 200)
	require.NoError(t, err)
	both, arcs := p.commonArcs(blocks)
	c, err := newCloud(t.Context(), both, p.frame, 2)
	require.NoError(t, err)
	return p, c, arcs
}

func TestMarginsThatAreNotTheModelsAreFoundAndSettled(t *testing.T) {
	for name, c := range map[string]struct {
		spoil       func(a arc) []arc
		discrepancy float64
	}{
		"right":    {func(a arc) []arc { return []arc{a} }, 0},
		"too much": {func(a arc) []arc { return []arc{{a.boxes, 1.1 * a.mass}} }, 0.125},
		"too few":  {func(a arc) []arc { return []arc{{a.boxes, 0.9 * a.mass}} }, 0.125},
		"errors that cancel in the sum of both sides": {func(a arc) []arc {
			return []arc{{a.boxes, 0.9 * a.mass}, {[2]int32{origin, a.boxes[1]}, 0.5 * a.mass}}
		}, 0.2},
	} {
		p, boxes, common := gammaArcs(t)
		var arcs [][]arc
		for _, a := range common {
			arcs = append(arcs, c.spoil(a))
		}
		discrepancy := func(arcs [][]arc) float64 {
			pairs := newPairing(boxes, arcs, 1, 0)
			nodes, err := pairs.sample(t.Context(), 2000, func() integrand {
				return func(*band, arc, []float64, []float64) float64 { return 0 }
			})
			require.NoError(t, err)
			return p.discrepancy(pairs.margins(nodes), 2) * p.unit * p.unit
		}
		assert.InDelta(t, c.discrepancy, discrepancy(arcs), 0.005, name)
		assert.Less(t, discrepancy(boxes.settle(arcs)), 1e-5, name) // the nodes miss a little of the far tail
	}
}
