package results

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Widths of the columns of a value with all its digits, and of an error.
const (
	valueWidth = tableDigits + 4
	errorWidth = 6
)

// A Cell is one entry of a table's line.
type Cell struct {
	Name, Text string
	// Width fixes the column's width, so that a line can be printed before the
	// next is known. If it is 0, the column fits the bodies in the plan.
	Width int
}

// A Detailed body has a longer form, which replaces the table when the record
// stands alone.
type Detailed interface {
	Detail() string
}

// An Annotated body may have lines to print under its row.
type Annotated interface {
	Notes() []string
}

// A Summarized body has text to print under the table of a job. The method is
// called on the first body.
type Summarized interface {
	Summary(job []Record) string
}

// Cells returns the record's line in a table: its labels, then its body's row.
func (r Record) Cells() []Cell {
	var cells []Cell
	if r.Name != "" {
		cells = append(cells, Cell{Name: "case", Text: r.Name})
	}
	for _, s := range r.Vary {
		cells = append(cells, Cell{Name: s.Key, Text: s.Value})
	}
	if r.Body != nil {
		cells = append(cells, r.Body.Row()...)
	}
	return cells
}

// heading names the set of locations of a job. Those of a suite's cases, or of a
// sweep over sets, are in their labels.
func (r Record) heading() string {
	if r.Set == "" || r.Name != "" || slices.ContainsFunc(r.Vary, func(s Setting) bool { return s.Key == "set" }) {
		return ""
	}
	return "On the locations from " + strings.Replace(printable(r.Set), ":", " to ", 1) + ":\n\n"
}

type tableEncoder struct {
	plan    []Record
	widths  []int
	written []Record
}

func (t *tableEncoder) next(r Record) (string, error) {
	if detailed, ok := r.Body.(Detailed); ok && r.Cases == 0 {
		return r.heading() + detailed.Detail(), nil
	}
	var text strings.Builder
	var names, texts []string
	cells := r.Cells()
	for _, c := range cells {
		names, texts = append(names, c.Name), append(texts, c.Text)
	}
	if t.written == nil {
		t.measure(cells)
		text.WriteString(r.heading() + line(names, t.widths))
	}
	t.written = append(t.written, r)
	text.WriteString(line(texts, t.widths))
	if annotated, ok := r.Body.(Annotated); ok {
		for _, note := range annotated.Notes() {
			text.WriteString("    " + printable(note) + "\n")
		}
	}
	return text.String(), nil
}

func (t *tableEncoder) measure(first []Cell) {
	for _, c := range first {
		t.widths = append(t.widths, max(c.Width, uniseg.StringWidth(c.Name)))
	}
	for _, r := range t.plan {
		for i, c := range r.Cells() {
			if c.Width == 0 && i < len(t.widths) {
				t.widths[i] = max(t.widths[i], uniseg.StringWidth(c.Text))
			}
		}
	}
}

func (t *tableEncoder) end() string {
	if len(t.written) == 0 {
		return ""
	}
	summarized, ok := t.written[0].Body.(Summarized)
	if !ok {
		return ""
	}
	summary := strings.TrimSpace(summarized.Summary(t.written))
	if summary == "" {
		return ""
	}
	return "\n" + summary + "\n"
}

// line pads texts to the widths, two spaces apart.
func line(texts []string, widths []int) string {
	var b strings.Builder
	for i, text := range texts {
		gap := 2
		if i < len(widths) {
			gap += max(0, widths[i]-uniseg.StringWidth(text))
		}
		b.WriteString(printable(text) + strings.Repeat(" ", gap))
	}
	return strings.TrimRight(b.String(), " ") + "\n"
}

// aligned sets rows in columns that fit them.
func aligned(rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i, text := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if i < len(row)-1 { // a long last cell pushes nothing aside
				widths[i] = max(widths[i], uniseg.StringWidth(text))
			}
		}
	}
	var b strings.Builder
	for _, row := range rows {
		b.WriteString(line(row, widths))
	}
	return b.String()
}

// printable keeps users' text on its line, and from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
