package samplefile

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// This file finds tables of counts that can be read in another way. Small whole numbers
// often count or add up by chance, so the rules for samples would refuse too much.

const totalsAdvice = "so it may hold totals or a species: --footer leaves out the last row, and --footer=false keeps all rows"

func (l *countLayout) checkWide(c *Counts, opt Options) error {
	if err := c.checkTotalRow(opt); err != nil {
		return err
	}
	unnamed := l.species == noColumn && !isYes(opt.Transpose)
	if j := l.possibleGroup; j != noColumn {
		c.doubt = fmt.Errorf("%s may label the rows, or hold a group's counts: list the groups with --columns, with or without it", l.label(j))
		if c.Dim()+1 == opt.Dim {
			c.otherReading = "; " + c.doubt.Error()
		}
	}
	if len(opt.Columns) > 0 || c.Dim() == 1 {
		return nil
	}
	if unnamed && opt.Long == nil && c.Dim() <= 3 && !slices.Contains(c.Groups, "x1") {
		if c.startsWithGroupNumbers() {
			return fmt.Errorf("%s may number the groups, or hold counts: %s", l.label(l.counts[0]), longAdvice)
		}
		if c.firstColumnValues() == opt.Dim {
			c.otherReading = "; if a row holds a group, a species and perhaps a count, say --long"
		}
	}
	advice := func(k int) string {
		return fmt.Sprintf("list the groups with --columns, with or without %d (%d:%d is all of them)",
			l.counts[k]+1, slices.Min(l.counts)+1, slices.Max(l.counts)+1)
	}
	if l.species == noColumn && c.startsWithSpeciesNumbers(opt.Dim) {
		return fmt.Errorf("%s may number the species, or hold counts: %s", l.label(l.counts[0]), advice(0))
	}
	if l.species == noColumn && c.Dim() == opt.Dim+1 && c.firstColumnValues() == len(c.Rows) {
		c.otherReading = fmt.Sprintf("; if the first column names the species, give --columns %d:%d", l.counts[1]+1, slices.Max(l.counts)+1)
	}
	for k, j := range l.counts {
		if isAmong(l.name(j), summaryNames) || (k == 0 || k == c.Dim()-1) && c.isTotalColumn(k, opt.Dim) {
			return fmt.Errorf("%s may hold totals or a group: %s", l.label(j), advice(k))
		}
	}
	return nil
}

// checkSpelling refuses two names in a long table that may be one, typed in two ways.
func checkSpelling(what string, names []string) error {
	first := make(map[string]string, len(names))
	for _, name := range names {
		plain := strings.TrimSuffix(strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(name)), " ")), ".")
		if other, seen := first[plain]; seen {
			return fmt.Errorf("the %s %s and %s differ only in case, spaces, encoding or a full stop: "+
				"spell them alike, or say --long to keep them apart", what, excerpt(other), excerpt(name))
		}
		first[plain] = name
	}
	return nil
}

// rareSum is the chance below which counts are not taken to add up by accident.
const rareSum = 1e-3

// chanceOfSum returns roughly the chance that line k of a table is by accident the sum of the
// other lines, or 1 if it is not their sum. Lines are rows or columns, and have so many cells.
func chanceOfSum(k, lines, cells int, at func(line, cell int) int) float64 {
	chance, copied := 1/float64(lines-1)/float64(lines-1), true // the largest line must also come at an end
	for j := range cells {
		var sum int64
		for i := range lines {
			if i != k {
				sum += int64(at(i, j))
				copied = copied && (at(i, j) == 0 || at(i, j) == at(k, j))
			}
		}
		if sum != int64(at(k, j)) {
			return 1
		}
		chance /= 1 + float64(sum)
	}
	if copied && lines <= fewRows { // such as 50,0 and 0,50 and 50,50 in an invented table
		return max(chance, rareSum)
	}
	return chance
}

// namedAlike reports whether the name at one end of a list continues a series with its neighbour.
func namedAlike(names []string, k int) bool {
	if len(names) < 2 {
		return false
	}
	neighbour := max(k-1, 1-k)
	return inSeries(names[k], names[neighbour]) && stem(names[k]) != "" // R numbers a row of totals too
}

func (c *Counts) checkTotalRow(opt Options) error {
	last := len(c.Rows) - 1
	if last < 2 || opt.Footer != nil && !*opt.Footer {
		return nil
	}
	for _, k := range []int{last, 0} {
		if chanceOfSum(k, last+1, c.Dim(), func(i, j int) int { return c.Rows[i][j] }) >= rareSum || namedAlike(c.Species, k) {
			continue
		}
		if k == last && opt.Footer == nil {
			return fmt.Errorf("row %d is the sum of the rows above it, %s", k+1, totalsAdvice)
		}
		return fmt.Errorf("row %d is the sum of the other rows: delete it, or keep all rows with --footer=false", k+1)
	}
	return nil
}

// isTotalColumn reports whether column k is the sum of the others, and that is no accident or one group too many.
func (c *Counts) isTotalColumn(k, expected int) bool {
	if c.Dim() < 3 {
		return false
	}
	chance := chanceOfSum(k, c.Dim(), len(c.Rows), func(j, i int) int { return c.Rows[i][j] })
	return chance < 1 && c.Dim() == expected+1 || chance < rareSum && !namedAlike(c.Groups, k)
}

// startsWithSpeciesNumbers reports whether the first column counts from 0 or 1. If the table
// has the expected number of groups, a short run is an accident.
func (c *Counts) startsWithSpeciesNumbers(expected int) bool {
	const shortRun, longRun = 3, 10
	for i, row := range c.Rows {
		if row[0] != c.Rows[0][0]+i || row[0] > i+1 {
			return false
		}
	}
	return len(c.Rows) >= longRun || len(c.Rows) >= shortRun && c.Dim() != expected
}

func (c *Counts) valuesOf(j int) []int {
	values := make([]int, len(c.Rows))
	for i, row := range c.Rows {
		values[i] = row[j]
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (c *Counts) firstColumnValues() int { return len(c.valuesOf(0)) }

// startsWithGroupNumbers reports whether the first two columns look like the numbers of groups
// and of species. Real counts have zeros, so numbers from 1 are a sign by themselves.
func (c *Counts) startsWithGroupNumbers() bool {
	groups, species := c.valuesOf(0), c.valuesOf(1)
	gapless := func(values []int) bool { return values[len(values)-1]-values[0] == len(values)-1 }
	if len(c.Rows) <= fewRows || len(groups) < 2 || len(c.Rows) < 2*len(groups) || !gapless(groups) {
		return false
	}
	if c.Dim() == 3 { // a row for each cell
		seen := map[[2]int]bool{}
		for _, row := range c.Rows {
			seen[[2]int(row)] = true
		}
		if len(seen) < len(c.Rows) {
			return false
		}
	}
	if groups[0] > 0 {
		return species[0] > 0 || gapless(species)
	}
	sorted := slices.IsSortedFunc(c.Rows, func(a, b []int) int { return a[0] - b[0] })
	return len(groups) == c.Dim() && gapless(species) && (len(species) > fewRows || sorted && len(species) > len(groups))
}
