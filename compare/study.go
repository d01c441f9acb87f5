package compare

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
)

// MaxStudyGrid is the most values in one grid of a study.
const MaxStudyGrid = study.MaxGrid

var errNothingToStudy = errors.New("there is no model to study")

// prepare refuses the zero model and a random mass, and builds the tables of any other.
func prepare(ctx context.Context, model crv.Model) error {
	if model.Dim() == 0 {
		return errNothingToStudy
	}
	if err := model.Validate(); err != nil {
		return err
	}
	return model.Prepare(ctx)
}

// checkStudied also refuses a model that has no distance of order 2.
func checkStudied(ctx context.Context, model crv.Model, kind string) error {
	if err := prepare(ctx, model); err != nil {
		return err
	}
	if math.IsInf(model.Marginal().Moment(2), 1) {
		return fmt.Errorf("%s has infinite variance, so it has no distance of order 2 and no %s study; "+
			"the truncation study still applies", model, kind)
	}
	return nil
}
