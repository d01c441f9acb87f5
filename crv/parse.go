package crv

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// maxText is the length of the longest model string.
const maxText = 1 << 16

// Parse reads a model string, name:key=value,key=value. The name is a marginal
// (gamma, gengamma, beta, stable-beta) or a dependence (independent, comonotone,
// additive, compound, clayton, blocks). The defaults are d=2, marginal=gamma,
// rate=1 and mass=1.
func Parse(text string) (Model, error) {
	s, err := readSpec(text)
	if err != nil {
		return Model{}, err
	}
	m, err := s.model()
	return m, s.explain(err)
}

// Set returns the model string with key set to value. The key must be one that
// the model takes; the value is checked by Parse.
func Set(text, key, value string) (string, error) {
	s, err := splitSpec(text)
	if err != nil {
		return "", err
	}
	s.settings = slices.DeleteFunc(s.settings, func(old setting) bool { return old.key == key })
	var words []string
	for _, kept := range append(s.settings, setting{key, value}) {
		words = append(words, kept.key+"="+kept.value)
	}
	text = s.name + ":" + strings.Join(words, ",")
	_, err = readSpec(text)
	return text, err
}

// A Family is a model whose dependence parameter is free. The index rises with it.
type Family struct {
	Key       string
	Low, High float64
	At        func(value float64) (Model, error)
}

// ParseFamily reads a model string that leaves out its dependence parameter,
// such as additive:d=3.
func ParseFamily(text string) (Family, error) {
	s, err := readSpec(text)
	if err != nil {
		return Family{}, err
	}
	f, err := s.family()
	return f, s.explain(err)
}

// A spec is a model string in pieces.
type spec struct {
	text, name string
	settings   []setting
	marginal   marginalFamily
	vector     vectorFamily // zero for a one-dimensional name
}

func (s *spec) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("model %.200q: %w", s.text, err)
}

func splitSpec(text string) (*spec, error) {
	s := &spec{text: text}
	if len(text) > maxText {
		return nil, s.explain(fmt.Errorf("it is longer than %d characters", maxText))
	}
	name, rest, _ := strings.Cut(text, ":")
	s.name = strings.TrimSpace(name)
	for word := range strings.SplitSeq(rest, ",") {
		if strings.TrimSpace(word) == "" {
			continue
		}
		key, value, ok := strings.Cut(word, "=")
		if key = strings.TrimSpace(key); !ok {
			return nil, s.explain(fmt.Errorf("%.40q is not key=value (write name:key=value,key=value, with a point in decimals)", word))
		}
		if _, given := s.lookup(key); given {
			return nil, s.explain(fmt.Errorf("key %.40q is given twice", key))
		}
		s.settings = append(s.settings, setting{key, strings.TrimSpace(value)})
	}
	return s, nil
}

// readSpec finds the families that the string names, and checks its keys.
func readSpec(text string) (*spec, error) {
	s, err := splitSpec(text)
	if err != nil {
		return nil, err
	}
	var marginals, vectors, keys []string
	for _, f := range marginalFamilies {
		marginals = append(marginals, f.name)
	}
	for _, f := range vectorFamilies {
		vectors = append(vectors, f.name)
	}
	marginal, given := s.lookup("marginal")
	if i := slices.Index(vectors, s.name); i >= 0 {
		s.vector, keys = vectorFamilies[i], vectorFamilies[i].keys()
		if !given {
			marginal = "gamma"
		}
	} else if marginal = s.name; !slices.Contains(marginals, marginal) {
		return nil, s.explain(fmt.Errorf("unknown name %.40q: the names are %s", s.name, strings.Join(append(marginals, vectors...), ", ")))
	}
	i := slices.Index(marginals, marginal)
	if i < 0 {
		return nil, s.explain(fmt.Errorf("unknown marginal %.40q: the marginals are %s", marginal, strings.Join(marginals, ", ")))
	}
	s.marginal = marginalFamilies[i]
	for _, p := range s.marginal.parameters {
		keys = append(keys, p.key)
	}
	keys = append(keys, massParameter.key)
	for _, given := range s.settings {
		if !slices.Contains(keys, given.key) {
			subject := s.name
			if s.vector.name != "" {
				subject += " with marginal=" + marginal
			}
			return nil, s.explain(fmt.Errorf("unknown key %.40q: %s takes %s", given.key, subject, strings.Join(keys, ", ")))
		}
	}
	return s, nil
}

