package location

import "math"

// Limits on a set of locations: its least length, and its largest upper end.
const NarrowestSet, LatestEnd = 1e-30, 1e15

// A Domain is the interval of locations on which formulas in x are checked, and can be integrated.
type Domain struct{ From, To float64 }

// UnitInterval is the Domain of a model that names no other.
var UnitInterval = Domain{0, 1}

// Length returns To − From.
func (d Domain) Length() float64 { return d.To - d.From }

// At returns the location that lies a fraction of the way along.
func (d Domain) At(fraction float64) float64 { return min(d.From+fraction*d.Length(), d.To) }

// Interior is an irrational fraction of the way along, so that no step of a formula is likely to lie on it.
func (d Domain) Interior() float64 { return d.At(1 / math.Pi) }

// NearEnds returns the locations just inside each end, where a term is tried before it has a rule.
func (d Domain) NearEnds() []float64 {
	const inside = 1e-9
	return []float64{d.At(inside), d.At(1 - inside)}
}

// MayHavePole reports whether the density of the base measure may be infinite at x: at 0, and at the upper end.
func (d Domain) MayHavePole(x float64) bool { return x == 0 || x == d.To }
