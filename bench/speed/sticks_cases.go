//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/crvsim/crvsim/sim"
)

func init() {
	sections["Stick-breaking"] = func() (all []benchmark) {
		for _, path := range []string{notWritten, "x.npy"} {
			all = append(all, sticks(0, 5, 100, path), sticks(0, 0.5, 20, path), sticks(0.25, 5, 100, path), sticks(0.5, 1, 1000, path))
		}
		return all
	}
}

// sticks breaks ten million sticks of a Pitman–Yor process, so many to a draw.
func sticks(sigma, theta float64, count int, path string) benchmark {
	const atoms = 10_000_000
	job := atomJob{cut: sim.Truncation{Sticks: count, Last: true}, normalize: true, n: atoms / count}
	text := fmt.Sprintf("pitman-yor:sigma=%g,theta=%g", sigma, theta)
	if sigma == 0 {
		text = fmt.Sprintf("dirichlet:mass=%g", theta)
	}
	line := fmt.Sprintf("%s --atoms --normalize --sticks %d --remainder last -n %d", text, count, job.n)
	b := benchmark{name: "`" + line + "`, by `Sample`", prepare: call(func(ctx context.Context) error { return job.draw(ctx, text, path) })}
	if path != notWritten {
		line = "simulate " + line + " --out " + path
		b.name, b.commands = "`"+line+"`", []string{line}
	}
	return b.against("NumPy's sticks", 2, "sticks_peers.py %g %g %d %d %s", sigma, theta, count, job.n, path)
}
