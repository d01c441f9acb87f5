// Package crv says what a completely random vector is: its Lévy measure, its
// moments and its Laplace exponent.
//
// A [Measure] is a one-dimensional Lévy measure: [Gamma], [GenGamma], [Beta],
// [StableBeta], or your own through [FromDensity]. Each has a tail integral
// good to about 1e-13, its inverse, and partial moments.
//
// A [Model] joins equal marginals by a dependence ([Independent], [Comonotone],
// [Additive], [Blocks], [Compound], [Clayton], or a [Sum] of these) and carries
// the mass α(A) of the set on which it is evaluated. [Parse] reads a model from
// the one-word string of the command line:
//
//	additive:d=4,z=0.3,marginal=gengamma,sigma=0.5,rate=2,mass=10
//
// Package analytic computes distances and the index from a Model, and package
// sim draws from it. Neither knows the families: they use [Model.Total], the
// measure of the sum of the coordinates, and [Model.Parts], the Poisson series
// that make up the model.
//
// Numbered propositions and lemmas are those of Catalano, Lavenant, Lijoi and
// Prünster, "A Wasserstein index of dependence for random measures" (2021).
package crv
