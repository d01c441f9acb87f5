package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/tally"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/sim"
)

// A Posterior is the Law of a model given a table of counts. Its rows have a set for each
// species, and a last for all the unseen.
type Posterior struct{ *posterior.Posterior }

func (p Posterior) String() string { return "the posterior of " + p.Model().String() }

// Dim implements Law.
func (p Posterior) Dim() int { return p.Model().Dim() }

// Set implements Law.
func (p Posterior) Set() (from, to float64) { return p.Model().Set() }

// Prepare implements Law.
func (p Posterior) Prepare(ctx context.Context) error { return ctx.Err() }

// NewSampler implements Law.
func (p Posterior) NewSampler(opt sim.Options) (RowSampler, error) {
	return p.Posterior.NewSampler(context.Background(), opt)
}

// NewAtomSampler implements Law.
func (p Posterior) NewAtomSampler(sim.Options) (AtomSampler, error) { return nil, errPosteriorForm }

var errPosteriorForm = errors.New("posterior draws are checked as rows with a set for each species: " +
	"they take no atoms, sets, path, jumps, threshold or remainder")

// checkForm refuses options that the law's draws cannot have.
func (c Claim) checkForm() error {
	if _, ok := c.Law.(Posterior); !ok {
		return c.Check(c.Atoms)
	}
	if c.Atoms || len(c.Sets) > 0 || c.Path != 0 || c.Truncation != (sim.Truncation{Tolerance: c.Truncation.Tolerance}) {
		return errPosteriorForm
	}
	return nil
}

// posteriorRows holds posterior draws, with what is tested of them.
type posteriorRows struct {
	Claim
	law  Posterior
	data posterior.Data
	dim  int
	// sample has the unseen, even if the file did not.
	sample   empirical.Sample
	rounding tally.Rounding
	// inferred says that the weight of the unseen was taken to be 1 less the others.
	inferred bool
	// pools are those whose laws are tested.
	pools []pool
}

func (c Claim) readPosterior(law Posterior, sample empirical.Sample) (*posteriorRows, error) {
	t := &posteriorRows{Claim: c, law: law, data: law.Data(), dim: law.Dim(), sample: Thinned(sample, c.Thin)}
	t.Normalize = c.Normalize || t.data.Exposure == nil
	t.rounding = t.roundingOf(t.sample.Points)
	species := len(t.data.Counts)
	width := (species + 1) * t.dim
	t.pools = t.choosePools()
	if sample.Dim == width {
		return t, nil
	}
	mismatch := fmt.Sprintf("the number of columns is %d, but %d species and the unseen in %d groups make %d",
		sample.Dim, species, t.dim, width)
	switch {
	case sample.Dim != width-t.dim:
		return nil, errors.New(mismatch)
	case !t.Normalize:
		return nil, errors.New(mismatch + ": only normalized weights can leave out the unseen")
	case len(t.speciesWhere(func(row []int) bool { return slices.Max(row) == 0 })) == 1:
		return nil, errors.New(mismatch + ": either the unseen or the species with no counts could be the one left out")
	}
	t.inferUnseen()
	return t, nil
}

// inferUnseen gives each row what its weights lack of 1.
func (t *posteriorRows) inferUnseen() {
	whole := empirical.Sample{Dim: t.sample.Dim + t.dim}
	whole.Points = make([]float64, 0, t.sample.Len()*whole.Dim)
	for row := range slices.Chunk(t.sample.Points, t.sample.Dim) {
		whole.Points = append(whole.Points, row...)
		for i := range t.dim {
			whole.Points = append(whole.Points, max(0, 1-sumOver(row[i:], t.dim)))
		}
	}
	t.sample, t.inferred = whole, true
}

// auditPosterior tests independence, the range, the means, and then the law against reference draws.
func (c Claim) auditPosterior(ctx context.Context, sample empirical.Sample) (*report, error) {
	t, err := c.readPosterior(c.Law.(Posterior), sample)
	if err != nil {
		return nil, err
	}
	sampler, err := t.newSampler(ctx)
	if err != nil {
		return nil, err
	}
	draw := func(ctx context.Context, n int) (empirical.Sample, error) { return t.reference(ctx, sampler, n) }
	summary := t.summarise(t.sample)
	r, err := t.begin(ctx, summary, t.rounding, "row", draw)
	if err != nil || r.failed() {
		return r, err
	}
	r.add("range", t.checkRange())
	if r.failed() {
		return r, nil
	}
	const chancesAlpha = 0.4
	level := lawAlpha * c.Level
	if _, err := t.byChances(ctx, r, sampler.LatentError(), chancesAlpha*level); err != nil {
		return nil, err
	}
	reference, err := draw(ctx, referenceDraws(r.draws))
	if err != nil {
		return nil, err
	}
	// The draws may be ours too, and both may then be off by the error of the latent rates.
	t.referenceError = 2 * (sampler.LatentError() + t.tolerance() - sim.DefaultTolerance)
	features := t.features(reference)
	if !slices.ContainsFunc(features, func(f feature) bool { return f.boundsEffect }) {
		r.caveat = "nothing failed, but no value varies by much more than its rounding, so the draws say little"
	}
	err = t.twoSample(ctx, r, features, summary, reference, (1-chancesAlpha)*level)
	t.addRemarks(r)
	return r, err
}

