package main

import (
	"context"
	"encoding/json"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/samplefile"
)

func sampleIn(t *testing.T, path string) *samplefile.Table {
	t.Helper()
	table, err := samplefile.ReadFile(t.Context(), path, samplefile.Options{Atoms: true}) // which keeps every column
	require.NoError(t, err)
	return table
}

func TestFixedKeysAndProvenance(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "simulate --seed 1 independent -n 5000 --out x.npy")
	for line, keys := range map[string]string{
		"run independent --resolution 0.5 --seed 7": "model verdict draws empirical extended bound index",
		"index independent":                         "model index distance_sq independence_sq error",
		"distance gamma beta:c=2 --order 1.5":       "model extended error lower bound",
		"calibrate additive --index 0.5":            "value model",
		"wasserstein x.npy x.npy --columns 1":       "distance cost gap",
		"check independent x.npy":                   "model verdict draws",
	} {
		o := object(t, line)
		for key := range strings.FieldsSeq(keys + " version seed") {
			assert.Contains(t, o, key, line)
		}
		assert.EqualValues(t, 1, o["format"])
		assert.Equal(t, strings.Fields(line)[0], o["kind"])
		assert.Equal(t, o, object(t, strings.TrimPrefix(o["command"].(string), "validate ")+" --workers 1"), "the command reproduces it")
	}
}

func TestTheLibraryGivesTheCommandsKeys(t *testing.T) {
	model, err := crv.Parse("additive:z=0.5")
	require.NoError(t, err)
	family, err := crv.ParseFamily("additive")
	require.NoError(t, err)
	encoded := func(result any, err error) string {
		require.NoError(t, err)
		text, err := json.Marshal(result)
		require.NoError(t, err)
		return string(text)
	}
	for line, text := range map[string]string{
		"index additive:z=0.5":              encoded(analytic.Index(model)),
		"distance additive:z=0.5":           encoded(analytic.Distance(t.Context(), model, model.Comonotone(), 2)),
		"calibrate additive --index 0.5":    encoded(analytic.Calibrate(family, 0.5)),
		"run additive:z=0.5 --resolution 1": encoded(compare.Run(t.Context(), model, crv.Model{}, compare.RunOptions{Resolution: 1, Seed: 1})),
	} {
		assert.Subset(t, object(t, line), objects(t, text)[0], line)
	}
}

func TestTheoryInClosedForm(t *testing.T) {
	// Halving every jump moves each by half its size, and the second moment is the mass.
	o := object(t, "distance gamma:mass=10 gamma:mass=10,rate=2")
	assert.InDelta(t, math.Sqrt(2.5), o["extended"], 1e-10)
	assert.InDelta(t, math.Sqrt(27.5), o["bound"], 1e-10)

	matched := object(t, "calibrate compound:d=3 additive:d=3,z=0.5")
	assert.InDelta(t, object(t, "index additive:d=3,z=0.5")["index"], object(t, "index "+matched["model"].(string))["index"], 1e-10)
	assert.EqualValues(t, 0, object(t, "calibrate additive --index 0")["value"])
}

func TestVerdictsSetTheStatus(t *testing.T) {
	failed := invoke(t, "run compound:d=2,phi=5 --claim 0.3 --resolution 0.3", "")
	assert.Equal(t, statusFailed, failed.status)
	assert.Regexp(t, `cost .* 0\.30* .* fail`, failed.stdout)
	assert.Equal(t, statusInconclusive, invoke(t, "run additive:d=3,z=0.99,mass=0.1 -n 1e3", "").status)

	draws := succeed(t, "simulate --seed 1 additive:z=0.9 -n 5000")
	assert.Equal(t, statusDone, invoke(t, "check additive:z=0.9 -", draws).status)
	assert.Equal(t, statusFailed, invoke(t, "check additive:z=0.1 -", draws).status)
}

func TestSimulate(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, flags := range []string{"-n 3000", "-n 50 --atoms", "--sets 0.5,0.25 --jumps 5 --remainder drop"} {
		line := "simulate --seed 1 compound:d=2,phi=1 " + flags
		succeed(t, line+" --out x.csv --workers 1")
		succeed(t, line+" --out x.npy --workers 7")
		assert.Equal(t, sampleIn(t, "x.csv").Values, sampleIn(t, "x.npy").Values, flags)
		assert.Equal(t, content(t, "x.csv"), succeed(t, line), flags)
	}
	assert.Equal(t, []string{"set1_x1", "set1_x2", "set2_x1", "set2_x2"}, sampleIn(t, "x.csv").Names)

	succeed(t, "simulate --seed 1 gamma -n 1 --sets 0.2,0.8 --normalize --out p.npy")
	assert.InDelta(t, 1, floats.Sum(sampleIn(t, "p.npy").Values), 1e-14)
	assert.Equal(t, "draw,location,x1\n", succeed(t, "simulate --seed 1 gamma --atoms --threshold 50"))
	assert.Contains(t, invoke(t, "simulate gamma --jumps 12", "").stderr, "12 jumps a draw")
	assert.Empty(t, invoke(t, "simulate gamma --quiet", "").stderr)
}

