// Package crv says what a completely random vector is: its Lévy measure, its
// moments and its Laplace exponent.
//
// A [Measure] is a one-dimensional Lévy measure: [Gamma], [GenGamma], [Beta],
// [StableBeta], or your own through [FromDensity]. Each has a tail integral
// good to about 1e-13, its inverse, and partial moments.
//
// A [Model] is a sum of independent parts, each a measure of sizes and a kernel
// that turns a size into a jump. The families are constructors over parts:
// [Independent], [Comonotone], [Additive], [Blocks], [Thinned], [Compound], [Scored],
// [Hierarchical] and [Clayton]. [FromKernel] takes a [Kernel] of your own, and [Sum]
// and [Compose] add vectors on any coordinates. [Parse] reads the string of the
// command line, in which a parameter may depend on the location x:
//
//	additive:d=3,z=0.3,marginal=gengamma,sigma=0.5;gamma:rate=1+x,on=1+3
//
// Package analytic computes distances and the index from a Model, and package
// sim draws from it. Neither knows the families.
//
// Numbered propositions and lemmas are those of Catalano, Lavenant, Lijoi and
// Prünster, "A Wasserstein index of dependence for random measures" (2021).
package crv
