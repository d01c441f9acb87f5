package crv

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crvsim/crvsim/internal/slice"
)

// Parse reads a model string: independent terms joined by semicolons, each
// name:key=value,key=value. The name is a marginal (gamma, gengamma, beta,
// stable-beta, levy) or a dependence (independent, comonotone, additive, blocks,
// thinned, compound, scored, hierarchical, clayton). The defaults are d=2,
// marginal=gamma, rate=1 and mass=1. A real parameter may be a formula in the
// location x. docs/models.md has the whole syntax.
func Parse(text string) (Model, error) {
	clauses, err := readClauses(text)
	if err != nil {
		return Model{}, explain(text, err)
	}
	m, err := checked(build(clauses))
	return m, explain(text, err)
}

func build(clauses []*clause) (Model, error) {
	terms, dim := make([]Term, len(clauses)), 0
	for k, c := range clauses {
		r, err := c.read()
		if err != nil {
			return Model{}, err
		}
		if terms[k], err = r.term(len(clauses) > 1); err != nil {
			return Model{}, r.blame(err)
		}
		dim = max(dim, slices.Max(terms[k].On)+1)
		if len(clauses) > 1 {
			continue
		}
		// A single term keeps its mass as the model's own.
		m, mass := terms[0].Model, terms[0].Model.mass
		if r.on == nil && r.scale == nil {
			return m, nil
		}
		terms[0].Model, _ = m.WithMass(1)
		if m, err = compose(terms); err != nil {
			return Model{}, err
		}
		return m.WithMass(mass)
	}
	for k, c := range clauses {
		if _, placed := c.values["on"]; !placed && terms[k].Model.Dim() == 1 && dim > 1 {
			return Model{}, c.name.fault(fmt.Errorf("this term has one coordinate and the sum has %d: say with on= which it occupies", dim))
		}
	}
	return compose(terms)
}

// termMass is the range of one term's mass in a sum. It is wider than a model's, so
// that an average over the coordinates has a string.
var termMass = parameter{massParameter.key, massParameter.low / (10 * MaxDim), massParameter.high, massParameter.fallback}

func (r recipe) term(inSum bool) (Term, error) {
	allowed := massParameter
	if inSum {
		allowed = termMass
	}
	m, err := r.model()
	if err = cmp.Or(err, allowed.check(r.constantMass())); err != nil {
		return Term{}, err
	}
	m.mass, m.wholeMass = r.constantMass(), r.constantMass()
	t := Term{m, r.on, r.scale}
	err = t.complete()
	return t, err
}

// ReadFile returns the model string in a file, which has a term on each line. A #
// starts a comment. The string is checked by Parse.
func ReadFile(path string) (string, error) {
	const maxFile = 16 * maxText
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFile+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxFile {
		return "", fmt.Errorf("%s is longer than the %d bytes that a model file may have", path, maxFile)
	}
	var terms []string
	for line := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return r == '\n' || r == '\r' }) {
		term, _, _ := strings.Cut(line, "#")
		if term = strings.TrimSuffix(strings.TrimSpace(term), ";"); term != "" {
			terms = append(terms, term)
		}
	}
	if terms == nil {
		return "", fmt.Errorf("%s holds no model: write a term on each line", path)
	}
	return strings.Join(terms, ";"), nil
}

// Set returns the model string with key set to value. The key must be one that
// exactly one term takes, or be K.key for term K, counted from 1. The value is
// checked by Parse.
func Set(text, key, value string) (string, error) {
	clauses, err := splitClauses(text)
	if err != nil {
		return "", explain(text, err)
	}
	k, key, err := termFor(clauses, key, value)
	if err != nil {
		return "", explain(text, err)
	}
	if len(span{text: value}.split(';')) > 1 || len(span{text: value}.split(',')) > 1 {
		return "", explain(text, fmt.Errorf("%s = %.40q is more than one value", key, value))
	}
	clauses[k] = clauses[k].with(key, value)
	text = strings.Join(slice.Map(clauses, (*clause).String), ";")
	_, err = readClauses(text)
	return text, explain(text, err)
}

// termFor returns the term that a key of Set belongs to, and the key without its number.
func termFor(clauses []*clause, key, value string) (int, string, error) {
	if number, own, numbered := strings.Cut(key, "."); numbered {
		k, err := strconv.Atoi(number)
		if err != nil || k < 1 || k > len(clauses) {
			return 0, "", fmt.Errorf("key %.40q names no term: they are numbered from 1 to %d", key, len(clauses))
		}
		return k - 1, own, nil
	}
	var takers []int
	for k, c := range clauses {
		if len(clauses) == 1 || c.with(key, value).identify() == nil {
			takers = append(takers, k)
		}
	}
	switch len(takers) {
	case 0:
		return 0, "", fmt.Errorf("unknown key %.40q: no term takes it", key)
	case 1:
		return takers[0], key, nil
	}
	return 0, "", fmt.Errorf("several terms take %s: say which, as in %d.%s or %d.%s", key, takers[0]+1, key, takers[1]+1, key)
}
