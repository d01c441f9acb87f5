// Package mixture computes the densities of products and sums of positive
// variables. It works on logarithms of densities of logarithms, so that far tails
// keep their relative accuracy.
package mixture
