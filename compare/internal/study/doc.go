// Package study holds what the studies' engines share: round grids, and a loop
// with progress. Each engine is a package below it. It defines its study's point,
// which package compare exports and the command tabulates and plots as it is.
package study
