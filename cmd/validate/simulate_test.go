package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

func TestSimulateForms(t *testing.T) {
	lines := strings.Fields(succeed(t, "simulate --seed 1 additive:d=2,z=x --path 2 --normalize -n 1"))
	assert.Equal(t, "t1_x1,t1_x2,t2_x1,t2_x2", lines[0])
	assert.True(t, strings.HasSuffix(lines[1], ",1,1"), lines[1])

	lines = strings.Fields(succeed(t, "simulate --seed 1 gengamma:sigma=0.9 --set 0.5:0.6 --atoms --jumps 2 --remainder mean -n 2"))
	require.Len(t, lines, 7)
	assert.True(t, strings.HasPrefix(lines[1], "1,0.5"), lines[1])
	assert.True(t, strings.HasPrefix(lines[3], "1,-1,"), lines[3])
	assert.True(t, strings.HasPrefix(lines[6], "2,-1,"), lines[6])

	assert.Contains(t, invoke(t, "simulate gamma:mass=1e6", "").stderr, "drawn from its law")
	assert.Contains(t, invoke(t, "simulate gamma --remainder mean", "").stderr, "mean added")
	assert.Equal(t, succeed(t, "simulate --seed 1 gamma -n 5"), succeed(t, "simulate --seed 1 gamma -n 5 --remainder law"))

	refused(t, "simulate gengamma:sigma=0.9 --atoms", "(see --remainder mean, --tolerance and --jumps)")
	refused(t, "simulate gamma --jumps 5 --remainder law", "pure series")
	refused(t, "simulate gamma --atoms --remainder law", "pure series")
	refused(t, "simulate gamma --path 2 --sets 0.5", "only one of --sets and --path")
	refused(t, "simulate gamma --path 2 --atoms", "--path")
	refused(t, "simulate gengamma:sigma=0.9 --atoms", "keep its mean")
}

func TestLongSimulationSaysSoFirst(t *testing.T) {
	for _, c := range []struct {
		model, format string
		cut           sim.Truncation
		draws         int
		want          string
	}{
		{"gamma:mass=1e4", "npy", sim.Truncation{Mean: true}, 1e7, "--remainder law"},
		{"compound:phi=1,mass=1e4", "npy", sim.Truncation{}, 1e6, "a larger --tolerance"},
		{"gamma", "npy", sim.Truncation{Jumps: 1e6}, 1e5, "fewer --jumps"},
		{"gamma", "", sim.Truncation{}, 1e9, "--out FILE.npy"},
		{"gamma:mass=1e4", "npy", sim.Truncation{}, 1e7, ""},
	} {
		model, err := crv.Parse(c.model)
		require.NoError(t, err)
		opt := sim.Options{Truncation: c.cut, Workers: 1}
		sampler, err := sim.New(model, opt)
		require.NoError(t, err)
		var said bytes.Buffer
		s := simulation{app: &app{stderr: &said}, draws: &c.draws, opt: opt}
		s.format = c.format
		s.warnIfLong(sampler)
		assert.Contains(t, said.String(), c.want)
		assert.Equal(t, c.want == "", said.Len() == 0, said.String())
	}
}

func TestSimulateNames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "names.json")
	succeed(t, "simulate additive:z=0.5 --observations 3 --names "+path)
	refused(t, "simulate additive:z=2 --names "+path, "z")
	names, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.JSONEq(t, `["draw","species","x1","x2"]`, string(names))
}