func TestWasserstein(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "a.csv", "x,y\n0,5\n10,6\n")
	put(t, "b.csv", "y,x\n6,13\n5,3\n")
	assert.InDelta(t, 3, object(t, "wasserstein a.csv b.csv --plan plan.csv --potentials dual.npy")["distance"], 1e-12)
	assert.Equal(t, "from,to,mass\n1,2,0.5\n2,1,0.5\n", content(t, "plan.csv"))
	dual := sampleIn(t, "dual.npy").Values
	assert.InDelta(t, 9, (dual[2]+dual[5]+dual[8]+dual[11])/2, 1e-9)

	put(t, "heavy.csv", "x,w\n2,3\n")
	put(t, "light.csv", "x,w\n2,1\n")
	assert.InDelta(t, 8, object(t, "wasserstein heavy.csv light.csv --weights w --extended --plan plan.csv")["cost"], 1e-12)
	assert.Equal(t, "from,to,mass\n1,0,2\n1,1,1\n", content(t, "plan.csv"))

	put(t, "far.csv", "x,y\n1e200,0\n")
	o := object(t, "wasserstein a.csv far.csv")
	assert.InEpsilon(t, 1e200, o["distance"], 1e-12)
	assert.Equal(t, "Inf", o["cost"])
}

func TestPlots(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "simulate --seed 1 independent -n 5000 --out x.npy")
	for line, text := range map[string]string{
		"run independent --resolution 0.5":      "cost",
		"check independent x.npy":               "quantile",
		"index additive --vary z=0:1:3":         "index",
		"distance gamma gamma --vary rate=1,2":  "rate",
		"calibrate additive --vary index=.1,.2": "index",
		"simulate gamma --atoms":                "location",
	} {
		succeed(t, line+" --plot p.svg")
		assert.Contains(t, content(t, "p.svg"), text, line)
	}
}

func TestInterruptWhileReadingStandardInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stdin, feed := io.Pipe()
	defer func() { _ = feed.Close() }()
	go func() {
		_, _ = feed.Write([]byte("1\n")) // returns once the command is reading
		cancel()
	}()
	var stderr strings.Builder
	assert.Equal(t, statusError, execute(ctx, []string{"check", "gamma", "-"}, stdin, io.Discard, &stderr))
	assert.Contains(t, stderr.String(), "interrupted")
}

func TestInterruptWhileOutputIsStalled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	reader, stdout := io.Pipe()
	defer func() { _ = reader.Close() }()
	go func() {
		_, _ = reader.Read(make([]byte, 1)) // and no more
		cancel()
	}()
	var stderr strings.Builder
	assert.Equal(t, statusError, execute(ctx, []string{"simulate", "gamma"}, nil, stdout, &stderr))
	assert.Equal(t, "validate: interrupted\n", stderr.String())
}

// The files in testdata were written for format version 1. Never regenerate them:
// they stand for the files that users have kept.
func TestVersion1FilesStillWork(t *testing.T) {
	t.Chdir("testdata")
	stored := objects(t, content(t, "results-v1.json"))
	reread := objects(t, invoke(t, "report results-v1.json --format json", "").stdout)
	require.Len(t, reread, len(stored))
	for i := range stored {
		assert.Equal(t, stored[i], reread[i])
	}

	fromCSV, err := results.ReadFile("suite-v1.csv")
	require.NoError(t, err)
	fresh := objects(t, succeed(t, "run --suite suite-v1.toml --format json"))
	require.Len(t, fresh, len(fromCSV))
	for i, r := range fromCSV {
		old := r.Body.(results.Validated).Validation()
		assert.Equal(t, r.Name, fresh[i]["name"])
		assert.Equal(t, r.Replay, fresh[i]["replay"])
		assert.Equal(t, old.Model, fresh[i]["model"])
		assert.InEpsilon(t, old.Bound, fresh[i]["bound"], 1e-9)
	}
}
