// Package posterior conditions a homogeneous model on a table of counts.
//
// The counts are observations from the normalized measures or, with an exposure, Poisson counts.
// [Posterior.Predict] gives the evidence and the law of the next observation, and
// [Posterior.NewSampler] makes independent draws.
//
// Given a latent vector U, with a rate for each group, the posterior is completely random: an atom
// for each species, and a vector with the Lévy measure e^(−U·s) ν(ds) for those not yet seen. This
// extends James, Lijoi and Prünster (2009) to vectors. See docs/methods/posterior.md.
package posterior
