package samplefile

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// cell is one field of a text file, without its quotes and outer spaces.
type cell struct {
	text   string
	quoted bool
}

// kind is what a cell appears to hold.
type kind uint8

const (
	kindEmpty   kind = iota
	kindMissing      // NA, NaN, Inf or a spreadsheet's error value
	kindNumber
	kindGarbled // begins like a number but is none, such as 12% or 1.2.3
	kindText
)

const isNotFinite = " is not a finite number"

// missingWords are the ways programs write a value that is absent or infinite.
var missingWords = []string{
	"na", "n/a", "<na>", "nan", "-nan", "null", "none", "missing", ".", "-", "?",
	"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity",
	"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!",
}

func isMissing(s string) bool { return slices.Contains(missingWords, strings.ToLower(s)) }

// isoDate is a month, a day or a moment as R and pandas write it. It is a label, like a word.
var isoDate = regexp.MustCompile(`^\d{4}-\d\d(?:$|-\d\d(?:$|[T ]\d\d))`)

func (c cell) kind() kind {
	if c.text == "" {
		return kindEmpty
	}
	if _, ok := eitherMark.parse(c.text); ok {
		return kindNumber
	}
	if isMissing(c.text) {
		return kindMissing
	}
	if isoDate.MatchString(c.text) {
		return kindText
	}
	for _, r := range c.text {
		if unicode.IsLetter(r) {
			break
		}
		if unicode.IsDigit(r) {
			return kindGarbled
		}
	}
	return kindText
}

// isInteger reports whether s is written with digits and at most a minus sign.
func isInteger(s string) bool {
	s = strings.TrimPrefix(s, "-")
	return s != "" && strings.TrimLeft(s, "0123456789") == ""
}

// decimalMark is the character before the fractional digits in a file.
type decimalMark uint8

const (
	pointMark decimalMark = iota
	commaMark
	eitherMark
)

// parse returns the finite number that s spells.
func (m decimalMark) parse(s string) (float64, bool) {
	if m != pointMark {
		if i := strings.IndexByte(s, ','); i >= 0 && i < len(s)-1 {
			var buf [32]byte
			b := append(buf[:0], s...)
			b[i] = '.'
			return parseFinite(string(b))
		}
		if m == commaMark && strings.IndexByte(s, '.') >= 0 {
			return 0, false
		}
	}
	return parseFinite(s)
}

func parseFinite(s string) (float64, bool) {
	x, err := strconv.ParseFloat(s, 64)
	if err != nil {
		x, err = strconv.ParseFloat(otherSpellings.Replace(s), 64)
	}
	// ParseFloat follows Go's syntax, in which a label such as 1_2 is twelve.
	return x, err == nil && !notFinite(x) && strings.IndexByte(s, '_') < 0
}

// otherSpellings are a typeset minus sign and Fortran's exponents.
var otherSpellings = strings.NewReplacer("\u2212", "-", "D+", "e+", "D-", "e-", "d+", "e+", "d-", "e-")

func notFinite(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }

// problem says why parse refused c.
func (m decimalMark) problem(c cell) string {
	switch c.kind() {
	case kindEmpty:
		return "the cell is empty"
	case kindMissing:
		return excerpt(c.text) + isNotFinite
	case kindNumber:
		return excerpt(c.text) + " has another decimal mark than the rest of the file: " +
			"save with one mark and no thousands separator"
	case kindGarbled:
		return excerpt(c.text) + " is not a plain, finite number: " +
			"save it without units or thousands separators, or leave the column out with --columns"
	}
	return excerpt(c.text) + " is not a number; --columns chooses the columns to read"
}
