package compare

import (
	"cmp"
	"context"
	"errors"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/compare/internal/study/prior"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
)

// A Prior is a continuous law on the line. The distributions of gonum's distuv are Priors.
type Prior interface {
	CDF(x float64) float64
	Quantile(p float64) float64
}

// ParsePrior reads a law such as beta(2,2). PriorSyntax lists them.
func ParsePrior(text string) (Prior, error) { return prior.Parse(text) }

// PriorSyntax lists the laws that ParsePrior reads, with their parameters.
func PriorSyntax() string { return prior.Syntax() }

// PriorOptions say what StudyPrior studies. Set exactly one of Prior and IndexPrior.
type PriorOptions struct {
	// Prior is a law of the family's parameter, and IndexPrior a wanted law of the index.
	Prior, IndexPrior Prior
	// Probabilities is the grid. By default it has the multiples of 0.05, and 0.01 and 0.025 in each tail.
	Probabilities []float64
	// Workers is the most goroutines to use. Zero means one for each core.
	Workers  int
	Progress func(done, total int64)
}

// A PriorPoint is a family's member at one quantile of its parameter: the Probability
// of a parameter below Value, and the member's Index and Correlation, to within Error.
// docs/studies.md describes every field under its JSON key.
type PriorPoint = prior.Point

// A PriorSummary describes the whole law: its MeanIndex and MeanCorrelation, and the
// Closest standard law, with its Kolmogorov Distance.
type PriorSummary = prior.Summary

// A PriorResult is what StudyPrior found.
type PriorResult struct {
	PriorSummary
	Points []PriorPoint `json:"points"`
}

// StudyPrior shows what a prior on a family's dependence parameter implies for
// the index and the correlation, or which prior gives a wanted law of the index
// (section 5.3 of the index paper). Nothing is simulated.
func StudyPrior(ctx context.Context, family crv.Family, opt PriorOptions) (PriorResult, error) {
	switch {
	case family.At == nil || !(0 <= family.Low && family.Low < family.High):
		return PriorResult{}, errors.New("the family is empty; build one with crv.ParseFamily")
	case (opt.Prior == nil) == (opt.IndexPrior == nil):
		return PriorResult{}, errors.New("give a prior on the parameter or one on the index, and not both")
	case len(opt.Probabilities) == 0:
		opt.Probabilities = append(figureGrid(1, 19, 20), 0.01, 0.025, 0.975, 0.99)
	}
	probabilities, err := study.Grid("probability", opt.Probabilities, 1e-6, 1-1e-6)
	if err := cmp.Or(err, verdict.Workers(opt.Workers)); err != nil {
		return PriorResult{}, err
	}
	checked := prior.Options{Law: opt.Prior, Probabilities: probabilities, Workers: opt.Workers, Progress: opt.Progress}
	if opt.IndexPrior != nil {
		checked.Law, checked.OnIndex = opt.IndexPrior, true
	}
	summary, points, err := prior.Study(ctx, family, checked)
	return PriorResult{summary, points}, err
}
