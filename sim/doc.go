// Package sim draws completely random vectors by their series of jumps.
//
// [New] returns a [Sampler] of the evaluations on a set, or on several disjoint
// sets; [NewAtoms] draws the jumps and their locations; [NewCoupled] draws a
// vector together with its comonotone partner, under the optimal coupling.
//
// A series has infinitely many jumps, so it is cut: see [Truncation]. By
// default the cut is chosen from a tolerance, and the mean of the jumps left
// out is added. Each sampler reports its exact truncation error. Jumps come
// from tables of the inverse tail that are checked, as they are built, to a
// relative error below 1e-12 (up to 1e-10 for the last, ill-conditioned jumps
// of a finite-activity series).
//
// Draws are made in blocks on all cores. Each block has its own stream, named
// by the seed and the block's number, so the same seed gives the same draws for
// any number of workers, and a longer run starts with a shorter one.
package sim
