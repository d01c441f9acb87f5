package samplefile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// role is what a column of the file is for.
type role uint8

const (
	roleData        role = iota
	roleBookkeeping      // a sampler's counter or diagnostic; read only on request
	roleWords            // row names or other text; never read
	roleBlank            // empty and unnamed, left of a table in a spreadsheet
)

// The headings that people and programs give to counters.
var (
	rowNumberNames = []string{
		"id", "index", "idx", "row", "rowid", "row_id", "rowname", "rownames", "row.names",
		"obs", "#", "...1", "unnamed: 0", "unnamed: 0.1",
	}
	drawNames = []string{"draw", ".draw", "iteration", ".iteration", "iter", "chain", ".chain"}
)

func isAmong(name string, names []string) bool {
	return slices.ContainsFunc(names, func(s string) bool { return len(s) == len(name) && strings.EqualFold(s, name) })
}

// isBookkeeping reports whether a column's name marks it as no coordinate. Stan
// ends its own names with two underscores. A counter must hold whole numbers.
func isBookkeeping(name string, whole bool, opt Options) bool {
	return strings.HasSuffix(name, "__") || whole && (isAmong(name, rowNumberNames) || !opt.Atoms && isAmong(name, drawNames))
}

// schema describes the columns of a file.
type schema struct {
	names []string // nil without a header
	roles []role
}

// keepDrawNumbers reads a column such as id as the draws' numbers in a table of atoms, if no
// other is named so and two neighbouring rows share its value, as row numbers never do.
func (s schema) keepDrawNumbers(rows int, number func(i, j int) float64) {
	if slices.ContainsFunc(s.names, func(name string) bool { return isAmong(name, drawNames) }) {
		return
	}
	for j, name := range s.names {
		for i := 1; i < rows && s.roles[j] == roleBookkeeping && isAmong(name, rowNumberNames); i++ {
			if number(i, j) == number(i-1, j) {
				s.roles[j] = roleData
			}
		}
	}
}

// selection holds the positions, from 0, of the columns to read.
type selection struct {
	coords []int
	weight int // -1 for none
}

// all returns the positions of the coordinates and then that of the weights.
func (sel selection) all() []int {
	if sel.weight < 0 {
		return sel.coords
	}
	return append(slices.Clip(sel.coords), sel.weight)
}

// name returns the name of column j, or "" if it has none.
func (s schema) name(j int) string {
	if j < len(s.names) {
		return s.names[j]
	}
	return ""
}

// label names column j for a message.
func (s schema) label(j int) string {
	if s.name(j) != "" {
		return fmt.Sprintf("column %d (%s)", j+1, excerpt(s.names[j]))
	}
	return fmt.Sprintf("column %d", j+1)
}

// choose resolves the columns that opt asks for.
func (s schema) choose(opt Options) (sel selection, err error) {
	sel.weight = -1
	if opt.Weights != "" {
		sel.weight, err = s.find(opt.Weights)
		if err != nil {
			return sel, fmt.Errorf("--weights: %w", err)
		}
	}
	if len(opt.Columns) > 0 {
		sel.coords, err = s.listed(opt.Columns, sel.weight)
		return sel, err
	}
	for j, r := range s.roles {
		if r == roleData && j != sel.weight {
			sel.coords = append(sel.coords, j)
		}
	}
	if len(sel.coords) == 0 {
		return sel, errors.New("has no column of coordinates beside its words, counters and weights: name one with --columns")
	}
	if opt.Atoms {
		s.moveToFront(sel.coords, "location")
		s.moveToFront(sel.coords, drawNames...)
	}
	if opt.Atoms || opt.Dim > 0 {
		s.sortNumbered(sel.coords)
	}
	return sel, nil
}

// sortNumbered puts the last columns in the order of a model's coordinates, as far
// back as they have the names that validate simulate gives: x1, set1_x1 or t1_x1.
func (s schema) sortNumbered(columns []int) {
	pattern := regexp.MustCompile(`(?i)^(?:(?:set|t)(\d+)_)?x(\d+)$`)
	place := map[int][]int{}
	start := len(columns)
	for ; start > 0; start-- {
		j := columns[start-1]
		match := pattern.FindStringSubmatch(s.name(j))
		if match == nil {
			break
		}
		set, _ := strconv.Atoi(match[1]) // 0 if there is none
		coordinate, _ := strconv.Atoi(match[2])
		place[j] = []int{set, coordinate}
	}
	slices.SortStableFunc(columns[start:], func(a, b int) int { return slices.Compare(place[a], place[b]) })
}

