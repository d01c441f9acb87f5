package main

import (
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// junit is a file as a CI system reads it.
type junit struct {
	Suite struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Skipped  int `xml:"skipped,attr"`
		Cases    []struct {
			Name    string   `xml:"name,attr"`
			Failure []string `xml:"failure"`
			Skipped []string `xml:"skipped"`
		} `xml:"testcase"`
	} `xml:"testsuite"`
}

func TestJUnitShowsEachCase(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "s.toml", `
[[case]]
name = "]]></testcase><a b=\"&amp;\u0001\n"
model = "independent"
claim = 3
[[case]]
model = "independent"
[[case]]
model = "independent"
n = 20
`)
	const line = "run --suite s.toml --resolution 0.5"
	assert.Equal(t, statusFailed, invoke(t, line+" --out r.xml", "").status)
	var file junit
	require.NoError(t, xml.Unmarshal([]byte(content(t, "r.xml")), &file))
	// Jenkins's junit-10.xsd allows these attributes.
	assert.Contains(t, content(t, "r.xml"), `<testsuites tests="3" failures="1" errors="0" time="0">`)
	assert.Contains(t, content(t, "r.xml"), `errors="0" time="0" skipped="1">`)
	suite := file.Suite
	assert.Equal(t, []int{3, 1, 1}, []int{suite.Tests, suite.Failures, suite.Skipped})
	require.Len(t, suite.Cases, 3)
	assert.Equal(t, "]]></testcase><a b=\"&amp;\uFFFD\n", suite.Cases[0].Name)
	assert.Regexp(t, `(?s)cost failed.*To replay: validate run independent .*--claim 3`, suite.Cases[0].Failure[0])
	assert.Empty(t, append(suite.Cases[1].Failure, suite.Cases[1].Skipped...))
	assert.Equal(t, "independent (case 3)", suite.Cases[2].Name)
	assert.Len(t, suite.Cases[2].Skipped, 1)

	invoke(t, line+" --shard 1/2 --out 1.json", "")
	invoke(t, line+" --shard 2/2 --out 2.csv", "")
	assert.Equal(t, content(t, "r.xml"), invoke(t, "report 2.csv 1.json --format junit", "").stdout)
	assert.Equal(t, content(t, "r.xml"), invoke(t, line+" --format junit", "").stdout)
	assert.Equal(t, statusFailed, invoke(t, line+" --out r.xml --resume", "").status)
}

func TestJUnitOfACheckAndOfNoVerdict(t *testing.T) {
	t.Chdir(t.TempDir())
	o := invoke(t, "check gamma - --format junit", succeed(t, "simulate --seed 1 gamma:mass=2 -n 2000"))
	var file junit
	require.NoError(t, xml.Unmarshal([]byte(o.stdout), &file))
	assert.Equal(t, 1, file.Suite.Failures)

	succeed(t, "index independent --out r.json")
	refused(t, "report r.json --out r.xml", "not the results of index")
}
