// Package vector holds the Lévy measure of a completely random vector, as a sum of parts.
//
// A [Part] is a kernel and its source measure, placed on some coordinates. A [Vector] adds
// parts up, and derives the marginals, the measure of the sum, and the moments. It knows
// neither the families nor the model string: crv.Model is a Vector with a name and a mass.
package vector
