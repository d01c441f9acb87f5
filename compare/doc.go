// Package compare holds theory against samples.
//
// [Run] validates a model, or a pair of models: it draws both from one Poisson
// process, and checks the draws' laws, the coupling's cost against the analytic
// W*, the empirical Wasserstein distance against its bounds, and the index.
// [CheckSample] tests draws made elsewhere against a model. A [Suite] is a list
// of such cases under one level, and package crvtest runs either in a Go test.
//
// Each [Check] has an estimate, a target and a margin. Margins come from
// finite-sample tail bounds, so a correct program fails with chance at most the
// level, whatever the model and the number of draws. The [Verdict] is pass, fail,
// or inconclusive when there were too few draws to see an error of the size
// asked for. docs/methods/ gives each statistic and its bound.
//
// The studies tabulate approximation error: of truncation, of finite samples,
// and of the bounds themselves.
package compare
