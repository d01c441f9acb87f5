package crv

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/vector"
)

// The families whose jumps lie on rays: each is shared equally by a group of coordinates.
var (
	independentFamily = vectorFamily{name: "independent", build: noParameter(Independent)}
	comonotoneFamily  = vectorFamily{name: "comonotone", build: noParameter(Comonotone)}
	additiveFamily    = vectorFamily{name: "additive", parameters: []parameter{additiveParameter}, build: oneParameter(Additive)}
	blocksFamily      = vectorFamily{name: "blocks", sized: Blocks}

	additiveParameter = parameter{"z", 0, 1, ""}
)

// Scalar returns the one-dimensional model, a completely random measure. For a
// measure with no jumps it is the zero Model.
func Scalar(marginal Measure) Model {
	m, _ := withMarginal(describeMeasure(marginal), marginal, nil)
	return m
}

// Independent returns the vector of dim independent coordinates.
func Independent(marginal Measure, dim int) (Model, error) {
	return fromMarginal("independent", marginal, dim, nil, func() []vector.Part { return additiveRays(marginal, dim, 0) })
}

// Comonotone returns the completely dependent vector: dim equal coordinates.
func Comonotone(marginal Measure, dim int) (Model, error) {
	return fromMarginal("comonotone", marginal, dim, nil, func() []vector.Part { return additiveRays(marginal, dim, 1) })
}

// Additive returns the vector with Lévy measure z·ν^co + (1−z)·ν^⊥: each
// coordinate is a shared part plus one of its own. z is the correlation.
func Additive(marginal Measure, dim int, z float64) (Model, error) {
	if err := additiveParameter.check(z); err != nil {
		return Model{}, err
	}
	return fromMarginal("additive", marginal, dim, []syntax.Setting{additiveParameter.setting(z)},
		func() []vector.Part { return additiveRays(marginal, dim, z) })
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
	p := describe("blocks", dim, []syntax.Setting{{Key: sizesKey, Value: strings.Join(words, "+")}}, marginalKey, marginal)
	return withMarginal(p, marginal, func() (blocks []vector.Part) {
		first := 0
		for _, size := range sizes {
			group := consecutive(first, 1, size)
			if i := slices.IndexFunc(blocks, func(s vector.Part) bool { return s.Places() == size }); i >= 0 {
				blocks[i].Groups = append(blocks[i].Groups, group...)
			} else {
				blocks = append(blocks, vector.OnRays(marginal, 1, group))
			}
			first += size
		}
		return blocks
	})
}

func additiveRays(marginal Measure, dim int, z float64) (parts []vector.Part) {
	if z > 0 {
		parts = append(parts, vector.OnRays(marginal, z, consecutive(0, 1, dim)))
	}
	if z < 1 {
		parts = append(parts, vector.OnRays(marginal, 1-z, consecutive(0, dim, 1)))
	}
	return parts
}

// consecutive returns count groups of the given length, from coordinate first on.
func consecutive(first, count, length int) [][]int {
	return slices.AppendSeq(make([][]int, 0, count), slices.Chunk(slice.Range(first, count*length), length))
}
