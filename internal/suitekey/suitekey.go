// Package suitekey reads the struct tags of compare.Case. They give each field one
// name, which is both its key in a suite file and its flag in the validate command.
package suitekey

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A Key is a field of a case, as its tags describe it.
type Key struct {
	Name string
	// Only lists the commands whose cases take the key, unless all do.
	Only  []string
	Value reflect.Value
	// role is "argument" for a key that the command takes by position, "label" for
	// one that it does not take, and empty for a flag.
	role string
}

// AppliesTo reports whether a case of that command takes the key.
func (k Key) AppliesTo(command string) bool {
	return len(k.Only) == 0 || slices.Contains(k.Only, command)
}

// Of returns the keys of a case, in the order of its fields. Their values can be set.
func Of[Case any](c *Case) []Key {
	var keys []Key
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		name, role, _ := strings.Cut(field.Tag.Get("key"), ",")
		keys = append(keys, Key{Name: name, Only: strings.Fields(field.Tag.Get("only")), Value: value, role: role})
	}
	return keys
}

// Arguments returns the words that follow the command's name to do a case alone:
// the models or the file, and a flag for each setting that is not zero.
func Arguments[Case any](c Case) []string {
	var words []string
	for _, key := range Of(&c) {
		if key.Value.IsZero() || key.role == "label" {
			continue
		}
		value := reflect.Indirect(key.Value)
		switch {
		case key.role == "argument":
			words = append(words, value.String())
		case key.Name == "n":
			words = append(words, "-n", flagText(value))
		case value.Kind() != reflect.Bool:
			words = append(words, "--"+key.Name, flagText(value))
		case value.Bool():
			words = append(words, "--"+key.Name)
		default:
			words = append(words, "--"+key.Name+"=false")
		}
	}
	return words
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
