package main

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSimulateTakesAFreshSeedAndReportsIt(t *testing.T) {
	const line = "simulate gamma:mass=2 -n 5"
	first := invoke(t, line, "")
	seed := regexp.MustCompile(`, seed (\d+): `).FindStringSubmatch(first.stderr)
	require.NotNil(t, seed, first.stderr)
	assert.NotEqual(t, first.stdout, succeed(t, line))
	assert.Equal(t, first, invoke(t, line+" --seed "+seed[1], ""))
	assert.Equal(t, invoke(t, line+" --seed 0", ""), invoke(t, line+" --seed 0", ""))
}

func TestVerdictsAndStudiesRepeatWithSeedZero(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "simulate additive:z=0.5 -n 300 --seed 1 --out x.npy")
	put(t, "suite.toml", "version = 1\n[[case]]\nname = 'sets'\nmodel = 'gamma'\nsets = [0.5, 0.5]\nn = 300\n")
	for _, line := range []string{"run additive:z=0.5 -n 300", "check additive:z=0.5 x.npy", "run --suite suite.toml"} {
		line += " --seed 0 --format json"
		first := invoke(t, line, "")
		require.NotEqual(t, statusError, first.status, first.stderr)
		assert.Equal(t, first.stdout, invoke(t, line, "").stdout, line)
	}
}
