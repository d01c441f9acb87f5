// Package clayton holds the numerics of the Clayton Lévy copula: the Lévy
// measure on d coordinates with joint tail (Σ U(sᵢ)^(−θ))^(−1/θ), where U is the
// tail of the common marginal and Q its inverse.
//
// A coordinate's level is log U(sᵢ), so a large jump has a low level. With
// a = 1/θ, a jump has the levels τ − a·log Eᵢ, for independent unit exponentials
// Eᵢ and a frailty τ with measure e^τ dτ / Γ(1+a). Three views of this serve
// three jobs:
//
//   - Given the frailty the coordinates are independent, so moments and the
//     Laplace exponent are double integrals in any dimension (frailty.go).
//   - Given the largest coordinate, the others' levels exceed its level by
//     a·log(M/Eⱼ), where M is the largest Eᵢ, with its law tilted by Mᵃ. This shape
//     is independent of the size, and drives simulation (jump.go) and
//     what truncation leaves out (remainder.go).
//   - The tail of the sum of the coordinates has no closed form. It is a single
//     or double integral at d = 2 and 3 (exact.go), and an average over shapes
//     by randomised quasi-Monte Carlo above (shapes.go), with exact Laplace
//     values as control variates (controls.go). Either is fitted by monotone
//     polynomials, whose slope is the density (sum.go, fit.go).
package clayton
