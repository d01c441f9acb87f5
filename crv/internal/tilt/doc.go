// Package tilt computes the tilted law of a coordinate that has a density and no closed form.
//
// The moment E xⁿe⁻ˣ is an integral over the coordinate (integral.go), and a draw picks a panel
// of that integral (draw.go). A posterior asks for millions of moments, so each count's is
// interpolated in the logarithms of the size and the rate, on patches that are fitted when they
// are first needed (surface.go, fit.go).
package tilt
