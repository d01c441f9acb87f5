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
	assert.Equal(t, Suite{Level: 1e-3, Seed: new(uint64(7)), Cases: []Case{
		{Model: "gamma", Other: "beta:c=2", Order: 1, Draws: 100_000}, {Model: "gamma", File: "x.csv"},
	}}, suite)
}

func TestSuiteErrorsNameTheCause(t *testing.T) {
	const start = "[[case]]\nmodel = 'gamma'\n"
	for text, want := range map[string]string{
		start + "oder = 1":                 `line 3: unknown key "case.oder"`,
		start + "order = 'one'":            "line 3",
		start + "level = 0.1":              "a suite takes version, level",
		start + "n = '5'":                  "line 3: the value has the wrong type",
		start + "order = 0.5":              "case 1: order = 0.5",
		start + "order = 0":                "case 1: order = 0",
		start + "resolution = 5":           "resolution = 5",
		start + "n = 1.5":                  "whole number",
		start + "file = 'x'\nclaim = 1":    "do not apply",
		start + "[[case]]\nmodel = 'gama'": `case 2: model "gama"`,
		"version = 2\nnew = 1\n" + start:   "format version 2",
		"level = 2\n" + start:              "level = 2",
		"[[case]]\nname = 'x'":             "model is missing",
		"":                                 "no [[case]]",
	} {
		_, err := readSuite(strings.NewReader(text), ".")
		assert.ErrorContains(t, err, want, text)
	}
}
