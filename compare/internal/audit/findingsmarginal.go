package audit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/verdict"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/compare/internal/laplace"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/roots"
	"github.com/crvsim/crvsim/sim"
)

// explainMarginals takes the failed results of each coordinate. It sorts the
// coordinates into too small, too large and neither, and looks closely at the
// worst of each sort.
func (a *totals) explainMarginals(ctx context.Context, wrong [][]laplace.Result) []string {
	var sorts [3]struct {
		columns []int
		results []laplace.Result
	}
	for i, results := range wrong {
		if results == nil {
			continue
		}
		sort := &sorts[2]
		if at := slices.IndexFunc(results, func(r laplace.Result) bool { return r.Degree == 1 }); at >= 0 {
			sort = &sorts[0]
			if results[at].Gap() > 0 {
				sort = &sorts[1]
			}
		}
		sort.columns, sort.results = append(sort.columns, i), append(sort.results, results...)
	}
	var findings []string
	for _, sort := range sorts {
		if sort.columns == nil {
			continue
		}
		worst, plural := verdict.Furthest(sort.results).I, len(sort.columns) > 1
		fault, fit := a.diagnose(ctx, worst, wrong[worst])
		text := a.names(sort.columns) + " " + fault.words(plural)
		if fit != "" {
			text += fmt.Sprintf(" (%s fits %s)", pick(plural, a.layout.Name(worst), "it"), fit)
		}
		findings = append(findings, text)
	}
	return findings
}

// diagnose names the fault of a column, and the changes to the model that
// would let it pass.
func (a *totals) diagnose(ctx context.Context, c int, failed []laplace.Result) (fault predicate, fit string) {
	column := Column(a.sample, c)
	marginal, allowance := a.battery.Marginal(c)
	at := slices.IndexFunc(failed, func(r laplace.Result) bool { return r.Degree == 1 })
	if at < 0 {
		return shape(column, marginal, plainest(failed)), ""
	}
	size := failed[at]
	claimed, seen := marginal.LaplaceExponent(size.Lambda()), exponentOf(column, size.Lambda())
	var causes, fits []string
	if cut := a.cutFit(ctx, c, marginal, thresholdFit(marginal, size.Lambda(), claimed-seen)); cut != "" {
		causes, fits = append(causes, "the series were cut early"), append(fits, cut)
	}
	if factor := scaleFit(marginal, size.Lambda(), seen); factor > 0 && a.accepts(ctx, c, marginal.Stretched(factor), allowance) {
		causes = append(causes, pick(size.Gap() < 0, "the scale were too small", "the scale were too large"))
		fits = append(fits, factorText(factor)+" times the scale")
	}
	if factor := seen / claimed; factor > 0 && factor < math.Inf(1) && a.accepts(ctx, c, marginal.Times(factor), allowance) {
		causes = append(causes, pick(size.Gap() < 0, "the mass were too low", "the mass were too high"))
		fits = append(fits, factorText(factor)+" times the mass")
	}
	if fits == nil {
		if size.Point > 0 {
			return shape(column, marginal, plainest(failed)), ""
		}
		// A wrong spread also moves the Laplace transform, but by far less than
		// it moves the second difference.
		claimedSpread := 2*claimed - marginal.LaplaceExponent(2*size.Lambda())
		spread := math.Log((2*seen - exponentOf(column, 2*size.Lambda())) / claimedSpread)
		shift := max(5*math.Abs(math.Log(seen/claimed)), 2*math.Abs(seen-claimed)/math.Sqrt(claimedSpread))
		if shift < math.Abs(spread) {
			return shape(column, marginal, resultOf(2, max(-1, min(spread/2, 1)))), ""
		}
	}
	fault = symptom(resultOf(1, size.Gap()))
	if causes != nil {
		fault.rest += ", as if " + strings.Join(causes, " or ")
	}
	return fault, strings.Join(fits, ", or ")
}

