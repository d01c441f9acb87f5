// Package study holds what the studies' engines share: round grids, and a loop
// with progress. Each engine is a package below it, and gives NaN for a value
// that it lacks; package compare turns their results into its documented points.
package study
