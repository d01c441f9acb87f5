package samplefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// The format is that of numpy.lib.format. The header is parsed here because
// npyio allocates whatever length a file claims and panics on a malformed one.
const (
	npyMagic     = "\x93NUMPY"
	npyMaxHeader = 1 << 22
)

// npyHeader describes the array in a .npy file.
type npyHeader struct {
	rows, cols int
	fortran    bool
	bigEndian  bool
	dtype      string // kind and size, such as "f8"
	itemSize   int
	offset     int64    // of the first item
	names      []string // of the fields, in an array of records
}

func readNPYHeader(r io.Reader) (npyHeader, error) {
	var prefix [12]byte // magic, version, and a length of 2 or 4 bytes
	if _, err := io.ReadFull(r, prefix[:10]); err != nil {
		return npyHeader{}, cutShort(err, "inside its .npy header")
	}
	prefixLength := 10
	switch version := prefix[6]; version {
	case 1:
	case 2, 3:
		prefixLength = 12
		if _, err := io.ReadFull(r, prefix[10:]); err != nil {
			return npyHeader{}, cutShort(err, "inside its .npy header")
		}
	default:
		return npyHeader{}, fmt.Errorf("has .npy version %d; versions 1 to 3 are read", version)
	}
	length := binary.LittleEndian.Uint32(prefix[8:])
	if length > npyMaxHeader {
		return npyHeader{}, fmt.Errorf("claims a .npy header of %d bytes; the limit is %d", length, npyMaxHeader)
	}
	dict := make([]byte, length)
	if _, err := io.ReadFull(r, dict); err != nil {
		return npyHeader{}, cutShort(err, "inside its .npy header")
	}
	if prefix[6] < 3 { // only version 3 is in UTF-8
		dict, _ = charmap.ISO8859_1.NewDecoder().Bytes(dict) // every byte is a character
	}
	h, err := parseNPYHeader(string(dict))
	h.offset = int64(prefixLength) + int64(length)
	return h, err
}

// parseNPYHeader reads a Python literal such as
// {'descr': '<f8', 'fortran_order': False, 'shape': (10, 2), }.
func parseNPYHeader(dict string) (h npyHeader, err error) {
	entry := func(key, value string) []string {
		return regexp.MustCompile(`['"]` + key + `['"]\s*:\s*` + value).FindStringSubmatch(dict)
	}
	descr := entry("descr", `(?:['"]([^'"]*)['"]|\[(.*)\])`)
	order := entry("fortran_order", `(True|False)`)
	shape := entry("shape", `\(([\d\s,L]*)\)`)
	if descr == nil || order == nil || shape == nil {
		return h, fmt.Errorf("has a damaged .npy header, %s", excerpt(dict))
	}
	dtype := descr[1]
	if descr[2] != "" {
		h.names, dtype, err = parseFields(descr[2])
		if err != nil {
			return h, err
		}
	}
	h.fortran, h.bigEndian = order[1] == "True" && h.names == nil, strings.HasPrefix(dtype, ">")
	h.dtype = strings.TrimLeft(dtype, "<>|=")
	if !slices.Contains(strings.Fields("f4 f8 i1 i2 i4 i8 u1 u2 u4 u8"), h.dtype) {
		return h, fmt.Errorf("holds an array of dtype %s: save a plain array of float64, float32 or integers", excerpt(h.dtype))
	}
	h.itemSize = int(h.dtype[1] - '0')

	lengths := strings.Fields(strings.NewReplacer(",", " ", "L", "").Replace(shape[1]))
	if h.names != nil {
		lengths = append(lengths, strconv.Itoa(len(h.names)))
	}
	if len(lengths) != 1 && len(lengths) != 2 {
		return h, fmt.Errorf("holds an array with %d axes: save one of shape (rows,) or (rows, columns)", len(lengths))
	}
	// The text is all digits, and on overflow Atoi returns the largest int,
	// which the limits below refuse.
	h.rows, _ = strconv.Atoi(lengths[0])
	h.cols = 1
	if len(lengths) == 2 {
		h.cols, _ = strconv.Atoi(lengths[1])
	}
	return h, nil
}

// parseFields reads the fields of a record, such as ('x', '<f8'), ('y', '<f8').
// If they have one type, the records are the rows of a table with names.
func parseFields(list string) (names []string, dtype string, err error) {
	field := regexp.MustCompile(`\((?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"), *'([^']*)'\),? *`)
	understood := 0
	for _, match := range field.FindAllStringSubmatch(list, -1) {
		if names != nil && match[3] != dtype {
			break
		}
		names, dtype = append(names, trim(unescape(match[1]+match[2]))), match[3]
		understood += len(match[0])
	}
	if understood != len(list) {
		return nil, "", errors.New("holds records whose fields are not all numbers of one type: save them all as float64")
	}
	return names, dtype, nil
}

// unescape returns the text of a Python string, in which \xa0 is a character and not a byte.
func unescape(literal string) string {
	var text []rune
	for literal != "" {
		r, _, rest, err := strconv.UnquoteChar(literal, '\'')
		if err != nil { // a bare apostrophe, between double quotes
			r, rest = rune(literal[0]), literal[1:]
		}
		text, literal = append(text, r), rest
	}
	return string(text)
}

// checkShape refuses an array that is empty or past a limit.
func (h npyHeader) checkShape() error {
	switch {
	case h.rows == 0 || h.cols == 0:
		return errNoRows
	case h.cols > MaxColumns:
		return fmt.Errorf("%w, or add --transpose", errTooWide)
	case h.rows > MaxValues/h.cols:
		return errTooManyValues
	}
	return nil
}
