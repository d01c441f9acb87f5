//go:build unix

package main

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/crvsim/crvsim/samplefile"
)

func init() { sections["Reading files"] = readings }

func readings() []benchmark {
	const atoms = "compound:d=3,phi=1 --atoms --jumps 40 -n "
	return []benchmark{
		reading("`.npy` of 10 million rows, d = 3", "additive:d=3,z=0.5 -n 1e7", "rows.npy", "`numpy.load`", 1/1.5),
		reading("CSV of 1,000 rows, d = 3", "additive:d=3,z=0.5 -n 1e3", "few.csv", "pandas", 2),
		reading("CSV of 2,000 rows, d = 1,000", "additive:d=1000,z=0.5 -n 2e3", "wide.csv", "pandas", 2),
		reading("CSV of 10 million atoms, d = 3", atoms+"25e4", "atoms.csv", "pandas", 2),
	}
}

// reading times the reading of what validate simulate writes with the given arguments.
func reading(name, arguments, path, baseline string, target float64) benchmark {
	return benchmark{
		name: name, peer: "files_peers.py " + path, baseline: baseline, target: target,
		prepare: func(ctx context.Context) (func() error, error) {
			if _, err := runCommand(fmt.Sprintf("simulate --seed 1 %s --out %s", arguments, path)); err != nil {
				return nil, err
			}
			read := func() error {
				_, err := samplefile.ReadFile(ctx, path, samplefile.Options{Atoms: strings.Contains(arguments, "--atoms")})
				return err
			}
			// As in the peer, one reading goes untimed: a virtual machine is slow to
			// provide memory the first time. Its table is then freed, as Python's is.
			err := read()
			runtime.GC()
			return read, err
		},
	}
}
