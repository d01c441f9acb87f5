package cuts

import (
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/series"
)

// commonBase reports whether an atom's location has one law, whatever its size and
// its part, as when only the mass is a formula. It compares quantiles of that law.
func commonBase(model crv.Model, series *series.Representation) bool {
	if model.Homogeneous() {
		return true
	}
	const (
		quantiles = 16
		rounding  = 1e-9
	)
	for k := range quantiles {
		chance, least, most := (float64(k)+0.5)/quantiles, math.Inf(1), math.Inf(-1)
		for _, p := range series.Parts {
			for _, arrival := range []float64{1e-6, 0.01, 1, 100, 1e4} {
				x := p.Locate(p.Size.LogInverseTail(min(arrival, 0.99*p.Size.Activity())), chance)
				least, most = min(least, x), max(most, x)
			}
		}
		if !(most-least <= rounding) {
			return false
		}
	}
	return true
}
