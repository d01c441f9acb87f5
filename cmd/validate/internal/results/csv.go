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
	// optional marks a key that JSON leaves out when it is empty.
	optional bool
}

// keysOf lists the JSON keys of a struct.
func keysOf(t reflect.Type) []column {
	var columns []column
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name != "" && name != "-" && name != "vary" {
			text := f.Type.Kind() == reflect.String || f.Type == reflect.TypeFor[Shard]()
			columns = append(columns, column{name, text, strings.HasPrefix(options, "omit")})
		}
	}
	return columns
}

// rowTypes returns the structs whose keys make up a body's row. Runs and checks
// have the same columns, because a suite mixes them.
func rowTypes(body Body) []reflect.Type {
	if _, ok := body.(Validated); ok {
		return []reflect.Type{reflect.TypeFor[Run](), reflect.TypeFor[Check](), reflect.TypeFor[Meta]()}
	}
	return ownTypes(body)
}

func ownTypes(body Body) []reflect.Type {
	return []reflect.Type{reflect.TypeOf(body).Elem(), reflect.TypeFor[Meta]()}
}

// columnsOf lists the keys of the structs, each once.
func columnsOf(types []reflect.Type) []column {
	var columns []column
	for _, t := range types {
		for _, key := range keysOf(t) {
			if !slices.ContainsFunc(columns, func(c column) bool { return c.name == key.name }) {
				columns = append(columns, key)
			}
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
	return slices.Equal(rowTypes(a.Body), rowTypes(b.Body)) &&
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
	for _, c := range columnsOf(rowTypes(r.Body)) {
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
	var members []string
	for _, c := range columnsOf(ownTypes(body)) {
		cell, present := byName[c.name]
		switch {
		case !present || cell == "" && c.optional:
			continue
		case cell == "" && !c.text:
			cell = "null"
		case c.text || !json.Valid([]byte(cell)):
			cell = string(quote(unprotect(cell)))
		}
		members = append(members, string(quote(c.name))+":"+cell)
	}
	var r Record
	err = r.UnmarshalJSON([]byte("{" + strings.Join(members, ",") + "}"))
	r.Vary = vary
	return r, err
}