func (t *posteriorRows) addRemarks(r *report) {
	if t.inferred {
		const taken = "the weight of the unseen is taken to be 1 less those of the species"
		r.remarks = append(r.remarks, taken)
		r.findings = append(r.findings, taken+", which must not be normalised among themselves")
	}
	if t.sample.Dim-t.dim > mostSingles {
		r.remarks = append(r.remarks, "every weight's mean was tested, but the law of only some species one by one")
	}
	if r.costly && r.caveat == "" && !r.unseen(1).conclusive() && r.neededDraws() == 0 {
		r.caveat = "nothing failed, but the posterior's draws are too large or too slow for enough reference draws to be made: " +
			r.unseen(1).words()
	}
}

func (t *posteriorRows) tolerance() float64 { return max(t.Truncation.Tolerance, sim.DefaultTolerance) }

func (t *posteriorRows) newSampler(ctx context.Context) (*posterior.Sampler, error) {
	sampler, err := t.law.Posterior.NewSampler(ctx, t.Options)
	if err != nil {
		return nil, fmt.Errorf("the reference draws: %w", err)
	}
	return sampler, nil
}

// reference returns the pools' values in up to n of our own draws.
func (t *posteriorRows) reference(ctx context.Context, sampler *posterior.Sampler, n int) (empirical.Sample, error) {
	values, err := sampler.Sample(ctx, affordable(n, sampler.WorkPerDraw(), float64(sampler.Width())))
	return t.summarise(empirical.Sample{Dim: sampler.Width(), Points: values}), err
}

// checkRange fails a negative value, and weights that do not sum to 1 in each group.
func (t *posteriorRows) checkRange() verdict.Statistic {
	values, width := t.sample.Points, t.sample.Dim
	at := floats.MinIdx(values)
	cell := fmt.Sprintf("in row %d, %s", at/width*t.Thin+1, t.name(t.single(at%width)))
	s := verdict.Statistic{Estimate: values[at], Side: verdict.AtLeast, Note: cell + " is the smallest value"}
	// A weight that is found as 1 less the others may be a rounding below 0.
	if t.Normalize {
		s.Margin = float64(width/t.dim) * t.rounding.Absolute
	}
	if s.Failed() {
		s.Note = fmt.Sprintf("%s is negative (%.6g), which no draw can be", cell, values[at])
		s.Finding = s.Note
	}
	if s.Failed() || !t.Normalize {
		return s
	}
	sums := weightSums{side: verdict.TwoSided, margin: t.rounding.Relative + s.Margin}
	for draw := range t.sample.Len() {
		for i := range t.dim {
			sums.add(draw*t.Thin, i, sumOver(values[draw*width+i:(draw+1)*width], t.dim))
		}
	}
	s = sums.check("row")
	s.Note = fmt.Sprintf("in row %d, the weights of %s sum to %.6g", sums.draw+1, t.groupName(sums.coordinate), sums.sum)
	s.Finding = s.Note + ": a row holds the first species' weight in each group, then the second's, and last those of the unseen"
	return s
}

// RunPosterior holds the law's own draws against its computed chances, which it returns too. With
// draws at 0, it makes enough to catch an error of resolution in a chance, if they are affordable.
func RunPosterior(ctx context.Context, c Claim, law Posterior, draws int, resolution float64) (Outcome, posterior.Prediction, error) {
	c.Law, c.Thin = law, 1
	sampler, err := law.Posterior.NewSampler(ctx, c.Options)
	if err != nil {
		return Outcome{}, posterior.Prediction{}, err
	}
	// By Hoeffding's inequality, twice over: the margins that follow the variance are wider where that is ¼.
	exponent := math.Log(float64(sampler.Width()) / c.Level / verdict.Miss)
	enough := int(min(2*exponent/(resolution*resolution), math.MaxInt32))
	values, err := sampler.Sample(ctx, cmp.Or(draws, affordable(enough, sampler.WorkPerDraw(), float64(sampler.Width()))))
	if err != nil {
		return Outcome{}, posterior.Prediction{}, err
	}
	t, err := c.readPosterior(law, empirical.Sample{Dim: sampler.Width(), Points: values})
	if err != nil {
		return Outcome{}, posterior.Prediction{}, err
	}
	r := &report{draws: t.sample.Len(), resolution: resolution}
	r.add("range", t.checkRange())
	prediction, err := t.byChances(ctx, r, sampler.LatentError(), c.Level)
	if !slices.ContainsFunc(slice.Map(t.data.Counts, slices.Max), func(count int) bool { return count > 0 }) {
		r.caveat = "nothing was tested: with no species seen, the next one is sure to be new"
	}
	return r.outcome(), prediction, err
}
