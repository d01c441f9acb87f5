// Package lookup replaces a costly smooth function by
// polynomials that are indexed straight from the bits of the argument.
//
// Each power of two is split into equal cells, as many as it needs, on first
// use. Every cell is checked against the function when it is built; one that
// fails, such as at a kink, defers to the function itself.
//
// [Table.Flat] and [Quantiles] give a form with as many cells in every octave, which
// vector instructions can index.
package lookup
