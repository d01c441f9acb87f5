// Package suitekey reads the struct tags of compare.Case. They give each field one
// name, which is both its key in a suite file and its flag in the validate command.
package suitekey

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// WordValue is the value of a key that was given its word.
const WordValue = math.MinInt32

// A Key is a field of a case, as its tags describe it.
type Key struct {
	Name string
	// Only lists the kinds of case that take the key, unless all do.
	Only  []string
	Value reflect.Value
	// TakesZero says that its numbers may be 0. Word, if set, may stand in for a whole number, and is held as WordValue.
	TakesZero bool
	Word      string
	// role is "argument" for a key that the command takes by position, "label" for
	// one that it does not take, and empty for a flag.
	role string
}

// AppliesTo reports whether a case of that kind takes the key.
func (k Key) AppliesTo(kind string) bool {
	return len(k.Only) == 0 || slices.Contains(k.Only, kind)
}

// Of returns the keys of a case, in the order of its fields. Their values can be set.
func Of[Case any](c *Case) []Key {
	var keys []Key
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		name, role, _ := strings.Cut(field.Tag.Get("key"), ",")
		keys = append(keys, Key{
			Name: name, Only: strings.Fields(field.Tag.Get("only")), Value: value, role: role,
			TakesZero: field.Tag.Get("zero") != "", Word: field.Tag.Get("word"),
		})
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
		case key.Word != "" && value.Int() == WordValue:
			words = append(words, "--"+key.Name, key.Word)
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
