//go:build unix

package main

import (
	"context"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
)

func init() { sections["Distance between models"] = distances }

func distances() (all []benchmark) {
	line := distance("gamma", "gamma:mass=2")
	line.peer, line.baseline = "distance", "SciPy `quad`"
	all = append(all, line)
	for _, pair := range [][2]string{
		{"additive:d=2,z=0.5", "compound:d=2,phi=1"},
		{"additive:d=3,z=0.5", "compound:d=3,phi=1"},
		{"additive:d=100,z=0.5", "compound:d=100,phi=1"},
		{"thinned:d=3,keep=0.3", "hierarchical:d=3,alpha=2"},
		{"compound:d=3,phi=1", "clayton:d=3,theta=1"},
		{"compound:d=10,phi=1", "compound:d=10,phi=2"},
	} {
		b := distance(pair[0], pair[1])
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
