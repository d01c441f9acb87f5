package compare

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSuiteAsWindowsSavesIt(t *testing.T) {
	text := "\uFEFFlevel = 1e-3\r\nseed = 7\r\n[[case]]\r\nmodel = 'gamma'\r\nother = 'beta:c=2'\r\norder = 1\r\nn = 1e5\r\n[[case]]\r\nmodel = 'gamma'\r\nfile = 'x.csv'\r\n"
	suite, err := readSuite(strings.NewReader(text), ".")
	require.NoError(t, err)
	assert.Equal(t, Suite{Level: 1e-3, Seed: new(uint64(7)), Files: []string{"x.csv"}, Cases: []Case{
		{Model: "gamma", Other: "beta:c=2", Order: 1, Draws: 100_000}, {Model: "gamma", File: "x.csv"},
	}}, suite)
}

func TestSuiteKeepsEveryCaseHoweverItIsSpelt(t *testing.T) {
	suite, err := readSuite(strings.NewReader("[[case]]\nmodel = 'gamma'\n[[CASE]]\nModel = 'gamma:rate=2'\nNAME = 'Two'\n[['Case']]\nmodel = 'gamma:rate=3'\n"), ".")
	require.NoError(t, err)
	assert.Equal(t, []Case{{Model: "gamma"}, {Model: "gamma:rate=2", Name: "Two"}, {Model: "gamma:rate=3"}}, suite.Cases)
}

func TestSuiteTakesEverySeed(t *testing.T) {
	for text, want := range map[string]uint64{"0": 0, "+5": 5, "1_000": 1000, "0xff": 255, "9223372036854775808": 1 << 63, "18446744073709551615": 1<<64 - 1} {
		suite, err := readSuite(strings.NewReader("seed = "+text+"\n[[case]]\nmodel = 'gamma'"), ".")
		require.NoError(t, err, text)
		assert.Equal(t, want, *suite.Seed)
	}
}

func TestSuiteErrorsNameTheCause(t *testing.T) {
	const start = "[[case]]\nmodel = 'gamma'\n"
	for text, want := range map[string]string{
		start + "oder = 1":                                 `case 1: unknown key "oder"`,
		start + "order = 'one'":                            `order = "one": give a number`,
		start + "level = 0.1":                              "a suite takes version, level",
		start + "n = '5'":                                  "without quotes",
		start + "order = 0.5":                              "case 1: order = 0.5",
		start + "order = 0":                                "case 1: order = 0",
		start + "resolution = 5":                           "resolution = 5",
		start + "n = 1.5":                                  "whole number",
		start + "file = 'x'\nclaim = 1":                    "claim does not apply",
		start + "[[case]]\nmodel = 'gama'":                 `case 2: model "gama"`,
		start + "MODEL = 'beta'":                           "line 3",
		start + "header = 'yes'":                           "only to a case with a file",
		start + "file = 'x'\ncolumns = 'a'":                "give a list",
		start + "normalize = true":                         "or a case that draws atoms, sets or a path",
		start + "means = [1]":                              "means applies only to a case that draws",
		start + "atoms = true\norder = 1":                  "order does not apply to a case that draws",
		start + "atoms = true\npath = 2":                   "atoms or for sets, not both",
		start + "path = 2\nremainder = 'none'":             "law, mean, drop or last",
		start + "sets = 1001":                              "too many to check",
		start + "path = 2\nmeans = [1]":                    "this case needs 2",
		start + "path = 2\nmeans = [1, inf]":               "must be finite",
		start + "atoms = true\njumps = 5\nmeans = [1]":     "those of the whole model",
		start + "counts = [[1, 2]]":                        "the table has 2 groups",
		start + "counts = [[-1]]":                          "0 or more",
		start + "counts = [[1.5]]":                         "whole number",
		start + "counts = []":                              "is empty",
		start + "counts = [[1]]\ngiven = 'x'":              "only one of given and counts",
		start + "counts = [[1]]\norder = 1":                "order does not apply to a case with data",
		start + "counts = [[1]]\nchances = [[1]]":          "chances needs 2 rows",
		start + "file = 'x'\nexposure = [1]":               "exposure needs given or counts",
		start + "file = 'x'\nthin = 'some'":                "give a number",
		start + "n = 1e30":                                 "whole number up to",
		"seed = -1\n" + start:                              "from 0 to 18446744073709551615",
		"seed = 18446744073709551616\n" + start:            "from 0 to 18446744073709551615",
		"seed = 010\n" + start:                             "line 1",
		"lvl = 0.1\n" + start:                              `line 1: unknown key "lvl"`,
		"[case]\nmodel = 'gamma'\n[case]\nmodel = 'gamma'": "line",
		"version = 2\nnew = 1\n" + start:                   "format version 2",
		"level = 2\n" + start:                              "level = 2",
		"[[case]]\nname = 'x'":                             "model is missing",
		"":                                                 "no [[case]]",
	} {
		_, err := readSuite(strings.NewReader(text), ".")
		assert.ErrorContains(t, err, want, text)
	}
}

// The command runs them all. Here they are held to a few draws, which may be inconclusive.
func TestBuiltinDrawsFindNothingWrong(t *testing.T) {
	forms := map[string]bool{}
	for _, c := range BuiltinSuite().Cases {
		if c.Simulates() {
			c.Draws = 300
			r, err := c.Run(t.Context(), RunOptions{Seed: 1})
			require.NoError(t, err, c.Name)
			assert.NotEqual(t, Fail, r.Verdict(), "%s: %v", c.Name, r.Sample.Findings)
			forms[r.Sample.Form] = true
		}
	}
	assert.Len(t, forms, 6, "atoms, sets and a path, each also normalized")
}

func TestWrongMeansFailACase(t *testing.T) {
	const model = "gamma:mass=6*x"
	for _, c := range []struct {
		Case
		right, wrong []float64
	}{
		{Case{Model: model, Path: 2}, []float64{0.75, 3}, []float64{0.75, 2.25}},
		{Case{Model: model, Sets: []float64{0.5}, Normalize: true}, []float64{0.25}, []float64{0.5}},
		{Case{Model: model, Atoms: true, Tolerance: 0.01, Draws: 1500}, []float64{2}, []float64{1.5}},
	} {
		for want, means := range map[Verdict][]float64{Pass: c.right, Fail: c.wrong} {
			c.Means = means
			r, err := c.Run(t.Context(), RunOptions{Seed: 1})
			require.NoError(t, err)
			assert.Equal(t, want, r.Verdict(), "%+v: %v", c.Case, r.Sample.Findings)
			assert.Equal(t, DefaultLevel, r.Sample.Level)
		}
	}
}
