// Package cubature integrates a smooth density on ℝᵈ that is known by its logarithm, up to a
// constant, and draws from it. The density may have a narrow ridge and slow exponential tails.
//
// A [Rule] is a set of weighted points. Up to three dimensions it comes from nested trapezoid
// rules, and above from importance sampling at randomly shifted low-discrepancy points. A
// [Sampler] draws by rejection from the same proposal. No result depends on the number of workers.
package cubature
