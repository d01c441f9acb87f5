// Package divisible computes the law of the sum of a Lévy measure's jumps, an
// infinitely divisible law on the half-line: its quantiles, and the Wasserstein
// distance of order 2 between two such laws. Where the law has an exact sampler, that is [Exact].
//
// The jumps are moved onto a lattice in a way that keeps their first two moments, and
// near the origin four, and one FFT gives the compound Poisson law on that lattice. A
// single lattice cannot serve: at a small mass most of the law lies many orders of
// magnitude below its tail. So the law is built on nested windows, each an
// eighth of the one before, that close in on its lower end. The law inside a
// window depends only on the jumps that fit in it and on the rate of the others,
// and an exponential tilt keeps what lies beyond it from wrapping round.
//
// Errors are estimated by comparing lattices of different steps. A comb that is finer
// than all of them is bounded apart, from the characteristic function.
package divisible
