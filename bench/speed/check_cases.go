//go:build unix

package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/crvsim/crvsim/compare"
)

func init() { sections["Checking samples"] = checks }

func checks() []benchmark {
	const totals = "additive:d=3,z=0.5"
	var all []benchmark
	for _, n := range []int{1e4, 1e6} {
		file := fmt.Sprintf("sample%d.csv", n)
		b := check(fmt.Sprintf("CSV of %d rows, d = 3", n), compare.Case{Model: totals, File: file}, "", n)
		b.peer, b.baseline, b.target = "check "+file+" 1", "pandas and SciPy `kstest`", 2
		all = append(all, b)
	}
	for k, c := range []struct {
		compare.Case
		flags string
	}{
		{compare.Case{Model: "gamma:mass=5", Atoms: true, Jumps: 40}, "--atoms --jumps 40"},
		{compare.Case{Model: "compound:d=3,phi=1,mass=5", Atoms: true, Jumps: 40}, "--atoms --jumps 40"},
		{compare.Case{Model: "scored:d=2,shape=0.5,mass=5", Atoms: true, Jumps: 40}, "--atoms --jumps 40"},
		{compare.Case{Model: "gamma:mass=5", Atoms: true, Jumps: 40, Normalize: true}, "--atoms --jumps 40 --normalize"},
	} {
		c.File = "atoms.csv" // written anew for each row, as it takes half a gigabyte or more
		b := check(fmt.Sprintf("`%s %s`, 10 million atoms", c.Model, c.flags), c.Case, c.flags, 250_000)
		b.peer, b.baseline, b.target = fmt.Sprint("check_peers.py atoms.csv ", k), "pandas, reading alone", 0.5
		all = append(all, b)
	}
	return all
}

// check times the check of n draws that simulate writes under the same flags.
func check(name string, c compare.Case, flags string, n int) benchmark {
	return benchmark{
		name: "`check`, " + name, commands: []string{strings.Join([]string{"check", c.Model, c.File, flags}, " ")},
		prepare: func(ctx context.Context) (func() error, error) {
			_, err := runCommand(fmt.Sprintf("simulate --seed 1 %s %s -n %d --out %s", c.Model, flags, n, c.File))
			return func() error {
				_, err := c.Run(ctx, compare.RunOptions{})
				return err
			}, err
		},
	}
}
