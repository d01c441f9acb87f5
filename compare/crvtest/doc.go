// Package crvtest checks a sampler or a model in one line of a Go test.
//
//	func TestMySampler(t *testing.T) {
//		crvtest.Sampler(t, "additive:d=3,z=0.5", func(r *rand.Rand, row []float64) {
//			// Fill row with one draw, taking all randomness from r.
//		})
//	}
//
// [Sampler] takes a function that fills a row, [Atoms] one that draws atoms, and
// [Sample] draws that are already made; all use [compare.CheckSample]. [Sets],
// [Path], [Normalized] and [Cut] say what the draws hold. [Model] validates a model
// of your own, such as one from [crv.FromDensity], through [compare.Run]. Each
// takes a model string or a [crv.Model].
//
// [Models] tests a property of yours on random models from the whole model language,
// and [RandomModel] draws one.
//
// Correct code fails a check with chance at most one in a million, whatever the
// seed, so a test does not turn flaky when the code draws its random numbers in
// a new order. An inconclusive check fails the test too, and says how many
// [Draws] it needs. A pass logs how large an error could have gone unseen.
//
// The seed is 1 unless [Seed] says otherwise. The environment variable
// CRVTEST_SEED overrides both: a number sets the seed, and "random" takes a
// fresh one on every run. A failure prints the command that replays it.
package crvtest
