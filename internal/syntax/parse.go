package syntax

import (
	"fmt"
	"strings"
	"unicode"
)

// Limits on a model string: its bytes, and its terms.
const (
	MaxText  = 1 << 16
	maxTerms = 256
)

// Parse splits a model string into terms and settings. An empty string is one term with no name.
// Explain words its errors for the user.
func Parse(text string) (Tree, error) {
	if len(text) > MaxText {
		return nil, fmt.Errorf("it is longer than %d characters", MaxText)
	}
	terms := span{text, 0}.split(';')
	if len(terms) > maxTerms {
		return nil, fmt.Errorf("it has %d terms, and the limit is %d", len(terms), maxTerms)
	}
	if len(terms) == 0 {
		return Tree{{}}, nil
	}
	tree := make(Tree, len(terms))
	for k, source := range terms {
		term, err := parseTerm(source)
		if err != nil {
			return nil, err
		}
		tree[k] = term
	}
	return tree, nil
}

func parseTerm(source span) (Term, error) {
	name, settings, _ := source.cut(":")
	term := Term{Name: name.text, offset: name.offset}
	for _, setting := range settings.split(',') {
		key, value, found := setting.cutSetting()
		if !found {
			const advice = "write name:key=value,key=value, with a point in decimals"
			return Term{}, errorAt(setting.offset, fmt.Errorf("%.40q is not key=value (%s)", setting.text, advice))
		}
		if term.Has(key.text) {
			return Term{}, errorAt(key.offset, fmt.Errorf("key %.40q is given twice", key.text))
		}
		term.Settings = append(term.Settings, Setting{key.text, value.text, key.offset, value.offset})
	}
	return term, nil
}

// IsOneValue reports whether the text would stay one value as part of a model string.
func IsOneValue(text string) bool {
	value := span{text, 0}
	return len(value.split(';')) <= 1 && len(value.split(',')) <= 1
}

// A span is a piece of a model string, without the spaces around it.
type span struct {
	text   string
	offset int // in bytes
}

func (s span) slice(from, to int) span {
	text := strings.TrimLeftFunc(s.text[from:to], unicode.IsSpace)
	return span{strings.TrimSpace(text), s.offset + to - len(text)}
}

// cut is strings.Cut for a span.
func (s span) cut(separator string) (before, after span, found bool) {
	head, tail, found := strings.Cut(s.text, separator)
	return s.slice(0, len(head)), s.slice(len(s.text)-len(tail), len(s.text)), found
}

// split cuts at each separator outside parentheses, and drops empty pieces.
func (s span) split(separator byte) (pieces []span) {
	start, depth := 0, 0
	for i := 0; i <= len(s.text); i++ {
		switch {
		case i == len(s.text) || s.text[i] == separator && depth <= 0:
			if piece := s.slice(start, i); piece.text != "" {
				pieces = append(pieces, piece)
			}
			start, depth = i+1, 0
		case s.text[i] == '(':
			depth++
		case s.text[i] == ')':
			depth--
		}
	}
	return pieces
}
