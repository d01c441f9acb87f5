// Package series computes the error of cutting a model's series short, and
// the cut that a tolerance needs. It is the layer under analytic.Truncation and
// package sim, which are easier to use.
//
// With m and v the mean and the variance of the jumps left out, a coordinate's
// mean squared error is m² + v if they are dropped, and v if m is added.
// Everything is in logarithms, since at small masses the thresholds underflow.
package series
