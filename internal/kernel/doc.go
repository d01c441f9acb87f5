// Package kernel says how the size of a jump becomes a jump in several coordinates.
//
// A [Kernel] and a one-dimensional Lévy measure, its source, give a Lévy measure on an
// orthant. The kernel treats the coordinates alike.
//
// Given a latent size, the coordinates of every built-in family are independent. So a family
// need only state a [Conditional], the law of one coordinate given the size, and the measure
// of a sum of coordinates. [Independent] supplies the rest. A family overrides a method where
// it has a closed form, or ranks its jumps by something other than the latent size.
//
// What else a kernel can do, it declares by the optional interfaces of optional.go. No
// other package knows the families.
package kernel
