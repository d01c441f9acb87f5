package dirichlet

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/variate"
)

// Below this φ the scores' table is too steep, and shares come from log-scores.
const leastDirectPhi = 0.01

// Shares turns uniform numbers into Dirichlet(φ, …, φ) shares, which are gamma
// scores over their sum. It is safe for concurrent use.
type Shares struct {
	direct bool
	score  *variate.Gamma
}

// NewShares returns the shares for a concentration φ > 0.
func NewShares(phi float64) *Shares {
	return &Shares{direct: phi >= leastDirectPhi, score: variate.NewGamma(phi)}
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
	if sum < 1e-100 { // the scores may have underflowed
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
