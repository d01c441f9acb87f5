// Package transport solves discrete optimal transport problems exactly, with a
// certificate, in memory that grows with the points and not with the pairs.
// Package empirical checks the input and is the public face; docs/methods/transport.md
// explains the method.
//
// The points of the first cloud are sources and those of the second are sinks.
// They have potentials u and v, and the slack of an arc (its reduced cost) is its cost
// less u and v. A plan is optimal when its own arcs have no slack and no arc has
// less. Pricing is the search of all pairs for arcs of low slack.
//
// [Solve] makes the weights whole numbers (problem.go) and takes a shortcut if
// there is one (line.go, diagonal.go). Otherwise it works as follows.
//
//  1. Merge equal points and put the rest in the order of a tree of halves
//     (arrange.go, order.go, split.go).
//  2. Solve the problem between the centroids of neighbouring pairs, in this same
//     way, and take potentials and a plan from it (multiscale.go, side.go).
//  3. List the few arcs of least slack at each point (shortlist.go, graph.go).
//  4. Solve on those arcs. Equal masses go to the Hungarian method (assign.go,
//     matching.go, search.go), others to the network simplex (simplex.go, descent.go, basis.go,
//     tour.go), which has a better start in many dimensions (smooth.go) and with many
//     points (pieces.go).
//  5. Price (level.go, price.go, index.go, regression.go). Add the arcs of negative slack
//     and go back to step 4. The last pass is the certificate.
//
// For a small problem, the simplex on a table of all costs takes the place of steps 2 to 4
// (dense.go).
//
// Steps 2 to 4 affect only the speed: the answer rests on exact masses and on
// step 5. Work is split in ways that depend on the data alone, so results are the
// same for any number of workers.
package transport
