package kernel

import "github.com/crvsim/crvsim/internal/levy"

// A Kernel turns a source measure into an exchangeable Lévy measure ν on Dim coordinates.
// Its methods must be safe for concurrent use.
type Kernel interface {
	Key() Key
	Dim() int
	Integrals
	Series
}

// A Key is equal for kernels of one dimension that are equal.
type Key struct{ Family, Parameters string }

// Integrals are what the analytic results need of ν.
type Integrals interface {
	// Sum returns the Lévy measure of the sum of the first k coordinates, where k is 1 or Dim.
	Sum(source levy.Measure, k int) (levy.Measure, error)
	// LaplaceExponent returns ∫ (1 − e^(−λ·s)) dν.
	LaplaceExponent(source levy.Measure, lambda []float64) float64
	// Covariance returns ∫ s₁s₂ dν.
	Covariance(source levy.Measure) float64
	// Scatter returns ∫ ‖s − s̄·1‖² dν, where s̄ is the mean of a jump's coordinates.
	Scatter(source levy.Measure) float64
	// ScatterVariance bounds ∫ ‖s − s̄·1‖⁴ dν from above.
	ScatterVariance(source levy.Measure) float64
}

// A Series draws the jumps of ν in order of a size.
type Series interface {
	// Sizes returns the Lévy measure of the sizes.
	Sizes(source levy.Measure) levy.Measure
	// Uniforms returns how many uniform numbers Fill needs.
	Uniforms() int
	// Fill sets the coordinates of a jump, from independent uniforms in (0, 1). tail is that
	// of the sizes at the size; it tells apart the sizes that round to one number.
	Fill(tail, size float64, uniforms, jump []float64)
	// FillLog is Fill for the logarithms of the size and of the coordinates.
	FillLog(tail, logSize float64, uniforms, logJump []float64)
	// PartialMoment returns log ∫ s₁ᵏ dν over the jumps up to a size, as a function of its
	// logarithm. sizes is what Sizes returned. It may build tables, so callers keep the result.
	PartialMoment(sizes levy.Measure, k int) func(logSize float64) float64
}
