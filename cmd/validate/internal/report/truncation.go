package report

import (
	"fmt"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/sim"
)

// Truncation is a row of the truncation study.
type Truncation struct {
	Model string `json:"model"`
	compare.TruncationPoint
	// Flags make simulate cut its series in this way.
	Flags string  `json:"flags"`
	Level float64 `json:"level"`
}

// NewTruncation returns the row of a point. The level is that of the whole study.
func NewTruncation(model string, p compare.TruncationPoint, level float64) *Truncation {
	t := &Truncation{Model: model, TruncationPoint: p, Level: level}
	switch {
	case p.Threshold != nil:
		t.Flags = "--threshold " + results.Exact(*p.Threshold)
	case p.Jumps != nil:
		t.Flags = "--jumps " + brief(p.Jumps, 3)
	default:
		return t
	}
	// The remainder is always named: its default differs between totals and atoms.
	t.Flags += " --remainder " + p.Remainder
	return t
}

// Row implements results.Body.
func (t *Truncation) Row() []results.Cell {
	method, verdict := t.Method, string(t.Verdict)
	if t.Draws == 0 {
		verdict = "-"
	}
	if t.Tolerance != nil {
		method += "*"
	}
	exact, extra := "exact", cell("empirical W", digits(t.Empirical, 2))
	if t.Observations > 0 {
		exact, extra = "share", cell("noticed", digits(t.Notice, 3))
	}
	return []results.Cell{
		cell("method", method), cell("remainder", t.Remainder), cell("jumps", brief(t.Jumps, 4)), cell("threshold", brief(t.Threshold, 4)),
		cell(exact, digits(t.Exact, 4)), cell("simulated", digits(t.Simulated, 4)), cell("low", digits(t.Low, 4)), cell("high", digits(t.High, 4)),
		extra, cell("verdict", verdict),
	}
}

// words returns what the table shows, and what the tolerance is for.
func (t *Truncation) words() (meaning, goal string) {
	if t.Observations == 0 {
		return "Errors are a coordinate's root mean square, as a share of its " + t.Unit + ".\n" +
			"simulate --tolerance is stricter: it also keeps the error small beside each draw's own value.\n" +
			"The flags hold with --atoms too, where the remainder's mean is a row of its own.\n", "an error of at most %g, give simulate"
	}
	return fmt.Sprintf("The share is the expected part of a measure that the cut leaves out, in the worst coordinate.\n"+
		"Noticed bounds the chance that the observations, %d in all, can tell the cut prior from the whole.\n"+
		"With the remainder's mean, one that falls on that mass takes a fresh value from the base.\n", t.Observations,
	), "a chance of at most %g, give simulate --atoms --normalize"
}

// Summary implements results.Summarized. It ends with the levels that the tolerance needs.
func (t *Truncation) Summary(job []results.Record) string {
	var notes noteList
	var needs strings.Builder
	draws := 0
	text, goal := t.words()
	for _, p := range bodies[*Truncation](job) {
		if draws = max(draws, p.Draws); p.Tolerance == nil || p.Flags != "" {
			notes.add("Note", p.Note)
		}
		if p.Tolerance == nil {
			continue
		}
		if needs.Len() == 0 {
			fmt.Fprintf(&needs, "* For "+goal+" one of:\n", *p.Tolerance)
		}
		fmt.Fprintf(&needs, "  %s\n", p.need())
	}
	if draws > 0 {
		text += fmt.Sprintf("Simulated from %d draws. The chance of any false failure is at most %g.\n", draws, t.Level)
	}
	return text + notes.String() + "\n" + needs.String()
}

func (t *Truncation) need() string {
	var remarks []string
	if t.Flags == "" {
		return fmt.Sprintf("(%s, remainder %s: %s)", t.Method, t.Remainder, t.Note)
	}
	if t.Threshold != nil {
		remarks = append(remarks, brief(t.Jumps, 3)+" jumps on average")
	}
	if t.Jumps == nil || *t.Jumps > sim.MaxWorkPerDraw {
		remarks = append(remarks, "too many to simulate")
	}
	if remarks == nil {
		return t.Flags
	}
	return fmt.Sprintf("%-38s (%s)", t.Flags, strings.Join(remarks, ": "))
}
