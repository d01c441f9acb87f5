// Package quad integrates a function of one variable adaptively and estimates
// the error, which gonum's fixed rules do not.
package quad
