// Package analytic computes what the theory says about completely random
// vectors, without simulation. It follows Catalano, Lavenant, Lijoi and
// Prünster, "A Wasserstein index of dependence for random measures" (2021), whose
// numbering the comments use; docs/methods/theory.md lists the corrections.
//
// Two distances appear. W_p is the ordinary Wasserstein distance between two
// random vectors. W*_p is the extended distance between their Lévy measures, in
// which the origin gives and takes any amount of mass. W*_p is the one with
// formulas, and it bounds W_p.
//
//   - [Index] places a vector between independence (0) and complete dependence
//     (1), by its W*₂ from the comonotone vector.
//   - [Calibrate] finds the dependence parameter that gives an index.
//   - [Distance] gives W*_p between two models, and bounds on W_p from both sides.
//   - [Couple] brackets W*_p with no formula, and gives the coupling to draw.
//   - [Supremum] brackets it over all sets, for models that depend on the location.
//   - [Transport] is the optimal map towards a comonotone vector, with its
//     Kantorovich potentials.
//   - [TrueDistanceSq] gives W₂² itself against the comonotone vector.
//
// One integral serves all the formulas. If Q₁ and Q₂ are the inverse tails of
// two measures on the half-line, W*_p^p = ∫|Q₁(t) − Q₂(t)|^p dt. Against a
// comonotone vector, jumps are first projected on the diagonal, and the same
// integral moves them along it.
//
// Every result has an error estimate, which allows for quadrature, rounding and
// the accuracy of the measures. A quantity that does not exist, or has no
// correct digit, is an error that says why. All functions are safe for
// concurrent use.
package analytic
