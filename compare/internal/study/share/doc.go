// Package share computes what a cut drops from a normalised random measure.
//
// Give each atom the clock E/s, where s is its jump in one coordinate and E a unit
// exponential. The first clock to ring is an observation from the normalised
// measure. Let B(t, λ) be the expected number of atoms that arrive after the time t
// of the series and ring before λ, so that B(0, λ) is the Laplace exponent ψ(λ).
// A threshold stops the series at a fixed t, and the share that it drops has the mean
//
//	∫ exp(−ψ(λ)) ∂B(t, λ)/∂λ dλ.
//
// Given that no clock has rung by λ, the atoms arrive as a Poisson process with the
// mean K(t) = t − ψ(λ) + B(t, λ). So for the N largest jumps, t is random in that
// integral, and K(t) has the Gamma(N) law.
//
// Nothing there needs the atoms to arrive by size. In size-biased order the same formulas give the
// share that N sticks leave out.
package share
