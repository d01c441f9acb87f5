package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "refresh the output shown in the docs")

// asProgram, in the environment, makes the test binary act as validate.
const asProgram = "VALIDATE_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

type outcome struct {
	stdout, stderr string
	status         int
}

// invoke runs a command line, whose words hold no spaces.
func invoke(t *testing.T, line, stdin string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status := execute(t.Context(), strings.Fields(line), strings.NewReader(stdin), &stdout, &stderr)
	return outcome{stdout.String(), stderr.String(), status}
}

// succeed returns the output of a command line that must end with status 0.
func succeed(t *testing.T, line string) string {
	t.Helper()
	o := invoke(t, line, "")
	require.Equal(t, statusDone, o.status, "%s\n%s%s", line, o.stdout, o.stderr)
	return o.stdout
}

// refused checks that a command line is an error with the given words.
func refused(t *testing.T, line, words string) {
	t.Helper()
	o := invoke(t, line, "")
	assert.Equal(t, statusError, o.status, line)
	assert.Contains(t, o.stderr, words, line)
	assert.Empty(t, o.stdout, line)
}

// objects reads JSON lines as a user's script would.
func objects(t *testing.T, text string) (all []map[string]any) {
	t.Helper()
	for line := range strings.Lines(text) {
		var object map[string]any
		require.NoError(t, json.Unmarshal([]byte(line), &object), line)
		all = append(all, object)
	}
	return all
}

func object(t *testing.T, line string) map[string]any {
	t.Helper()
	all := objects(t, succeed(t, line+" --format json"))
	require.Len(t, all, 1)
	return all[0]
}

func put(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// folder lists the working directory, hidden files included.
func folder(t *testing.T) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func TestHelpAndVersion(t *testing.T) {
	assert.Equal(t, "validate version "+version()+"\n", succeed(t, "--version"))
	assert.Equal(t, succeed(t, "study tightness --help"), succeed(t, "help study tightness"))
	for _, name := range []string{"run", "index", "distance", "calibrate", "simulate", "wasserstein", "check"} {
		assert.Contains(t, succeed(t, name+" --help"), "Examples:\n  validate "+name)
	}
}

func TestBadInputSaysWhatIsAllowed(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "a.csv", "x,y\n1,2\n3,4\n")
	put(t, "line.csv", "x\n1\n")
	put(t, "odd.csv", "y,z\n1,2\n")
	put(t, "lost.toml", "[[case]]\nmodel='gamma'\n[[case]]\nmodel='gamma'\nfile='lost.csv'\n")
	for line, words := range map[string]string{
		"index independent --out r.html":            "does not write .html",
		"simulate gamma --out x.parquet":            "does not write .parquet",
		"check a.csv gamma":                         "@a.csv reads a model",
		"help bogus":                                `no command "bogus"`,
		"help study bogus":                          `no command "study bogus"`,
		"index independent --out r.xml":             "JUnit",
		"simulate gamma --out r.xml":                "JUnit",
		"index independent --format junit":          "table, json, csv",
		"frobnicate":                                "unknown command",
		"index":                                     "Usage: validate index MODEL",
		"index independent independent":             "one too many",
		"index additive:z=2":                        "z = 2",
		"index independent --seed 2":                "unknown flag: --seed",
		"index independent --workers -1":            "from 1 to 4096",
		"index independent --workers 0":             "from 1 to 4096",
		"index independent --format xml":            "table, json, csv",
		"index independent --out=":                  "the name is empty",
		"index independent --plot a.png":            "needs --vary",
		"index independent --resume":                "only to several cases",
		"index independent --shard 1/2":             "only to several cases",
		"distance gamma gamma --order 0":            "from 1 to 100",
		"distance gamma gamma --order NaN":          "from 1 to 100",
		"calibrate additive":                        "give one target",
		"calibrate additive --index 1.5":            "from 0 to 1",
		"run independent --level 0":                 "to below 1",
		"run independent --resolution 0":            "to 1",
		"run independent --claim -1":                "0 or more",
		"run independent -n 0":                      "whole number from 1",
		"run independent -n 2.5":                    "whole number from 1",
		"run independent --seed -1":                 "whole number from 0",
		"run independent --suite s.toml":            "one or the other",
		"run --set 0:0.5":                           "needs a MODEL or --suite",
		"run --claim 1":                             "needs a MODEL",
		"run --vary z=0,1":                          "needs a MODEL",
		"run --shard 0/3":                           "from 1 to n",
		"run --resume":                              "needs --out",
		"run --out lost/r.json":                     "folder lost does not exist",
		"run --plot lost/r.png":                     "folder lost does not exist",
		"run --plot r.gif":                          ".svg",
		"run --out r.svg --format csv --plot r.svg": "two outputs",
		"run --suite lost.toml":                     "case 2",
		"simulate gamma --jumps 0":                  "whole number from 1",
		"simulate gamma --tolerance 0":              "above 0",
		"simulate gamma --threshold Inf":            "above 0",
		"simulate gamma --sets 0.5,0":               "above 0",
		"simulate gamma --normalize":                "needs --sets, --path or --atoms",
		"simulate gamma --plot a.png":               "needs --atoms",
		"simulate gamma --out a.json":               "not JSON",
		"simulate gamma -n 1e12":                    "limit",
		"simulate gamma --atoms --sets 1":           "does not apply",
		"simulate gamma --atoms --format npy":       "needs --out",
		"check gamma lost.csv":                      "lost.csv",
		"check gamma a.csv --out a.csv":             "is an input",
		"wasserstein - -":                           "only one",
		"wasserstein a.csv line.csv":                "dimensions differ",
		"wasserstein a.csv odd.csv":                 "do not pair up",

		"simulate gamma --jumps 3 --tolerance 0.1":          "only one of",
		"calibrate additive independent --index 0":          "give one target",
		"index additive --vary z=0.5,2":                     "at --vary z=2",
		"index additive --vary phi=1,2":                     "unknown key",
		"index additive:z=0 --vary other.z=1":               "needs a second model",
		"distance gamma --vary order=1,2 --order 2":         "one or the other",
		"index additive --vary z=0:1:1e5 --vary d=2:11:1e5": "limit is 100000",
	} {
		refused(t, line, words)
	}
	assert.Equal(t, []string{"a.csv", "line.csv", "lost.toml", "odd.csv"}, folder(t))
}

func TestFailedRunLeavesOutputAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "old.csv", "old")
	refused(t, "index gamma --out old.csv", "two coordinates")
	refused(t, "simulate gamma -n 1e12 --out old.csv", "limit")
	refused(t, "index independent --vary d=1,2 --out old.csv", "case d=1")
	assert.Equal(t, "old", content(t, "old.csv"))
	assert.Equal(t, []string{"old.csv"}, folder(t))
}
