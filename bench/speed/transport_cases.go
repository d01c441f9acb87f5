//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

func init() { sections["Transport between samples"] = transports }

// transport compares additive gamma clouds, z = 0.2 against z = 0.7.
func transport(n, d int, order, target float64) benchmark {
	paths := [2]string{fmt.Sprintf("a%d-%d.npy", n, d), fmt.Sprintf("b%d-%d.npy", n, d)}
	return benchmark{
		name:     fmt.Sprintf("`wasserstein`, %d points a side, d = %d, p = %g", n, d, order),
		commands: []string{fmt.Sprintf("wasserstein %s %s --order %g", paths[0], paths[1], order)},
		peer:     fmt.Sprintf("transport %s %s %g", paths[0], paths[1], order), baseline: "POT", target: target,
		prepare: func(ctx context.Context) (_ func() error, err error) {
			var clouds [2]empirical.Sample
			for i, z := range [2]float64{0.2, 0.7} {
				if err := writeDraws(ctx, fmt.Sprintf("additive:d=%d,z=%g", d, z), sim.Options{Seed: uint64(11 + i)}, n, paths[i]); err != nil {
					return nil, err
				}
				if clouds[i], err = readSample(ctx, paths[i]); err != nil {
					return nil, err
				}
			}
			return func() error {
				_, err := empirical.Wasserstein(ctx, clouds[0], clouds[1], empirical.Options{Order: order})
				return err
			}, nil
		},
	}
}

func transports() []benchmark {
	all := []benchmark{
		transport(1e6, 1, 2, 5), transport(200, 2, 2, 1), transport(5000, 2, 2, 50), transport(5000, 3, 2, 20), transport(5000, 5, 2, 8),
		transport(5000, 10, 2, 3), transport(3000, 50, 2, 10), transport(3000, 100, 2, 10), transport(5000, 2, 1, 1), transport(3000, 3, 3, 1),
	}
	// POT's cost matrix would not fit in memory.
	for _, b := range []benchmark{
		transport(1e5, 2, 2, 1), transport(1e6, 2, 2, 0.5), clouds{"gamma", [2]int{1e6, 1e6}, 2, 2, true}.benchmark(0.25),
		clouds{"512 × 512 grid", [2]int{512 * 512, 512 * 512}, 2, 2, true}.benchmark(0.5), clouds{"far apart", [2]int{3e4, 3e4}, 2, 1, false}.benchmark(2),
	} {
		b.peer, b.baseline = all[2].peer, "POT on 5000"
		all = append(all, b)
	}
	return append(all, weightedTransports()...)
}

func weightedTransports() (all []benchmark) {
	add := func(target float64, shape string, n, m, dim int, order float64) {
		all = append(all, clouds{shape, [2]int{n, m}, dim, order, true}.benchmark(target))
	}
	for _, shape := range []string{"normal", "Cauchy", "many scales", "far clusters"} {
		add(5, shape, 2000, 2000, 2, 1)
		add(5, shape, 3000, 2000, 10, 1)
		add(5, shape, 2000, 2000, 50, 2)
		add(5, shape, 5000, 5000, 50, 1)
	}
	for _, size := range [][2]int{{30, 30}, {100, 100}, {200, 200}, {30, 200}} {
		add(1, "normal", size[0], size[1], 2, 2)
		add(1, "Cauchy", size[0], size[1], 50, 1)
		add(1, "gamma", size[0], size[1], 50, 2)
	}
	return all
}
