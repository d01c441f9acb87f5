package samplefile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	noColumn   = -1
	longAdvice = "say --long if a row holds a group, a species and perhaps a count, or --long=false if it holds one species' counts"
)

// countLayout says where a text file has its species, groups and counts.
type countLayout struct {
	schema
	eol, delimiter  byte
	header          []string // as written; nil if there is none
	offset, skipped int      // bytes and lines above the data
	firstLine       int      // of the data

	long, oriented bool
	species, group int   // the columns of their names, or noColumn
	counts         []int // a column for each group or, in a long table, at most one
	possibleGroup  int   // a column of a wide table that only its heading keeps from being a group, or noColumn
	decimals       bool  // counts are written like 0.000, so that 1.000 is not a thousand
}

// countColumns sorts the columns of a file by what they seem to hold.
type countColumns struct {
	names   []int // words, or numbers under a heading such as species or site
	numbers []int
	rowIDs  []int // row numbers and other counters
}

func findCountLayout(text string, eol, delimiter byte, opt Options) (*countLayout, error) {
	candidates := string(delimiter)
	if delimiter == 0 {
		candidates = countDelimiters(text, eol)
	}
	delimiter, rows, err := findDelimiter(text, eol, candidates)
	if err != nil {
		return nil, err
	}
	if isYes(opt.Transpose) && len(rows) > 1 && startsRow(rows, groupNames) && startsRow(rows, speciesNames) {
		return nil, errors.New("has a row of groups and a row of species: a long table needs no --transpose")
	}
	l := &countLayout{eol: eol, delimiter: delimiter, species: noColumn, group: noColumn, possibleGroup: noColumn}
	if rows, err = l.readHeader(dropCountTitles(rows), opt); err != nil {
		return nil, err
	}
	l.offset, l.skipped, l.firstLine = rows[0].offset, rows[0].skipped, rows[0].line
	listed, err := l.listed(opt.Columns, noColumn)
	if err != nil {
		return nil, err
	}
	columns := l.sortColumns(rows)
	l.long = l.looksLong(columns, listed) && !isYes(opt.Transpose)
	if opt.Long != nil {
		l.long = *opt.Long
	}
	if l.long {
		err = l.placeLong(columns, listed)
	} else {
		err = l.placeWide(columns, listed, rows, opt)
	}
	for _, mark := range []string{".", ","} {
		l.decimals = l.decimals || useOf(mark, rows, l.counts).decimal
	}
	return l, err
}

func startsRow(rows []row, names []string) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return isAmong(r.at(0).text, names) })
}

func (l *countLayout) sortColumns(rows []row) (c countColumns) {
	leading := true // only blank columns stand to the left
	last := len(l.roles) - 1
	endsInCount := last > 0 && isAmong(l.name(last), countNames) && summarise(rows, last).quoted == 0
	for j := range l.roles {
		name, col := l.name(j), summarise(rows, j)
		quotedAlone := col.quoted == col.rows && j+1 < len(l.roles) && summarise(rows, j+1).quoted == 0
		unnamed := leading && name == "" && j+1 < len(l.roles) && (l.names != nil || quotedAlone)
		// R writes the levels of a table in quotes, even if they are numbers.
		isFactor := endsInCount && name != "" && (isAmong(name, factorNames) || col.quoted == col.rows && len(l.name(last)) > 1)
		switch {
		case name == "" && col.kinds[kindEmpty] == col.rows:
			continue
		case col.holdsNames(), isFactor, len(l.roles) > 1 && (isAmong(name, speciesNames) || isAmong(name, groupNames)):
			c.names = append(c.names, j)
		case unnamed, len(l.roles) > 1 && isBookkeeping(name, true, Options{}):
			c.rowIDs = append(c.rowIDs, j)
		default:
			c.numbers = append(c.numbers, j)
		}
		leading = false
	}
	return c
}

// headed returns those of the columns that have one of the names.
func (l *countLayout) headed(columns []int, names []string) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return !isAmong(l.name(j), names) })
}

func without(columns, others []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return slices.Contains(others, j) })
}

func (l *countLayout) looksLong(c countColumns, listed []int) bool {
	if len(listed) > 0 {
		return len(without(listed, c.names)) < len(listed) && len(listed) <= 3 && len(without(listed, c.names)) <= 2
	}
	hasSpecies := len(l.headed(c.names, speciesNames)) > 0
	// A column n may be a group, beside s.
	hasCount := slices.ContainsFunc(l.headed(c.numbers, countNames), func(j int) bool { return len(l.name(j)) > 1 })
	return len(c.names) > 0 && len(c.numbers) == 0 ||
		len(c.names) > 1 && len(c.numbers) == 1 ||
		hasSpecies && (len(l.headed(c.names, groupNames)) > 0 || hasCount && len(c.numbers) > 1)
}

