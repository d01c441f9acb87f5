package crv

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/crvsim/crvsim/crv/internal/location"
	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vec"
	"github.com/crvsim/crvsim/internal/vector"
)

var thinnedParameter = parameter{"keep", 0, 1, ""}

var thinnedFamily = vectorFamily{
	name: "thinned", parameters: []parameter{thinnedParameter}, tests: thinnedTests, build: oneParameter(Thinned),
}

// thinnedTests follows the binomial law of the number of keepers, which changes fastest near 0 and near dim.
func thinnedTests(_ location.Parameter, dim int, _ Measure) []location.TestFunction {
	d := float64(dim)
	return []location.TestFunction{
		location.Test(func(keep float64) float64 { return math.Pow(keep+1/d, -1) }),
		location.Test(func(keep float64) float64 { return math.Pow(keep+1/d, -4) }),
		location.Test(func(keep float64) float64 { return 1 + math.Pow(1-keep, d) + math.Pow(keep, d) }),
	}
}

// maxThinnedRays bounds the different sums that a thinned jump can have under unequal scales.
const maxThinnedRays = 4096

// Thinned returns the vector in which each coordinate keeps each jump of a shared
// measure with chance keep, independently. The shared measure is marginal/keep,
// and keep is the correlation. At keep = 0 the vector is independent.
func Thinned(marginal Measure, dim int, keep float64) (Model, error) {
	if err := thinnedParameter.check(keep); err != nil {
		return Model{}, err
	}
	return fromMarginal("thinned", marginal, dim, []syntax.Setting{thinnedParameter.setting(keep)}, func() []vector.Part {
		if keep < 1e-100 || keep == 1 {
			return additiveRays(marginal, dim, math.Round(keep))
		}
		return []vector.Part{vector.NewPart(newThinning(dim, keep), marginal).Times(1 / keep)}
	})
}

// keepOrDrop is the law of a coordinate that is the size with the chance keep, and otherwise 0.
type keepOrDrop struct{ keep float64 }

func (keepOrDrop) IsProportional() {}

func (l keepOrDrop) Moment(size float64, k int) float64 { return l.keep * math.Pow(size, float64(k)) }

func (l keepOrDrop) Exponent(lambda float64) func(size float64) float64 {
	return func(size float64) float64 { return -math.Log1p(l.keep * math.Expm1(-lambda*size)) }
}

func (l keepOrDrop) Quantiles(size float64, uniforms, values []float64) {
	l.choose(0, size, uniforms, values)
}

func (l keepOrDrop) LogQuantiles(logSize float64, uniforms, logValues []float64) {
	l.choose(math.Inf(-1), logSize, uniforms, logValues)
}

func (l keepOrDrop) choose(dropped, kept float64, uniforms, values []float64) {
	for i, u := range uniforms[:len(values)] {
		values[i] = dropped
		if 1-u <= l.keep {
			values[i] = kept
		}
	}
}

// thinning is the kernel of independent keepOrDrop coordinates. Its series leaves out the
// jumps that no coordinate keeps, which at a small keep are nearly all.
type thinning struct {
	kernel.Independent
	law  keepOrDrop
	some float64 // the chance that some coordinate keeps a jump
	// first is each place's chance to keep a jump that no earlier one has kept.
	first []float64
	// patterns lists the sets of keepers, if there are few.
	patterns func() keeperPatterns
}

func newThinning(dim int, keep float64) *thinning {
	some := func(n int) float64 { return -math.Expm1(float64(n) * math.Log1p(-keep)) }
	t := &thinning{law: keepOrDrop{keep}, some: some(dim), first: make([]float64, dim)}
	t.Independent = kernel.NewIndependent(kernel.Key{Family: "thinned", Parameters: syntax.Number(keep)}, dim, t.law)
	t.patterns = sync.OnceValue(t.listPatterns)
	for i := range t.first {
		t.first[i] = keep / some(dim-i)
	}
	t.first[dim-1] = 1
	return t
}

func (*thinning) IsRankedByMax() {}

func (t *thinning) Sizes(source Measure) Measure { return source.Times(t.some) }

func (t *thinning) Fill(_, size float64, uniforms, jump []float64) {
	first := t.firstKeeper(uniforms)
	clear(jump[:first])
	jump[first] = size
	t.law.Quantiles(size, uniforms[first+1:], jump[first+1:])
}

func (t *thinning) FillLog(_, logSize float64, uniforms, logJump []float64) {
	first := t.firstKeeper(uniforms)
	for i := range first {
		logJump[i] = math.Inf(-1)
	}
	logJump[first] = logSize
	t.law.LogQuantiles(logSize, uniforms[first+1:], logJump[first+1:])
}

// firstKeeper returns the first place that keeps a jump, given that one does.
func (t *thinning) firstKeeper(uniforms []float64) int {
	place := 0
	for 1-uniforms[place] > t.first[place] {
		place++
	}
	return place
}