func (f vectorFamily) keys() []string {
	switch {
	case f.sized != nil:
		return []string{"sizes", "marginal"}
	case f.tuned != nil:
		return []string{"d", f.parameter.key, "marginal"}
	}
	return []string{"d", "marginal"}
}

func (s *spec) lookup(key string) (string, bool) {
	for _, given := range s.settings {
		if given.key == key {
			return given.value, true
		}
	}
	return "", false
}

// number reads a parameter. Its range is the constructor's to check.
func (s *spec) number(p parameter) (float64, error) {
	text, given := s.lookup(p.key)
	if !given {
		if text = p.fallback; text == "" {
			return 0, fmt.Errorf("%s is missing: give %s=VALUE, %s", p.key, p.key, p.allowed())
		}
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, fmt.Errorf("%s = %.40q is not a number %s", p.key, text, p.allowed())
	}
	return value, nil
}

func (s *spec) dim() (int, error) {
	d, err := s.number(dimParameter)
	if err != nil {
		return 0, err
	}
	if d != math.Trunc(d) {
		return 0, fmt.Errorf("d = %g is not a whole number %s", d, dimParameter.allowed())
	}
	return int(d), dimParameter.check(d)
}

func (s *spec) sizes() ([]int, error) {
	text, given := s.lookup("sizes")
	if !given {
		return nil, errors.New("sizes is missing: give the sizes of the blocks, as in sizes=2+2+3")
	}
	var sizes []int
	for word := range strings.SplitSeq(text, "+") {
		size, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil {
			return nil, fmt.Errorf("sizes = %.40q is not whole numbers joined by +, as in sizes=2+2+3", text)
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}

// base reads what every model has.
func (s *spec) base() (marginal Measure, dim int, mass float64, err error) {
	values := make([]float64, len(s.marginal.parameters))
	for i, p := range s.marginal.parameters {
		if values[i], err = s.number(p); err != nil {
			return
		}
	}
	if marginal, err = s.marginal.build(values); err != nil {
		return
	}
	if dim, err = s.dim(); err != nil {
		return
	}
	if mass, err = s.number(massParameter); err != nil {
		return
	}
	return marginal, dim, mass, massParameter.check(mass)
}

func (s *spec) model() (m Model, err error) {
	marginal, dim, mass, err := s.base()
	if err != nil {
		return Model{}, err
	}
	switch f := s.vector; {
	case f.fixed != nil:
		m, err = f.fixed(marginal, dim)
	case f.sized != nil:
		var sizes []int
		if sizes, err = s.sizes(); err == nil {
			m, err = f.sized(marginal, sizes)
		}
	case f.tuned != nil:
		var value float64
		if value, err = s.number(f.parameter); err == nil {
			m, err = f.tuned(marginal, dim, value)
		}
	default:
		m = Scalar(marginal)
	}
	if err != nil {
		return Model{}, err
	}
	return m.WithMass(mass)
}

func (s *spec) family() (Family, error) {
	f := s.vector
	if f.tuned == nil {
		var tuned []string
		for _, other := range vectorFamilies {
			if other.tuned != nil {
				tuned = append(tuned, fmt.Sprintf("%s (%s)", other.name, other.parameter.key))
			}
		}
		return Family{}, fmt.Errorf("%s has no dependence parameter to solve for; these have: %s", s.name, strings.Join(tuned, ", "))
	}
	if _, given := s.lookup(f.parameter.key); given {
		return Family{}, fmt.Errorf("%s is the parameter to solve for: leave it out", f.parameter.key)
	}
	marginal, dim, mass, err := s.base()
	if err != nil {
		return Family{}, err
	}
	family := Family{Key: f.parameter.key, Low: f.parameter.low, High: f.parameter.high}
	if f.least != nil {
		family.Low = f.least(marginal)
	}
	family.At = func(value float64) (Model, error) {
		m, err := f.tuned(marginal, dim, value)
		if err != nil {
			return Model{}, err
		}
		return m.WithMass(mass)
	}
	return family, nil
}
