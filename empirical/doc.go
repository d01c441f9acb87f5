// Package empirical says what samples say: the exact Wasserstein distance
// between two of them, and the index of dependence of a sample of jumps. It
// knows no model.
//
// A [Sample] is a table of points, with or without weights. [Wasserstein] finds
// the cheapest way to move one sample onto another when moving a unit of mass
// from x to y costs |x - y|^p, in the Euclidean norm:
//
//	res, err := empirical.Wasserstein(ctx, a, b, empirical.Options{Order: 2})
//
// Nothing is approximated or regularised, and memory grows with the points alone.
// Each [Result] carries its proof, the relative gap between the plan's cost and
// a lower bound that holds for all pairs of points. The gap is at most [MaxGap],
// or else the error is [ErrUncertified].
//
// The method is chosen from the data. In one dimension it is a sort. So it is
// for order 2 when one sample lies on the diagonal, as draws of a comonotone
// vector do. Anything else goes to a multiscale solver. Results are the same,
// bit for bit, for any number of workers.
//
// With [Options.Extended] the samples are finite measures whose masses may
// differ, such as discretised Lévy measures, and the origin gives or takes any
// amount of mass.
//
// [PooledIndex] estimates the Wasserstein index of dependence from the jumps of
// a completely random vector.
package empirical
