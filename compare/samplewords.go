package compare

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/roots"
)

// explain puts a failure into words. They are a best guess at the cause, and
// have no part in the verdict. A wrong marginal upsets the statistics of its
// pairs, and either upsets those of the sum, so only the first cause is named.
func (a *sampleAudit) explain(ctx context.Context, inRange Check, byKind [lawOfSum + 1][]lawReading) []string {
	var findings []string
	if inRange.Verdict == Fail {
		findings = append(findings, inRange.Note)
	}
	wrong := make([][]lawReading, a.sample.Dim)
	for _, r := range sampleFailed(byKind[lawOfCoordinate]) {
		wrong[r.i] = append(wrong[r.i], r)
	}
	findings = append(findings, a.explainMarginals(ctx, wrong)...)
	pairs := slices.DeleteFunc(sampleFailed(byKind[lawOfPair]), func(r lawReading) bool {
		return wrong[r.i] != nil || wrong[r.j] != nil
	})
	findings = append(findings, a.explainPairs(pairs)...)
	if len(findings) > 0 {
		return findings
	}
	return []string{fmt.Sprintf("the sum of the coordinates %s, though no one coordinate or tested pair is seen to be off",
		sampleSymptom(samplePlainest(sampleFailed(byKind[lawOfSum]))).words(false))}
}

func sampleFailed(readings []lawReading) []lawReading {
	return slices.DeleteFunc(slices.Clone(readings), func(r lawReading) bool { return r.check("").Verdict == Pass })
}

// samplePlainest returns the furthest reading of the first rung that failed,
// where the probes are closest to the mean, the variance and the skewness.
func samplePlainest(failed []lawReading) lawReading {
	return lawFurthest(slices.DeleteFunc(slices.Clone(failed), func(r lawReading) bool { return r.rung > failed[0].rung }))
}

// A samplePhrase is a predicate with its verb in the singular and the plural.
type samplePhrase struct{ one, many, rest string }

func sampleIs(rest string) samplePhrase  { return samplePhrase{"is", "are", rest} }
func sampleHas(rest string) samplePhrase { return samplePhrase{"has", "have", rest} }

func (p samplePhrase) words(plural bool) string {
	if plural {
		return p.many + " " + p.rest
	}
	return p.one + " " + p.rest
}

func samplePick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// sampleSymptom takes a failed reading of one variable at its face value.
func sampleSymptom(r lawReading) samplePhrase {
	switch {
	case r.degree == 1 && r.rung == 0:
		return sampleIs(samplePick(r.gap < 0, "too small", "too large"))
	case r.degree == 2 && r.rung == 0:
		return sampleIs(samplePick(r.gap < 0, "too concentrated", "too spread out"))
	case r.degree == 1 && r.gap < 0:
		return sampleHas("too many small values, as if the series were cut early")
	case r.degree == 1:
		return sampleHas("too few small values")
	}
	return sampleHas("the wrong shape")
}

