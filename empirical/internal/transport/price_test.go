package transport

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// The certificate rests on pricing, so each way of pricing is checked against all
// pairs, with potentials and partners that no solve would produce.
func TestPricingFindsTheLeastSlack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	ctx := context.Background()
	for _, order := range []float64{1, 1.3, 2, 3, 9} {
		for _, c := range []struct {
			dim           int
			offset, noise float64
		}{{1, 0, 1e-3}, {2, 0, 1}, {2, 1e8, 1e-6}, {3, 0, 0}, {7, 3, 1e-3}} {
			draw := func(n int, offset float64) side {
				raw := arrangement{source: &measure{dim: c.dim}}
				for range n * c.dim {
					raw.source.points = append(raw.source.points, offset+math.Pow(r.NormFloat64(), 3))
				}
				raw.keepTwins()
				raw.gather(ctx, newScaling(0))
				return newSide(&raw.measure)
			}
			s := newSolver(ctx, c.dim, Options{Order: order, Workers: 1})
			a, b := draw(30, 0), draw(333, c.offset)
			for j := range b.potentials {
				// All the arcs of the first source are tight, apart from the noise.
				b.potentials[j] = exactSum(s.metric.cost(a.point(0), b.point(j)), c.noise*r.NormFloat64())
				b.upper = append(b.upper, s.metric.roundUp(b.potentials[j]))
				copy(b.partner(j), a.point(j*a.len()/b.len()))
			}
			tree, sweep, space := newIndex(&b, s.metric), newScan(&b, s.metric), s.workspace(0, c.dim)
			tree.refresh(1)
			s.tabulate(&a, &b)
			request := request{from: &a, to: &b, want: 1, limit: math.Inf(1)}
			for i := range a.len() {
				want := math.Inf(1)
				for j, v := range b.potentials {
					want = min(want, slack(s.metric.cost(a.point(i), b.point(j)), wide{}, v))
				}
				queries, near := make([]query, 3), r.Int32N(int32(b.len()))
				for k := range queries {
					request.start(&queries[k], i, s.metric)
				}
				tree.search(&queries[0], near)
				sweep.search(queries[1:2], space.rows)
				b.lookUp(&queries[2], a.costs[i*b.len():][:b.len()], near, 1-s.metric.rounding)
				for k, q := range queries {
					require.Equal(t, want, q.best[0].slack, "method %d, order %g, %+v", k, order, c)
					require.LessOrEqual(t, q.least, min(want, 0))
				}
			}
		}
	}
}
