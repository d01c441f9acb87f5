package dirichlet

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/variate"
)

// Below this φ the scores' table is too steep, and shares come from log-scores.
const leastDirectPhi = 0.01

// Scores with a sum below this may have underflowed.
const leastSum = 1e-200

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

// CanSplitMany reports whether so many scores underflow together too seldom to
// matter: each is below leastSum with a chance near leastSum^φ.
func (s *Shares) CanSplitMany(dim int) bool {
	return s.direct && math.Pow(leastSum, s.phi*float64(dim)) < 1e-18
}

// SplitMany is Split for many sizes, if CanSplitMany, but for its last product: it
// gives the scores of each size in turn, and divides the size by their sum.
func (s *Shares) SplitMany(sizes, uniforms []float64, _ rand.Source, scores []float64) {
	s.score.ManyQuantiles(scores, uniforms)
	dim := len(scores) / len(sizes)
	for k := range sizes {
		// In four chains, so as not to wait for each sum.
		var a, b, c, d float64
		own := scores[k*dim:][:dim]
		for ; len(own) > 4; own = own[4:] {
			a, b, c, d = a+own[0], b+own[1], c+own[2], d+own[3]
		}
		for _, score := range own {
			a += score
		}
		sizes[k] /= a + b + (c + d)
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
