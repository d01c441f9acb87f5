package compare

import (
	"context"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
)

// TightnessOptions say how StudyTightness works. The zero value is a good default.
type TightnessOptions struct {
	// Masses is the grid. By default it runs from 0.01 to 1e4, and holds the model's own mass.
	Masses []float64
	// Workers is the most goroutines to use. Zero means one for each core.
	Workers  int
	Progress func(done, total int64)
}

// A TightnessPoint sets the true W₂ between a vector and the comonotone one
// beside its bounds, at one mass.
type TightnessPoint struct {
	Mass float64 `json:"mass"`
	// Lower is Gelbrich's bound. Bound is W*₂ or, if the means differ, the bound of
	// analytic.Distance that allows for them.
	Lower float64 `json:"lower"`
	// Distance is the true W₂. It and the values that follow from it are nil if
	// it cannot be computed, and Note then says why.
	Distance *float64 `json:"distance"`
	Bound    float64  `json:"bound"`
	// Ratio is Distance over Bound.
	Ratio *float64 `json:"ratio"`
	// DistanceSq is W₂², and Error estimates its absolute error.
	DistanceSq *float64 `json:"distance_sq"`
	Error      *float64 `json:"error"`
	Note       string   `json:"note,omitempty"`
}

// StudyTightness shows how tight the bounds on W₂ to the comonotone vector are,
// as the mass varies. Nothing is simulated.
func StudyTightness(ctx context.Context, model crv.Model, opt TightnessOptions) ([]TightnessPoint, error) {
	if err := checkStudied(ctx, model, "tightness"); err != nil {
		return nil, err
	}
	if model.IsComonotone() {
		return nil, fmt.Errorf("%s is its own comonotone vector, so the distance and both bounds are 0 at every mass: "+
			"study a vector with unequal coordinates, such as independent:d=2", model)
	}
	if len(opt.Masses) == 0 {
		opt.Masses = append(study.Steps(study.Coarse, 0.01, 1e4, 13), model.Mass())
	}
	masses, err := study.Grid("mass", opt.Masses, 1e-9, 1e9)
	if err != nil {
		return nil, err
	}
	points := make([]TightnessPoint, len(masses))
	err = study.Each(ctx, len(masses), opt.Workers, opt.Progress, func(i int) (err error) {
		points[i], err = tightnessAt(ctx, model, masses[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return points, nil
}

func tightnessAt(ctx context.Context, model crv.Model, mass float64) (TightnessPoint, error) {
	model, err := model.WithMass(mass)
	if err != nil {
		return TightnessPoint{}, err
	}
	bounds, err := analytic.Distance(ctx, model, model.Comonotone(), 2)
	if err != nil {
		return TightnessPoint{}, err
	}
	point := TightnessPoint{Mass: mass, Lower: bounds.Lower, Bound: bounds.Bound}
	squared, err := analytic.TrueDistanceSq(ctx, model)
	if err != nil {
		point.Note = err.Error()
		return point, ctx.Err()
	}
	distance := math.Sqrt(squared.Value)
	point.Distance, point.Ratio = &distance, study.Optional(distance/bounds.Bound)
	point.DistanceSq, point.Error = &squared.Value, &squared.Error
	return point, nil
}
