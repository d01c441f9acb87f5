package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/samplefile"
)

// HasData reports whether the case is about a posterior.
func (c Case) HasData() bool { return c.Given != "" || c.Counts != nil }

// validateData checks a case's settings for its data, and any counts that it holds itself.
func (c Case) validateData(model crv.Model) error {
	readsCounts := c.GivenColumns != nil || c.GivenHeader != "" || c.GivenFooter != nil || c.GivenTranspose != nil || c.GivenLong != nil
	switch {
	case c.Given != "" && c.Counts != nil:
		return errors.New("give only one of given and counts")
	case readsCounts && c.Given == "":
		return errors.New("the keys that say how to read the counts need given")
	case c.Exposure != nil && !c.HasData():
		return errors.New("exposure needs given or counts")
	case c.HasData() && (c.Jumps != 0 || c.Threshold != 0):
		return errors.New("jumps and threshold do not apply to a case with data")
	case c.Counts == nil:
		return nil
	}
	if _, err := posterior.New(model, c.withExposure(posterior.Data{Counts: c.Counts}, model.Dim()), posterior.Options{}); err != nil {
		return err
	}
	return checkChances(c.Chances, len(c.Counts), model.Dim())
}

// withExposure adds the case's exposure, of which one value may stand for all groups.
func (c Case) withExposure(data posterior.Data, dim int) posterior.Data {
	data.Exposure = c.Exposure
	if len(c.Exposure) == 1 {
		data.Exposure = slices.Repeat(c.Exposure, dim)
	}
	return data
}

// data returns the case's table, or nil if it has none.
func (c Case) data(ctx context.Context, model crv.Model) (*posterior.Data, error) {
	if err := c.validateData(model); err != nil || !c.HasData() {
		return nil, err
	}
	data := posterior.Data{Counts: c.Counts}
	if c.Given != "" {
		counts, err := samplefile.ReadCountsFile(ctx, c.Given, samplefile.Options{
			Dim: model.Dim(), Columns: c.GivenColumns, Header: samplefile.Header(c.GivenHeader),
			Footer: c.GivenFooter, Transpose: c.GivenTranspose, Long: c.GivenLong,
		})
		if err != nil {
			return nil, fmt.Errorf("%w (in a suite, the key of a flag for the counts starts with given-)", err)
		}
		if err := counts.CheckDim(model.Dim()); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Given, err)
		}
		data = posterior.Data{Counts: counts.Rows, Species: counts.Species, Groups: counts.Groups}
	}
	return new(c.withExposure(data, model.Dim())), nil
}
