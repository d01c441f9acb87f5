package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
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

func TestSimulateWarnsOfACoarseCutAndRefusesAHugeDefault(t *testing.T) {
	said := func(line string) string { return invoke(t, "simulate --seed 1 --atoms "+line, "").stderr }
	// A gamma measure has the share 1 − e^−t of its mean in the jumps below t.
	assert.Contains(t, said("gamma:mass=5 --threshold 0.1"), "\nwarning: the cut leaves out 9.52% of the mass")
	// The largest weight of a Dirichlet process of mass 1 has the Golomb–Dickman constant, 0.6243, for its mean.
	assert.Contains(t, said("gamma --jumps 1"), "leaves out 37.6%")
	assert.Contains(t, said("gengamma:sigma=0.5,mass=5 --jumps 100"), "more --jumps")
	assert.Contains(t, said("gengamma:sigma=0.5,rate=0 --jumps 10"), "warning:")
	for _, line := range []string{"gamma:mass=5", "gamma:mass=0.01", "gamma:mass=5 --jumps 100", "gamma --jumps 1 --remainder mean"} {
		assert.NotContains(t, said(line), "warning", line)
	}
	refused(t, "simulate gengamma:sigma=0.5,mass=5 --atoms -n 1000", "64 million rows")
}

func TestManyShortDrawsOfAtomsOnlyWarn(t *testing.T) {
	model, err := crv.Parse("gamma:mass=2")
	require.NoError(t, err)
	sampler, err := sim.NewAtoms(model, nil, sim.Options{Seed: 1})
	require.NoError(t, err)
	var said strings.Builder
	draws := 1_000_000
	s := simulation{given: new(countsFile), app: &app{stderr: &said}, draws: &draws, atoms: true}
	require.NoError(t, s.admitRows(sampler))
	assert.Regexp(t, `^warning: .* million rows.*--jumps`, said.String())
}

func TestCalibrateSaysWhenTheMarginalsDiffer(t *testing.T) {
	for line, want := range map[string]string{
		"hierarchical:d=2,mass=5 --index 0.5":           "change with alpha",
		"scored:d=2 --index 0.5":                        "change with shape",
		"hierarchical:d=2,mass=5 additive:z=0.5,mass=5": "marginals differ",
		"additive:mass=2 additive:z=0.5":                "marginals differ",
		"compound:d=3 additive:d=2,z=0.5":               "",
		"additive --index 0":                            "",
		"thinned --index 0.5":                           "",
	} {
		out := succeed(t, "calibrate "+line)
		assert.Contains(t, out, want, line)
		assert.Equal(t, want != "", strings.Contains(out, "marginals"), line)
	}
}