func (t *thinning) PartialMoment(sizes Measure, k int) func(logSize float64) float64 {
	return kernel.ProportionalMoment(sizes, k, t.first[0])
}

func (t *thinning) CoordinateLaplace(logLambda float64) func(logSize float64) float64 {
	return func(logSize float64) float64 { return -t.first[0] * math.Expm1(-math.Exp(logSize+logLambda)) }
}

// binomial returns the chance that exactly j of n coordinates keep a jump, for each
// j. It is exact to rounding near the mode, from which it works outwards.
func (t *thinning) binomial(n int) []float64 {
	chances, odds := make([]float64, n+1), t.law.keep/(1-t.law.keep)
	mode := min(int(float64(n+1)*t.law.keep), n)
	chances[mode] = 1
	for j := mode; j < n; j++ {
		chances[j+1] = chances[j] * odds * float64(n-j) / float64(j+1)
	}
	for j := mode; j > 0; j-- {
		chances[j-1] = chances[j] / odds * float64(j) / float64(n-j+1)
	}
	sum := slice.Sum(chances)
	return slice.Map(chances, func(chance float64) float64 { return chance / sum })
}

func (t *thinning) KeepChances() []float64 {
	chances := slice.Map(t.binomial(len(t.first)), func(chance float64) float64 { return chance / t.some })
	chances[0] = 0
	return chances
}

func (t *thinning) Sum(source Measure, k int) (Measure, error) {
	return t.overSubsets(source, []float64{1}, []float64{float64(k)})
}

func (t *thinning) WeightedSum(source Measure, factors []float64) (Measure, error) {
	values, counts := slice.Tally(factors)
	return t.overSubsets(source, values, counts)
}

// overSubsets adds up a ray for each number of keepers among the places of each factor.
func (t *thinning) overSubsets(source Measure, factors, counts []float64) (Measure, error) {
	const negligibleChance = 1e-22
	type subset struct{ sum, chance float64 }
	subsets := []subset{{0, 1}}
	for k, factor := range factors {
		var longer []subset
		place := map[float64]int{}
		for j, chance := range t.binomial(int(counts[k])) {
			for _, s := range subsets {
				next := subset{s.sum + float64(j)*factor, s.chance * chance}
				if i, seen := place[next.sum]; seen {
					longer[i].chance += next.chance
				} else if next.chance > negligibleChance*t.some {
					place[next.sum], longer = len(longer), append(longer, next)
				}
			}
		}
		subsets = longer
		if len(subsets) > maxThinnedRays {
			return Measure{}, ErrNoTotal
		}
	}
	var rays []Measure
	for _, s := range subsets {
		if s.sum > 0 {
			rays = append(rays, source.Times(s.chance).Stretched(s.sum))
		}
	}
	return Measure{}.Plus(rays...), nil
}

// patternPlaces is the most places whose sets of keepers are listed.
const patternPlaces = 8

// keeperPatterns lets one uniform number choose among the sets of keepers, given by their bits.
type keeperPatterns struct {
	sets   *variate.Discrete
	scores [][patternPlaces]float64
}

func (t *thinning) listPatterns() keeperPatterns {
	dim, keep := t.Dim(), t.law.keep
	weights, scores := make([]float64, 1<<dim), make([][patternPlaces]float64, 1<<dim)
	for set := 1; set < len(weights); set++ {
		keepers := float64(bits.OnesCount(uint(set)))
		weights[set] = math.Pow(keep, keepers-1) * math.Pow(1-keep, float64(dim)-keepers)
		for place := range dim {
			scores[set][place] = float64(set >> place & 1)
		}
	}
	return keeperPatterns{variate.NewDiscrete(0, weights), scores}
}

func (t *thinning) FillScores(sizes, uniforms []float64, _ rand.Source, scores []float64) {
	dim := t.Dim()
	if dim > patternPlaces {
		t.fillFreely(uniforms, scores)
		return
	}
	patterns := t.patterns()
	for k, u := range uniforms[:len(sizes)] {
		pattern, rest := patterns.scores[patterns.sets.Quantile(u)], scores[k*dim:]
		if len(rest) >= patternPlaces {
			*(*[patternPlaces]float64)(rest) = pattern // the next jump overwrites the surplus
		} else {
			copy(rest, pattern[:])
		}
	}
}

// fillFreely lets every place choose for itself, and draws again the jumps that none keeps.
func (t *thinning) fillFreely(uniforms, scores []float64) {
	dim, keep := t.Dim(), t.law.keep
	vec.Below(scores, uniforms, keep)
	for at := 0; at < len(scores) && t.some < 1; at += dim {
		jump, own := scores[at:at+dim], uniforms[at:at+dim]
		if slices.Contains(jump, 1) {
			continue
		}
		for i, u := range own {
			own[i] = (u - keep) / (1 - keep) // uniform again
		}
		t.Fill(0, 1, own, jump)
	}
}
