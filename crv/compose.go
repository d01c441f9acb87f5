package crv

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/vector"
)

// maxParts bounds a model's parts, and maxScales the different factors in it.
const (
	maxParts  = 2000
	maxScales = 1000
)

var scaleParameter = parameter{syntax.ScaleKey, 1e-15, 1e15, "1"}

// A Term places a model on some coordinates of a larger vector.
type Term struct {
	Model Model
	// On lists the coordinates, counted from 0, that the model's own become; nil
	// keeps them. A model of one dimension is shared by all that are listed.
	On []int
	// Scale multiplies those coordinates: one factor for all, or one for each.
	Scale []float64
}

// Sum returns the sum of independent vectors of one dimension. Its Lévy measure
// is the sum of theirs, masses included (Lemma S6); its own Mass is 1.
func Sum(models ...Model) (Model, error) {
	for _, m := range models {
		if m.Dim() != models[0].Dim() {
			return Model{}, fmt.Errorf("cannot add vectors of dimensions %d and %d", models[0].Dim(), m.Dim())
		}
	}
	return Compose(slice.Map(models, func(m Model) Term { return Term{Model: m} })...)
}

// Compose returns the sum of independent terms. Its dimension is the highest
// coordinate that they occupy, and each lower one must be occupied too. The
// marginals may differ. Its own Mass is 1.
func Compose(terms ...Term) (Model, error) { return checked(compose(terms)) }

func compose(terms []Term) (Model, error) {
	if len(terms) == 0 {
		return Model{}, errors.New("a sum needs at least one model")
	}
	terms = slices.Clone(terms)
	var covered []bool
	var summands []syntax.Summand
	var factors []float64
	for k := range terms {
		t := &terms[k]
		if err := t.complete(); err != nil {
			return Model{}, err
		}
		covered = append(covered, make([]bool, max(0, slices.Max(t.On)+1-len(covered)))...)
		for _, i := range t.On {
			covered[i] = true
		}
		factors, _ = slice.Tally(append(factors, t.Scale...))
	}
	if i := slices.Index(covered, false); i >= 0 {
		return Model{}, fmt.Errorf("no term covers coordinate %d of %d: name it in an on= list", i+1, len(covered))
	}
	if len(factors) > maxScales {
		return Model{}, fmt.Errorf("there are %d different scales, and the limit is %d", len(factors), maxScales)
	}
	for _, t := range terms {
		summands = append(summands, t.summands(len(covered))...)
	}
	if slices.ContainsFunc(terms, func(t Term) bool { return !t.Model.Homogeneous() }) {
		return composeFields(len(covered), terms, summands)
	}
	var parts []vector.Part
	for _, t := range terms {
		parts = append(parts, t.parts()...)
	}
	return sumOf(len(covered), parts, summands)
}

func sumOf(dim int, parts []vector.Part, summands []syntax.Summand) (Model, error) {
	parts = vector.Merged(parts)
	if len(parts) > maxParts {
		return Model{}, fmt.Errorf("the model has %d parts, and the limit is %d", len(parts), maxParts)
	}
	return newModel(vector.New(dim, parts), summands), nil
}

// complete checks the term, and writes On and Scale out in full.
func (t *Term) complete() error {
	if t.Model.law.random() {
		return errRandomMassInSum
	}
	if err := t.Model.built(); err != nil {
		return err
	}
	dim := t.Model.Dim()
	if t.On == nil {
		t.On = slice.Range(0, dim)
	}
	if len(t.On) != dim && (dim > 1 || len(t.On) == 0) {
		return fmt.Errorf("on lists %d coordinates, and the term has %d", len(t.On), dim)
	}
	seen := map[int]bool{}
	for _, i := range t.On {
		if i < 0 || i >= MaxDim {
			return fmt.Errorf("on lists coordinate %d: it must be from 1 to %d", i+1, MaxDim)
		}
		if seen[i] {
			return fmt.Errorf("on lists coordinate %d twice", i+1)
		}
		seen[i] = true
	}
	switch len(t.Scale) {
	case 0:
		t.Scale = slices.Repeat([]float64{1}, len(t.On))
	case 1:
		t.Scale = slices.Repeat(t.Scale, len(t.On))
	case len(t.On):
	default:
		return fmt.Errorf("scale lists %d factors, and the term occupies %d coordinates: give one factor, or one for each",
			len(t.Scale), len(t.On))
	}
	t.On, t.Scale = slices.Clone(t.On), slices.Clone(t.Scale)
	return cmp.Or(scaleParameter.check(slices.Min(t.Scale)), scaleParameter.check(slices.Max(t.Scale)))
}

// moved returns where some of the model's own coordinates go, with their factors
// multiplied by the term's. Factors are nil for all 1.
func (t Term) moved(own []int, factors []float64) (to []int, scaled []float64) {
	for place, i := range own {
		first, last := i, i
		if t.Model.Dim() == 1 {
			last = len(t.On) - 1
		}
		for j := first; j <= last; j++ {
			to, scaled = append(to, t.On[j]), append(scaled, t.Scale[j])
			if factors != nil {
				scaled[len(scaled)-1] *= factors[place]
			}
		}
	}
	return to, scaled
}

func unlessOnes(factors []float64) []float64 {
	if factors[0] == 1 && slice.AllEqual(factors) {
		return nil
	}
	return factors
}

// summands returns the terms of the model's string in their new places, among dim coordinates.
func (t Term) summands(dim int) []syntax.Summand {
	return slice.Map(t.Model.summands, func(s syntax.Summand) syntax.Summand {
		on, factors := t.moved(s.Coordinates(), s.Scale)
		s.On, s.Scale = on, unlessOnes(factors)
		s.Mass *= t.Model.mass
		if s.Dim == dim && slices.IsSorted(s.On) {
			s.On = nil
		}
		return s
	})
}

// parts returns the model's parts in their new places. Groups whose factors
// now differ go to different parts.
func (t Term) parts() (placed []vector.Part) {
	for _, p := range t.Model.weighted(1) {
		first, byFactors := len(placed), map[string]int{}
		for _, group := range p.Groups {
			group, factors := inOrder(t.moved(group, p.Factors))
			key := fmt.Sprint(factors)
			if k, seen := byFactors[key]; seen {
				placed[k].Groups = append(placed[k].Groups, group)
				continue
			}
			byFactors[key] = len(placed)
			placed = append(placed, p.Placed(group, factors))
		}
		for _, p := range placed[first:] {
			slices.SortFunc(p.Groups, func(a, b []int) int { return cmp.Compare(a[0], b[0]) })
		}
	}
	return placed
}

// inOrder sorts a group with its factors, which an exchangeable law allows.
func inOrder(group []int, factors []float64) ([]int, []float64) {
	order := slice.Range(0, len(group))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(group[a], group[b]) })
	return slice.Map(order, func(k int) int { return group[k] }), slice.Map(order, func(k int) float64 { return factors[k] })
}
