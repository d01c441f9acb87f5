package main

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/studies"
	"github.com/crvsim/crvsim/empirical"
)

// invokeWords runs the words of line, and then the other arguments as they are.
func invokeWords(t *testing.T, line string, more ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	status = execute(t.Context(), append(strings.Fields(line), more...), strings.NewReader(""), &out, &errOut)
	return status, out.String(), errOut.String()
}

func mustInvokeWords(t *testing.T, line string, more ...string) string {
	t.Helper()
	status, stdout, stderr := invokeWords(t, line, more...)
	require.Equal(t, statusDone, status, stderr)
	return stdout
}

func TestStudyRecordsReproduceThemselves(t *testing.T) {
	for _, line := range []string{
		"study truncation compound:phi=2 --jumps 1:4:3 -n 100 --seed 5",
		"study truncation gamma --observations 50 --jumps 2,5 -n 100",
		"study convergence additive:z=0.5 -n 10,30 --pooled 20,50 --radii 1,2 --replicates 3",
		"study tightness independent --masses 2",
		"study prior compound --index-prior beta(2,2) --probabilities 0.1,0.5",
	} {
		plot := filepath.Join(t.TempDir(), "plot.svg")
		first := mustInvokeWords(t, line, "--format", "json", "--plot", plot, "--workers", "1")
		assert.FileExists(t, plot)
		records, err := results.Read(strings.NewReader(first), line)
		require.NoError(t, err)
		assert.Equal(t, first, mustInvokeWords(t, strings.ReplaceAll(strings.TrimPrefix(records[0].Command, "validate"), "'", ""), "--format", "json"))
	}
}

func TestStudyTightnessOfIndependence(t *testing.T) {
	assert.Regexp(t, `(?m)^1 .* 1\.1926947 `, mustInvokeWords(t, "study tightness independent:d=2 --masses 1"))
}

func TestStudyRangesAreThoseOfSweeps(t *testing.T) {
	assert.Regexp(t, `(?m)^1 .*\n5 .*\n9 `, mustInvokeWords(t, "study tightness independent --masses 1:9:3"))
	assert.Regexp(t, `(?m)^1 .*\n3 .*\n9 `, mustInvokeWords(t, "study tightness independent --masses 1:9:3:log"))
}

func TestIndexFromAtoms(t *testing.T) {
	folder := t.TempDir()
	estimate := func(name, text string) (e empirical.IndexEstimate) {
		path := filepath.Join(folder, name)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		require.NoError(t, json.Unmarshal([]byte(mustInvokeWords(t, "index --format json --from", path)), &e))
		return e
	}
	const simulate = "simulate --seed 1 compound:d=3,phi=1 --atoms --jumps 15 -n 1000"
	atoms := mustInvokeWords(t, simulate)
	e := estimate("atoms.csv", atoms)
	assert.InDelta(t, 0.5589186, e.Index, e.Upper-e.Lower)
	assert.Less(t, e.Upper-e.Lower, 0.1)
	assert.Equal(t, [2]int{1000, 15_000}, [2]int{e.Draws, e.Atoms})

	assert.Equal(t, 15_000, estimate("remainder.csv", mustInvokeWords(t, simulate, "--remainder", "mean")).Atoms)

	header, rows, _ := strings.Cut(atoms, "\n")
	assert.Equal(t, e, estimate("bare.csv", rows))
	assert.Equal(t, e, estimate("unplaced.csv", regexp.MustCompile(`(?m)^(\w+),[^,]*`).ReplaceAllString(atoms, "$1")))
	lines := strings.Fields(rows)
	slices.SortFunc(lines, func(a, b string) int { return strings.Compare(a[len(a)-3:], b[len(b)-3:]) })
	shuffled := estimate("shuffled.csv", header+"\n"+strings.Join(lines, "\n"))
	assert.InDelta(t, e.Upper-e.Cut, shuffled.Upper-shuffled.Cut, 1e-8)
	assert.Greater(t, shuffled.Cut, e.Cut, "nothing shows which atoms came last")

	for text, want := range map[string]string{
		mustInvokeWords(t, simulate, "--normalize"):                        "look normalised",
		mustInvokeWords(t, simulate, "--normalize", "--remainder", "mean"): "look normalised",
		mustInvokeWords(t, "simulate --seed 1 independent:d=4 -n 9"):       "no number of a draw",
		mustInvokeWords(t, "simulate --seed 1 gamma --atoms -n 9"):         "at least two coordinates",
	} {
		var stderr strings.Builder
		assert.Equal(t, statusError, execute(t.Context(), []string{"index", "--from", "-"}, strings.NewReader(text), io.Discard, &stderr))
		assert.Contains(t, stderr.String(), want)
	}
}

