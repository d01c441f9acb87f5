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
const leastSum = 1e-100

// Shares turns uniform numbers into Dirichlet(φ, …, φ) shares, which are gamma
// scores over their sum. It is safe for concurrent use.
type Shares struct {
	direct bool
	score  *variate.Inverse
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
		sum = total(jump)
	}
	if sum < leastSum {
		sum = 0
		s.relativeLogScores(uniforms, jump)
		for i, logScore := range jump {
			jump[i] = math.Exp(logScore)
			sum += jump[i]
		}
	}
	variate.Scale(jump, size/sum)
}

// SplitMany is Split for many sizes, with the shares of each in turn.
func (s *Shares) SplitMany(sizes, uniforms []float64, _ rand.Source, jumps []float64) {
	dim := len(uniforms) / len(sizes)
	if s.direct {
		s.score.ManyQuantiles(jumps, uniforms)
	}
	for k, size := range sizes {
		jump := jumps[k*dim:][:dim]
		if sum := total(jump); s.direct && sum >= leastSum {
			variate.Scale(jump, size/sum)
		} else {
			s.Split(size, uniforms[k*dim:][:dim], jump)
		}
	}
}

// total adds in four chains, so as not to wait for each sum.
func total(values []float64) float64 {
	var a, b, c, d float64
	for ; len(values) >= 4; values = values[4:] {
		a, b, c, d = a+values[0], b+values[1], c+values[2], d+values[3]
	}
	for _, value := range values {
		a += value
	}
	return a + b + (c + d)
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
