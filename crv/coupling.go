package crv

import "github.com/crvsim/crvsim/internal/jumppair"

// A Coupling is a Lévy measure on pairs of jumps whose two margins are the Lévy measures of
// two models. One Poisson process on it draws both vectors, each with its own law.
// analytic.Couple computes one, and sim.FromCoupling draws it. Its fields are internal.
type Coupling = jumppair.Coupling
