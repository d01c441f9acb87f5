// Package dirichlet holds the numerics of compound vectors, whose jumps are a
// sum times symmetric Dirichlet shares: the shares, and the law of the sum.
package dirichlet

import (
	"math"

	"github.com/crvsim/crvsim/internal/cumul"
	"github.com/crvsim/crvsim/internal/lookup"
)

// Below this φ a gamma score can underflow, and shares come from log-scores.
const leastDirectPhi = 0.1

// Shares turns uniform numbers into Dirichlet(φ, …, φ) shares, through the
// tabulated quantile function of the gamma scores. It is safe for concurrent use.
type Shares struct {
	direct bool
	// Each half of the distribution has its own table, by distance from its end.
	score, logScore [2]*lookup.Table
}

// NewShares returns the shares for a concentration φ > 0.
func NewShares(phi float64) *Shares {
	// y is log(score/φ), stretched so that its spread is at least about 1.
	stretch := math.Sqrt(max(phi, 1))
	density := cumul.Density{Floor: 1e-40, Noise: 1e-15 * stretch, Log: func(y float64) float64 {
		return phi * (y/stretch - math.Expm1(y/stretch))
	}}
	s := &Shares{direct: phi >= leastDirectPhi}
	for half, table := range [2]*cumul.Table{density.Below(), density.Above()} {
		total := table.Total()
		logScore := func(u float64) float64 { return table.Invert(u*total) / stretch }
		s.logScore[half] = lookup.NewLog(logScore)
		s.score[half] = lookup.New(func(u float64) float64 { return math.Exp(logScore(u)) })
	}
	return s
}

// quantile picks the half by arithmetic, since a branch would be a coin toss.
func quantile(tables *[2]*lookup.Table, u float64) float64 {
	return tables[int(2*u)&1].At(min(u, 1-u))
}

// Split fills jump with the shares of size, one for each uniform in (0, 1).
func (s *Shares) Split(size float64, uniforms, jump []float64) {
	sum := 0.0
	if s.direct {
		for i, u := range uniforms {
			jump[i] = quantile(&s.score, u)
			sum += jump[i]
		}
	} else {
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
	largest := math.Inf(-1)
	for i, u := range uniforms {
		logScores[i] = quantile(&s.logScore, u)
		largest = max(largest, logScores[i])
	}
	for i := range logScores {
		logScores[i] -= largest
	}
}
