// Package poly interpolates functions by polynomials on Chebyshev nodes.
//
// A [Grid] interpolates on one interval. [Refine] is the adaptive subdivision of many, under
// the caller's own interpolant and error test. [Fit] is Refine for a plain function.
package poly
