package samplefile

import (
	"fmt"
	"slices"
)

// The headings that people and programs give to the columns of a table of counts.
var (
	speciesNames = []string{
		"species", "species_id", "species id", "speciesid", "species_name", "sp", "spp", "taxon", "taxa",
		"otu", "otu_id", "otu id", "asv", "word", "term", "cluster",
	}
	groupNames = []string{
		"group", "groups", "group_id", "site", "sites", "site_id", "plot", "plot_id", "quadrat",
		"sample", "sample_id", "sampleid", "population", "document", "doc",
	}
	countNames = []string{"count", "counts", "n", "freq", "frequency", "abundance"}
	// factorNames are those that R gives to the margins of a table.
	factorNames = []string{"var1", "var2"}
)

func isHeading(name string) bool {
	return isAmong(name, speciesNames) || isAmong(name, groupNames) || isAmong(name, rowNumberNames)
}

// holdsNames reports whether a column has more words than numbers.
func (c column) holdsNames() bool {
	return c.kinds[kindText]+c.kinds[kindGarbled] > c.kinds[kindNumber]
}

// countDelimiters returns the delimiters that split most rows. A table may have no digit to
// choose by, so the one least likely to stand in a name is first.
func countDelimiters(text string, eol byte) string {
	var found []byte
	for _, d := range []byte("\t;|,") {
		if rows, _ := firstRows(text, eol, d); usualWidth(rows) > 1 || len(rows) > 0 && rows[0].width > 1 {
			found = append(found, d)
		}
	}
	if len(found) > 0 {
		return string(found)
	}
	// One column of names such as Quercus robur is not split at its spaces.
	rows, _ := firstRows(text, eol, ' ')
	hasNumber := slices.ContainsFunc(rows, func(r row) bool { return hasKind(r, kindNumber) })
	if !hasNumber && slices.ContainsFunc(rows, func(r row) bool { return r.width == 1 }) {
		return ","
	}
	return " "
}

// dropCountTitles is dropTitles for a table that may be all words, or have numbers in its header.
func dropCountTitles(rows []row) []row {
	width := usualWidth(rows)
	full := rows[max(0, slices.IndexFunc(rows, func(r row) bool { return len(r.cells) >= width || len(r.cells) == width-1 && width > 2 })):]
	if isHeading(full[0].at(0).text) || hasHeading(full[0]) && len(full[0].cells) == width {
		return full
	}
	if width == 1 {
		return rows
	}
	rest := dropTitles(rows)
	for j := range width {
		if !summarise(rest, j).holdsNames() {
			return rest
		}
	}
	if hasHeading(rest[0]) {
		return rest
	}
	return full // among words, a blank line sets off no title: the rows above it are data
}

func hasHeading(r row) bool {
	return slices.ContainsFunc(r.cells, func(c judgedCell) bool { return isHeading(c.text) })
}

// readHeader sets the number of columns and their names, and returns the rows of data.
func (l *countLayout) readHeader(rows []row, opt Options) ([]row, error) {
	first, below := rows[0], rows[1:]
	width := max(usualWidth(rows), len(first.cells))
	commented := namesIn(first.comment, l.delimiter, width)
	header, err := startsCountsWithHeader(first, below, l.delimiter, opt.Dim)
	switch {
	case opt.Header == HeaderNo:
		header, commented = false, nil
	case opt.Header == HeaderYes:
		header = header || err != nil || commented == nil
	case err != nil && !slices.ContainsFunc(commented, isHeading):
		return nil, err
	}
	if !header {
		if len(commented) > 0 && summarise(rows, 0).holdsNames() && !slices.ContainsFunc(commented, isHeading) {
			commented = nil // a remark that happens to have so many words
		}
		l.names, l.roles = commented, make([]role, width)
		return rows, nil
	}
	if len(below) == 0 {
		return nil, errNoCounts
	}
	l.names = texts(first.cells)
	l.header = l.names
	width = usualWidth(below)
	if len(l.names) == width-1 && (summarise(below, 0).holdsNames() || startsWithRowNames(below)) {
		l.names = slices.Insert(slices.Clone(l.names), 0, "") // write.table gives the row names no heading
	}
	if len(l.names) < width {
		return nil, fmt.Errorf("line %d names %d of the %d columns below it: name them all, or start the line with # to skip it",
			first.line, len(l.names), width)
	}
	l.roles = make([]role, len(l.names))
	return below, nil
}

// startsCountsWithHeader decides whether first holds names for the rows below. Unlike
// a sample, the table may have no numbers, and groups are often named by numbers.
func startsCountsWithHeader(first row, below []row, delimiter byte, groups int) (bool, error) {
	ambiguous := func(why string) error {
		return fmt.Errorf("line %d may be a header or data, since %s: say which with --header yes or --header no", first.line, why)
	}
	if len(below) == 0 {
		return !hasKind(first, kindNumber) && !hasKind(first, kindMissing), nil
	}
	recurs, heading := false, false
	for j, c := range first.cells {
		again := slices.ContainsFunc(below, func(r row) bool { return r.at(j).text == c.text })
		recurs = recurs || again && c.kind != kindNumber && c.kind != kindEmpty
		heading = heading || isHeading(c.text)
	}
	top := describeTopRow(first, below)
	short := len(first.cells) == usualWidth(below)-1 && first.width < below[0].width
	switch {
	case heading && (!recurs || len(top.numbers) == 0), hasEmptyCorner(first, below):
		return true, nil
	case short && top.words > 0, top.words > 0 && len(top.numbers) == 0:
		return true, nil
	case top.words > 0:
		return false, ambiguous("it holds both words and numbers")
	case recurs, top.missing > 0:
		return false, nil
	case len(top.numbers) == 0 && hasColumnOf(groups, below):
		return true, nil // as data, the row would add a group
	case len(top.numbers) == 0:
		return false, ambiguous("its words stand in no other row")
	case countsFromZero(top.numbers) && len(top.numbers) == len(first.cells) && len(first.cells) > 1 && delimiter != ' ':
		return false, ambiguous("pandas names its columns 0, 1, ...")
	case mayNumberGroups(first, below[0], top.numbers):
		return false, ambiguous("its numbers may name the groups")
	}
	return false, nil
}

// mayNumberGroups reports whether the numbers of a first row are different years or, after
// a word that is unlike the next row's, increase.
func mayNumberGroups(first, next row, numbers []string) bool {
	const firstYear, lastYear = 1800, 2100
	years, increasing := true, len(numbers) > 1
	for k, text := range numbers {
		x := numberIn(text)
		years = years && firstYear <= x && x <= lastYear
		increasing = increasing && (k == 0 || x > numberIn(numbers[k-1]))
	}
	corner := first.at(0)
	return years && !repeats(numbers) || increasing && corner.kind == kindText && !inSeries(corner.text, next.at(0).text)
}

// hasColumnOf reports whether some column has just so many different cells.
func hasColumnOf(count int, rows []row) bool {
	for j := range usualWidth(rows) {
		if distinct(rows, j) == count && count < len(rows) {
			return true
		}
	}
	return false
}

func distinct(rows []row, j int) int {
	seen := map[string]bool{}
	for _, r := range rows {
		seen[r.at(j).text] = true
	}
	return len(seen)
}
