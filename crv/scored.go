package crv

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/syntax"
)

// Scored returns the compound vector of Griffin and Leisen (2017) with the given
// directing measure: a jump is its size u times dim independent scores.
func Scored(directing Measure, dim int, scores Scores) (Model, error) {
	return checked(scored(directing, dim, scores))
}

func scored(directing Measure, dim int, scores Scores) (Model, error) {
	if scores.moment == nil {
		return Model{}, errors.New("the scores are empty; build them with GammaScores, BetaScores or LognormalScores")
	}
	settings := slices.Concat([]syntax.Setting{dimSetting(dim), {Key: scoresKey, Value: scores.name}}, scores.settings)
	return fromSizes(describe("scored", dim, settings, "directing", directing), directing, newScoring(scores, dim))
}

// scoredFamily completes the family of one law of scores, which is made from the values of its parameters.
func scoredFamily(f vectorFamily, law func(values []float64) (Scores, error)) vectorFamily {
	f.name, f.measureKey = "scored", "directing"
	f.build = func(directing Measure, dim int, values []float64) (Model, error) {
		scores, err := law(values)
		if err != nil {
			return Model{}, err
		}
		return scored(directing, dim, scores)
	}
	return f
}

// timesScore is the law of a coordinate that is the size times a score.
type timesScore struct{ scores Scores }

func (*timesScore) IsProportional() {}

func (l *timesScore) Moment(size float64, k int) float64 {
	return l.scores.moment(float64(k)) * math.Pow(size, float64(k))
}

func (l *timesScore) Exponent(lambda float64) func(size float64) float64 {
	exponent := l.scores.exponent
	return func(size float64) float64 { return exponent(lambda * size) }
}

func (l *timesScore) Quantiles(size float64, uniforms, values []float64) {
	l.scores.inverse().Quantiles(values, uniforms)
	for i := range values {
		values[i] *= size
	}
}

func (l *timesScore) LogQuantiles(logSize float64, uniforms, logValues []float64) {
	l.scores.inverse().LogQuantiles(logValues, uniforms)
	for i := range logValues {
		logValues[i] += logSize
	}
}

// scoring is the kernel of independent timesScore coordinates.
type scoring struct {
	kernel.Independent
	scores Scores
}

func newScoring(scores Scores, dim int) *scoring {
	key := kernel.Key{Family: "scored", Parameters: scores.key()}
	return &scoring{kernel.NewIndependent(key, dim, &timesScore{scores}), scores}
}

func (k *scoring) Sum(directing Measure, count int) (Measure, error) {
	return k.scores.sum(directing, slices.Repeat([]float64{1}, count))
}

func (k *scoring) WeightedSum(directing Measure, factors []float64) (Measure, error) {
	return k.scores.sum(directing, factors)
}

func (k *scoring) FillScores(_, uniforms []float64, _ rand.Source, scores []float64) {
	k.scores.inverse().ManyQuantiles(scores, uniforms)
}

// maxScoreFactors bounds the different factors in a sum of scores, each of which
// costs a convolution.
const maxScoreFactors = 64

// sum returns the measure of u·Σ factorsᵢ·Sᵢ, for u from the sizes.
func (s Scores) sum(sizes Measure, factors []float64) (Measure, error) {
	values, counts := slice.Tally(factors)
	if len(values) > maxScoreFactors {
		return Measure{}, ErrNoTotal
	}
	product := s.product(values, counts)
	return levy.MapShapes(sizes, func(directing *levy.Shape) (Measure, error) {
		image, err := product(directing)
		if err != nil {
			return Measure{}, err
		}
		if directing.Key != "" {
			image.Key = fmt.Sprint("scored ", s.key(), values, counts, directing.Key)
		}
		image.InfiniteActivity = directing.InfiniteActivity
		image.WholeMoment = func(order int) float64 {
			return directing.Moment(float64(order)) * s.sumMoment(values, counts, order)
		}
		if len(factors) == 1 {
			image.RealMoment = func(order float64) float64 { return directing.Moment(order) * s.moment(order) }
		}
		// The table's second moment is known by another route.
		if miss := image.Below(2).Total()/image.WholeMoment(2) - 1; math.Abs(miss) > 1e-9+10*image.Density.Noise {
			return Measure{}, fmt.Errorf("the Lévy measure of these scores and this directing measure cannot be tabulated: "+
				"its variance would be off by %.1g", miss)
		}
		return levy.New(image, 1, 1), nil
	})
}

// sumMoment returns a whole moment of Σ factorsᵢ·Sᵢ, by the binomial theorem.
func (s Scores) sumMoment(factors, counts []float64, order int) float64 {
	plus := func(a, b []float64) []float64 {
		sum := make([]float64, order+1)
		for n := range sum {
			for k, choices := 0, 1.0; k <= n; k, choices = k+1, choices*float64(n-k)/float64(k+1) {
				sum[n] += choices * a[k] * b[n-k]
			}
		}
		return sum
	}
	return weightedSum(factors, counts, func(factor float64) []float64 {
		moments := make([]float64, order+1)
		for k := range moments {
			moments[k] = math.Pow(factor, float64(k)) * s.moment(float64(k))
		}
		return moments
	}, plus)[order]
}

// weightedSum adds up counts[k] independent copies of one(factors[k]), by doubling.
func weightedSum[Law any](factors, counts []float64, one func(factor float64) Law, plus func(a, b Law) Law) (sum Law) {
	started := false
	for k, factor := range factors {
		copies := one(factor)
		for count := int(counts[k]); count > 0; count /= 2 {
			if count%2 == 1 && started {
				sum = plus(sum, copies)
			} else if count%2 == 1 {
				sum, started = copies, true
			}
			if count > 1 {
				copies = plus(copies, copies)
			}
		}
	}
	return sum
}
