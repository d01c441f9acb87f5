// Package series holds a model's series representation, ready to use: the layer under
// packages sim, analytic and compare, which are easier to use.
//
// A [Part] is a Poisson series of sizes, with the kernel that turns them into jumps and the
// tables of its tail. A [Representation] holds all of a model's parts. An [Approximation] keeps
// finitely many of their jumps, and a [Remainder] describes the others.
//
// A random mass multiplies the rate of the arrivals by a [Factor]. [Stops] then takes the place
// of the thresholds of a tolerance.
//
// With m and v the mean and the variance of the jumps left out, a coordinate's
// mean squared error is m² + v if they are dropped, and v if m is added.
// Everything is in logarithms, since at small masses the thresholds underflow.
package series
