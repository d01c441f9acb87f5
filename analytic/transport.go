package analytic

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/quad"
)

// maxOrder is the largest order of a distance.
const maxOrder = 100

// A Transport is the optimal way to move the jumps of one vector onto those of
// a comonotone one (Propositions 2 and 3): the jump with the k-th largest sum
// goes to the k-th largest jump on the diagonal. It is safe for concurrent use.
type Transport struct {
	dim     int
	scatter float64
	// average is the measure of the average of a source jump's coordinates, and
	// target that of one coordinate of the target's jumps.
	average, target crv.Measure
}

// NewTransport returns the optimal transport from a to b. The vector b must be
// comonotone, as every one-dimensional model is. Its marginal may differ from a's.
func NewTransport(a, b crv.Model) (Transport, error) {
	if err := sameDimension(a, b); err != nil {
		return Transport{}, err
	}
	if !b.IsComonotone() {
		return Transport{}, fmt.Errorf("a transport map is known only towards a comonotone vector, and %v is not one", b)
	}
	t := Transport{dim: a.Dim(), average: a.Marginal(), target: b.Marginal()}
	if a.IsComonotone() {
		return t, nil
	}
	total, err := a.Total()
	if err != nil {
		return Transport{}, err
	}
	t.average, t.scatter = total.Stretched(1/float64(t.dim)), a.Scatter()
	return t, nil
}

// Map returns T(sum) = Q_b(U₊(sum)): a jump whose coordinates add up to sum goes
// to the point T(sum)·(1, …, 1). Zero means that the jump goes to the origin. A
// sum so large that its tail U₊ underflows maps to the end of b's support. If b
// has more jumps than a, its smallest ones come from the origin, not from Map.
func (t Transport) Map(sum float64) float64 {
	return t.target.InverseTail(t.average.Tail(sum / float64(t.dim)))
}

// cost returns W*_p^p. Unless the source is comonotone too, p must be 2. Both
// terms are non-negative, so nothing cancels near complete dependence.
func (t Transport) cost(order float64) (Estimate, error) {
	along, err := lineCost(t.average, t.target, order, quadTolerance*t.scatter/float64(t.dim))
	return t.across().plus(along.times(math.Pow(float64(t.dim), order/2))), err
}

// across returns the cost of projecting the source's jumps on the diagonal.
func (t Transport) across() Estimate {
	return Estimate{t.scatter, t.scatter * (t.average.Accuracy() + 4*rounding)}
}

// SourcePotential returns the Kantorovich potential φ(s) = ‖s‖²/2 − u(Σs) of
// Proposition S6 at a jump s, where u(x) = ∫₀ˣ T. With ψ the TargetPotential,
// φ(s) + ψ(s′) ≤ ‖s − s′‖²/2 for all jumps, with equality where s′ is the image
// of s, and ∫φ dν_a + ∫ψ dν_b = W*₂²/2.
func (t Transport) SourcePotential(jump []float64) (Estimate, error) {
	if err := t.validJump(jump); err != nil {
		return Estimate{}, err
	}
	return t.potential(jump, t.average, t.target, floats.SumCompensated(jump)/float64(t.dim))
}

// TargetPotential returns the Kantorovich potential ψ(s) = ‖s‖²/2 − u*(max s) of
// Proposition S6, where u*(y) = ∫₀ʸ T⁻¹ is the Legendre transform of u.
func (t Transport) TargetPotential(jump []float64) (Estimate, error) {
	if err := t.validJump(jump); err != nil {
		return Estimate{}, err
	}
	return t.potential(jump, t.target, t.average, floats.Max(jump))
}

// potential returns ‖jump‖²/2 − d·∫₀^size Q_to(U_from(x)) dx.
func (t Transport) potential(jump []float64, from, to crv.Measure, size float64) (Estimate, error) {
	if size == 0 {
		return Estimate{}, nil
	}
	if from.Tail(size) == 0 && math.IsInf(to.Upper(), 1) {
		return Estimate{}, fmt.Errorf("the potential has no finite value at size %g: the Lévy measure has no jumps that large", size)
	}
	end := math.Log(size)
	breaks := []float64{end - negligible, end - 20, end - 8, end - 3, end - 1, end}
	corners := append([]float64{from.Upper(), from.InverseTail(to.Activity())}, from.Kinks()...)
	for _, kink := range to.Kinks() {
		corners = append(corners, from.InverseTail(to.Tail(kink)))
	}
	for _, x := range corners {
		if w := math.Log(x); breaks[0] < w && w < end {
			breaks = append(breaks, w)
		}
	}
	slices.Sort(breaks)
	area := func(tailFactor float64) (value, absErr float64) {
		return quad.Adaptive(func(w float64) float64 {
			return math.Exp(w + to.LogInverseTail(tailFactor*from.TailAtLog(w)))
		}, breaks, quadTolerance, 0)
	}
	value, absErr := area(1)
	shifted, _ := area(1 + from.Accuracy() + to.Accuracy())
	d, half := float64(t.dim), floats.Dot(jump, jump)/2
	absErr = d*(absErr+math.Abs(shifted-value)) + rounding*(4+math.Abs(end))*(half+d*value)
	if math.IsNaN(absErr) || math.IsInf(absErr, 0) {
		return Estimate{}, fmt.Errorf("the potential at size %g is beyond floating point", size)
	}
	return Estimate{half - d*value, absErr}, nil
}

func (t Transport) validJump(jump []float64) error {
	if len(jump) != t.dim {
		return fmt.Errorf("the jump has %d coordinates; the model has %d", len(jump), t.dim)
	}
	for i, x := range jump {
		if !(x >= 0) || math.IsInf(x, 1) {
			return fmt.Errorf("coordinate %d of the jump is %g; it must be finite and not negative", i+1, x)
		}
	}
	return nil
}

func validOrder(order float64) error {
	if !(order >= 1 && order <= maxOrder) {
		return fmt.Errorf("the order is %g; it must be from 1 to %d", order, maxOrder)
	}
	return nil
}

var errEmptyModel = errors.New("the model is empty; build one with crv.Parse or a constructor of package crv")

func sameDimension(a, b crv.Model) error {
	switch {
	case a.Dim() == 0 || b.Dim() == 0:
		return errEmptyModel
	case a.Dim() != b.Dim():
		return fmt.Errorf("the models have dimensions %d and %d; they must be the same", a.Dim(), b.Dim())
	}
	return cmp.Or(a.Validate(), b.Validate())
}

// finiteMoment returns an error that says why a quantity does not exist when the
// model's moment of the given order is infinite.
func finiteMoment(m crv.Model, order float64, quantity string) error {
	if math.IsInf(m.Marginal().Moment(order), 1) {
		return fmt.Errorf("%v has no %s: that needs a finite moment of order %g, and the Lévy measure's is infinite (as a stable measure's is) or beyond floating point", m, quantity, order)
	}
	return nil
}
