// Package sim draws completely random vectors.
//
// [New] returns a [Sampler] of the evaluations on a set, on several disjoint sets
// or along a path; [NewAtoms] draws the jumps and their locations; [NewCoupled]
// draws two vectors together.
//
// A series has infinitely many jumps, so it is cut: see [Truncation]. By default
// the cut is chosen from a tolerance. On rays the sum of the jumps left out is then
// drawn from its own law, so that a total costs the same at any mass; elsewhere its
// mean is added. Each sampler reports its error. Jumps come from tables of the
// inverse tail that are checked, as they are built, to a relative error below 1e-12
// (up to 1e-10 for the last, ill-conditioned jumps of a finite-activity series).
//
// Draws are made in blocks on all cores. Each block has its own stream, named by the
// seed and the block's number, so the same seed gives the same draws for any number
// of workers, and a longer run starts with a shorter one. The last digits may differ
// on another architecture, on a processor without fused multiply-add, and in a build
// for GOAMD64=v3 or above. With no seed a sampler takes a fresh one: see [Sampler.Seed].
package sim
