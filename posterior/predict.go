package posterior

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/posterior/internal/cubature"
)

// worstError is the largest error of a log-evidence or a chance that is still a result.
const worstError = 0.1

// A Prediction holds the evidence, and the law of each group's next observation.
type Prediction struct {
	// LogEvidence is the logarithm of the chance of this partition of the labelled observations
	// into species. For Poisson counts it is that of the density of the table's rows.
	LogEvidence   float64 `json:"log_evidence"`
	EvidenceError float64 `json:"evidence_error"`

	Groups  []string `json:"groups"`
	Species []string `json:"species"`
	// New holds each group's chance of a new species, and Chances its chance of each of the Species.
	New     []float64   `json:"new"`
	Chances [][]float64 `json:"chances"`
	// Error bounds the absolute error of each chance.
	Error float64 `json:"error"`
}

// Predict computes the evidence and the predictive chances. Up to three groups with observations,
// each error is that of a coarser quadrature. Above, it is five standard errors.
//
// Under finite activity a measure can be 0. The evidence then includes the chance that there is
// something to observe, and the predictive chances are given that there is.
func (p *Posterior) Predict(ctx context.Context) (Prediction, error) {
	dim := len(p.observations)
	result := Prediction{
		Groups: allNames(p.data.Groups, dim), Species: allNames(p.data.Species, len(p.data.Counts)),
		New: make([]float64, dim), Chances: make([][]float64, dim),
	}
	l := p.newLatent(noGroup)
	rule, err := l.integrate(ctx)
	if err == nil {
		result.LogEvidence, result.EvidenceError = rule.LogIntegral, rule.Error+l.noise()
		err = l.addChances(ctx, rule, l.free, &result)
		unlikely := l.unlikelyError(rule)
		result.Error, result.EvidenceError = max(result.Error+unlikely, rounding), result.EvidenceError+unlikely
	}
	for i := 0; i < dim && err == nil; i++ {
		if !p.isLatent(i) {
			err = p.addNext(ctx, i, &result)
		}
	}
	if worst := max(result.Error, result.EvidenceError); err == nil && !(worst <= worstError) {
		err = fmt.Errorf("the posterior of %s could be computed only to an error of %.2g", p.model, worst)
	}
	if err != nil {
		return Prediction{}, err
	}
	return result, nil
}

// unlikelyError is what a very unlikely table adds to the noise, at the rule's heaviest point: by
// rare rows, by far more species expected than were seen, and by a random mass that cancels a huge exponent.
func (l *latent) unlikelyError(rule *cubature.Rule) float64 {
	p := l.newPoint()
	p.Log(rule.Points[slices.Index(rule.Weights, slices.Max(rule.Weights))])
	expected := p.mass.meanOf(p.rates.LogExponent(), p.seen, p.rates)
	cancelled := 0.0
	if p.mass.shape > 0 {
		cancelled = p.seen * max(p.rates.LogExponent(), 0)
	}
	return p.rates.UnlikelyError() + p.counts.Accuracy()*max(expected-p.seen, 0) + rounding*cancelled
}

// addNext adds the chances of a group whose rate is known, by one more integral.
func (p *Posterior) addNext(ctx context.Context, group int, result *Prediction) error {
	if p.seen == 0 {
		result.New[group], result.Chances[group] = 1, make([]float64, len(p.data.Counts))
		return nil
	}
	l := p.newLatent(group)
	rule, err := l.integrate(ctx)
	if err != nil {
		return err
	}
	// The integral is the evidence again, unless the group's measure can be 0.
	miss := rule.LogIntegral - result.LogEvidence
	if p.model.MarginalOf(group).Activity() > 100 {
		miss = math.Abs(miss)
	}
	if allowed := rule.Error + l.noise() + result.EvidenceError; miss > allowed {
		result.Error, result.EvidenceError = max(result.Error, 2*miss), max(result.EvidenceError, 2*miss)
	}
	return l.addChances(ctx, rule, []int{group}, result)
}

// addChances averages each atom's share of the mean total, in some groups.
//
// Given U, the mean of uᵢ·sᵢ over Nᵢ averages to the chance of an atom. These add up to 1 only if
// the rule is right, which is a test of it. Dividing by their sum then takes out most of a sampled rule's noise.
func (l *latent) addChances(ctx context.Context, rule *cubature.Rule, groups []int, result *Prediction) error {
	if len(groups) == 0 {
		return nil
	}
	rows := l.counts.Rows[:l.counts.Given]
	width := len(rows) + 2 // each row, the unseen, and the total
	means, errs, err := rule.Mean(ctx, width*len(groups), l.workers, func() cubature.Integrand {
		p := l.newPoint()
		return func(z []float64, weight float64, sums []float64) {
			p.move(z)
			p.evaluate(true)
			for k, i := range groups {
				p.addShares(i, weight, sums[k*width:][:width])
			}
		}
	})
	if err != nil {
		return err
	}
	for k, i := range groups {
		chances, errs := means[k*width:][:width], errs[k*width:][:width]
		total, largest := chances[width-1], slices.Max(chances[:width-1])
		result.New[i], result.Chances[i] = chances[len(rows)]/total, make([]float64, len(l.data.Counts))
		for r, row := range rows {
			for _, species := range row.Species {
				result.Chances[i][species] = chances[r] / total
			}
		}
		miss := math.Abs(total - 1)
		result.Error = max(result.Error, slices.Max(errs[:width-1])+largest*(miss+l.noise()))
		if !rule.Sampled || miss > 2*errs[width-1] {
			result.Error, result.EvidenceError = max(result.Error, miss), max(result.EvidenceError, miss)
		}
	}
	return nil
}

// addShares adds a group's terms of addChances.
func (p *point) addShares(group int, weight float64, sums []float64) {
	if group == p.next {
		weight /= p.totals[group]
	} else {
		weight /= p.observations[group]
	}
	rows, dim := len(sums)-2, len(p.totals)
	for row := range rows {
		sums[row] += weight * p.rates.Means[row*dim+group]
	}
	sums[rows] += weight * p.unseen[group]
	sums[rows+1] += weight * p.totals[group]
}
