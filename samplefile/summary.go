package samplefile

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// This file finds rows that sum up the others, by their values and by their names.

const (
	footerAdvice = "so it may hold totals or a point: --footer leaves out the last row, and --footer=false keeps all rows"

	// summaryRows is the most rows that a summary takes, as in pandas' describe.
	summaryRows = 8
	// digitRows is enough rows to show how many digits a column is written with.
	digitRows = 50
)

// moments are those of the first n numbers of a column, about the first of them.
type moments struct{ n, origin, sum, squares float64 }

func (m *moments) add(x float64) {
	d := x - m.origin
	m.n, m.sum, m.squares = m.n+1, m.sum+d, m.squares+d*d
}

func (m moments) mean() float64     { return m.origin + m.sum/m.n }
func (m moments) total() float64    { return m.origin*m.n + m.sum }
func (m moments) variance() float64 { return max(0, m.squares-m.sum*m.sum/m.n) / (m.n - 1) }
func (m moments) sd() float64       { return math.Sqrt(m.variance()) }

// A statistic is what a row may hold of the rows above it.
type statistic struct {
	name   string
	of     func(moments) float64
	common bool // so much that a close match in the last row is enough, however few its digits
}

var statistics = []statistic{
	{"sum", moments.total, true},
	{"mean", moments.mean, true},
	{"standard deviation", moments.sd, false},
	{"standard deviation", func(m moments) float64 { return m.sd() * math.Sqrt(1-1/m.n) }, false},
	{"standard error", func(m moments) float64 { return m.sd() / math.Sqrt(m.n) }, false},
	{"variance", moments.variance, false},
}

// A match is a row that agrees with a statistic in all the columns so far.
type match struct {
	statistic
	row    int
	chance float64 // roughly, that a draw would agree as well
	close  bool    // to three digits, in every column
	steps  bool    // it is the next of equal steps, as in 0.1, 0.2, 0.3
}

// findSummary returns one of the last rows, from 0, that is a statistic of two or more
// rows above it, to the digits that it shows, and that statistic's name or "".
func (t *Table) findSummary() (row int, name string) {
	const rare = 1e-4
	first := max(2, t.Len()-summaryRows)
	var matches []match
	for i := first; i < t.Len(); i++ {
		for _, s := range statistics {
			matches = append(matches, match{s, i, 1, s.common && i == t.Len()-1, true})
		}
	}
	for k := 0; k < t.Dim && len(matches) > 0; k++ {
		above, kept := moments{origin: t.at(0, k)}, matches[:0]
		next := 0
		for _, m := range matches {
			for ; next < m.row; next++ {
				above.add(t.at(next, k))
			}
			if t.agrees(&m, k, above) {
				kept = append(kept, m)
			}
		}
		matches = kept
	}
	for _, m := range matches {
		if m.row < t.Len()-1 || !m.common {
			m.chance *= summaryRows * float64(len(statistics)) // for the number of tries
		}
		if (m.close || m.row > 2 && m.chance < rare) && !m.steps && !t.isCopy(m.row) {
			return m.row, m.name
		}
	}
	return 0, ""
}

// agrees reports whether m holds in coordinate k too, and updates it.
func (t *Table) agrees(m *match, k int, above moments) bool {
	const (
		closeness = 1e-3
		// finerChance is that of a draw with more decimals than all its neighbours.
		finerChance = 0.005
	)
	x, target, spread := t.at(m.row, k), m.of(above), above.sd()
	miss, digit, noise := math.Abs(x-target), lastDigit(x), 1e-12*math.Abs(x)
	// The rows above may have been rounded too, after the statistic was taken.
	rounding := digit
	if m.name == "sum" {
		rounding *= math.Sqrt(above.n)
	}
	if !(miss <= rounding+noise) {
		return false
	}
	tolerance := min(rounding, closeness*max(spread, math.Abs(x-above.mean())), closeness*math.Abs(x)) + noise
	m.close = m.close && miss <= tolerance
	m.steps = m.steps && math.Abs(x-2*t.at(m.row-1, k)+t.at(m.row-2, k)) <= tolerance

	// A draw hits one number with a chance of about the column's last digit over its spread.
	// That is the digit of numbers as large as x: smaller ones may have more decimals.
	resolution, finest, repeated := digit, math.Inf(1), false
	for i := max(0, m.row-digitRows); i < m.row; i++ {
		y := t.at(i, k)
		unit := lastDigit(y)
		if math.Abs(y) >= math.Abs(x)/2 {
			resolution = min(resolution, unit)
		}
		finest, repeated = min(finest, unit), repeated || y == x
	}
	// A whole number may be an atom of the law, as 0 is for a compound Poisson one.
	if !repeated && miss <= spread/4 && (digit < 1 || miss <= math.Abs(x)/20) && miss <= digit/2+finest+noise {
		m.chance *= min(1, max(resolution, noise)/spread)
		if digit < finest {
			m.chance *= finerChance
		}
	}
	return true
}

// isCopy reports whether a row above row i is the same.
func (t *Table) isCopy(i int) bool {
	for row := range slices.Chunk(t.Values[:i*t.Dim], t.Dim) {
		if slices.Equal(row, t.Values[i*t.Dim:][:t.Dim]) {
			return true
		}
	}
	return false
}

// lastDigit returns the worth of the last digit in the shortest decimal form of x.
func lastDigit(x float64) float64 {
	_, decimals, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	return math.Pow10(-len(decimals))
}

// summaryNames mark a row that sums up others where the rows' names follow no pattern.
var summaryNames = []string{
	"total", "totals", "total:", "subtotal", "grand total", "sum", "sums",
	"mean", "means", "average", "avg", "median", "sd",
}

// summaryName returns the name of a row if it is one of summaryNames.
func (l *layout) summaryName(cells []cell) string {
	for _, j := range l.labels {
		if name := cells[j].text; name >= "A" && isAmong(name, summaryNames) {
			return name
		}
	}
	return ""
}

// findSeries returns a column that names the first rows in a series, such as
// 1, 2, 3 or a, b, c or run 1, run 2, run 3, or -1.
func (l *layout) findSeries(rows []row) int {
	if len(rows) < 3 {
		return -1
	}
	for _, j := range l.labels {
		a, b, c := rows[0].at(j).text, rows[1].at(j).text, rows[2].at(j).text
		if a != b && b != c && inSeries(a, b) && inSeries(b, c) && !breaksSeries(c) {
			return j
		}
	}
	return -1
}

// breaksSeries reports whether a row's name has no number and is not one letter.
func breaksSeries(name string) bool {
	return !strings.ContainsAny(name, "0123456789") && utf8.RuneCountInString(name) != 1
}
