package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// writePair writes a.csv and b.csv, with " / " for each new line.
func writePair(t *testing.T, a, b string) {
	t.Helper()
	put(t, "a.csv", strings.ReplaceAll(a, " / ", "\n"))
	put(t, "b.csv", strings.ReplaceAll(b, " / ", "\n"))
}

func TestEachFileIsDescribedOnItsOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	const points = "0.5,0.25 / 1.5,0.75"
	for _, c := range []struct {
		a, b, flags string
		distance    float64
		refusal     string // without the flags
	}{
		{".chain,.iteration,.draw,a,b / 1,1,1,0.5,0.25 / 1,2,2,1.5,0.75", ".chain,.iteration,.draw,a,b / 1,1,1,1.5,0.75 / 1,2,2,0.5,0.25", "", 0, ""},
		{"a,b / " + points, "B,A / 0.25,0.5 / 0.75,1.5", "", 0, ""},
		{"x,weight / 0.5,0.9 / 1.5,0.1", "x,WEIGHT / 0.5,0.1 / 1.5,0.9", "--weights weight", math.Sqrt(0.8), "--weights"},
		{"x,w / 0.5,0.9 / 1.5,0.1", "prob,x / 0.1,0.5 / 0.9,1.5", "--weights w --other-weights prob", math.Sqrt(0.8), "--weights"},
		{"x,w / 0.5,0.9 / 1.5,0.1", "0.5 / 1.5", "--weights w --other-weights none", math.Sqrt(0.4), "--weights"},
		{"1,2 / " + points, points, "--header yes --other-header no", 0, "--header yes"},
		{points, "1,2 / " + points, "--other-header yes", 0, "--other-header"},
		{"1,2 / " + points, "1,2 / " + points, "--header yes", 0, "--header yes"},
		{"a,b / " + points, "b,c / " + points, "--other-columns b,c", 0, "--other-columns"},
		{"a,b / " + points, "a,b / 0.25,0.5 / 0.75,1.5", "--other-columns b,a", 0, ""},
		{points + " / 2,1", points, "--footer", 0, "--footer"},
		{points, points + " / 1,0.5", "--other-footer", 0, "--other-footer"},
		{strings.Repeat("0.5,", 40) + "1", strings.Repeat("0.5,", 40) + "3", "--transpose", 2 / math.Sqrt(41), "--transpose"},
		{strings.Repeat("0.5,", 40) + "1", strings.Repeat("0.5,", 40) + "3", "--transpose=false", 2, "--transpose"},
		{points, "0.5,1.5 / 0.25,0.75", "--other-transpose", 0, ""},
	} {
		writePair(t, c.a, c.b)
		assert.InDelta(t, c.distance, object(t, "wasserstein a.csv b.csv "+c.flags)["distance"], 1e-12, c.flags)
		if c.refusal != "" {
			refused(t, "wasserstein a.csv b.csv", c.refusal)
		}
	}

	// One --header for both files must not cost either of them a point.
	writePair(t, "1,2 / "+points, points)
	refused(t, "wasserstein a.csv b.csv --header yes", "--other-header")
	refused(t, "wasserstein b.csv a.csv --header yes", "--other-header")

	// A bare array has no row to lose.
	succeed(t, "simulate additive:d=2,z=0.5 -n 5 --seed 1 --out c.npy")
	succeed(t, "wasserstein a.csv c.npy --header yes")
}

func TestWassersteinNamesItsColumns(t *testing.T) {
	t.Chdir(t.TempDir())
	writePair(t, "lp__,a,b / -3.5,0.5,0.25", "B,kind,A / 0.25,u,0.5")
	o := object(t, "wasserstein a.csv b.csv")
	assert.Equal(t, []any{"a", "b"}, o["columns"])
	assert.Equal(t, []any{"A", "B"}, o["other_columns"])
	assert.Contains(t, succeed(t, "wasserstein a.csv b.csv"), "a.csv (1 × 2), columns a, b")
}

func TestTwoOutputsCannotNameOneFile(t *testing.T) {
	t.Chdir(t.TempDir())
	writePair(t, "0.5", "1.5")
	require.NoError(t, os.Mkdir("sub", 0o700))
	full, err := filepath.Abs("same.csv")
	require.NoError(t, err)
	spellings := []string{"./sub/../same.csv", full}
	if os.Symlink("../same.csv", "sub/link.csv") == nil {
		spellings = append(spellings, "sub/link.csv")
	}
	for _, other := range spellings {
		refused(t, "wasserstein a.csv b.csv --plan same.csv --potentials "+other, "two outputs")
		assert.NoFileExists(t, "same.csv")
	}
	succeed(t, "wasserstein a.csv b.csv --plan same.csv --potentials sub/same.csv")
}
