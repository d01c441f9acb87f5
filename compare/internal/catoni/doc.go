// Package catoni tests a mean with a finite-sample margin that needs only a
// bound on the second moment.
//
// Let Z₁, …, Zₙ be independent copies of Z with E(Z − c)² ≤ V. Put
// ψ(x) = sign(x)·log(1 + |x| + x²/2). Since exp(±ψ(x)) ≤ 1 ± x + x²/2,
// Markov's inequality shows that
//
//	c + Σ ψ(λ(Zᵢ − c)) / (nλ)
//
// exceeds EZ by more than λV/2 + L/(nλ) with chance at most exp(−L), and
// likewise from below. At λ = √(2L/(nV)) that margin is √(2VL/n), the width a
// normal tail bound would give, however heavy the tails of Z. The influence
// function is from Catoni, "Challenging the empirical mean and empirical
// variance: a deviation study" (2012).
package catoni
