package report

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/studies"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
)

func jobOf(kind string, bodies ...results.Body) []results.Record {
	var job []results.Record
	for _, body := range bodies {
		job = append(job, results.Record{Meta: results.Meta{Format: results.FormatVersion, Kind: kind, Command: "validate " + kind + " m --seed 2"}, Body: body})
	}
	results.Enumerate(job)
	return job
}

func pageOf(t *testing.T, page Page) string {
	t.Helper()
	var html strings.Builder
	require.NoError(t, page.Write(&html))
	return html.String()
}

func truncationJob(t *testing.T) []results.Record {
	t.Helper()
	model, err := crv.Parse("gengamma:sigma=0.9")
	require.NoError(t, err)
	points, err := compare.StudyTruncation(t.Context(), model, compare.TruncationOptions{Jumps: []int{5, 10}, Draws: 200})
	require.NoError(t, err)
	var rows []results.Body
	for _, p := range points {
		rows = append(rows, studies.NewTruncation(model.String(), p, compare.DefaultLevel))
	}
	return jobOf(studies.TruncationKind, rows...)
}

func TestStudiesReadBack(t *testing.T) {
	size := 10.0
	for _, job := range [][]results.Record{
		truncationJob(t),
		jobOf(studies.ConvergenceKind, &studies.Convergence{Model: "m", ConvergencePoint: compare.ConvergencePoint{Series: compare.CoupledDraws, Size: &size, Mean: &size}}),
		jobOf(studies.TightnessKind, &studies.Tightness{Model: "m", TightnessPoint: compare.TightnessPoint{Mass: 1, Lower: 1, Bound: 2, Note: "=why, in words"}}),
	} {
		for _, format := range []results.Format{results.JSON, results.CSV} {
			var file bytes.Buffer
			require.NoError(t, results.Write(&file, format, job))
			read, err := results.Read(&file, "file")
			require.NoError(t, err)
			assert.EqualExportedValues(t, job, read)
		}
		assert.Equal(t, 1, strings.Count(pageOf(t, Page{Records: job}), "<svg"))
	}
}

func TestTruncationEndsWithFlags(t *testing.T) {
	var table strings.Builder
	require.NoError(t, results.Write(&table, results.Table, truncationJob(t)))
	assert.Regexp(t, `give simulate one of:
  --jumps 212 --remainder mean
  --jumps 5.79e\+21 --remainder drop +\(too many to simulate\)
  --threshold 0.00024 --remainder mean +\(211 jumps on average\)
  --threshold 6.07e-26 --remainder drop .*too many to simulate\)
$`, table.String())
}

func TestUsersTextStaysText(t *testing.T) {
	const text = `</text></svg><script>alert("&")</script>`
	body := &results.Run{RunResult: compare.RunResult{Verdict: text, Model: text, Findings: []string{text}, Checks: []compare.Check{{Name: text, Target: 1, Verdict: text}}}}
	job := jobOf("run", body, body)
	job[0].Name, job[0].Command, job[1].Command, job[0].Version = text, text, text, text
	alone := results.Record{Meta: results.Meta{Kind: "run"}, Body: body}
	html := pageOf(t, Page{Records: append(job, alone), Gaps: []string{text}})
	assert.Contains(t, html, "&lt;script&gt;")
	assert.NotContains(t, html, "<script")
	assert.Equal(t, 2, strings.Count(html, "</svg>"))
	assert.NotRegexp(t, `src=|href="[^#]|url\(`, html, "the page loads nothing")
}

func TestALongTableKeepsItsFailures(t *testing.T) {
	var rows []results.Body
	for range maxRows + 100 {
		rows = append(rows, &results.Run{RunResult: compare.RunResult{Verdict: compare.Pass, Draws: 1}})
	}
	job := jobOf("run", append(rows, &results.Run{RunResult: compare.RunResult{Verdict: compare.Fail, Draws: 1}})...)
	for i := range job {
		job[i].Vary, job[i].Replay = results.Settings{{Key: "mass", Value: strconv.Itoa(i + 1)}}, "validate run this"
	}
	html := pageOf(t, Page{Records: job})
	assert.Contains(t, html, "2001 of 2101 rows")
	assert.Equal(t, 1, strings.Count(html, "To replay: validate run this"))
	assert.True(t, Failed(job))
}

func TestASingleValueHasNoFigure(t *testing.T) {
	job := []results.Record{{Meta: results.Meta{Kind: "index"}, Body: &results.Index{Model: "m", IndexResult: analytic.IndexResult{Index: 0.25}}}}
	_, err := Figure(job)
	require.ErrorIs(t, err, ErrNoFigure)
	assert.Contains(t, pageOf(t, Page{Records: job}), "0.25")
}
