// Package levy holds one-dimensional Lévy measures: their densities, tails, inverse tails,
// moments and breakpoints, and the algebra that builds one from others.
//
// A [Measure] is a sum of terms. A [Term] is a [Shape], which is a density with its tables,
// times a weight and stretched by a scale. So multiples, stretches and sums build no new table.
//
// crv.Measure is this package's Measure, and so its methods are public. What only the
// product needs is a function here, and not a method.
package levy
