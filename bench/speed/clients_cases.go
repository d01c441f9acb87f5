//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/sim"
)

func init() { sections["The Python and R packages"] = clients }

// clients sets each package beside the library, which works in memory.
func clients() (all []benchmark) {
	const extra, ratio = 0.015, 1.5
	const onRays, offRays = "additive:d=3,z=0.5", "compound:d=3,phi=1"
	for _, client := range [][2]string{{"Python", "clients_peers.py"}, {"R", "clients_peers.R"}} {
		for _, c := range []struct {
			function, model string
			n               int
		}{
			{"index", onRays, 0}, {"simulate", onRays, 1e3}, {"check", onRays, 1e3},
			{"simulate", onRays, 1e6}, {"simulate", offRays, 1e6}, {"check", onRays, 1e6}, {"wasserstein", "gamma", 1e6},
		} {
			b := benchmark{
				name: fmt.Sprintf("%s, `%s` of `%s`", client[0], c.function, c.model), prepare: inMemory(c.function, c.model, c.n),
				peer: fmt.Sprintf("%s %s %s %d", client[1], c.function, c.model, c.n), baseline: "the package", mostExtra: extra,
			}
			if c.n > 0 {
				b.name += fmt.Sprintf(", %d rows", c.n)
			}
			if c.n >= 1e6 {
				b.mostTimes, b.mostExtra = ratio, 0
			}
			all = append(all, b)
		}
		all = append(all, clientCounts(client[0], client[1])...)
	}
	return all
}

// inMemory prepares the library's form of a package's function.
func inMemory(function, text string, n int) func(context.Context) (func() error, error) {
	draw := func(ctx context.Context, seed uint64) (s empirical.Sample, err error) {
		sampler, err := sim.New(must(crv.Parse(text)), sim.Options{Seed: seed, FixedSeed: true})
		if err == nil {
			s.Dim = sampler.Width()
			s.Points, err = sampler.Sample(ctx, max(n, 1))
		}
		return s, err
	}
	return func(ctx context.Context) (func() error, error) {
		x, err := draw(ctx, 1)
		if err != nil {
			return nil, err
		}
		y, err := draw(ctx, 2)
		return func() (err error) {
			switch function {
			case "index":
				_, err = analytic.Index(must(crv.Parse(text)))
			case "simulate":
				_, err = draw(ctx, 1)
			case "check":
				_, err = compare.CheckSample(ctx, must(crv.Parse(text)), x, compare.SampleOptions{Seed: 1})
			case "wasserstein":
				_, err = empirical.Wasserstein(ctx, x, y, empirical.Options{Order: 2})
			}
			return err
		}, err
	}
}
