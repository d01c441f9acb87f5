package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	smallSweep = "index additive --vary d=2,3 --vary z=0.1:0.4:4"
	smallSuite = `level = 0.003
seed = 5
[[case]]
name = "=1+1, \"quoted\"\nand long"
model = "independent"
resolution = 0.5
[[case]]
model = "gamma"
file = "x.npy"
[[case]]
model = "gamma"
other = "gamma:rate=2"
order = 1
resolution = 0.5
`
)

func writeSmallSuite(t *testing.T) {
	t.Helper()
	put(t, "s.toml", smallSuite)
	succeed(t, "simulate --seed 1 gamma -n 3000 --out x.npy")
}

func TestMergedShardsAreTheWholeRun(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSmallSuite(t)
	for _, line := range []string{smallSweep, "run --suite s.toml", "calibrate additive --vary index=0.2,0.4"} {
		for i := 1; i <= 3; i++ {
			succeed(t, fmt.Sprintf("%s --shard %d/3 --out %d.json", line, i, i))
			succeed(t, fmt.Sprintf("%s --shard %d/3 --out %d.csv", line, i, i))
		}
		for _, format := range []string{" --format json", " --format csv", " --format table"} {
			whole := succeed(t, line+format)
			assert.Equal(t, whole, succeed(t, "report 3.json 1.json 2.json"+format), line)
			assert.Equal(t, whole, succeed(t, "report 2.csv 3.csv 1.csv 2.json"+format), line)
		}
		refused(t, "report 1.json 3.csv --format json", "shard 2/3 is missing")
	}
}

func TestCasesShareTheLevelAndReplayAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSmallSuite(t)
	for line, level := range map[string]float64{
		"run --suite s.toml":                          0.001,
		"run --suite s.toml --level 0.03 --shard 2/3": 0.01,
		"run additive --vary z=0.1:0.4:4 --level 0.04 --resolution 0.5 --shard 3/4": 0.01,
	} {
		for _, o := range objects(t, succeed(t, line+" --format json")) {
			assert.InEpsilon(t, level, o["level"], 1e-15, line)
			alone := object(t, strings.TrimPrefix(o["replay"].(string), "validate "))
			assert.Equal(t, o["checks"], alone["checks"], line)
			assert.Equal(t, o["empirical"], alone["empirical"], line)
		}
	}
}

func TestSuiteShowsWhatFailed(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "s.toml", "[[case]]\nname='wrong'\nmodel='independent'\nclaim=3\n[[case]]\nname='right'\nmodel='independent'\n")
	o := invoke(t, "run --suite s.toml --resolution 0.5", "")
	assert.Equal(t, statusFailed, o.status)
	assert.Regexp(t, `(?s)wrong .* fail\n    cost failed: .*\nright [^\n]* pass\n\n1 pass, 1 fail`, o.stdout)
}

func TestVaryReachesBothModels(t *testing.T) {
	o := object(t, "distance additive:z=0.5 comonotone --vary d=3 --vary mass=2 --vary other.rate=4")
	assert.Equal(t, "additive:d=3,z=0.5,marginal=gamma,rate=1,mass=2", o["model"])
	assert.Equal(t, "comonotone:d=3,marginal=gamma,rate=4,mass=1", o["other"])
}

func TestResumeFromAnyCut(t *testing.T) {
	t.Chdir(t.TempDir())
	for cutFile, out := range map[string]string{"r.json.partial": "r.json", "r.csv.partial": "r.csv", "r.txt.partial": "r.txt", "r.json": "r.json", "r.csv": "r.csv"} {
		succeed(t, smallSweep+" --out "+out)
		whole, source := content(t, out), succeed(t, smallSweep+" --format json")
		if cutFile == out {
			source = whole
		}
		secondLine := strings.Index(source, "\n") + 1
		for _, cut := range []int{0, secondLine, secondLine + 9, len(source) / 2, len(source) - 2, len(source) - 1, len(source)} {
			require.NoError(t, os.Remove(out))
			put(t, cutFile, source[:cut])
			succeed(t, smallSweep+" --resume --out "+out)
			assert.Equal(t, whole, content(t, out), "%s cut at %d", cutFile, cut)
			assert.NoFileExists(t, out+".partial")
		}
	}
}

func TestResumeKeepsFinishedCases(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSmallSuite(t)
	first, _, _ := strings.Cut(succeed(t, "run --suite s.toml --format json"), "\n")
	put(t, "r.json.partial", strings.Replace(first, `"verdict":"pass"`, `"verdict":"fail"`, 1))
	assert.Equal(t, statusFailed, invoke(t, "run --suite s.toml --resume --out r.json", "").status)

	put(t, "s.toml", strings.Replace(smallSuite, "rate=2", "rate=3", 1))
	refused(t, "run --suite s.toml --resume --out r.json", "the cases have changed")
}

func TestResumeNoticesAnEditedReference(t *testing.T) {
	t.Chdir(t.TempDir())
	const suite = "[[case]]\nmodel = 'independent'\nresolution = 1\nreference = { mean = 1 }\n"
	put(t, "s.toml", suite)
	succeed(t, "run --suite s.toml --out r.json")
	put(t, "s.toml", strings.Replace(suite, "mean = 1", "mean = 2", 1))
	refused(t, "run --suite s.toml --resume --out r.json", "the cases have changed")
}

func TestResumeRefusesOtherFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, smallSweep+" --shard 1/2 --out r.json")
	old := content(t, "r.json")
	refused(t, "index additive --vary z=0,1 --resume --out r.json", "another command")
	refused(t, smallSweep+" --shard 2/2 --resume --out r.json", "--shard 1/2")
	assert.Equal(t, old, content(t, "r.json"))

	put(t, "data.csv", "x,y\n1,2\n")
	refused(t, smallSweep+" --resume --out data.csv", "not a result")
	assert.Equal(t, []string{"data.csv", "r.json"}, folder(t))
}

func TestUnreachableIndexIsOneRowsError(t *testing.T) {
	t.Chdir(t.TempDir())
	const line = "calibrate compound --vary index=0:1:3"
	rows := objects(t, succeed(t, line+" --format json --plot p.svg"))
	require.Len(t, rows, 3)
	for _, end := range []int{0, 2} {
		assert.Nil(t, rows[end]["value"])
		assert.Contains(t, rows[end]["problem"], "the nearest is")
	}
	assert.InDelta(t, 0.5, object(t, "index "+rows[1]["model"].(string))["index"], 1e-9)
	assert.NotContains(t, rows[1], "problem")
	assert.Contains(t, succeed(t, line), "\n    the index is out of reach")
	refused(t, "calibrate compound --index 0", "out of reach")
}
