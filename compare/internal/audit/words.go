package audit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/compare/internal/law"
	"github.com/crvsim/crvsim/compare/internal/verdict"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/roots"
)

// explain puts a failure into words. They are a best guess at the cause, and
// have no part in the verdict. A wrong marginal upsets the statistics of its
// pairs, and either upsets those of the sum, so only the first cause is named.
func (a *totals) explain(ctx context.Context, inRange verdict.Check, byKind [law.OfSum + 1][]law.Reading) []string {
	if a.looksNormalised() {
		return []string{"every row sums to 1, so the rows look normalised, and the model is of totals: for the weights of disjoint sets, give --sets and --normalize"}
	}
	var findings []string
	if inRange.Verdict == verdict.Fail {
		findings = append(findings, inRange.Note)
	}
	wrong := make([][]law.Reading, a.sample.Dim)
	for _, r := range failures(byKind[law.OfCoordinate]) {
		wrong[r.I] = append(wrong[r.I], r)
	}
	findings = append(findings, a.explainMarginals(ctx, wrong)...)
	pairs := slices.DeleteFunc(failures(byKind[law.OfPair]), func(r law.Reading) bool {
		return wrong[r.I] != nil || wrong[r.J] != nil
	})
	findings = append(findings, a.explainPairs(pairs)...)
	if len(findings) > 0 {
		return findings
	}
	return []string{fmt.Sprintf("the sum of the coordinates %s, though no one coordinate or tested pair is seen to be off",
		symptom(plainest(failures(byKind[law.OfSum]))).words(false))}
}

// looksNormalised reports whether all rows of several values sum to 1, to two decimals.
func (a *totals) looksNormalised() bool {
	for row := range slices.Chunk(a.sample.Points, a.sample.Dim) {
		if math.Abs(floats.Sum(row)-1) > min(0.1, 0.005*float64(len(row))) {
			return false
		}
	}
	return a.sample.Dim > 1
}

func failures(readings []law.Reading) []law.Reading {
	return slices.DeleteFunc(slices.Clone(readings), func(r law.Reading) bool { return !r.Failed() })
}

// plainest returns the furthest reading of the first rung that failed,
// where the probes are closest to the mean, the variance and the skewness.
func plainest(failed []law.Reading) law.Reading {
	return law.Furthest(slices.DeleteFunc(slices.Clone(failed), func(r law.Reading) bool { return r.Rung > failed[0].Rung }))
}

// A predicate is a predicate with its verb in the singular and the plural.
type predicate struct{ one, many, rest string }

func is(rest string) predicate  { return predicate{"is", "are", rest} }
func has(rest string) predicate { return predicate{"has", "have", rest} }

func (p predicate) words(plural bool) string {
	if plural {
		return p.many + " " + p.rest
	}
	return p.one + " " + p.rest
}

func pick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// symptom takes a failed reading of one variable at its face value.
func symptom(r law.Reading) predicate {
	switch {
	case r.Degree == 1 && r.Rung == 0:
		return is(pick(r.Gap < 0, "too small", "too large"))
	case r.Degree == 2 && r.Rung == 0:
		return is(pick(r.Gap < 0, "too concentrated", "too spread out"))
	case r.Degree == 1 && r.Gap < 0:
		return has("too many small values")
	case r.Degree == 1:
		return has("too few small values")
	}
	return has("the wrong shape")
}

