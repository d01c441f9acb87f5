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
		transport(5000, 10, 2, 3), transport(3000, 50, 2, 1), transport(3000, 100, 2, 0), transport(5000, 2, 1, 1), transport(3000, 3, 3, 1),
	}
	// POT's cost matrix would not fit in memory.
	for _, b := range []benchmark{transport(1e5, 2, 2, 1), transport(1e6, 2, 2, 0.1)} {
		b.peer, b.baseline = all[2].peer, "POT on 5000"
		all = append(all, b)
	}
	return all
}
