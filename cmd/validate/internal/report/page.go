package report

import (
	"bufio"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/studies"
	"github.com/crvsim/crvsim/compare"
)

// A Page is the content of a report.
type Page struct {
	Records []results.Record
	// Gaps say which results are missing.
	Gaps []string
}

const (
	// maxRows is the most rows of one table, apart from failures. A browser slows beyond it.
	maxRows = 2000
	// openRows is the most rows that are shown without a click.
	openRows = 60
)

//go:embed page.html
var pageText string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(pageText)) })

// A section shows one job.
type section struct {
	Title, Command, Origin string
	Verdict                compare.Verdict // empty if nothing was checked
	Figure                 template.HTML
	NoFigure               string // why there is none, if there should be
	Detail                 string // stands in for the table of a single result
	Columns                []string
	Rows                   []row
	Count                  int // of the job's records
	Open                   bool
	Summary                string
}

type row struct {
	Cells, Notes []string
	Verdict      compare.Verdict
}

// Write writes the page as HTML.
func (p Page) Write(w io.Writer) error {
	data := struct {
		Gaps     []string
		Sections []section
	}{Gaps: p.Gaps}
	for _, job := range results.Jobs(p.Records) {
		data.Sections = append(data.Sections, newSection(job))
	}
	buffer := bufio.NewWriter(w)
	if err := pageTemplate().Execute(buffer, data); err != nil {
		return err
	}
	return buffer.Flush()
}

func newSection(job []results.Record) section {
	first := job[0]
	s := section{Title: title(first), Command: first.Command, Count: len(job), Open: len(job) <= openRows}
	s.Origin = fmt.Sprintf("validate %s, seed %d", first.Version, first.Seed)
	if svg, err := inlineFigure(job); err == nil {
		s.Figure = svg
	} else if !errors.Is(err, ErrNoFigure) {
		s.NoFigure = err.Error()
	}
	if _, checked := first.Body.(results.Validated); checked {
		s.Verdict = results.Verdict(job)
	} else if Failed(job) {
		s.Verdict = compare.Fail
	}
	if detailed, ok := first.Body.(results.Detailed); ok && first.Cases == 0 {
		s.Detail = detailed.Detail()
		return s
	}
	for _, c := range first.Cells() {
		s.Columns = append(s.Columns, c.Name)
	}
	for i, r := range job {
		if i < maxRows || verdictOf(r) == compare.Fail {
			s.Rows = append(s.Rows, newRow(r))
		}
	}
	if summarized, ok := first.Body.(results.Summarized); ok {
		s.Summary = strings.TrimSpace(summarized.Summary(job))
	}
	return s
}

// title is a job's command, less the program's name and the flags.
func title(r results.Record) string {
	subject, _, _ := strings.Cut(strings.TrimPrefix(r.Command, "validate "), " -")
	if estimate, ok := r.Body.(*results.IndexFrom); ok {
		subject = r.Kind + " " + estimate.File
	}
	return cmp.Or(subject, r.Kind)
}

func newRow(r results.Record) row {
	line := row{Verdict: verdictOf(r)}
	for _, c := range r.Cells() {
		line.Cells = append(line.Cells, c.Text)
	}
	if annotated, ok := r.Body.(results.Annotated); ok {
		line.Notes = annotated.Notes()
	}
	if line.Verdict == compare.Fail && r.Replay != "" {
		line.Notes = append(line.Notes, "To replay: "+r.Replay)
	}
	return line
}

// inlineFigure trusts package chart's SVG, in which all text is escaped.
func inlineFigure(job []results.Record) (template.HTML, error) {
	figure, err := Figure(job)
	if err != nil {
		return "", err
	}
	var svg strings.Builder
	err = figure.Write(&svg, chart.SVG)
	return template.HTML(svg.String()), err
}

// verdictOf returns a record's verdict, if it has one.
func verdictOf(r results.Record) compare.Verdict {
	switch body := r.Body.(type) {
	case results.Validated:
		return body.Validation().Verdict
	case *studies.Truncation:
		return body.Verdict
	}
	return ""
}

// Failed reports whether any record failed its check. A study that is merely
// inconclusive at some points has still done its job.
func Failed(records []results.Record) bool {
	return slices.ContainsFunc(records, func(r results.Record) bool { return verdictOf(r) == compare.Fail })
}