// moveToFront moves the first of the columns that has one of the names.
func (s schema) moveToFront(columns []int, names ...string) {
	if at := slices.IndexFunc(columns, func(j int) bool { return isAmong(s.name(j), names) }); at > 0 {
		j := columns[at]
		copy(columns[1:], columns[:at])
		columns[0] = j
	}
}

// listed returns the positions of the columns that the keys of --columns give.
func (s schema) listed(keys []string, weight int) (columns []int, err error) {
	taken := make([]bool, len(s.roles))
	for _, key := range keys {
		first, last, err := s.findRange(key)
		if err != nil {
			return nil, fmt.Errorf("--columns: %w", err)
		}
		for j := first; j <= last; j++ {
			switch {
			case j == weight:
				return nil, fmt.Errorf("%s is in both --columns and --weights", s.label(j))
			case taken[j]:
				return nil, fmt.Errorf("--columns names %s twice", s.label(j))
			}
			taken[j] = true
			columns = append(columns, j)
		}
	}
	return columns, nil
}

// findRange returns the ends of the range A:B, or twice the position of one column.
func (s schema) findRange(key string) (first, last int, err error) {
	from, to, isRange := strings.Cut(key, ":")
	first, err = s.find(key)
	if err == nil || !isRange {
		return first, first, err
	}
	first, err = s.find(from)
	if err != nil {
		return 0, 0, err
	}
	last, err = s.find(to)
	if err == nil && last < first {
		err = fmt.Errorf("the range %s runs backward", excerpt(key))
	}
	return first, last, err
}

// find returns the position of the column that key names or numbers.
func (s schema) find(key string) (int, error) {
	key = strings.TrimSpace(key)
	digits, explicit := strings.CutPrefix(key, "col")
	n, err := strconv.Atoi(digits)
	numbered := err == nil && 1 <= n && n <= len(s.roles)
	readable := numbered && s.roles[n-1] < roleWords

	exact := slices.Contains(s.names, key)
	matches := func(name string) bool { return name == key || !exact && strings.EqualFold(name, key) }
	named := slices.IndexFunc(s.names, matches)
	switch {
	case named < 0 && readable:
		return n - 1, nil
	case named < 0 && numbered, named >= 0 && s.roles[named] >= roleWords:
		return 0, fmt.Errorf("column %s holds row names, words or nothing; positions count from the file's first column", key)
	case named < 0:
		return 0, fmt.Errorf("no column %s; %s", excerpt(key), s.choices())
	case slices.ContainsFunc(s.names[named+1:], matches):
		return 0, fmt.Errorf("several columns are named %s: give a position, from 1", excerpt(key))
	case readable && !explicit && named != n-1:
		return 0, fmt.Errorf("%s is both a position and the name of column %d: write col%d or col%d", key, named+1, n, named+1)
	}
	return named, nil
}

// columnsAdvice tells how to leave out, or keep, the ambiguous column j.
func (s schema) columnsAdvice(j int) string {
	return fmt.Sprintf("list the coordinates with --columns, with or without %d (1:%d is all the columns)", j+1, len(s.roles))
}

// choices lists the ways to give a column, for a message.
func (s schema) choices() string {
	positions := fmt.Sprintf("give a position from 1 to %d", len(s.roles))
	if s.names == nil {
		return "the file has no header, so " + positions
	}
	var shown []string
	for j, name := range s.names {
		if len(shown) == 12 {
			shown = append(shown, "...")
			break
		}
		if name != "" && s.roles[j] < roleWords {
			shown = append(shown, excerpt(name))
		}
	}
	return positions + " or one of " + strings.Join(shown, ", ")
}

// table returns an empty table for the selected columns.
func (s schema) table(sel selection) *Table {
	t := &Table{Dim: len(sel.coords)}
	for _, j := range sel.coords {
		name := strings.Clone(s.name(j))
		if s.names != nil {
			t.Names = append(t.Names, name)
		}
		t.Columns = append(t.Columns, cmp.Or(name, strconv.Itoa(j+1)))
	}
	return t
}

func negativeWeight(w float64) string { return fmt.Sprintf("the weight %g is negative", w) }

// excerpt quotes the start of a user's text for a message.
func excerpt(s string) string {
	const most = 40
	if len(s) > most {
		s = strings.ToValidUTF8(s[:most], "") + "..."
	}
	return strconv.Quote(s)
}
