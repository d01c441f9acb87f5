package crv

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var additiveParameter = parameter{"z", 0, 1, ""}

// Independent returns the vector of dim independent coordinates.
func Independent(marginal Measure, dim int) (Model, error) {
	return newModel(fmt.Sprintf("independent:d=%d", dim), marginal, dim,
		func() dependence { return additiveRays(marginal, dim, 0) })
}

// Comonotone returns the completely dependent vector: dim equal coordinates.
func Comonotone(marginal Measure, dim int) (Model, error) {
	return newModel(fmt.Sprintf("comonotone:d=%d", dim), marginal, dim,
		func() dependence { return additiveRays(marginal, dim, 1) })
}

// Additive returns the vector with Lévy measure z·ν^co + (1−z)·ν^⊥: each
// coordinate is a shared part plus one of its own. z is the correlation.
func Additive(marginal Measure, dim int, z float64) (Model, error) {
	if err := additiveParameter.check(z); err != nil {
		return Model{}, err
	}
	return newModel(fmt.Sprintf("additive:d=%d,%s", dim, additiveParameter.setting(z)), marginal, dim,
		func() dependence { return additiveRays(marginal, dim, z) })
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
	return newModel("blocks:sizes="+strings.Join(words, "+"), marginal, dim, func() dependence {
		r, first := rays{marginal: marginal, dim: dim}, 0
		for _, size := range sizes {
			r.add(1, consecutive(first, 1, size))
			first += size
		}
		return r
	})
}

// rays is a weighted sum of measures, each the marginal on a ray s·1_G.
type rays struct {
	marginal Measure
	dim      int
	bundles  []bundle
}

// A bundle holds the rays of one weight whose groups G have one length.
type bundle struct {
	weight float64
	groups [][]int // runs of consecutive coordinates, in increasing order
}

func (b bundle) length() float64 { return float64(len(b.groups[0])) }

func additiveRays(marginal Measure, dim int, z float64) rays {
	r := rays{marginal: marginal, dim: dim}
	r.add(z, consecutive(0, 1, dim))
	r.add(1-z, consecutive(0, dim, 1))
	return r
}

func (r *rays) add(weight float64, groups [][]int) {
	i := slices.IndexFunc(r.bundles, func(b bundle) bool { return b.weight == weight && len(b.groups[0]) == len(groups[0]) })
	if i >= 0 {
		r.bundles[i].groups = append(r.bundles[i].groups, groups...)
	} else if weight > 0 {
		r.bundles = append(r.bundles, bundle{weight, groups})
	}
}

func (r rays) parts() (parts []Part) {
	for _, b := range r.bundles {
		parts = append(parts, Part{Size: r.marginal.Times(b.weight), Groups: b.groups, Reach: b.length(), ExactReach: true})
	}
	return parts
}

func (r rays) total() (total Measure, _ error) {
	for _, b := range r.bundles {
		total = total.Plus(r.marginal.Times(b.weight * float64(len(b.groups))).Stretched(b.length()))
	}
	return total, nil
}

func (r rays) laplaceExponent(lambda []float64) float64 {
	known := map[float64]float64{0: 0} // the marginal's exponent may be a quadrature
	total := 0.0
	for _, b := range r.bundles {
		for _, group := range b.groups {
			rate := 0.0
			for _, i := range group {
				rate += lambda[i]
			}
			if _, ok := known[rate]; !ok {
				known[rate] = r.marginal.LaplaceExponent(rate)
			}
			total += b.weight * known[rate]
		}
	}
	return total
}

func (r rays) covariance(i, j int) float64 {
	i, j = min(i, j), max(i, j)
	shared := 0.0
	for _, b := range r.bundles {
		// The first group that ends at or after j holds both if it starts by i.
		g, _ := slices.BinarySearchFunc(b.groups, j, func(group []int, j int) int { return group[len(group)-1] - j })
		if g < len(b.groups) && b.groups[g][0] <= i {
			shared += b.weight
		}
	}
	return r.marginal.Times(shared).Moment(2)
}

// offDiagonal integrates the jumps' distance from the diagonal to the power 2
// or 4. On a ray, ‖s − s̄·1‖² = s²·|G|·(1 − |G|/d).
func (r rays) offDiagonal(power int) float64 {
	weight := 0.0
	for _, b := range r.bundles {
		factor := b.length() * (float64(r.dim) - b.length()) / float64(r.dim)
		if power == 4 {
			factor *= factor
		}
		weight += b.weight * float64(len(b.groups)) * factor
	}
	return r.marginal.Times(weight).Moment(float64(power))
}

func (r rays) scatter() float64         { return r.offDiagonal(2) }
func (r rays) scatterVariance() float64 { return r.offDiagonal(4) }
