package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/compare/internal/audit"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/crvsim/crvsim/sim"
)

// AutoThin, as the Thin of the options, thins a Markov chain until its slowest statistic has
// forgotten the draw before. If too few draws remain, the verdict is inconclusive.
const AutoThin = audit.AutoThin

// SampleOptions say how CheckSample works. The zero value is a good default, for
// a sample whose rows are the totals of the coordinates.
type SampleOptions struct {
	// Level bounds the chance that correct draws fail. Zero means DefaultLevel.
	Level float64
	// Thin keeps the first draw and every Thin-th after it, as for a Markov chain.
	// Zero keeps all, and AutoThin chooses the step.
	Thin int
	// Given, if set, says that the rows are draws from the posterior given these data, as
	// posterior.Sampler makes them. Normalized rows may leave out the unseen. Of the options
	// below, only Normalize and the Tolerance of the Truncation then apply.
	Given *posterior.Data

	// Sets, Path, Normalize and Truncation say what the rows hold, as in sim.Options.
	Sets       []float64
	Path       int
	Normalize  bool
	Truncation sim.Truncation
	// Atoms says that a row is an atom, as sim.AtomSampler streams them: the number
	// of its draw, its location, which may be left out, and its coordinates. With
	// Truncation.Mean, each draw also has a row for its remainder.
	Atoms bool
	// Wide says that a row is instead a whole draw of atoms, with no locations: the first atom's
	// coordinates, then the second's, and with Truncation.Mean last the remainder's. Unless the
	// Truncation states a cut, they are as many Sticks as fit. Wide implies Atoms.
	Wide bool

	// Seed seeds the reference draws. Every seed repeats, 0 too.
	Seed uint64
	// Workers is the most goroutines to use. Zero means one for each core.
	Workers int
}

func (opt SampleOptions) claim(model crv.Model) (audit.Claim, error) {
	level, err := verdict.Level(opt.Level)
	claim := audit.Claim{Options: opt.drawing(), Atoms: opt.atoms(), Wide: opt.Wide, Thin: cmp.Or(opt.Thin, 1), Level: level}
	if err = cmp.Or(err, verdict.Workers(opt.Workers)); err != nil {
		return claim, err
	}
	if opt.Given == nil {
		return claim.Of(model)
	}
	law, err := posterior.New(model, *opt.Given, posterior.Options{Workers: opt.Workers})
	claim.Law = audit.Posterior{Posterior: law}
	return claim, err
}

func (opt SampleOptions) atoms() bool { return opt.Atoms || opt.Wide }

// form names what the rows hold.
func (opt SampleOptions) form() string {
	form := "totals"
	switch {
	case opt.Given != nil && opt.Given.Exposure == nil:
		return "normalized posterior"
	case opt.Given != nil:
		form = "posterior"
	case opt.atoms():
		form = "atoms"
	case opt.Path > 0:
		form = "path"
	case len(opt.Sets) > 0:
		form = "sets"
	}
	if opt.Normalize {
		return "normalized " + form
	}
	return form
}

// Reading completes the options for reading a file of such draws, for CheckTable.
func (opt SampleOptions) Reading(model crv.Model, reading samplefile.Options) samplefile.Options {
	reading.Atoms, reading.Dim = opt.Atoms && !opt.Wide, model.Dim()*max(1, len(opt.Sets), opt.Path)
	switch {
	case opt.Wide:
		reading.Dim *= max(1, opt.Truncation.Sticks, opt.Truncation.Jumps)
		if opt.Truncation.Mean {
			reading.Dim += model.Dim()
		}
	case opt.Atoms:
		reading.Dim += 2
	}
	if opt.Given != nil {
		reading.Dim = model.Dim() * (len(opt.Given.Counts) + 1)
	}
	return reading
}

// A SampleResult says whether draws fit a model.
type SampleResult struct {
	Verdict Verdict `json:"verdict"`
	// Model is the model in full.
	Model string `json:"model"`
	// Form is "totals", "sets", "path", "atoms" or "posterior", after "normalized" if they are.
	Form string `json:"form"`
	// Columns names the columns that CheckTable used.
	Columns []string `json:"columns"`
	// Draws counts those that were checked, after any thinning.
	Draws int `json:"draws"`
	// Thin is the step that AutoThin chose, and otherwise zero.
	Thin  int     `json:"thin,omitempty"`
	Level float64 `json:"level"`
	// Checks holds the statistic that is furthest out in each family, which
	// docs/check.md lists. If "independence" fails, it is the only one.
	Checks []Check `json:"checks"`
	// Findings say in words what is off or, if nothing failed, what could have
	// gone unseen. There is at least one.
	Findings []string `json:"findings"`
	Unseen   Unseen   `json:"unseen"`
	// NeededDraws is about how many draws would settle an inconclusive verdict.
	// With AutoThin it counts them before thinning. It is zero for other verdicts, and when no number would do.
	NeededDraws int64 `json:"needed_draws,omitempty"`
	// Empirical is W₂ from the draws to the model's comonotone vector, and Bound
	// is what theory allows the true distance. Empirical is biased upward and
	// often exceeds Bound for correct draws, so it has no part in the verdict.
	// Both are nil for other forms than totals, if the variance is infinite, or
	// if they cannot be computed.
	Empirical *float64 `json:"empirical"`
	Bound     *float64 `json:"bound"`
}

