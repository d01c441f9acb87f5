package crv

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crvsim/crvsim/internal/slice"
)

// Limits on a model string: its bytes, and its terms.
const (
	maxText  = 1 << 16
	maxTerms = 256
)

// A span is a piece of a model string, without the spaces around it.
type span struct {
	text   string
	offset int // in bytes
}

func (s span) cut(from, to int) span {
	text := strings.TrimLeftFunc(s.text[from:to], unicode.IsSpace)
	return span{strings.TrimSpace(text), s.offset + to - len(text)}
}

// split cuts at each separator outside parentheses, and drops empty pieces.
func (s span) split(separator byte) (pieces []span) {
	start, depth := 0, 0
	for i := 0; i <= len(s.text); i++ {
		switch {
		case i == len(s.text) || s.text[i] == separator && depth <= 0:
			if piece := s.cut(start, i); piece.text != "" {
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

// A placedError is a fault at a place in the model string.
type placedError struct {
	offset int
	error
}

func (e placedError) Unwrap() error { return e.error }

// fault puts an error at the start of the span, unless it has a place already.
func (s span) fault(err error) error {
	if err == nil || errors.As(err, new(placedError)) {
		return err
	}
	return placedError{s.offset, err}
}

// explain names the string of an error, and the place unless that is its start.
func explain(text string, err error) error {
	if err == nil {
		return nil
	}
	var placed placedError
	if errors.As(err, &placed) && placed.offset > 0 {
		at := min(placed.offset, len(text))
		return fmt.Errorf("model %.200q, at character %d (%.24q): %w", text, 1+utf8.RuneCountInString(text[:at]), text[at:], err)
	}
	return fmt.Errorf("model %.200q: %w", text, err)
}

// A clause is one term of a model string, name:key=value,key=value.
type clause struct {
	name   span
	keys   []span
	values map[string]span

	marginal marginalFamily
	vector   vectorFamily // zero for a one-dimensional name
}

// readClauses splits a model string, and finds the families that it names.
func readClauses(text string) ([]*clause, error) {
	clauses, err := splitClauses(text)
	for _, c := range clauses {
		err = cmp.Or(err, c.identify())
	}
	return clauses, err
}

func splitClauses(text string) ([]*clause, error) {
	if len(text) > maxText {
		return nil, fmt.Errorf("it is longer than %d characters", maxText)
	}
	terms := span{text, 0}.split(';')
	if len(terms) > maxTerms {
		return nil, fmt.Errorf("it has %d terms, and the limit is %d", len(terms), maxTerms)
	}
	if len(terms) == 0 {
		terms = []span{{}}
	}
	clauses := make([]*clause, len(terms))
	for k, term := range terms {
		var err error
		if clauses[k], err = splitClause(term); err != nil {
			return nil, err
		}
	}
	return clauses, nil
}

func splitClause(term span) (*clause, error) {
	name, _, _ := strings.Cut(term.text, ":")
	c := &clause{name: term.cut(0, len(name)), values: map[string]span{}}
	for _, word := range term.cut(min(len(name)+1, len(term.text)), len(term.text)).split(',') {
		equals := strings.IndexByte(word.text, '=')
		if equals < 0 {
			return nil, word.fault(fmt.Errorf("%.40q is not key=value (write name:key=value,key=value, with a point in decimals)", word.text))
		}
		key := word.cut(0, equals)
		if _, given := c.values[key.text]; given {
			return nil, key.fault(fmt.Errorf("key %.40q is given twice", key.text))
		}
		c.keys, c.values[key.text] = append(c.keys, key), word.cut(equals+1, len(word.text))
	}
	return c, nil
}

// String returns the clause as it was given, without spaces.
func (c *clause) String() string {
	words := slice.Map(c.keys, func(key span) string { return key.text + "=" + c.values[key.text].text })
	return strings.TrimSuffix(c.name.text+":"+strings.Join(words, ","), ":")
}

// with returns the clause with the key set, as its last.
func (c clause) with(key, value string) *clause {
	c.keys = append(slices.DeleteFunc(slices.Clone(c.keys), func(old span) bool { return old.text == key }), span{key, c.name.offset})
	values := map[string]span{key: {value, c.name.offset}}
	for _, old := range c.keys[:len(c.keys)-1] {
		values[old.text] = c.values[old.text]
	}
	c.values = values
	return &c
}

// choice returns a value that is a name, or the default.
func (c *clause) choice(key, fallback string) span {
	if value, given := c.values[key]; given {
		return value
	}
	return span{fallback, c.name.offset}
}

func (f vectorFamily) key() string { return cmp.Or(f.measureKey, "marginal") }

// identify finds the clause's families, and checks its keys.
func (c *clause) identify() error {
	marginals := slice.Map(marginalFamilies, func(f marginalFamily) string { return f.name })
	vectors := slice.Map(vectorFamilies, func(f vectorFamily) string { return f.name })
	marginal := c.name
	if i := slices.Index(vectors, c.name.text); i >= 0 {
		if err := c.identifyScores(vectorFamilies[i]); err != nil {
			return err
		}
		marginal = c.choice(c.vector.key(), "gamma")
	} else if !slices.Contains(marginals, marginal.text) {
		return c.name.fault(fmt.Errorf("unknown name %.40q: the names are %s", c.name.text, strings.Join(append(marginals, slices.Compact(vectors)...), ", ")))
	}
	i := slices.Index(marginals, marginal.text)
	if i < 0 {
		return marginal.fault(fmt.Errorf("unknown %s %.40q: the marginals are %s", c.vector.key(), marginal.text, strings.Join(marginals, ", ")))
	}
	c.marginal = marginalFamilies[i]
	for _, key := range c.keys {
		if !slices.Contains(c.allowedKeys(), key.text) {
			return key.fault(c.unknownKey(key.text))
		}
	}
	return nil
}

func (c *clause) identifyScores(first vectorFamily) error {
	if c.vector = first; first.scores == "" {
		return nil
	}
	scores, known := c.choice("scores", first.scores), []string(nil)
	for _, f := range vectorFamilies {
		if f.name == first.name && f.scores == scores.text {
			c.vector = f
			return nil
		} else if f.name == first.name {
			known = append(known, f.scores)
		}
	}
	return scores.fault(fmt.Errorf("unknown scores %.40q: the scores are %s", scores.text, strings.Join(known, ", ")))
}

func (c *clause) allowedKeys() (keys []string) {
	key := func(p parameter) string { return p.key }
	switch f := c.vector; {
	case f.sized != nil:
		keys = []string{"sizes", f.key()}
	case f.scores != "":
		keys = slices.Concat([]string{dimParameter.key, "scores"}, slice.Map(f.parameters, key), []string{f.key()})
	case f.name != "":
		keys = slices.Concat([]string{dimParameter.key}, slice.Map(f.parameters, key), []string{f.key()})
	}
	if c.marginal.typed {
		keys = append(keys, densityKey)
	}
	return slices.Concat(keys, slice.Map(c.marginal.parameters, key), []string{massParameter.key, "on", scaleParameter.key})
}

func (c *clause) unknownKey(key string) error {
	subject := c.name.text
	if c.vector.name != "" {
		subject += " with " + c.vector.key() + "=" + c.marginal.name
	}
	return fmt.Errorf("unknown key %.40q: %s takes %s", key, subject, strings.Join(c.allowedKeys(), ", "))
}
