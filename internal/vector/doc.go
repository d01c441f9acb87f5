// Package vector holds the Lévy measure of a completely random vector, as a sum of parts.
//
// In a [Part], a one-dimensional Lévy measure, the source, gives each jump a size, and a kernel
// turns that size into a random jump on some coordinates. A [Vector] adds parts up, and derives
// the marginals, the measure of the sum of the coordinates, and the moments. It knows no family
// by name: crv.Model is a Vector with a mass and a string, such as "compound:d=2,phi=1".
package vector