// thresholdFit returns the size below which the jumps make up so much of ψ(λ), or zero if it finds none.
func thresholdFit(m crv.Measure, lambda, lost float64) float64 {
	const deepest, terms = 40, 4 // on the scale of log λx; four terms give 1 − exp(−λx) to 1% up to λx = 1
	excess := func(logSize float64) float64 {
		sum, factor := -lost, -1.0
		for k := 1; k <= terms; k++ {
			factor *= -lambda / float64(k)
			sum += factor * m.MomentBelow(k, math.Exp(logSize)/lambda)
		}
		return sum
	}
	low, high := excess(-deepest), excess(0)
	if !(low < 0 && high > 0) {
		return 0
	}
	return math.Exp(roots.Brent(excess, -deepest, 0, low, high, 1e-6)) / lambda
}

// shape is symptom, but blames the spread only if the variance bears that
// out: a wrong skewness moves the statistic of spread too.
func shape(column []float64, m crv.Measure, r laplace.Result) predicate {
	ratio := stat.Variance(column, nil) / m.Moment(2)
	if r.Degree == 2 && ratio > 0 && math.Log(ratio)/r.Gap() < 0.5 {
		r.Degree = 3
	}
	return symptom(r)
}

// factorText writes a factor with two digits of its distance from 1.
func factorText(x float64) string {
	return strconv.FormatFloat(x, 'g', 3+int(max(0, min(6, -math.Log10(math.Abs(x-1))-1))), 64)
}

// exponentOf estimates −log E exp(−λX), without underflow.
func exponentOf(column []float64, lambda float64) float64 {
	logs := floats.ScaleTo(make([]float64, len(column)), -lambda, column)
	return math.Log(float64(len(column))) - floats.LogSumExp(logs)
}

// scaleFit returns the c at which ψ(cλ) = seen, or zero if it finds none.
func scaleFit(m crv.Measure, lambda, seen float64) float64 {
	const widest = 40 // on the scale of log c
	excess := func(logFactor float64) float64 { return m.LaplaceExponent(lambda*math.Exp(logFactor)) - seen }
	low, high := excess(-widest), excess(widest)
	if !(low < 0 && high > 0) {
		return 0
	}
	return math.Exp(roots.Brent(excess, -widest, widest, low, high, 1e-10))
}

// accepts reports whether a column would pass with the Lévy measure m.
func (a *totals) accepts(ctx context.Context, c int, m crv.Measure, allowance laplace.Allowance) bool {
	results, err := laplace.Alone(ctx, m, allowance).Evaluate(ctx, Column(a.sample, c), a.sideLevel, a.Workers)
	if err != nil || len(results) == 0 || verdict.Furthest(results).Failed() {
		return false
	}
	stored := a.shownRounding([]int{c})
	d, err := a.marginalDistribution(ctx, m, stored)
	return err == nil && !d.test(a.column(c, stored), a.columnName(c), a.columnLevel).Failed()
}

// cutFit names the jumps whose sum the column would pass as, if there are any: those
// above a threshold, or about as many of the largest.
func (a *totals) cutFit(ctx context.Context, c int, m crv.Measure, threshold float64) string {
	// A fixed number of jumps loses more than a threshold with that mean number, so a few more are tried.
	const mostJumps, tries = 1000, 3
	if threshold == 0 || m.Tail(threshold) > mostJumps {
		return ""
	}
	column := empirical.Sample{Dim: 1, Points: Column(a.sample, c)}
	passes := func(cut sim.Truncation) bool {
		opt := sim.Options{Truncation: cut, Seed: a.Seed, FixedSeed: true, Workers: a.Workers}
		return Claim{Law: Prior{crv.Scalar(m)}, Options: opt, Thin: 1, Level: a.Level}.passes(ctx, column)
	}
	if passes(sim.Truncation{Threshold: threshold, Drop: true}) {
		return fmt.Sprintf("the jumps above %.2g", threshold)
	}
	for more := range tries {
		jumps := int(math.Ceil(m.Tail(threshold))) + more
		if passes(sim.Truncation{Jumps: jumps, Drop: true}) {
			return fmt.Sprintf("the %d largest jumps", jumps)
		}
	}
	return ""
}

// resultOf returns a result at the first λ that is off by a gap, to be put into words.
func resultOf(degree int, gap float64) laplace.Result {
	return laplace.Result{Degree: degree, Statistic: verdict.Statistic{Estimate: gap}}
}
