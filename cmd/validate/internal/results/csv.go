package results

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
)

// varyPrefix starts the name of the column of each key that a sweep varies.
const varyPrefix = "vary."

// A column is a JSON key in a CSV file. Its cells hold text or else JSON.
type column struct {
	name string
	text bool
}

// columnsOf lists the keys of a body and of Meta, but for vary.
func columnsOf(body Body) []column {
	var columns []column
	for _, f := range slices.Concat(reflect.VisibleFields(reflect.TypeOf(body).Elem()), reflect.VisibleFields(reflect.TypeFor[Meta]())) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name != "" && name != "-" && name != "vary" {
			columns = append(columns, column{name, f.Type.Kind() == reflect.String || f.Type == reflect.TypeFor[Shard]()})
		}
	}
	return columns
}

// protect puts an apostrophe before text that a spreadsheet would take for a
// formula, and before text that starts with one, so that reading can undo it.
func protect(text string) string {
	if start := strings.TrimLeft(text, " \n"); start != "" && strings.ContainsAny(start[:1], "=+-@\t\r'") {
		return "'" + text
	}
	return text
}

func unprotect(cell string) string { return strings.TrimPrefix(cell, "'") }

var errMixedColumns = errors.New("these results have different columns, so one CSV file cannot hold them: use --format json")

// sameColumns reports whether two records have one CSV header.
func sameColumns(a, b Record) bool {
	return reflect.TypeOf(a.Body) == reflect.TypeOf(b.Body) &&
		slices.EqualFunc(a.Vary, b.Vary, func(x, y Setting) bool { return x.Key == y.Key })
}

type csvEncoder struct{ first *Record }

func (e *csvEncoder) next(r Record) (string, error) {
	header, cells, err := csvRow(r)
	if err != nil {
		return "", err
	}
	rows := [][]string{cells}
	if e.first == nil {
		e.first, rows = &r, [][]string{header, cells}
	} else if !sameColumns(r, *e.first) {
		return "", errMixedColumns
	}
	var text strings.Builder
	err = csv.NewWriter(&text).WriteAll(rows)
	return text.String(), err
}

func (*csvEncoder) end() string { return "" }

func csvRow(r Record) (header, cells []string, err error) {
	object, err := r.MarshalJSON()
	if err != nil {
		return nil, nil, err
	}
	var values map[string]json.RawMessage
	if err := json.Unmarshal(object, &values); err != nil {
		return nil, nil, err
	}
	for _, s := range r.Vary {
		if _, ok := s.Number(); !ok {
			s.Value = protect(s.Value)
		}
		header, cells = append(header, varyPrefix+s.Key), append(cells, s.Value)
	}
	for _, c := range columnsOf(r.Body) {
		// Unquoting also turns null into nothing, and "Inf" into Inf.
		var cell string
		if json.Unmarshal(values[c.name], &cell) != nil {
			cell = string(values[c.name])
		}
		if c.text {
			cell = protect(cell)
		}
		header, cells = append(header, c.name), append(cells, cell)
	}
	return header, cells, nil
}

// csvRecord undoes csvRow.
func csvRecord(header, cells []string) (Record, error) {
	var vary Settings
	byName := map[string]string{}
	for i, name := range header {
		byName[name] = cells[i]
		if key, ok := strings.CutPrefix(name, varyPrefix); ok {
			vary = append(vary, Setting{key, unprotect(cells[i])})
		}
	}
	if err := checkVersion(byName["format"]); err != nil {
		return Record{}, err
	}
	body, err := emptyBody(byName["kind"])
	if err != nil {
		return Record{}, err
	}
	values := map[string]json.RawMessage{}
	for _, c := range columnsOf(body) {
		switch cell := byName[c.name]; {
		case cell == "":
			values[c.name] = nil
		case c.text || !json.Valid([]byte(cell)):
			values[c.name] = quote(unprotect(cell))
		default:
			values[c.name] = json.RawMessage(cell)
		}
	}
	object, err := marshal(values)
	if err != nil {
		return Record{}, err
	}
	var r Record
	err = r.UnmarshalJSON(object)
	r.Vary = vary
	return r, err
}
