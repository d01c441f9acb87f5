// Package syntax parses and prints model strings, such as
//
//	additive:d=3,z=0.3;gamma:rate=1+x,on=1+3
//
// A [Tree] is a sum of terms. A [Term] has a name and settings, whose values stay text until a
// caller asks for a list or a formula. Each knows its place in the string, for errors to point at.
// The package knows no family: crv gives the names and the keys their meaning.
package syntax

import (
	"slices"
	"strings"

	"github.com/crvsim/crvsim/internal/slice"
)

// A Tree is a model string: terms joined by semicolons.
type Tree []Term

// A Term is name:key=value,key=value.
type Term struct {
	Name     string
	Settings []Setting
	offset   int // of the name in the string, in bytes
}

// A Setting is key=value, or key~law.
type Setting struct {
	Key, Value             string
	keyOffset, valueOffset int
}

// String returns the terms in their order, without spaces around the names, keys and values.
func (t Tree) String() string { return strings.Join(slice.Map(t, Term.String), ";") }

func (t Term) String() string {
	if len(t.Settings) == 0 {
		return t.Name
	}
	return t.Name + ":" + strings.Join(slice.Map(t.Settings, Setting.String), ",")
}

func (s Setting) String() string {
	if s.IsLaw() {
		return s.Key + s.Value
	}
	return s.Key + "=" + s.Value
}

// Index returns the place of a key among the settings, or −1.
func (t Term) Index(key string) int {
	return slices.IndexFunc(t.Settings, func(s Setting) bool { return s.Key == key })
}

// Has reports whether the key is set.
func (t Term) Has(key string) bool { return t.Index(key) >= 0 }

// Get returns the setting of a key. One that is absent has the fallback value, and stands at the name.
func (t Term) Get(key, fallback string) Setting {
	if i := t.Index(key); i >= 0 {
		return t.Settings[i]
	}
	return Setting{key, fallback, t.offset, t.offset}
}

// With returns a copy of the term with the key set, as its last.
func (t Term) With(key, value string) Term {
	others := slices.DeleteFunc(slices.Clone(t.Settings), func(s Setting) bool { return s.Key == key })
	t.Settings = append(others, Setting{key, value, t.offset, t.offset})
	return t
}
