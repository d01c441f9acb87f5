package audit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/posterior"
)

// A chanceTest holds the mean weight of a pool against the chance that the next observation is from it.
type chanceTest struct {
	pool
	chance float64
	// These are sums over the draws: of the weight less the chance, of its square, and of
	// the squared bound on the weight's rounding.
	gaps, squares, roundings float64
}

// byChances tests the mean of every weight, and of the pools, against the predictive chances.
func (t *posteriorRows) byChances(ctx context.Context, r *report, latentError, level float64) (posterior.Prediction, error) {
	prediction, err := t.law.Predict(ctx)
	if err != nil {
		return prediction, err
	}
	tests := t.chanceTests(prediction)
	if err := t.addWeights(ctx, tests); err != nil {
		return prediction, err
	}
	n, sideLevel := float64(t.sample.Len()), level/float64(2*len(tests))
	statistics := make([]verdict.Statistic, len(tests))
	var effect tally.Effect
	worst := 0
	for k, test := range tests {
		// The draws' own expectation is within bias of the chance. A weight is a ratio, so a cut moves it twice.
		bias := float64(len(test.species))*prediction.Error + latentError + 2*t.tolerance()*test.chance
		allowed := bias + math.Sqrt(test.roundings/n)
		spread := math.Sqrt(test.squares/n) + allowed
		bound := test.chance + allowed // how far a weight can be below its expectation
		if test.gaps < 0 {
			bound = 1 - test.chance + allowed
		}
		margin := tally.MeanMargin(spread*spread, bound, n, sideLevel) + allowed
		statistics[k] = verdict.Statistic{Estimate: test.chance + test.gaps/n, Target: test.chance, Margin: margin}
		if statistics[k].Excess() > statistics[worst].Excess() {
			worst = k
		}
		noise := tally.MeanMargin(spread*spread, 1, n, sideLevel) + tally.MeanMargin(spread*spread, 1, n, verdict.Miss)
		effect = effect.Worse(tally.Effect{Noise: noise, Floor: 2 * allowed})
	}
	s, subject := statistics[worst], "the mean weight of "+t.place(tests[worst].pool)
	s.Note = fmt.Sprintf("worst of %d tests: %s", len(tests), subject)
	s.Finding = fmt.Sprintf("%s is %.4g, for a predictive chance of %.4g", subject, s.Estimate, s.Target)
	r.add("chances", s)
	r.effects = append(r.effects, func(times float64, u *Unseen) { u.Weight = min(1, effect.With(times)) })
	return prediction, nil
}

// chanceTests returns a test for each column, and for each pool of several species but not all.
func (t *posteriorRows) chanceTests(prediction posterior.Prediction) (tests []chanceTest) {
	add := func(p pool) {
		test := chanceTest{pool: p}
		for _, j := range p.species {
			if t.isUnseen(j) {
				test.chance += prediction.New[p.group]
			} else {
				test.chance += prediction.Chances[p.group][j]
			}
		}
		tests = append(tests, test)
	}
	for column := range t.sample.Dim {
		add(t.single(column))
	}
	for _, p := range t.pools {
		if len(p.species) > 1 && len(p.species) <= len(t.data.Counts) {
			add(p)
		}
	}
	return tests
}

// addWeights adds every draw to the tests. Jumps are normalized first. Where rounding or finite
// activity leaves a group no total, its weights could be anything.
func (t *posteriorRows) addWeights(ctx context.Context, tests []chanceTest) error {
	totals, totalErrors := slices.Repeat([]float64{1}, t.dim), make([]float64, t.dim)
	sets := float64(t.sample.Dim / t.dim)
	for row := range slices.Chunk(t.sample.Points, t.sample.Dim) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i := 0; i < t.dim && !t.Normalize; i++ {
			totals[i] = sumOver(row[i:], t.dim)
			totalErrors[i] = t.rounding.Relative*totals[i] + sets*t.rounding.Absolute
		}
		for k := range tests {
			test := &tests[k]
			total := totals[test.group]
			if total == 0 {
				test.roundings++
				continue
			}
			value := t.valueOf(test.pool, row)
			gap, rounding := value/total-test.chance, min(1, (t.errorBound(test.pool, value)+totalErrors[test.group])/total)
			test.gaps, test.squares, test.roundings = test.gaps+gap, test.squares+gap*gap, test.roundings+rounding*rounding
		}
	}
	return nil
}
