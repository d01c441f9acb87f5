package transport

import (
	"context"
	"math"
)

// solveGeneral sends mass along shortest paths, one source at a time.
func solveGeneral(ctx context.Context, a, b *measure, opt Options) (*solution, error) {
	n, m := a.len(), b.len()
	sol := &solution{method: "shortest paths", lengthExp: lengthExponent(diameter(a, b))}
	scale, order := math.Ldexp(1, -sol.lengthExp), newPower(opt.Order/2)
	cost := func(i, j int) float64 {
		var sum float64
		for k, x := range a.point(i) {
			d := (x - b.points[j*b.dim+k]) * scale
			sum += d * d
		}
		return order.of(sum)
	}
	u, v, need := make([]float64, n), make([]float64, m), b.spelledOut()
	flow := make([][]move, m)
	add := func(i, j int, w mass) {
		for k := range flow[j] {
			if f := &flow[j][k]; int(f.from) == i {
				if f.mass = f.mass.plus(w); f.mass.isZero() {
					flow[j] = append(flow[j][:k], flow[j][k+1:]...)
				}
				return
			}
		}
		flow[j] = append(flow[j], move{int32(i), int32(j), w})
	}
	for s := range n {
		for left := a.mass(s); !left.isZero(); {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			dist, by, done := make([]float64, m), make([]int, m), make([]bool, m)
			for j := range dist {
				dist[j] = math.Inf(1)
			}
			reached, via := map[int]float64{}, map[int]move{}
			scan := func(i int, d float64) {
				reached[i] = d
				for j := range dist {
					if t := d + cost(i, j) - u[i] - v[j]; !done[j] && t < dist[j] {
						dist[j], by[j] = t, i
					}
				}
			}
			scan(s, 0)
			end := -1
			for {
				end = -1
				for j := range dist {
					if !done[j] && (end < 0 || dist[j] < dist[end]) {
						end = j
					}
				}
				if done[end] = true; !need[end].isZero() {
					break
				}
				for _, f := range flow[end] {
					if _, ok := reached[int(f.from)]; !ok {
						via[int(f.from)] = f
						scan(int(f.from), dist[end])
					}
				}
			}
			for i, d := range reached {
				u[i] += dist[end] - d
			}
			for j := range dist {
				if done[j] {
					v[j] -= dist[end] - dist[j]
				}
			}
			w := lesser(left, need[end])
			for i := by[end]; i != s; i = by[via[i].to] {
				w = lesser(w, via[i].mass)
			}
			left, need[end] = left.minus(w), need[end].minus(w)
			add(by[end], end, w)
			for i := by[end]; i != s; i = by[via[i].to] {
				j := int(via[i].to)
				add(i, j, mass{}.minus(w))
				add(by[j], j, w)
			}
		}
	}
	for i := range u {
		u[i] = math.Inf(1)
		for j := range v {
			u[i] = min(u[i], cost(i, j)-v[j])
		}
		sol.u = append(sol.u, wide{hi: u[i]})
	}
	for j, moves := range flow {
		sol.v = append(sol.v, wide{hi: v[j]})
		for _, f := range moves {
			c := cost(int(f.from), j)
			sol.cost += f.mass.float() * c
			sol.excess += f.mass.float() * math.Abs(slack(c, sol.u[f.from], sol.v[j]))
			sol.moved = sol.moved || c > 0
		}
		sol.moves = append(sol.moves, moves...)
	}
	return sol, nil
}
