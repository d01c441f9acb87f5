package compare

import (
	"fmt"
	"math"

	"github.com/crvsim/crvsim/analytic"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
)

// A Reference holds values of a case that are known from elsewhere, to nine digits or
// more. Simulation shows that the program agrees with itself; these show that its
// model is the one meant. A nil value is not checked.
type Reference struct {
	// Cost is W*ₚᵖ.
	Cost *float64 `key:"cost"`
	// Mean and Variance are those of the first model's first coordinate, and
	// Covariance is that of its first and last.
	Mean       *float64 `key:"mean"`
	Variance   *float64 `key:"variance"`
	Covariance *float64 `key:"covariance"`
}

// referenceDigits is the relative error that a reference value may have.
const referenceDigits = 1e-8

func (r Reference) validate() error {
	for _, value := range []*float64{r.Cost, r.Mean, r.Variance, r.Covariance} {
		if value != nil && !(*value >= 0 && *value < math.Inf(1)) {
			return fmt.Errorf("the reference value %g is out of range: it must be finite and not negative", *value)
		}
	}
	return nil
}

func (r Reference) checks(model crv.Model, theory analytic.DistanceResult) (checks []Check) {
	add := func(name string, reference *float64, computed func() float64, allowed float64) {
		if reference != nil {
			checks = append(checks, verdict.Judge("reference "+name, computed(), *reference, allowed+referenceDigits**reference, TwoSided))
		}
	}
	add("cost", r.Cost, func() float64 { return theory.Cost }, theory.CostError)
	add("mean", r.Mean, func() float64 { return model.MarginalOf(0).Moment(1) }, 0)
	add("variance", r.Variance, func() float64 { return model.Covariance(0, 0) }, 0)
	add("covariance", r.Covariance, func() float64 { return model.Covariance(0, model.Dim()-1) }, 0)
	return checks
}
