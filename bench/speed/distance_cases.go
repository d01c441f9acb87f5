//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
)

func init() { sections["Distance between models"] = distances }

func distances() (all []benchmark) {
	line := distance("gamma", "gamma:mass=2")
	line.peer, line.baseline = "distance", "SciPy `quad`"
	all = append(all, line)
	for _, d := range []int{2, 3} {
		b := distance(fmt.Sprintf("additive:d=%d,z=0.5", d), fmt.Sprintf("compound:d=%d,phi=1", d))
		b.seconds, b.baseline, b.target = 5, "stated", 1
		all = append(all, b)
	}
	return all
}

func distance(a, b string) benchmark {
	line := "distance " + a + " " + b
	return benchmark{name: "`" + line + "`", commands: []string{line}, prepare: call(func(ctx context.Context) error {
		_, err := analytic.Distance(ctx, must(crv.Parse(a)), must(crv.Parse(b)), 2)
		return err
	})}
}