// sampleList joins up to six items, and counts the rest.
func sampleList(items []string) string {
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

func sampleColumn(s empirical.Sample, i int) []float64 {
	column := make([]float64, s.Len())
	for row := range column {
		column[row] = s.Points[row*s.Dim+i]
	}
	return column
}

// explainMarginals takes the failed readings of each coordinate. It sorts the
// coordinates into too small, too large and neither, and looks closely at the
// worst of each sort.
func (a *sampleAudit) explainMarginals(ctx context.Context, wrong [][]lawReading) []string {
	var sorts [3]struct {
		names    []string
		readings []lawReading
	}
	for i, readings := range wrong {
		if readings == nil {
			continue
		}
		sort := &sorts[2]
		if at := slices.IndexFunc(readings, func(r lawReading) bool { return r.degree == 1 }); at >= 0 {
			sort = &sorts[0]
			if readings[at].gap > 0 {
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
		worst, plural := lawFurthest(sort.readings).i, len(sort.names) > 1
		phrase, fit := a.diagnose(ctx, sampleColumn(a.sample, worst), wrong[worst])
		text := samplePick(plural, "coordinates ", "coordinate ") + sampleList(sort.names) + " " + phrase.words(plural)
		if fit != "" {
			text += fmt.Sprintf(" (%s fits %s)", samplePick(plural, fmt.Sprintf("coordinate %d", worst+1), "it"), fit)
		}
		findings = append(findings, text)
	}
	return findings
}

// diagnose names the fault of a column, and the changes to the model that
// would let it pass.
func (a *sampleAudit) diagnose(ctx context.Context, column []float64, failed []lawReading) (phrase samplePhrase, fit string) {
	at := slices.IndexFunc(failed, func(r lawReading) bool { return r.degree == 1 })
	if at < 0 {
		return a.shape(column, samplePlainest(failed)), ""
	}
	size, marginal := failed[at], a.model.Marginal()
	claimed, seen := marginal.LaplaceExponent(size.lambda), sampleExponent(column, size.lambda)
	var causes, fits []string
	if size.gap < 0 {
		causes = append(causes, "the series were cut early")
	}
	if factor := sampleScaleFit(marginal, size.lambda, seen); factor > 0 && a.accepts(ctx, column, marginal, factor, 1) {
		causes = append(causes, samplePick(size.gap < 0, "the rate were too high", "the rate were too low"))
		fits = append(fits, sampleFactor(factor)+" times the scale")
	}
	if factor := seen / claimed; factor > 0 && a.accepts(ctx, column, marginal, 1, factor) {
		causes = append(causes, samplePick(size.gap < 0, "the mass were too low", "the mass were too high"))
		fits = append(fits, sampleFactor(factor)+" times the mass")
	}
	if fits == nil {
		if size.rung > 0 {
			return a.shape(column, samplePlainest(failed)), ""
		}
		// A wrong spread also moves the Laplace transform, but by far less than
		// it moves the second difference.
		claimedSpread := 2*claimed - marginal.LaplaceExponent(2*size.lambda)
		spread := math.Log((2*seen - sampleExponent(column, 2*size.lambda)) / claimedSpread)
		shift := max(5*math.Abs(math.Log(seen/claimed)), 2*math.Abs(seen-claimed)/math.Sqrt(claimedSpread))
		if shift < math.Abs(spread) {
			return a.shape(column, lawReading{degree: 2, gap: max(-1, min(spread/2, 1))}), ""
		}
	}
	phrase = sampleSymptom(lawReading{degree: 1, gap: size.gap})
	if causes != nil {
		phrase.rest += ", as if " + strings.Join(causes, " or ")
	}
	return phrase, strings.Join(fits, ", or ")
}

// shape is sampleSymptom, but blames the spread only if the variance bears that
// out: a wrong skewness moves the probe of spread too.
func (a *sampleAudit) shape(column []float64, r lawReading) samplePhrase {
	ratio := stat.Variance(column, nil) / a.model.Marginal().Moment(2)
	if r.degree == 2 && sampleHasVariance(a.model) && math.Log(ratio)/r.gap < 0.5 {
		r.degree = 3
	}
	return sampleSymptom(r)
}

// sampleFactor writes a factor with two digits of its distance from 1.
func sampleFactor(x float64) string {
	return strconv.FormatFloat(x, 'g', 3+int(max(0, min(6, -math.Log10(math.Abs(x-1))-1))), 64)
}

// sampleExponent estimates −log E exp(−λX), without underflow.
func sampleExponent(column []float64, lambda float64) float64 {
	logs := floats.ScaleTo(make([]float64, len(column)), -lambda, column)
	return math.Log(float64(len(column))) - floats.LogSumExp(logs)
}

// sampleScaleFit returns the c at which ψ(cλ) = seen, or zero if it finds none.
func sampleScaleFit(m crv.Measure, lambda, seen float64) float64 {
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
func (a *sampleAudit) accepts(ctx context.Context, column []float64, m crv.Measure, scale, mass float64) bool {
	slack := a.slack
	slack.unseen *= mass * scale * scale
	exponent := func(lambda float64) float64 { return mass * m.LaplaceExponent(scale*lambda) }
	battery := lawBattery{dim: 1, marginal: newLawLadder(exponent, scale*lawJump(m), slack)}
	readings, err := battery.read(ctx, column, a.sideLevel, a.workers)
	return err == nil && lawWorst("", readings).Verdict == Pass
}

// explainPairs takes the failed readings of pairs, and gives a finding for those
// that are too dependent and one for those that are not dependent enough.
func (a *sampleAudit) explainPairs(failed []lawReading) []string {
	furthest := map[[2]int]lawReading{}
	for _, r := range failed {
		if key := [2]int{r.i, r.j}; furthest[key].margin == 0 || r.excess() > furthest[key].excess() {
			furthest[key] = r
		}
	}
	var findings []string
	for _, more := range []bool{true, false} {
		var pairs []lawPair
		var readings []lawReading
		for _, pair := range a.battery.pairs {
			if r, ok := furthest[[2]int{pair.i, pair.j}]; ok && (r.gap > 0) == more {
				pairs, readings = append(pairs, pair), append(readings, r)
			}
		}
		if pairs != nil {
			findings = append(findings, a.explainDependence(pairs, lawFurthest(readings)))
		}
	}
	return findings
}

func (a *sampleAudit) explainDependence(pairs []lawPair, worst lawReading) string {
	pair := pairs[slices.IndexFunc(pairs, func(p lawPair) bool { return p.i == worst.i && p.j == worst.j })]
	direction := samplePick(worst.gap > 0, "more", "less")
	subject, alone := a.pairSubject(pairs)
	text := fmt.Sprintf("%s %s dependent than claimed", subject, direction)
	if !sampleHasVariance(a.model) {
		return text // with no variance there is no correlation to show
	}
	claimed, seen := a.correlation(pair), stat.Correlation(sampleColumn(a.sample, pair.i), sampleColumn(a.sample, pair.j), nil)
	figures := fmt.Sprintf("%.3f for %.3f", seen, claimed)
	if len(pairs) > 1 {
		figures += fmt.Sprintf(", between %d and %d", pair.i+1, pair.j+1)
	}
	switch {
	case math.Abs(seen-claimed) < math.Abs(worst.gap)/4:
		return fmt.Sprintf("%s, though the correlation is about right (%s), as if the draws came from another family of dependence", text, figures)
	case worst.gap < 0 && seen < claimed/5 && alone != "":
		return fmt.Sprintf("%s (correlation %s), as if %s were shuffled across rows or drawn separately", text, figures, alone)
	}
	return fmt.Sprintf("%s (correlation %s)", text, figures)
}

// pairSubject names some pairs, with a verb. If one coordinate can take the
// blame for them all, alone names it.
func (a *sampleAudit) pairSubject(pairs []lawPair) (subject, alone string) {
	first := pairs[0]
	if len(pairs) == 1 {
		return fmt.Sprintf("coordinates %d and %d are", first.i+1, first.j+1), "one"
	}
	for _, i := range []int{first.i, first.j} {
		if !slices.ContainsFunc(pairs, func(p lawPair) bool { return p.i != i && p.j != i }) {
			return fmt.Sprintf("coordinate %d and the others are", i+1), fmt.Sprintf("coordinate %d", i+1)
		}
	}
	if len(pairs) == len(a.battery.pairs) {
		return "the coordinates are", ""
	}
	names := make([]string, len(pairs))
	for k, p := range pairs {
		names[k] = fmt.Sprintf("(%d, %d)", p.i+1, p.j+1)
	}
	return "the pairs of coordinates " + sampleList(names) + " are", ""
}
