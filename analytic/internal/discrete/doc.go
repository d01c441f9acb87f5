// Package discrete brackets the extended Wasserstein cost W*_p^p between two
// Lévy measures when no formula gives it.
//
// [Cost] works in five steps, and knows a model only through its parts.
//
//  1. Reduce (frame.go). Coordinates that both models treat alike are sorted,
//     and if one model lies on a few rays the other is projected on their span.
//     Neither changes the cost.
//  2. Replace each measure by a fine cloud (grid.go, cloud.go): a midpoint rule
//     in the arrival time of a jump, and shifted lattice rules in its direction.
//  3. Divide each cloud into cells, always splitting the one that loses most
//     (cells.go).
//  4. Solve the extended problem exactly between the cells' centroids, and glue
//     the plan back on the clouds (level.go). That is a coupling, so its cost is
//     an upper bound.
//  5. Repeat with four times the cells, and take the lower end from how the
//     upper bound falls (cost.go).
//
// A direct coupling and projections on lines (bounds.go) narrow the bracket
// when the models are nearly the same.
//
// The lower end of step 5 is an estimate with a wide allowance, not a proof.
// docs/pairs.md has the reasoning and the measured coverage.
package discrete
