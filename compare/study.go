package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/blocks"
)

// MaxStudyGrid is the most values in one grid of a study.
const MaxStudyGrid = 200

// The leading digits of the studies' default grids.
var (
	coarseSteps = []float64{1, 3}
	mediumSteps = []float64{1, 2, 5}
	fineSteps   = []float64{1, 2, 3, 5, 7}
)

// roundSteps returns the round numbers from low to the first that reaches high,
// or the last count of them. There are none if high is not a positive number.
func roundSteps(digits []float64, low, high float64, count int) []float64 {
	if !(high > 0 && high < 1e300) {
		return nil
	}
	var steps []float64
	for power := int(math.Floor(math.Log10(high))) - count; ; power++ {
		for _, digit := range digits {
			step, _ := strconv.ParseFloat(fmt.Sprintf("%ge%d", digit, power), 64) // 3 × 0.1 is not 0.3
			if step >= low {
				steps = append(steps, step)
			}
			if step >= low && step >= high {
				return steps[max(0, len(steps)-count):]
			}
		}
	}
}

// studyGrid checks a grid that the caller gave, and returns it sorted and without repeats.
func studyGrid[Number int | float64](name string, grid []Number, low, high Number) ([]Number, error) {
	if len(grid) > MaxStudyGrid {
		return nil, fmt.Errorf("%d values of %s are too many: the limit is %d", len(grid), name, MaxStudyGrid)
	}
	for _, value := range grid {
		if math.IsNaN(float64(value)) || value < low || value > high {
			return nil, fmt.Errorf("%s = %v is out of range: it must be from %v to %v", name, value, low, high)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(grid))), nil
}

// checkStudied refuses a model that has no distance of order 2.
func checkStudied(model crv.Model, study string) error {
	if model.Dim() == 0 {
		return errNothingToStudy
	}
	if math.IsInf(model.Marginal().Moment(2), 1) {
		return fmt.Errorf("%s has infinite variance, so it has no distance of order 2 and no %s study; the truncation study still applies", model, study)
	}
	return nil
}

var errNothingToStudy = errors.New("there is no model to study")

// studyValue is a value that a point may lack: nil stands for NaN and the infinities.
func studyValue(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

// studyStage maps the progress of one of a study's equal stages onto the whole.
func studyStage(progress func(done, total int64), stage, stages int64) func(done, total int64) {
	if progress == nil {
		return nil
	}
	const ticks = 1000
	return func(done, total int64) { progress(stage*ticks+done*ticks/total, stages*ticks) }
}

// stepsWithin returns round numbers from low to at most high: two a decade, or
// three if the range is short.
func stepsWithin(low, high float64) []float64 {
	digits := coarseSteps
	if high < 300*low {
		digits = mediumSteps
	}
	return slices.DeleteFunc(roundSteps(digits, low, high, 10), func(step float64) bool { return step > high })
}

// studyEffort is the time of a unit of sim's work, against that on a ray. A jump
// whose sum is not fixed by its size needs an inverse tail for each coordinate.
func studyEffort(model crv.Model) float64 {
	if slices.ContainsFunc(model.Parts(), func(p crv.Part) bool { return !p.ExactReach }) {
		return 3
	}
	return 1
}

// studyEach does jobs 0 to count − 1 on several cores. Its error is that of the first job to have one.
func studyEach(ctx context.Context, count, workers int, progress func(done, total int64), job func(i int) error) error {
	return blocks.Run(ctx, count, workers, func() blocks.Worker {
		return func(i int) func() error {
			err := job(i)
			return func() error {
				if progress != nil {
					progress(int64(i+1), int64(count))
				}
				return err
			}
		}
	})
}
