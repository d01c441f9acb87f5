// Package coupling brackets the extended Wasserstein cost W*_p^p between two Lévy
// measures when no formula gives it, and returns a coupling that can be drawn. It
// knows a model only through its parts. docs/methods/pairs.md has the proofs.
//
// Both measures are cut to finitely many jumps (cut.go), sorted where they are
// exchangeable (sorting.go) and projected where one lies on rays (frame.go).
//
// From above, any coupling will do:
//
//  1. Each measure is divided into boxes in its sampler's own coordinates, so
//     that their masses are exact (chart.go, boxes.go, cloud.go).
//  2. Nearby boxes are gathered in cells (cells.go). The cells are transported
//     exactly, and that plan is dealt out to the boxes (plan.go).
//  3. The cost of the result is a quadrature (bands.go), whose margins are
//     held against the models' moments (margins.go). Its pairs can be drawn (draw.go).
//
// From below, any potential will do:
//
//  4. The plan's potential is smoothed on a grid (potential.go, smooth.go,
//     interpolant.go), and its conjugate is bounded by branch and bound (search.go).
//     Close models at order 2 get a convex potential too (convex.go).
//
// [Solve] repeats this with more cells until the bracket is narrow (solve.go). A
// poor coupling or potential only widens it. But both ends are estimates by sampling,
// moved outwards by four standard errors, so the bracket is likely and not certain.
package coupling
