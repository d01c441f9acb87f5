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

// A PriorPoint is a family's member at one quantile of its parameter.
type PriorPoint struct {
	// Probability is the chance of a parameter below Value. Value is nil if the
	// index is given, and lies beyond what the study reaches.
	Probability float64  `json:"probability"`
	Value       *float64 `json:"value"`
	// Index and Correlation, the mean over all pairs of coordinates, are those of
	// the member at Value, to within Error.
	Index       float64 `json:"index"`
	Correlation float64 `json:"correlation"`
	Error       float64 `json:"error"`
	// Fitted is what the law Closest has in place of Index or, if the law of the
	// index is given, of Value.
	Fitted *float64 `json:"fitted"`
}

// A PriorSummary describes the whole law.
type PriorSummary struct {
	Parameter string `json:"parameter"`
	// MeanIndex and MeanCorrelation are good to MeanError.
	MeanIndex       float64 `json:"mean_index"`
	MeanCorrelation float64 `json:"mean_correlation"`
	MeanError       float64 `json:"mean_error"`
	// Closest is the standard law nearest to the one that follows from the law
	// given, as ParsePrior reads it: a beta law for the index or a share, and for a
	// scale the best gamma, inverse gamma, log-normal or log-logistic law. It is
	// empty if the law is all but a single point.
	Closest string `json:"closest"`
	// Distance is the largest gap between the two distribution functions. It is
	// the same on the scale of the parameter and on that of the index.
	Distance *float64 `json:"distance"`
	// Outside is the chance of the members that Distance leaves out: those past the
	// family's range, or with an index within about 1e-6 of 0 or 1.
	Outside float64 `json:"outside"`
}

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
	checked := prior.Options{Law: opt.Prior, Tail: min(probabilities[0], 1-probabilities[len(probabilities)-1]), Workers: opt.Workers, Progress: opt.Progress}
	if opt.IndexPrior != nil {
		checked.Law, checked.OnIndex = opt.IndexPrior, true
	}
	law, err := prior.New(ctx, family, checked)
	if err != nil {
		return PriorResult{}, err
	}
	members, err := law.Quantiles(ctx, probabilities)
	if err != nil {
		return PriorResult{}, err
	}
	mean, fit := law.Mean(), law.Closest()
	result := PriorResult{PriorSummary: PriorSummary{
		Parameter: family.Key, MeanIndex: mean.Index, MeanCorrelation: mean.Correlation, MeanError: mean.Error,
		Closest: fit.Name, Distance: optional(fit.Distance), Outside: law.Outside(),
	}}
	for i, p := range probabilities {
		m := members[i]
		result.Points = append(result.Points, PriorPoint{
			Probability: p, Value: optional(m.Value), Index: m.Index, Correlation: m.Correlation, Error: m.Error, Fitted: optional(law.Fitted(fit, p)),
		})
	}
	return result, nil
}
