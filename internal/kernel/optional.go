package kernel

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/levy"
)

// A Deterministic kernel makes every coordinate equal to the size: its jumps lie on a ray.
type Deterministic interface{ IsDeterministic() }

// The size of a jump of a RankedByMax kernel is its largest coordinate.
type RankedByMax interface{ IsRankedByMax() }

// The size of a jump of a RankedBySum kernel is the sum of its coordinates.
type RankedBySum interface{ IsRankedBySum() }

// A Convolution kernel is closed under convolution: two jumps add up to the law of one
// jump with the sum of their sizes. So a total needs one Fill only.
type Convolution interface {
	// PerSize returns the mean and the variance that a unit of size gives a coordinate.
	PerSize() (mean, variance float64)
}

// Each coordinate of a Thinning kernel's jump is 0 or the size.
type Thinning interface {
	// KeepChances returns the chance that exactly k are the size, for k from 0 to Dim.
	// Callers must not change it.
	KeepChances() []float64
}

// A BatchFiller makes many jumps faster than Fill does, with the same law.
type BatchFiller interface {
	// FillScores leaves the last products to the caller: coordinate j of jump k is
	// sizes[k]·scores[k·Dim+j], where the sizes may have changed. It takes Uniforms numbers
	// for each jump, which it may overwrite, and may draw more from the source.
	FillScores(sizes, uniforms []float64, source rand.Source, scores []float64)
}

// A LogDrawer makes the logarithms of a jump faster than FillLog does, with the same law.
type LogDrawer interface {
	DrawLog(logSize float64, random *rand.Rand, logJump []float64)
}

// A WeightedSummer has the law of the sum under unequal scales.
type WeightedSummer interface {
	// WeightedSum returns the Lévy measure of Σ factorsᵢ·sᵢ, or ErrNoSum.
	WeightedSum(source levy.Measure, factors []float64) (levy.Measure, error)
}

// ErrNoSum says that the law of the sum of a jump's coordinates is not computed.
var ErrNoSum = errors.New("the sum of a jump's coordinates has no computed law under unequal scales, " +
	"unless the term is on rays, or is compound, scored or thinned with few different scales")

// A Transformer has the Laplace transform of one coordinate, given the size of its jump.
// Every kernel is this or a Copula.
type Transformer interface {
	// CoordinateLaplace returns 1 − E exp(−λ·s₁) as a function of the logarithm of the
	// size. Both logarithms may lie far outside the range of float64.
	CoordinateLaplace(logLambda float64) func(logSize float64) float64
}

// A Copula kernel is a Lévy copula, which is made for one source: the marginal. Unlike
// other kernels, it does not turn a sum of sources into the sum of their measures.
type Copula interface {
	LevelGap() LevelGap
}

// A LevelGap is the law of one coordinate of a jump under a Lévy copula. If the jump
// arrives at the time t, the coordinate is the size that arrives at t·exp(G), where the
// gap G ≥ 0 is independent of t.
type LevelGap struct {
	// Atom is the chance that G is 0, and Density gives the rest of its law.
	Atom    float64
	Density func(gap float64) float64
	// Rate is that of the density's exponential tail.
	Rate float64
}

// The tiniest sizes of a Reorderer still make a large jump now and then.
type Reorderer interface {
	// RareBelow returns the size below which at most one jump in a thousand is large.
	RareBelow() float64
	// LargestFirst returns another kernel of the same Lévy measure, made for this source, in
	// which a small size makes a small jump. Its sizes suit integrals of the given order, and
	// the source must have that moment.
	LargestFirst(source levy.Measure, order int) Kernel
}

// In an Exchanger's jump, exchanging two neighbouring uniforms only permutes some coordinates.
// Callers use that to stratify the jumps, so an exception costs them precision but not the law.
type Exchanger interface {
	// Exchanged returns the coordinates that exchanging uniforms i − 1 and i permutes,
	// or nil if it changes the jump in another way.
	Exchanged(i int) []int
}

// A Preparer has tables that can take seconds to build. It otherwise builds them on first use.
type Preparer interface {
	Prepare(ctx context.Context) error
}
