package dirichlet

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/variate"
	"gonum.org/v1/gonum/floats"
)

// Below this φ the scores' table is too steep, and shares come from log-scores.
const leastDirectPhi = 0.01

// Scores with a sum below this may have underflowed.
const leastSum = 1e-200

// From this dimension on, a vector loop sums the scores faster than a plain one.
const leastVectorDim = 12

// Shares turns uniform numbers into Dirichlet(φ, …, φ) shares, which are gamma
// scores over their sum. It is safe for concurrent use.
type Shares struct {
	phi    float64
	direct bool
	score  *variate.Inverse
}

// NewShares returns the shares for a concentration φ > 0.
func NewShares(phi float64) *Shares {
	return &Shares{phi: phi, direct: phi >= leastDirectPhi, score: variate.NewGamma(phi)}
}

// Split fills jump with the shares of size, one for each uniform in (0, 1).
func (s *Shares) Split(size float64, uniforms, jump []float64) {
	sum := 0.0
	if s.direct {
		s.score.Quantiles(jump, uniforms)
		for _, score := range jump {
			sum += score
		}
	}
	if sum < leastSum {
		sum = 0
		s.relativeLogScores(uniforms, jump)
		for i, logScore := range jump {
			jump[i] = math.Exp(logScore)
			sum += jump[i]
		}
	}
	size /= sum
	for i := range jump {
		jump[i] *= size
	}
}

// ManySplitter returns Split for many sizes, but for its last product: it gives the
// scores of each size in turn, and divides the size by their sum. It falls back on Split if
// so many scores may underflow together: each is below leastSum with a chance near leastSum^φ.
func (s *Shares) ManySplitter(dim int) func(sizes, uniforms []float64, _ rand.Source, scores []float64) {
	if !s.direct || math.Pow(leastSum, s.phi*float64(dim)) > 1e-18 {
		return func(sizes, uniforms []float64, _ rand.Source, scores []float64) {
			for k, size := range sizes {
				s.Split(size, uniforms[k*dim:][:dim], scores[k*dim:][:dim])
				sizes[k] = 1
			}
		}
	}
	// gonum's vector loop for a sum goes by where the slice lies in memory, and that for a product does not.
	ones := slices.Repeat([]float64{1}, dim)
	return func(sizes, uniforms []float64, _ rand.Source, scores []float64) {
		s.score.ManyQuantiles(scores, uniforms)
		for k := range sizes {
			sum, own := 0.0, scores[k*dim:][:dim]
			if dim >= leastVectorDim {
				sum = floats.Dot(own, ones)
			} else {
				for _, score := range own {
					sum += score
				}
			}
			sizes[k] /= sum
		}
	}
}

// SplitLog is Split for the logarithms of the size and of its shares.
func (s *Shares) SplitLog(logSize float64, uniforms, logJump []float64) {
	s.relativeLogScores(uniforms, logJump)
	sum := 0.0
	for _, logScore := range logJump {
		sum += math.Exp(logScore)
	}
	logSize -= math.Log(sum)
	for i := range logJump {
		logJump[i] += logSize
	}
}

// relativeLogScores gives the log-scores less the largest of them.
func (s *Shares) relativeLogScores(uniforms, logScores []float64) {
	s.score.LogQuantiles(logScores, uniforms)
	largest := slices.Max(logScores)
	for i := range logScores {
		logScores[i] -= largest
	}
}