// list joins up to six items, and counts the rest.
func list(items []string) string {
	const most = 6
	if len(items) > most {
		items = append(items[:most-1:most-1], fmt.Sprintf("%d more", len(items)-most+1))
	}
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Column copies coordinate i of a sample.
func Column(s empirical.Sample, i int) []float64 {
	column := make([]float64, s.Len())
	for row := range column {
		column[row] = s.Points[row*s.Dim+i]
	}
	return column
}

// explainMarginals takes the failed readings of each coordinate. It sorts the
// coordinates into too small, too large and neither, and looks closely at the
// worst of each sort.
func (a *totals) explainMarginals(ctx context.Context, wrong [][]law.Reading) []string {
	var sorts [3]struct {
		names    []string
		readings []law.Reading
	}
	for i, readings := range wrong {
		if readings == nil {
			continue
		}
		sort := &sorts[2]
		if at := slices.IndexFunc(readings, func(r law.Reading) bool { return r.Degree == 1 }); at >= 0 {
			sort = &sorts[0]
			if readings[at].Gap > 0 {
				sort = &sorts[1]
			}
		}
		sort.names, sort.readings = append(sort.names, strconv.Itoa(i+1)), append(sort.readings, readings...)
	}
	var findings []string
	for _, sort := range sorts {
		if sort.names == nil {
			continue
		}
		worst, plural := law.Furthest(sort.readings).I, len(sort.names) > 1
		phrase, fit := a.diagnose(ctx, Column(a.sample, worst), wrong[worst])
		text := pick(plural, "coordinates ", "coordinate ") + list(sort.names) + " " + phrase.words(plural)
		if fit != "" {
			text += fmt.Sprintf(" (%s fits %s)", pick(plural, fmt.Sprintf("coordinate %d", worst+1), "it"), fit)
		}
		findings = append(findings, text)
	}
	return findings
}

// diagnose names the fault of a column, and the changes to the model that
// would let it pass.
func (a *totals) diagnose(ctx context.Context, column []float64, failed []law.Reading) (phrase predicate, fit string) {
	at := slices.IndexFunc(failed, func(r law.Reading) bool { return r.Degree == 1 })
	if at < 0 {
		return a.shape(column, plainest(failed)), ""
	}
	size, marginal := failed[at], a.model.Marginal()
	claimed, seen := marginal.LaplaceExponent(size.Lambda), exponentOf(column, size.Lambda)
	var causes, fits []string
	if size.Gap < 0 {
		causes = append(causes, pick(lacksSmallJumps(column, marginal), "the series were cut early", "some jumps were lost"))
	}
	if factor := scaleFit(marginal, size.Lambda, seen); factor > 0 && a.accepts(ctx, column, marginal, factor, 1) {
		causes = append(causes, pick(size.Gap < 0, "the rate were too high", "the rate were too low"))
		fits = append(fits, factorText(factor)+" times the scale")
	}
	if factor := seen / claimed; factor > 0 && a.accepts(ctx, column, marginal, 1, factor) {
		causes = append(causes, pick(size.Gap < 0, "the mass were too low", "the mass were too high"))
		fits = append(fits, factorText(factor)+" times the mass")
	}
	if fits == nil {
		if size.Rung > 0 {
			return a.shape(column, plainest(failed)), ""
		}
		// A wrong spread also moves the Laplace transform, but by far less than
		// it moves the second difference.
		claimedSpread := 2*claimed - marginal.LaplaceExponent(2*size.Lambda)
		spread := math.Log((2*seen - exponentOf(column, 2*size.Lambda)) / claimedSpread)
		shift := max(5*math.Abs(math.Log(seen/claimed)), 2*math.Abs(seen-claimed)/math.Sqrt(claimedSpread))
		if shift < math.Abs(spread) {
			return a.shape(column, law.Reading{Degree: 2, Gap: max(-1, min(spread/2, 1))}), ""
		}
	}
	phrase = symptom(law.Reading{Degree: 1, Gap: size.Gap})
	if causes != nil {
		phrase.rest += ", as if " + strings.Join(causes, " or ")
	}
	return phrase, strings.Join(fits, ", or ")
}

// lacksSmallJumps reports whether a column has surely lost a smaller share of its
// variance than of its mean, which the loss of large jumps does not bring about.
func lacksSmallJumps(column []float64, m crv.Measure) bool {
	mean, variance := stat.MeanVariance(column, nil)
	noise := math.Sqrt((2 + m.Moment(4)/m.Moment(2)/m.Moment(2)) / float64(len(column)))
	return variance/m.Moment(2)*(1-3*noise) > mean/m.Moment(1)
}

// shape is symptom, but blames the spread only if the variance bears that
// out: a wrong skewness moves the probe of spread too.
func (a *totals) shape(column []float64, r law.Reading) predicate {
	ratio := stat.Variance(column, nil) / a.model.Marginal().Moment(2)
	if r.Degree == 2 && law.HasVariance(a.model) && math.Log(ratio)/r.Gap < 0.5 {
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

// accepts reports whether a column would pass as scale·X, where X has the
// Lévy measure mass·m.
func (a *totals) accepts(ctx context.Context, column []float64, m crv.Measure, scale, mass float64) bool {
	readings, err := law.Rescaled(m, scale, mass, a.slack).Read(ctx, column, a.sideLevel, a.workers)
	return err == nil && law.Worst("", readings).Verdict == verdict.Pass
}

// explainPairs takes the failed readings of pairs, and gives a finding for those
// that are too dependent and one for those that are not dependent enough.
func (a *totals) explainPairs(failed []law.Reading) []string {
	furthest := map[[2]int]law.Reading{}
	for _, r := range failed {
		if key := [2]int{r.I, r.J}; furthest[key].Margin == 0 || r.Excess() > furthest[key].Excess() {
			furthest[key] = r
		}
	}
	var findings []string
	for _, more := range []bool{true, false} {
		var pairs []law.Pair
		var readings []law.Reading
		for _, pair := range a.battery.Pairs {
			if r, ok := furthest[[2]int{pair.I, pair.J}]; ok && (r.Gap > 0) == more {
				pairs, readings = append(pairs, pair), append(readings, r)
			}
		}
		if pairs != nil {
			findings = append(findings, a.explainDependence(pairs, law.Furthest(readings)))
		}
	}
	return findings
}

func (a *totals) explainDependence(pairs []law.Pair, worst law.Reading) string {
	pair := pairs[slices.IndexFunc(pairs, func(p law.Pair) bool { return p.I == worst.I && p.J == worst.J })]
	direction := pick(worst.Gap > 0, "more", "less")
	subject, alone := a.pairSubject(pairs)
	text := fmt.Sprintf("%s %s dependent than claimed", subject, direction)
	if !law.HasVariance(a.model) {
		return text // with no variance there is no correlation to show
	}
	claimed, seen := a.battery.Correlation(pair), stat.Correlation(Column(a.sample, pair.I), Column(a.sample, pair.J), nil)
	figures := fmt.Sprintf("%.3f for %.3f", seen, claimed)
	if len(pairs) > 1 {
		figures += fmt.Sprintf(", between %d and %d", pair.I+1, pair.J+1)
	}
	switch {
	case math.Abs(seen-claimed) < math.Abs(worst.Gap)/4:
		return fmt.Sprintf("%s, though the correlation is about right (%s), as if the draws came from another family of dependence", text, figures)
	case worst.Gap < 0 && seen < claimed/5 && alone != "":
		return fmt.Sprintf("%s (correlation %s), as if %s were shuffled across rows or drawn separately", text, figures, alone)
	}
	return fmt.Sprintf("%s (correlation %s)", text, figures)
}

// pairSubject names some pairs, with a verb. If one coordinate can take the
// blame for them all, alone names it.
func (a *totals) pairSubject(pairs []law.Pair) (subject, alone string) {
	first := pairs[0]
	if len(pairs) == 1 {
		return fmt.Sprintf("coordinates %d and %d are", first.I+1, first.J+1), "one"
	}
	for _, i := range []int{first.I, first.J} {
		if !slices.ContainsFunc(pairs, func(p law.Pair) bool { return p.I != i && p.J != i }) {
			return fmt.Sprintf("coordinate %d and the others are", i+1), fmt.Sprintf("coordinate %d", i+1)
		}
	}
	if len(pairs) == len(a.battery.Pairs) {
		return "the coordinates are", ""
	}
	names := make([]string, len(pairs))
	for k, p := range pairs {
		names[k] = fmt.Sprintf("(%d, %d)", p.I+1, p.J+1)
	}
	return "the pairs of coordinates " + list(names) + " are", ""
}
