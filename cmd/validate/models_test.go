package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A quarter of the space at mass 8 is the whole space at mass 2.
func TestSetReachesEveryCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "simulate --seed 1 additive:z=0.5,mass=2 -n 4000 --out x.npy")
	for line, key := range map[string]string{
		"index additive:z=0.5,mass=M":                     "distance_sq",
		"distance gamma:mass=M gamma:rate=2,mass=M":       "cost",
		"run independent:mass=M --resolution 0.5":         "extended",
		"check additive:z=0.5,mass=M x.npy":               "bound",
		"calibrate additive:mass=M compound:phi=1,mass=M": "value",
	} {
		part, whole := object(t, strings.ReplaceAll(line, "M", "8")+" --set .5:0.75"), object(t, strings.ReplaceAll(line, "M", "2"))
		assert.InEpsilon(t, whole[key], part[key], 1e-9, line)
		assert.Equal(t, "0.5:0.75", part["set"], line)
		assert.NotContains(t, whole, "set")
	}
	succeed(t, "simulate --seed 1 additive:z=0.5,mass=8 --set 0:0.25 -n 4000 --out y.npy")
	succeed(t, "check additive:z=0.5,mass=2 y.npy")
	assert.Contains(t, succeed(t, "index independent --set 0:0.5"), "On the locations from 0 to 0.5")
	assert.Contains(t, succeed(t, "study truncation --help"), "--set A:B")
	for _, set := range []string{"0.5", "1:0", "0:Inf", "0.5:0.5", "NaN:1", "0:1:3"} {
		refused(t, "index independent --set "+set, "0 ≤ A < B,")
	}
	refused(t, "wasserstein x.npy y.npy --set 0:1", "unknown flag")
	refused(t, "index independent --set 0:1 --vary set=0:0.5", "one or the other")
}

func TestSetsOfASweepOrASuiteReplay(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "s.toml", "[[case]]\nmodel='independent'\nset='0:0.5'\n[[case]]\nmodel='independent'\n")
	for _, line := range []string{"distance independent --vary set=0:0.5,0:0.25", "run --suite s.toml --set 0:0.25 --resolution 1"} {
		rows := objects(t, succeed(t, line+" --format json"))
		require.Len(t, rows, 2)
		assert.InEpsilon(t, 1.4142135623731*rows[1]["extended"].(float64), rows[0]["extended"], 1e-9)
		for _, row := range rows {
			alone := object(t, strings.TrimPrefix(row["replay"].(string), "validate "))
			assert.Equal(t, row["extended"], alone["extended"])
			assert.Equal(t, row["set"], alone["set"])
		}
	}
}

func TestModelFromAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("cases", 0o777))
	const saved = "\uFEFF# my prior\r\ngamma:on=1+2  # shared\r\n\r\ngamma:on=1\r\ngamma:on=2"
	put(t, "cases/prior.txt", saved)
	put(t, "cases/s.toml", "[[case]]\nmodel = '@prior.txt'\nresolution = 1\n")

	o := object(t, "index @cases/prior.txt")
	assert.InDelta(t, object(t, "index additive:z=0.5")["index"], o["index"], 1e-10)
	assert.Equal(t, "validate index 'gamma:on=1+2;gamma:on=1;gamma:on=2'", o["command"])
	assert.Contains(t, object(t, "run --suite cases/s.toml")["replay"], "run 'gamma:on=1+2;gamma:on=1;gamma:on=2' ")
	assert.Contains(t, object(t, "index @cases/prior.txt --vary 1.mass=3")["replay"], "'gamma:on=1+2,mass=3;")

	refused(t, "index @lost.txt", "model @lost.txt: ")
	refused(t, "index @cases/prior.txt --out cases/prior.txt", "is an input")
	refused(t, "run --suite cases/s.toml --out cases/prior.txt", "is an input")
	refused(t, "run --suite cases/s.toml --out cases/s.toml --format json", "is an input")
	assert.Equal(t, saved, content(t, "cases/prior.txt"))
}

func TestCalibrateEveryNewParameter(t *testing.T) {
	for family, key := range map[string]string{
		"thinned:d=3": "keep", "hierarchical": "alpha", "scored:scores=gamma": "shape", "scored:scores=lognormal": "sdlog",
	} {
		o := object(t, "calibrate "+family+" --index 0.6")
		assert.Equal(t, key, o["parameter"])
		assert.InDelta(t, 0.6, object(t, "index "+o["model"].(string))["index"], 1e-8, family)
	}
}
