package crv

import (
	"errors"
	"fmt"
	"math"
	"slices"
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
	k := scoring{scores, dim}
	settings := slices.Concat([]setting{dimSetting(dim), {"scores", scores.name}}, scores.settings)
	r := kernelRule("scored", scores.key(), dim, k, traits{proportional: true, fillLog: k.fillLog, fillScores: k.fillScores, weightedSum: scores.sum})
	return fromSizes(newPhrase("scored", dim, settings, "directing", directing), directing, r)
}

// scoring is the kernel of independent scores.
type scoring struct {
	scores Scores
	dim    int
}

func (k scoring) Uniforms() int { return k.dim }

func (k scoring) Fill(size float64, uniforms, jump []float64) {
	k.scores.inverse().Quantiles(jump, uniforms)
	for i := range jump {
		jump[i] *= size
	}
}

func (k scoring) fillLog(logSize float64, uniforms, logJump []float64) {
	k.scores.inverse().LogQuantiles(logJump, uniforms)
	for i := range logJump {
		logJump[i] += logSize
	}
}

func (k scoring) Sum(sizes Measure, count int) (Measure, error) {
	return k.scores.sum(sizes, slices.Repeat([]float64{1}, count))
}

func (k scoring) Moment(size float64, powers []int) float64 {
	moment := 1.0
	for _, power := range powers {
		moment *= k.scores.moment(float64(power)) * math.Pow(size, float64(power))
	}
	return moment
}

func (k scoring) Laplace(lambda []float64) func(size float64) float64 {
	return independentLaplace(lambda, k.scores.exponent)
}

// maxScoreFactors bounds the different factors in a sum of scores, each of which
// costs a convolution.
const maxScoreFactors = 64

// sum returns the measure of u·Σ factorsᵢ·Sᵢ, for u from the sizes.
func (s Scores) sum(sizes Measure, factors []float64) (Measure, error) {
	values, counts := distinct(factors)
	if len(values) > maxScoreFactors {
		return Measure{}, ErrNoTotal
	}
	product := s.product(values, counts)
	return sizes.byShape(func(directing *shape) (Measure, error) {
		image, err := product(directing)
		if err != nil {
			return Measure{}, err
		}
		if directing.key != "" {
			image.key = fmt.Sprint("scored ", s.key(), values, counts, directing.key)
		}
		image.endless = directing.endless
		image.moment = func(order int) float64 {
			return directing.fullMoment(float64(order)) * s.sumMoment(values, counts, order)
		}
		if len(factors) == 1 {
			image.realMoment = func(order float64) float64 { return directing.fullMoment(order) * s.moment(order) }
		}
		// The table's second moment is known by another route.
		if miss := image.below(2).Total()/image.moment(2) - 1; math.Abs(miss) > 1e-9+10*image.density.Noise {
			return Measure{}, fmt.Errorf("the Lévy measure of these scores and this directing measure cannot be tabulated: its variance would be off by %.1g", miss)
		}
		return newMeasure(image, 1, 1), nil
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
