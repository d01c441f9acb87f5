package compare

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/layout"
	"github.com/crvsim/crvsim/internal/suitekey"
)

// caseOf returns the case that a [[case]] table describes. It refuses a key that is
// unknown, has a value of the wrong type, or belongs to another kind of case.
func caseOf(table map[string]any) (c Case, err error) {
	keys := map[string]suitekey.Key{}
	for _, key := range suitekey.Of(&c) {
		keys[key.Name] = key
	}
	names := slices.Sorted(maps.Keys(table))
	for _, name := range names {
		key, known := keys[name]
		if !known {
			continue
		}
		if key.Word != "" && table[name] == key.Word {
			key.Value.SetInt(suitekey.WordValue)
		} else if err := assignKey(key, table[name]); err != nil {
			return c, fmt.Errorf("%s = %.60s: %w", name, valueText(table[name]), err)
		}
	}
	kind := c.kind()
	for _, name := range names {
		switch key, known := keys[name]; {
		case !known:
			return c, fmt.Errorf("unknown key %.40q: %s, and this case takes %s", name, suiteKeys, c.keyNames())
		case key.AppliesTo(kind):
		case kind != "run":
			return c, fmt.Errorf("%s does not apply to %s", name, kindWords[kind])
		default:
			var kinds []string
			for _, other := range key.Only {
				kinds = append(kinds, kindWords[other])
			}
			return c, fmt.Errorf("%s applies only to %s", name, strings.Join(kinds, ", or "))
		}
	}
	return c, nil
}

// kindWords describe the kinds of case other than "run". The first two are named after their commands.
var kindWords = map[string]string{
	"check":     "a case with a file",
	"simulate":  "a case that draws atoms, sets or a path",
	"posterior": "a case with data",
}

// kind names the kind of the case, as the tags of its fields do.
func (c Case) kind() string {
	switch {
	case c.File != "":
		return "check"
	case c.HasData():
		return "posterior"
	case c.Simulates():
		return "simulate"
	}
	return "run"
}

// keyNames lists the keys of the case's kind.
func (c Case) keyNames() string {
	var names []string
	for _, key := range suitekey.Of(&c) {
		if key.AppliesTo(c.kind()) {
			names = append(names, key.Name)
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

// assignKey is assign for a key. The sets may also be written as their flag is: a count, or text.
func assignKey(key suitekey.Key, written any) error {
	if _, isList := written.([]any); isList || key.Name != "sets" {
		return assign(key.Value, written, key.TakesZero)
	}
	shares, err := layout.ParseShares(fmt.Sprint(written))
	key.Value.Set(reflect.ValueOf(shares))
	return err
}

// assign stores a TOML value in a field. A number may be 0 only behind a pointer or with takesZero,
// since otherwise 0 stands for a key that was left out.
func assign(field reflect.Value, written any, takesZero bool) error {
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
			if err := assign(field.Index(i), item, takesZero); err != nil {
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
		case takesZero && !(x >= 0):
			return errors.New("give a number that is 0 or more")
		case !optional && !takesZero && !(x > 0):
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
		if err := assign(field, table[name], false); err != nil {
			return fmt.Errorf("for %s, %w", name, err)
		}
	}
	return nil
}
