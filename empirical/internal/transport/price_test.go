package transport

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/internal/vec"
)

// The certificate rests on pricing, so each way of pricing is checked against all
// pairs, with potentials and barycentres that no solve would produce.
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
				raw.keepDuplicates()
				raw.gather(ctx, raw.source.points, true)
				return newSide(&raw.measure)
			}
			s := newSolver(ctx, c.dim, Options{Order: order, Workers: 1})
			a, b := draw(30, 0), draw(333, c.offset)
			for j := range b.potentials {
				// All the arcs of the first source are tight, apart from the noise.
				b.potentials[j] = vec.Wide{Hi: s.metric.cost(a.point(0), b.point(j))}.Plus(c.noise * r.NormFloat64())
				b.upper = append(b.upper, s.metric.roundUp(b.potentials[j]))
				copy(b.barycentre(j), a.point(j*a.len()/b.len()))
			}
			tree, q := newIndex(&b, s.metric), s.query(0, c.dim)
			tree.refresh(1)
			requireMarginsHold(t, q, &a, tree)
			for method, search := range []func(*query, int32){tree.search, func(q *query, near int32) { q.scan(&b, near) }} {
				for i := range a.len() {
					// A pack of one point is not helped by what the others make it look at.
					one := newSide(&measure{dim: c.dim, points: a.point(i)})
					want := math.Inf(1)
					for j, v := range b.potentials {
						want = min(want, vec.Slack(s.metric.cost(a.point(i), b.point(j)), vec.Wide{}, v))
					}
					for _, from := range []*side{&one, &a} {
						row := min(i, from.len()-1)
						q.start(&request{from: from, to: &b, want: 1, limit: math.Inf(1)}, row>>packShift)
						search(q, r.Int32N(int32(b.len())))
						found := q.answer(row%vec.PackSize, math.Inf(1))
						require.Equal(t, want, found.best[0].slack, "method %d, order %g, %+v", method, order, c)
						require.Equal(t, want, found.least)
					}
				}
			}
		}
	}
}

// requireMarginsHold checks each node's box, and its margin for the first pack of a.
func requireMarginsHold(t *testing.T, q *query, a *side, tree *index) {
	q.start(&request{from: a, want: 1}, 0)
	for height := range tree.tiers {
		for k := range tree.tiers[height].top {
			least, inside := math.Inf(1), true
			for j, to := block(tree.len(), tree.leafShift+height, k); j < to; j++ {
				for axis, box := range tree.node(height, k) {
					inside = inside && math.Abs(tree.point(j)[axis]-box.Centre) <= box.Half
				}
				for i := range vec.PackSize {
					least = min(least, vec.Slack(q.metric.cost(a.point(i), tree.point(j)), a.potentials[i], tree.potentials[j]))
				}
			}
			require.True(t, inside)
			require.LessOrEqual(t, tree.margin(q, &tree.tiers[height], k), least)
		}
	}
}
