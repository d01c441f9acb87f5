package studies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

// Summary implements results.Summarized. It explains the truncation study's table, and
// ends with the flags that make simulate meet the tolerance.
func (t *Truncation) Summary(job []results.Record) string {
	var notes noteList
	var needs strings.Builder
	var draws []int
	text, goal := t.words()
	for _, p := range bodies[*Truncation](job) {
		if p.Draws > 0 && !slices.Contains(draws, p.Draws) {
			draws = append(draws, p.Draws)
		}
		if p.Tolerance == nil || p.Flags != "" {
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
	if len(draws) > 0 {
		sticks := ""
		if len(draws) > 1 { // their rows come last
			sticks = fmt.Sprintf(", and the sticks from %d", draws[1])
		}
		text += fmt.Sprintf("Simulated from %d draws%s. The chance of any false failure is at most %g.\n", draws[0], sticks, t.Level)
	}
	return text + notes.String() + "\n" + needs.String()
}

// mostSets returns how many equal sets of the model simulate takes.
func (t *Truncation) mostSets() int {
	model, err := crv.Parse(t.Model)
	if err != nil {
		return sim.MaxColumns
	}
	return sim.MaxColumns / model.Dim()
}

// need returns the flags of a level that meets the tolerance, or why there are none.
func (t *Truncation) need() string {
	var remarks []string
	if t.Flags == "" && t.Method == compare.Finite {
		return fmt.Sprintf("(%s: %s)", t.Method, t.Note)
	}
	if t.Flags == "" {
		return fmt.Sprintf("(%s, remainder %s: %s)", t.Method, t.Remainder, t.Note)
	}
	if t.Threshold != nil {
		remarks = append(remarks, brief(t.Jumps, 3)+" jumps on average")
	}
	switch {
	case t.Method == compare.Finite && *t.Jumps > float64(t.mostSets()):
		remarks = append(remarks, fmt.Sprintf("simulate takes at most %d", t.mostSets()))
	case t.Jumps == nil || *t.Jumps > sim.MaxWorkPerDraw:
		remarks = append(remarks, "too many to simulate")
	}
	const atoms = "--atoms "
	flags, width := t.Flags, 38
	if t.normalised() {
		width += len(atoms)
	}
	if t.normalised() && t.Method != compare.Finite {
		flags = atoms + flags
	}
	if remarks == nil {
		return flags
	}
	return fmt.Sprintf("%-*s (%s)", width, flags, strings.Join(remarks, ": "))
}

// words returns what the table shows, and what the tolerance is for.
func (t *Truncation) words() (meaning, goal string) {
	if !t.normalised() {
		return "Errors are a coordinate's root mean square, as a share of its " + t.Unit + ".\n" +
				"simulate --tolerance is stricter: it also keeps the error small beside each draw's own value.\n" +
				"The flags hold with --atoms too, where the remainder's mean is a row of its own.\n",
			"an error of at most %g, give simulate"
	}
	return fmt.Sprintf("The share is the expected part of a measure that the cut leaves out, in the worst coordinate.\n"+
		"The TV bound is on the total variation between the laws of the observations, %d in all, with and without the cut.\n"+
		"With the remainder's mean, one that falls on that mass takes a fresh value from the base.\n", t.Observations,
	), "a chance of at most %g, give simulate --normalize"
}