// placeLong finds the group, the species and the count: by --columns, by their headings, or in that order.
func (l *countLayout) placeLong(c countColumns, listed []int) error {
	const advice = "list the columns of the group, the species and any count with --columns, " +
		"or say --long=false if a row holds one species' counts"
	if len(listed) > 3 {
		return fmt.Errorf("--columns lists %d columns, but a long table has a group, a species and perhaps a count", len(listed))
	}
	l.oriented = len(listed) > 0
	if len(listed) == 0 {
		all := slices.Sorted(slices.Values(slices.Concat(c.names, c.numbers)))
		groups, species, counts := l.headed(all, groupNames), l.headed(all, speciesNames), l.headed(c.numbers, countNames)
		rest := without(all, slices.Concat(groups, species, counts))
		l.oriented = len(groups) == 1
		if len(groups) == 1 && len(species) == 1 { // other words are remarks, and so are other numbers beside a count
			rest = without(rest, c.names)
			if len(counts) == 1 {
				rest = nil
			}
		}
		if len(all) > 1 && len(groups) == 0 && len(rest)+len(species) > 1 {
			groups, rest = takeName(rest, c.names, len(species) == 0)
		}
		if len(species) == 0 {
			species, rest = takeName(rest, c.names, false)
		}
		counts = append(counts, rest...)
		if len(groups) > 1 || len(species) != 1 || len(counts) > 1 || len(without(counts, c.names)) < len(counts) {
			return fmt.Errorf("has %d columns, which can be read in several ways: %s", len(all), advice)
		}
		l.species, l.counts = species[0], counts
		if len(groups) == 1 {
			l.group = groups[0]
		}
		return nil
	}
	l.species = listed[0]
	if len(listed) > 1 {
		l.group, l.species, l.counts = listed[0], listed[1], listed[2:]
	}
	return nil
}

// takeName splits off the first column of names or, if there is none or inOrder is set, the first of all.
func takeName(columns, names []int, inOrder bool) (taken, rest []int) {
	if len(columns) == 0 {
		return nil, nil
	}
	at := slices.IndexFunc(columns, func(j int) bool { return slices.Contains(names, j) })
	if at < 0 || inOrder && len(without(columns, names)) > len(columns)-2 {
		at = 0
	}
	return []int{columns[at]}, without(columns, columns[at:at+1])
}

// placeWide finds the groups' columns, and the one that names the species.
func (l *countLayout) placeWide(c countColumns, listed []int, rows []row, opt Options) error {
	l.counts = listed
	if len(listed) == 0 {
		l.counts = c.numbers
		l.sortNumbered(l.counts)
	}
	if len(l.counts) == 0 {
		return errors.New("has no column of counts")
	}
	names := without(c.names, l.counts)
	candidates := slices.Concat(l.headed(names, speciesNames), names)
	if len(candidates) == 0 {
		candidates = without(c.rowIDs, l.counts)
	}
	// What --columns leaves out in front numbers the species, if nothing else does.
	if len(candidates) == 0 && !slices.Contains(l.counts, 0) && slices.Contains(c.numbers, 0) && l.names == nil && distinct(rows, 0) == len(rows) {
		candidates = []int{0}
	}
	if len(candidates) > 0 {
		l.species = candidates[max(0, slices.IndexFunc(candidates, func(j int) bool { return distinct(rows, j) == len(rows) }))]
	}
	l.oriented = opt.Transpose != nil || len(l.headed(names, speciesNames)) > 0
	if groups := l.headed(names, groupNames); len(groups) > 0 && !l.oriented {
		return fmt.Errorf("%s seems to name a group in each row: say --transpose if the columns are species, "+
			"or --transpose=false if they are groups", l.label(groups[0]))
	}
	if len(listed) == 0 && opt.Long == nil && slices.Contains(names, l.species) && l.counts[0] < l.species && len(l.counts) <= 2 {
		return fmt.Errorf("%s stands before the names, so it may hold groups or counts: %s", l.label(l.counts[0]), longAdvice)
	}
	if len(listed) == 0 {
		l.possibleGroup = l.findPossibleGroup(slices.Concat(c.names, c.rowIDs), rows)
	}
	return nil
}

// findPossibleGroup returns one of the columns that could hold counts, or noColumn.
// Those in front, up to the species' names, are taken to be what their headings say.
func (l *countLayout) findPossibleGroup(columns []int, rows []row) int {
	for _, j := range columns {
		inFront := j <= l.species && j < slices.Min(l.counts)
		if inFront || j == l.species && isAmong(l.name(j), speciesNames) {
			continue
		}
		if !slices.ContainsFunc(rows, func(r row) bool {
			x := numberIn(r.at(j).text)
			return x < 0 || x != math.Trunc(x)
		}) {
			return j
		}
	}
	return noColumn
}

// groupNamesOf returns the names of a wide table's groups, or nil if it has no header.
func (l *countLayout) groupNamesOf() ([]string, error) {
	if l.names == nil {
		return nil, nil
	}
	names, seen := make([]string, len(l.counts)), map[string]bool{}
	for k, j := range l.counts {
		names[k] = cmp.Or(strings.Clone(l.name(j)), fmt.Sprint(k+1))
		if seen[names[k]] {
			return nil, fmt.Errorf("%s repeats the name of a group: give each its own", l.label(j))
		}
		seen[names[k]] = true
	}
	return names, nil
}

// mayBeRow reports whether a line that starts like a comment has the cells of a row.
func (l *countLayout) mayBeRow(line string) bool {
	if len(line) < 2 || line[1] == ' ' {
		return false
	}
	s := scanner{rest: "x" + line[1:], eol: l.eol, delimiter: l.delimiter}
	if !s.next() || len(filled(s.cells)) != len(l.roles) {
		return false
	}
	return !slices.ContainsFunc(l.counts, func(j int) bool { return s.cells[j].kind() != kindNumber })
}
