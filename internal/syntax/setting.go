// Package syntax holds the tree of a model string.
package syntax

// A Setting is key=value in a model string.
type Setting struct{ Key, Value string }

func (s Setting) String() string { return s.Key + "=" + s.Value }
