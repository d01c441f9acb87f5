package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
	"github.com/crvsim/crvsim/posterior"
)

// BorrowingOptions say how StudyBorrowing works. The zero value is a good default.
type BorrowingOptions struct {
	// Indexes is the grid. By default it has 0.1, 0.3, 0.5, 0.7 and 0.9.
	Indexes []float64
	// Species and Observations, if set, give each member the mass of posterior.CalibrateSpecies.
	Species      float64
	Observations int
	// Workers is the most goroutines to use. Zero means one for each core.
	Workers  int
	Progress func(done, total int64)
}

// A BorrowingPoint is what one group predicts, under a family's member of one index.
type BorrowingPoint struct {
	// Family is the position of the family, from 0, and Model is its member.
	Family int     `json:"-"`
	Model  string  `json:"model"`
	Index  float64 `json:"index"`
	// The numbers are nil where the family has no such member, or none that can be given the
	// data. Note then says why.
	LogEvidence   *float64 `json:"log_evidence"`
	EvidenceError *float64 `json:"evidence_error"`
	Group         string   `json:"group"`
	// New is the chance that the group's next observation is a new species, and Borrowed that it
	// is one seen only in other groups. Error bounds the absolute error of each.
	New      *float64 `json:"new"`
	Borrowed *float64 `json:"borrowed"`
	Error    *float64 `json:"error"`
	Note     string   `json:"note,omitempty"`
}

// StudyBorrowing calibrates each family to each index, and compares their posteriors given a
// table of counts (section 5.3 of the index paper). The points go by family, index and group.
func StudyBorrowing(ctx context.Context, families []crv.Family, data posterior.Data, opt BorrowingOptions) ([]BorrowingPoint, error) {
	switch {
	case len(families) == 0:
		return nil, errNothingToStudy
	case len(data.Counts) == 0:
		return nil, errors.New("the study needs a table of counts")
	case (opt.Species == 0) != (opt.Observations == 0):
		return nil, errors.New("give both species and observations, or neither")
	case len(opt.Indexes) == 0:
		opt.Indexes = []float64{0.1, 0.3, 0.5, 0.7, 0.9}
	}
	indexes, err := study.Grid("index", opt.Indexes, 0, 1)
	if err = errors.Join(err, verdict.Workers(opt.Workers)); err != nil {
		return nil, err
	}
	members := make([][]BorrowingPoint, len(families)*len(indexes))
	err = study.Each(ctx, len(members), opt.Workers, opt.Progress, func(k int) (err error) {
		point := BorrowingPoint{Family: k / len(indexes), Index: indexes[k%len(indexes)]}
		members[k], err = borrowingAt(ctx, families[point.Family], data, point, opt)
		return err
	})
	if err != nil {
		return nil, err
	}
	points := slices.Concat(members...)
	if !slices.ContainsFunc(points, func(p BorrowingPoint) bool { return p.Note == "" }) {
		return nil, fmt.Errorf("no point of the study can be computed: %s", points[0].Note)
	}
	return points, nil
}

// borrowingAt completes a point for each group, or gives it a note.
func borrowingAt(ctx context.Context, family crv.Family, data posterior.Data, point BorrowingPoint, opt BorrowingOptions) ([]BorrowingPoint, error) {
	noted := func(err error) ([]BorrowingPoint, error) {
		point.Note = err.Error()
		return []BorrowingPoint{point}, ctx.Err()
	}
	member, err := analytic.Calibrate(family, point.Index)
	if errors.Is(err, analytic.ErrUnreachable) {
		return noted(err)
	}
	if err != nil {
		return nil, err
	}
	model := member.Model
	if opt.Observations != 0 {
		matched, err := posterior.CalibrateSpecies(ctx, model, opt.Species, opt.Observations)
		if err != nil {
			return noted(err)
		}
		model = matched.Model
	}
	point.Model = model.String()
	given, err := posterior.New(model, data, posterior.Options{Workers: opt.Workers})
	if err != nil {
		return noted(err)
	}
	p, err := given.Predict(ctx)
	if err != nil {
		return noted(err)
	}
	points := make([]BorrowingPoint, len(p.Groups))
	point.LogEvidence, point.EvidenceError = &p.LogEvidence, &p.EvidenceError
	for i, group := range p.Groups {
		borrowed, terms := 0.0, 0.0
		for j, row := range data.Counts {
			if row[i] == 0 && slices.Max(row) > 0 {
				borrowed, terms = borrowed+p.Chances[i][j], terms+1
			}
		}
		point.Group, point.New, point.Borrowed, point.Error = group, &p.New[i], &borrowed, new(max(terms, 1)*p.Error)
		points[i] = point
	}
	return points, nil
}
