package studies

import (
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/cmd/validate/internal/chart"
	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/cmd/validate/internal/rows"
	"github.com/crvsim/crvsim/compare"
)

// Borrowing is a point of the borrowing study: what one group predicts under one member of a family.
type Borrowing struct {
	Family string `json:"family"`
	compare.BorrowingPoint
}

type borrowingColumn = column[*Borrowing]

// borrowingRounding is the least error in the table.
const borrowingRounding = 5e-5

func withinError(heading, label string, value, absErr func(b *Borrowing) *float64) borrowingColumn {
	return borrowingColumn{heading: heading, label: label, value: value, text: func(b *Borrowing) string {
		return results.Within(results.Optional(value(b)), max(results.Optional(absErr(b)), borrowingRounding))
	}}
}

func chanceError(b *Borrowing) *float64 { return b.Error }

var (
	borrowingFamily   = borrowingColumn{heading: "family", text: func(b *Borrowing) string { return b.Family }}
	borrowingIndex    = gridColumn("index", 6, func(b *Borrowing) *float64 { return &b.Index })
	borrowingGroup    = borrowingColumn{heading: "group", text: func(b *Borrowing) string { return b.Group }}
	borrowingEvidence = withinError("log evidence", "",
		func(b *Borrowing) *float64 { return b.LogEvidence }, func(b *Borrowing) *float64 { return b.EvidenceError })
	borrowingNew      = withinError("new", "chance of a new species", func(b *Borrowing) *float64 { return b.New }, chanceError)
	borrowingBorrowed = withinError("borrowed", "chance of a borrowed species", func(b *Borrowing) *float64 { return b.Borrowed }, chanceError)
)

// Row implements results.Body.
func (b *Borrowing) Row() []results.Cell {
	return cells(b, borrowingFamily, borrowingIndex, borrowingEvidence, borrowingGroup, borrowingNew, borrowingBorrowed)
}

// Summary implements results.Summarized.
func (*Borrowing) Summary(job []results.Record) string {
	var notes noteList
	var best *Borrowing
	for _, p := range bodies[*Borrowing](job) {
		notes.add(fmt.Sprintf("%s at index %g", p.Family, p.Index), p.Note)
		if p.LogEvidence != nil && (best == nil || *p.LogEvidence > *best.LogEvidence) {
			best = p
		}
	}
	text := notes.String() + "The chances are of a group's next observation. A borrowed species was seen only in other groups.\n"
	if best != nil {
		text += fmt.Sprintf("The highest evidence in the table is that of %s at index %g.", best.Family, best.Index)
	}
	return text
}

// distinct returns the values of a column of words, in order of appearance.
func distinct(c borrowingColumn, points []*Borrowing) (words []string) {
	for _, p := range points {
		if word := c.text(p); !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// Figure draws a curve for each family against the index: the two chances of each of the first
// groups, and the evidence.
func (*Borrowing) Figure(job []results.Record) chart.Figure {
	const mostGroups = 4
	points := borrowingNew.present(bodies[*Borrowing](job))
	figure := chart.Figure{Title: "Posteriors of priors with equal indexes"}
	groups := distinct(borrowingGroup, points)
	if len(groups) > mostGroups {
		figure.Title += fmt.Sprintf(": the first %d of %d groups", mostGroups, len(groups))
		groups = groups[:mostGroups]
	}
	addPanel := func(title, group string, y borrowingColumn, include ...float64) {
		panel := chart.Panel{Title: title, X: chart.Axis{Label: borrowingIndex.name()}, Y: chart.Axis{Label: y.name(), Include: include}}
		for _, family := range distinct(borrowingFamily, points) {
			own := rows.Where(points, func(p *Borrowing) bool { return p.Family == family && p.Group == group })
			panel.Series = append(panel.Series, y.named(family).against(borrowingIndex, own, chart.LinePoints, chart.Auto))
		}
		figure.Panels = append(figure.Panels, panel)
	}
	for _, group := range groups {
		addPanel("Group "+group, group, borrowingBorrowed, 0)
	}
	for _, group := range groups {
		addPanel("Group "+group, group, borrowingNew, 0)
	}
	figure.Columns = max(len(groups), 1)
	addPanel("All groups", append(groups, "")[0], borrowingEvidence)
	return figure
}
