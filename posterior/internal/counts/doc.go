// Package counts computes what a completely random vector says about Poisson counts.
//
// Let an atom with the jump s show, in each coordinate, a Poisson count of mean xᵢ = uᵢ·sᵢ, for
// some rates u. The atoms that show no count form a vector with the Lévy measure e^(−u·s) ν(ds),
// and an atom that shows the counts n has a jump with a density in proportion to
// Πᵢ xᵢ^nᵢ e^(−xᵢ) ν(ds). A [Rates] gives the integral of that density, which is uⁿ·τ(n, u) in
// docs/methods/posterior.md, its means, the Laplace exponent ψ(u), and draws of both kinds of atom.
//
// All of it follows from each kernel's tilted law, by one integral over the latent size.
package counts