// Unseen gives the smallest errors that a check of so many draws is sure to
// catch 9 times in 10. Smaller ones could have gone unseen. A kind of error that
// the check makes no statement about is zero.
type Unseen struct {
	// Scale stands for one coordinate multiplied or divided by 1 + Scale. It is
	// at most 1, which means that even a factor of two might be missed.
	Scale float64 `json:"scale"`
	// Correlation is a change in the correlation of a pair of coordinates, made
	// by turning a share of the Lévy measure comonotone or independent. It is
	// zero in one dimension. Above seven dimensions it speaks only for the pairs
	// that are tested: those at most three apart, round a ring.
	Correlation float64 `json:"correlation"`
	// Mass stands for the mass multiplied or divided by 1 + Mass, in atoms and in
	// normalized weights. It is at most 1, like Scale.
	Mass float64 `json:"mass,omitempty"`
	// Chance is an error in the chance that a number which is held against
	// reference draws, such as a weight or an atom's location, lies in a tested interval.
	Chance float64 `json:"chance,omitempty"`
	// Distribution is the Kolmogorov distance between a column's law and the model's:
	// the largest gap between their distribution functions, with values that rounding
	// cannot tell from 0 counted as 0. It is at most 1, and zero for atoms.
	Distribution float64 `json:"distribution,omitempty"`
	// Weight is an error in the mean of a posterior weight, which is a predictive chance.
	Weight float64 `json:"weight,omitempty"`
}

// CheckSample tests whether sample, made by any program, holds independent draws
// of the model, in the form that opt states. Correct draws fail with chance at
// most opt.Level, for any number of them. They may be rounded to six significant
// digits, to float32 or to three or more decimals, and may come from a series
// that is cut as finely as package sim cuts it by default.
//
// If nothing fails, but a gross error might have been missed, the verdict is
// inconclusive. A sample with the wrong number of columns, with weights, with no
// rows, or with a value that is not finite is an error. A negative value is a failure.
func CheckSample(ctx context.Context, model crv.Model, sample empirical.Sample, opt SampleOptions) (SampleResult, error) {
	claim, err := opt.claim(model)
	if err != nil {
		return SampleResult{}, err
	}
	found, err := audit.Run(ctx, claim, sample)
	if err != nil {
		return SampleResult{}, err
	}
	result := opt.result(model, claim.Level, found)
	if result.Form == "totals" {
		result.Empirical, result.Bound = sampleDistance(ctx, model, audit.Thinned(sample, cmp.Or(found.Thin, claim.Thin)), opt)
	}
	if err := ctx.Err(); err != nil {
		return SampleResult{}, err
	}
	return result, nil
}

func (opt SampleOptions) result(model crv.Model, level float64, found audit.Outcome) SampleResult {
	return SampleResult{
		Verdict: found.Verdict, Model: model.String(), Form: opt.form(), Draws: found.Draws, Thin: found.Thin, Level: level,
		Checks: found.Checks, Findings: found.Findings, Unseen: Unseen(found.Unseen), NeededDraws: found.NeededDraws,
	}
}

// add notes one more check, and its finding if it failed.
func (r *SampleResult) add(check Check, finding string) {
	if check.Verdict == Fail {
		if r.Verdict != Fail {
			r.Findings, r.NeededDraws = nil, 0
		}
		r.Findings = append(r.Findings, finding)
	}
	r.Checks, r.Verdict = append(r.Checks, check), r.Verdict.Worse(check.Verdict)
}

// CheckTable is CheckSample for a file that was read with opt.Reading.
func CheckTable(ctx context.Context, model crv.Model, table *samplefile.Table, opt SampleOptions) (SampleResult, error) {
	table, err := opt.Arrange(model, table)
	if err != nil {
		return SampleResult{}, err
	}
	result, err := CheckSample(ctx, model, empirical.Sample{Dim: table.Dim, Points: table.Values, Weights: table.Weights}, opt)
	result.Columns = table.Columns
	return result, err
}

// Arrange returns a table with its columns in the order that CheckSample takes.
// Those of atoms may need to move, as in [samplefile.Table.Atoms], and so may
// those of posterior draws that are named as in [posterior.Data.Columns].
func (opt SampleOptions) Arrange(model crv.Model, table *samplefile.Table) (*samplefile.Table, error) {
	if opt.Given != nil {
		return inOrderOf(opt.Given.Columns(model.Dim()), table), nil
	}
	if !opt.Atoms || opt.Wide {
		return table, nil
	}
	arranged, err := arrangeAtoms(model, table)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, audit.WideHint(table.Dim, model.Dim()))
	}
	return arranged, nil
}

// inOrderOf sorts the columns of a table that has just the first so many of the names. It returns any other as it is.
func inOrderOf(names []string, table *samplefile.Table) *samplefile.Table {
	if table.Names == nil || table.Dim > len(names) {
		return table
	}
	names = names[:table.Dim]
	if slices.Equal(names, table.Names) {
		return table
	}
	position := make(map[string]int, table.Dim)
	for j, name := range table.Names {
		position[name] = j
	}
	source := make([]int, table.Dim)
	for j, name := range names {
		var found bool
		if source[j], found = position[name]; !found {
			return table
		}
	}
	values := make([]float64, 0, len(table.Values))
	for row := range slices.Chunk(table.Values, table.Dim) {
		for _, j := range source {
			values = append(values, row[j])
		}
	}
	return &samplefile.Table{Names: names, Columns: names, Dim: table.Dim, Values: values, Weights: table.Weights}
}

func arrangeAtoms(model crv.Model, table *samplefile.Table) (*samplefile.Table, error) {
	atoms, err := table.Atoms(samplefile.AtomOptions{Dim: model.Dim()})
	if err != nil {
		return nil, err
	}
	if count := atoms.Coordinates(); count != model.Dim() {
		return nil, fmt.Errorf("the atoms have %d coordinates, in columns %.80s, but the model %s has dimension %d: "+
			"--columns lists the draw, any location and the jumps",
			count, strings.Join(atoms.Columns[atoms.Dim-count:], ", "), model, model.Dim())
	}
	return atoms.Table, nil
}
