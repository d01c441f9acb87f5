package syntax

import (
	"errors"
	"fmt"
	"unicode/utf8"
)

// A placedError is a fault at a place in the model string.
type placedError struct {
	offset int
	error
}

func (e placedError) Unwrap() error { return e.error }

// errorAt gives an error a place, unless it is nil or has one already.
func errorAt(offset int, err error) error {
	if err == nil || errors.As(err, new(placedError)) {
		return err
	}
	return placedError{offset, err}
}

// AtName places an error at the term's name, unless it is nil or has a place.
func (t Term) AtName(err error) error { return errorAt(t.offset, err) }

// AtKey places an error at the setting's key, unless it is nil or has a place.
func (s Setting) AtKey(err error) error { return errorAt(s.keyOffset, err) }

// AtValue places an error at the setting's value, unless it is nil or has a place.
func (s Setting) AtValue(err error) error { return errorAt(s.valueOffset, err) }

// Explain names the string of an error, and the place unless that is its start.
func Explain(text string, err error) error {
	if err == nil {
		return nil
	}
	var placed placedError
	if errors.As(err, &placed) && placed.offset > 0 {
		at := min(placed.offset, len(text))
		character := 1 + utf8.RuneCountInString(text[:at])
		return fmt.Errorf("model %.200q, at character %d (%.24q): %w", text, character, text[at:], err)
	}
	return fmt.Errorf("model %.200q: %w", text, err)
}
