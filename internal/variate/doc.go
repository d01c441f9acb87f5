// Package variate turns one uniform number into one gamma or Poisson variate,
// by tables that are set up once for a fixed parameter. That takes a few
// nanoseconds, where gonum's samplers repeat their set-up on every call.
package variate
