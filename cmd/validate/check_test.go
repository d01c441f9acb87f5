package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCheckReadsWhatSimulateWritesUnderTheSameFlags(t *testing.T) {
	const model = "additive:d=2,z=0.5,mass=4 "
	t.Chdir(t.TempDir())
	for flags, form := range map[string]string{
		"--sets 0.5,0.5 --remainder drop": "sets", "--path 2 --normalize --tolerance 0.01": "normalized path",
		"--atoms --jumps 5 --remainder mean": "atoms", "--atoms --threshold 0.1 --set 0.2:0.7": "atoms",
	} {
		succeed(t, "simulate --seed 1 "+model+flags+" -n 2000 --out draws.csv")
		result := object(t, "check "+model+"draws.csv "+flags)
		require.Equal(t, "pass", result["verdict"], flags)
		require.Equal(t, form, result["form"])
	}
}

func TestCheckOfAtomsInASuiteAndInAPlot(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "simulate --seed 1 compound:phi=1 --atoms --jumps 5 -n 2000 --out atoms.csv")
	result := object(t, "check compound:phi=1 atoms.csv --atoms --jumps 5 --thin 2 --plot check.svg")
	require.Equal(t, []any{"draw", "location", "x1", "x2"}, result["columns"])
	require.EqualValues(t, 1000, result["draws"])
	require.Contains(t, content(t, "check.svg"), "Dependence")

	put(t, "suite.toml", "[[case]]\nmodel = 'compound:phi=1'\nfile = 'atoms.csv'\natoms = true\njumps = 5\nthin = 2\n")
	require.Equal(t, result["checks"], object(t, "run --suite suite.toml")["checks"])

	refused(t, "check compound:d=3,phi=1 atoms.csv --atoms", "the atoms have 2 coordinates")
	refused(t, "check compound:phi=1 atoms.csv", "--atoms")
}
