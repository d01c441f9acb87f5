//go:build unix

package main

import (
	"context"
	"fmt"
	"io"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/outfile"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

func init() {
	sections["Stick-breaking"] = func() []benchmark {
		return []benchmark{sticks(0, 5, 100), sticks(0, 0.5, 20), sticks(0.25, 5, 100), sticks(0.5, 1, 1000)}
	}
}

// sticks breaks ten million sticks of a Pitman–Yor process, so many to a draw.
func sticks(sigma, theta float64, count int) benchmark {
	const atoms = 10_000_000
	text, n := fmt.Sprintf("pitman-yor:sigma=%g,theta=%g", sigma, theta), atoms/count
	if sigma == 0 {
		text = fmt.Sprintf("dirichlet:mass=%g", theta)
	}
	opt := sim.Options{Seed: 1, Normalize: true, Truncation: sim.Truncation{Sticks: count, Last: true}}
	line := fmt.Sprintf("simulate %s --atoms --normalize --sticks %d --remainder last -n %d --out x.npy", text, count, n)
	b := benchmark{name: "`" + line + "`", commands: []string{line}, prepare: call(func(ctx context.Context) error {
		sampler, err := sim.NewAtoms(must(crv.Parse(text)), nil, opt)
		if err != nil {
			return err
		}
		encoder, err := samplefile.NewEncoder(samplefile.NPY, []string{"draw", "location", "x1"})
		if err != nil {
			return err
		}
		return outfile.Write("x.npy", func(w io.Writer) error {
			if _, err := w.Write(encoder.Header(atoms)); err != nil {
				return err
			}
			return sampler.Stream(ctx, n, encoder.Append, w)
		})
	})}
	return b.against("NumPy's `beta` and `cumprod`", 2, "sticks_peers.py %g %g %d %d", sigma, theta, count, n)
}
