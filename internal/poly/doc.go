// Package poly interpolates smooth functions by polynomials on Chebyshev nodes.
package poly
