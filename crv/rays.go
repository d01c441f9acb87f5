package crv

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var additiveParameter = parameter{"z", 0, 1, ""}

// Scalar returns the one-dimensional model, a completely random measure. For a
// measure with no jumps it is the zero Model.
func Scalar(marginal Measure) Model {
	m, _ := newModel(newPhrase("", 1, nil, "", marginal), marginal, nil)
	return m
}

// Independent returns the vector of dim independent coordinates.
func Independent(marginal Measure, dim int) (Model, error) {
	return fromMarginal("independent", marginal, dim, nil, func() []summand { return additiveRays(marginal, dim, 0) })
}

// Comonotone returns the completely dependent vector: dim equal coordinates.
func Comonotone(marginal Measure, dim int) (Model, error) {
	return fromMarginal("comonotone", marginal, dim, nil, func() []summand { return additiveRays(marginal, dim, 1) })
}

// Additive returns the vector with Lévy measure z·ν^co + (1−z)·ν^⊥: each
// coordinate is a shared part plus one of its own. z is the correlation.
func Additive(marginal Measure, dim int, z float64) (Model, error) {
	if err := additiveParameter.check(z); err != nil {
		return Model{}, err
	}
	return fromMarginal("additive", marginal, dim, []setting{additiveParameter.setting(z)},
		func() []summand { return additiveRays(marginal, dim, z) })
}

// Blocks returns the vector of independent blocks of equal coordinates, with
// the given sizes in order.
func Blocks(marginal Measure, sizes []int) (Model, error) {
	if len(sizes) == 0 {
		return Model{}, errors.New("blocks needs at least one size")
	}
	dim, words := 0, make([]string, len(sizes))
	for i, size := range sizes {
		if size < 1 || size > MaxDim {
			return Model{}, fmt.Errorf("block size %d is out of range: it must be from 1 to %d", size, MaxDim)
		}
		dim += size
		words[i] = strconv.Itoa(size)
	}
	p := newPhrase("blocks", dim, []setting{{"sizes", strings.Join(words, "+")}}, "marginal", marginal)
	return newModel(p, marginal, func() (blocks []summand) {
		first := 0
		for _, size := range sizes {
			group := consecutive(first, 1, size)
			if i := slices.IndexFunc(blocks, func(s summand) bool { return s.length() == size }); i >= 0 {
				blocks[i].groups = append(blocks[i].groups, group...)
			} else {
				blocks = append(blocks, onRays(marginal, 1, group))
			}
			first += size
		}
		return blocks
	})
}

func additiveRays(marginal Measure, dim int, z float64) (summands []summand) {
	if z > 0 {
		summands = append(summands, onRays(marginal, z, consecutive(0, 1, dim)))
	}
	if z < 1 {
		summands = append(summands, onRays(marginal, 1-z, consecutive(0, dim, 1)))
	}
	return summands
}

const rayKind = "ray"

// onRays returns the summand whose jumps are a size times the indicator of a group.
func onRays(sizes Measure, weight float64, groups [][]int) summand {
	length := len(groups[0])
	return newSummand(rule{kind: rayKind, bind: func(sizes Measure) law { return ray{sizes, length} }}, sizes, weight, groups)
}

// On a ray every coordinate of the group equals the size.
type ray struct {
	sizes  Measure
	length int
}

func (r ray) marginal() (Measure, error) { return r.sizes, nil }
func (r ray) product() float64           { return r.sizes.Moment(2) }
func (r ray) scatter() float64           { return 0 }
func (r ray) scatterVariance() float64   { return 0 }

func (r ray) sum(factors []float64) (Measure, error) {
	if factors == nil {
		return r.sizes.Stretched(float64(r.length)), nil
	}
	return r.sizes.Stretched(total(factors)), nil
}

func (r ray) laplaceExponent(lambda []float64) float64 { return r.sizes.LaplaceExponent(total(lambda)) }

func (r ray) series() series {
	kept := make([]float64, r.length+1)
	kept[r.length] = 1
	return series{sizes: r.sizes, reach: float64(r.length), exactReach: true, pools: true, kept: kept}
}
