package crv

import (
	"math"
)

var thinnedParameter = parameter{"keep", 0, 1, ""}

// maxThinnedRays bounds the different sums that a thinned jump can have under unequal scales.
const maxThinnedRays = 4096

// Thinned returns the vector in which each coordinate keeps each jump of a shared
// measure with chance keep, independently. The shared measure is marginal/keep,
// and keep is the correlation. At keep = 0 the vector is independent.
func Thinned(marginal Measure, dim int, keep float64) (Model, error) {
	if err := thinnedParameter.check(keep); err != nil {
		return Model{}, err
	}
	return fromMarginal("thinned", marginal, dim, []setting{thinnedParameter.setting(keep)}, func() []summand {
		if keep < 1e-100 || keep == 1 {
			return additiveRays(marginal, dim, math.Round(keep))
		}
		t := newThinning(dim, keep)
		r := kernelRule("thinned", digits(keep), dim, t, traits{proportional: true, kept: t.kept(), fillLog: t.fillLog, fillScores: t.scoreFiller(), weightedSum: t.weightedSum})
		return []summand{newSummand(r, marginal, t.some/keep, consecutive(0, 1, dim))}
	})
}

// thinning is the kernel of the jumps that at least one coordinate keeps.
type thinning struct {
	keep float64
	some float64 // the chance that some coordinate keeps a jump
	// first is each place's chance to keep a jump that no earlier one has kept.
	first []float64
}

func newThinning(dim int, keep float64) thinning {
	some := func(n int) float64 { return -math.Expm1(float64(n) * math.Log1p(-keep)) }
	t := thinning{keep: keep, some: some(dim), first: make([]float64, dim)}
	for i := range t.first {
		t.first[i] = keep / some(dim-i)
	}
	t.first[dim-1] = 1
	return t
}

func (t thinning) Uniforms() int { return len(t.first) }

func (t thinning) Fill(size float64, uniforms, jump []float64) { t.choose(0, size, uniforms, jump) }

func (t thinning) fillLog(logSize float64, uniforms, logJump []float64) {
	t.choose(math.Inf(-1), logSize, uniforms, logJump)
}

func (t thinning) choose(dropped, kept float64, uniforms, jump []float64) {
	found := false
	for i, u := range uniforms[:len(jump)] {
		chance := t.keep
		if !found {
			chance = t.first[i]
		}
		if jump[i] = dropped; 1-u <= chance {
			jump[i], found = kept, true
		}
	}
}

// binomial returns the chance that exactly j of n coordinates keep a jump, for each
// j. It is exact to rounding near the mode, from which it works outwards.
func (t thinning) binomial(n int) []float64 {
	chances, odds := make([]float64, n+1), t.keep/(1-t.keep)
	mode := min(int(float64(n+1)*t.keep), n)
	chances[mode] = 1
	for j := mode; j < n; j++ {
		chances[j+1] = chances[j] * odds * float64(n-j) / float64(j+1)
	}
	for j := mode; j > 0; j-- {
		chances[j-1] = chances[j] / odds * float64(j) / float64(n-j+1)
	}
	sum := total(chances)
	return mapped(chances, func(chance float64) float64 { return chance / sum })
}

func (t thinning) kept() []float64 {
	chances := mapped(t.binomial(len(t.first)), func(chance float64) float64 { return chance / t.some })
	chances[0] = 0
	return chances
}

func (t thinning) Sum(sizes Measure, k int) (Measure, error) {
	return t.overSubsets(sizes, []float64{1}, []float64{float64(k)})
}

func (t thinning) weightedSum(sizes Measure, factors []float64) (Measure, error) {
	values, counts := distinct(factors)
	return t.overSubsets(sizes, values, counts)
}

// overSubsets adds up a ray for each number of keepers among the places of each factor.
func (t thinning) overSubsets(sizes Measure, factors, counts []float64) (Measure, error) {
	type subset struct{ reach, chance float64 }
	subsets := []subset{{0, 1 / t.some}}
	for k, factor := range factors {
		var longer []subset
		place := map[float64]int{}
		for j, chance := range t.binomial(int(counts[k])) {
			for _, s := range subsets {
				next := subset{s.reach + float64(j)*factor, s.chance * chance}
				if i, seen := place[next.reach]; seen {
					longer[i].chance += next.chance
				} else if next.chance > 1e-22 {
					place[next.reach], longer = len(longer), append(longer, next)
				}
			}
		}
		if subsets = longer; len(subsets) > maxThinnedRays {
			return Measure{}, ErrNoTotal
		}
	}
	var rays []Measure
	for _, s := range subsets {
		if s.reach > 0 {
			rays = append(rays, sizes.Times(s.chance).Stretched(s.reach))
		}
	}
	return Measure{}.Plus(rays...), nil
}

func (t thinning) Moment(size float64, powers []int) float64 {
	moment := 1 / t.some
	for _, power := range powers {
		moment *= t.keep * math.Pow(size, float64(power))
	}
	return moment
}

func (t thinning) Laplace(lambda []float64) func(size float64) float64 {
	all := independentLaplace(lambda, func(rate float64) float64 { return -math.Log1p(t.keep * math.Expm1(-rate)) })
	return func(size float64) float64 { return all(size) / t.some }
}

// independentLaplace is Kernel.Laplace for independent scores S, whose exponent
// gives −log E exp(−rate·S).
func independentLaplace(lambda []float64, exponent func(rate float64) float64) func(size float64) float64 {
	rates, counts := distinct(lambda)
	return func(size float64) float64 {
		sum := 0.0
		for i, rate := range rates {
			sum += counts[i] * exponent(rate*size)
		}
		return -math.Expm1(-sum)
	}
}
