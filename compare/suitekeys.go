package compare

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A caseKey is a field of Case, as its tags describe it.
type caseKey struct {
	name string
	// role is "label" or "argument" for a key that is no flag.
	role string
	// only lists the kinds of case that take the key, unless all do.
	only  []string
	value reflect.Value
}

func (k caseKey) appliesTo(kind string) bool {
	return len(k.only) == 0 || slices.Contains(k.only, kind)
}

// kindWords describe the kinds of case other than "run". Each is named after its command.
var kindWords = map[string]string{
	"check":    "a case with a file",
	"simulate": "a case that draws atoms, sets or a path",
}

func (c *Case) keys() []caseKey {
	var keys []caseKey
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		name, role, _ := strings.Cut(field.Tag.Get("key"), ",")
		keys = append(keys, caseKey{name, role, strings.Fields(field.Tag.Get("only")), value})
	}
	return keys
}

// Command returns the arguments that make the validate command do this case alone:
// run or check, the models or the file, and a flag for each setting that is not zero.
// For a case that Simulates, they are those of simulate, and only make the draws.
func (c Case) Command() []string {
	if c.Simulates() {
		c.Draws = cmp.Or(c.Draws, DefaultCaseDraws)
	}
	words := []string{c.kind()}
	for _, key := range c.keys() {
		if key.value.IsZero() || key.role == "label" {
			continue
		}
		value := reflect.Indirect(key.value)
		switch {
		case key.role == "argument":
			words = append(words, value.String())
		case key.name == "n":
			words = append(words, "-n", flagText(value))
		case value.Kind() != reflect.Bool:
			words = append(words, "--"+key.name, flagText(value))
		case value.Bool():
			words = append(words, "--"+key.name)
		default:
			words = append(words, "--"+key.name+"=false")
		}
	}
	return words
}

func (c Case) kind() string {
	switch {
	case c.File != "":
		return "check"
	case c.Simulates():
		return "simulate"
	}
	return "run"
}

func flagText(value reflect.Value) string {
	if value.Kind() != reflect.Slice {
		return fmt.Sprint(value)
	}
	var items []string
	for _, item := range value.Seq2() {
		items = append(items, flagText(item))
	}
	return strings.Join(items, ",")
}

// caseOf returns the case that a [[case]] table describes.
func caseOf(table map[string]any) (c Case, err error) {
	keys := map[string]caseKey{}
	for _, key := range c.keys() {
		keys[key.name] = key
	}
	names := slices.Sorted(maps.Keys(table))
	for _, name := range names {
		key, known := keys[name]
		if !known {
			continue
		}
		if err := assign(key.value, table[name]); err != nil {
			return c, fmt.Errorf("%s = %.60s: %w", name, valueText(table[name]), err)
		}
	}
	kind := c.kind()
	for _, name := range names {
		switch key, known := keys[name]; {
		case !known:
			return c, fmt.Errorf("unknown key %.40q: %s, and this case takes %s", name, suiteKeys, c.keyNames())
		case key.appliesTo(kind):
		case kind != "run":
			return c, fmt.Errorf("%s does not apply to %s", name, kindWords[kind])
		default:
			var kinds []string
			for _, other := range key.only {
				kinds = append(kinds, kindWords[other])
			}
			return c, fmt.Errorf("%s applies only to %s", name, strings.Join(kinds, ", or "))
		}
	}
	return c, nil
}

// keyNames lists the keys of the case's kind.
func (c Case) keyNames() string {
	var names []string
	for _, key := range c.keys() {
		if key.appliesTo(c.kind()) {
			names = append(names, key.name)
		}
	}
	return strings.Join(names, ", ")
}

func valueText(written any) string {
	if text, ok := written.(string); ok {
		return strconv.Quote(text)
	}
	return fmt.Sprint(written)
}

// assign stores a TOML value in a field. A number may be 0 only behind a pointer,
// since otherwise 0 stands for a key that was left out.
func assign(field reflect.Value, written any) error {
	optional := field.Kind() == reflect.Pointer
	if optional {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	value := reflect.ValueOf(written)
	switch field.Kind() {
	case reflect.Slice:
		items, ok := written.([]any)
		if !ok {
			return errors.New("give a list, in square brackets")
		}
		field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
		for i, item := range items {
			if err := assign(field.Index(i), item); err != nil {
				return fmt.Errorf("for each item, %w", err)
			}
		}
		return nil
	case reflect.Struct:
		return assignTable(field, written)
	case reflect.String:
		if value.Kind() != reflect.String {
			return errors.New("give text, in quotes")
		}
	case reflect.Bool:
		if value.Kind() != reflect.Bool {
			return errors.New("give true or false, without quotes")
		}
	default:
		if !value.CanInt() && !value.CanFloat() {
			return errors.New("give a number, without quotes")
		}
		switch x := value.Convert(reflect.TypeFor[float64]()).Float(); {
		case !optional && !(x > 0):
			return errors.New("give a number above 0")
		case field.CanInt() && (x != math.Trunc(x) || x > min(1e15, math.MaxInt)):
			return fmt.Errorf("give a whole number up to %.15g", min(1e15, math.MaxInt))
		}
	}
	field.Set(value.Convert(field.Type()))
	return nil
}

// assignTable stores a TOML table in a struct whose fields have keys.
func assignTable(fields reflect.Value, written any) error {
	byKey := map[string]reflect.Value{}
	for field, value := range fields.Fields() {
		byKey[field.Tag.Get("key")] = value
	}
	allowed := strings.Join(slices.Sorted(maps.Keys(byKey)), ", ")
	table, ok := written.(map[string]any)
	if !ok {
		return fmt.Errorf("give a table in braces, with any of %s", allowed)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		field, known := byKey[name]
		if !known {
			return fmt.Errorf("unknown key %.40q: the table takes %s", name, allowed)
		}
		if err := assign(field, table[name]); err != nil {
			return fmt.Errorf("for %s, %w", name, err)
		}
	}
	return nil
}