func TestStudyErrorsNameTheirCause(t *testing.T) {
	for line, want := range map[string]string{
		"study":                                        "give truncation, convergence, tightness, prior or borrowing",
		"study truncate gamma --jumps 3":               `"truncate" is not a kind of study`,
		"study prior additive":                         "exactly one of --prior",
		"study prior additive --prior normal(0,1)":     "beta(a,b)",
		"report a.json --out a.png":                    "does not write .png",
		"study tightness":                              "an argument is missing",
		"study tightness gamma":                        "its own comonotone vector",
		"study truncation gamma --jumps 2.5":           "not a whole number",
		"study truncation gamma --jumps 1:9":           "from:to:count",
		"study truncation gamma --thresholds 1:9:1000": "the limit is 200",
		"index gamma --from a.csv":                     "not both",
		"index independent --header yes":               "--header needs --from",
		"study tightness independent --masses 1e10":    "mass = 1e+10 is out of range",
		"study tightness independent --plot a.gif":     ".svg",
	} {
		status, stdout, stderr := invokeWords(t, line)
		assert.Equal(t, statusError, status, line)
		assert.Empty(t, stdout, line)
		assert.Contains(t, stderr, want, line)
	}
}

func TestFiguresFillAFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "folder")
	listed := strings.Fields(mustInvokeWords(t, "figures", folder))
	require.Len(t, listed, 8)
	for _, path := range listed {
		assert.FileExists(t, path)
	}
	data, err := os.ReadFile(filepath.Join(folder, "figure3.csv"))
	require.NoError(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, []string{"panel", "curve", "x_name", "x", "y_name", "y"}, rows[0])
	assert.Contains(t, string(data), "index,0.8,φ,3.05997")

	status, _, stderr := invokeWords(t, "figures", listed[0])
	assert.Equal(t, statusError, status)
	assert.Contains(t, stderr, "cannot make the folder")
}

// reportShards saves a study as three shards, and returns it whole too.
func reportShards(t *testing.T) (paths []string, whole string) {
	t.Helper()
	whole = mustInvokeWords(t, "study truncation gamma --jumps 1 -n 10 --format json")
	records, err := results.Read(strings.NewReader(whole), "whole")
	require.NoError(t, err)
	require.IsType(t, &studies.Truncation{}, records[0].Body)
	files := make([]strings.Builder, 3)
	for i, r := range records {
		r.Shard = results.Shard{Index: i%3 + 1, Count: 3}
		require.NoError(t, results.Write(&files[i%3], results.JSON, []results.Record{r}))
	}
	for i := range files {
		paths = append(paths, filepath.Join(t.TempDir(), "shard.json"))
		require.NoError(t, os.WriteFile(paths[i], []byte(files[i].String()), 0o600))
	}
	return paths, whole
}

func TestReportMergesShards(t *testing.T) {
	paths, whole := reportShards(t)
	assert.Equal(t, whole, mustInvokeWords(t, "report --format json", paths[2], paths[0], paths[1]))

	page := mustInvokeWords(t, "report", paths...)
	assert.Contains(t, page, "<svg")
	assert.Contains(t, page, "validate study truncation gamma -n 10 --jumps 1")
}

func TestReportNamesWhatIsMissing(t *testing.T) {
	paths, _ := reportShards(t)
	out := filepath.Join(t.TempDir(), "report.html")
	status, _, stderr := invokeWords(t, "report --out", out, paths[0], paths[2])
	assert.Equal(t, statusError, status)
	assert.Contains(t, stderr, "shard 2/3 is missing")
	assert.NoFileExists(t, out)

	require.NoError(t, os.Truncate(paths[1], 50))
	page := mustInvokeWords(t, "report --partial", paths...)
	assert.Contains(t, page, "This report is incomplete")
	assert.Contains(t, page, "ends in the middle of a result")

	status, _, stderr = invokeWords(t, "report --out", paths[0], paths[0])
	assert.Equal(t, statusError, status)
	assert.Contains(t, stderr, "is an input")
}
