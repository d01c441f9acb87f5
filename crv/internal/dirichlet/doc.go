// Package dirichlet holds the numerics of compound vectors, whose jumps are a
// sum times symmetric Dirichlet shares: the shares, and the law of the sum.
package dirichlet
