package results

import (
	"math"
	"strconv"

	"github.com/crvsim/crvsim/compare"
)

func init() { Register("check", func() Body { return new(Check) }) }

// Check is the result of the check command.
type Check struct {
	compare.SampleResult
	File string `json:"file"`
	// Given is the file of the counts, for a posterior.
	Given string `json:"given,omitempty"`
	// Order is that of Empirical and Bound.
	Order float64 `json:"order"`
	runOnly
}

// runOnly are null in a check, so that every line of a suite has these keys.
type runOnly struct {
	Extended   *float64 `json:"extended"`
	Error      *float64 `json:"error"`
	Lower      *float64 `json:"lower"`
	Index      *float64 `json:"index"`
	Claim      *float64 `json:"claim"`
	Resolution *float64 `json:"resolution"`
}

// FromSample returns the body of the check of a file.
func FromSample(r compare.SampleResult, file string) *Check {
	return &Check{SampleResult: r, File: file, Order: 2}
}

// Validation implements Validated.
func (c *Check) Validation() Validation {
	return Validation{c.Verdict, c.Model, c.Draws, c.Level, Optional(c.Empirical), Optional(c.Bound), c.Findings, c.Checks}
}

// Row implements Body. The empirical distance is biased upward and has no part in
// the verdict, so it and its bound are left to JSON and CSV.
func (c *Check) Row() []Cell {
	v := c.Validation()
	v.Empirical = math.NaN()
	return v.row("-", "-", "-")
}

// Detail implements Detailed.
func (c *Check) Detail() string {
	v := c.Validation()
	lines := [][]string{{"model", c.Model}}
	if c.Given != "" {
		lines = append(lines, []string{"given", c.Given})
	}
	if c.File != "" {
		lines = append(lines, []string{"file", c.File})
	}
	if c.Columns != nil {
		lines = append(lines, []string{"columns", ColumnList(c.Columns)})
	}
	draws := strconv.Itoa(c.Draws)
	if c.Form != "" && c.Form != "totals" {
		draws += ", of " + c.Form
	}
	return v.detail(append(lines, []string{"draws", draws}))
}

// Notes implements Annotated.
func (c *Check) Notes() []string { return c.Validation().notes() }

// Summary implements Summarized.
func (*Check) Summary(job []Record) string { return countVerdicts(job) }
