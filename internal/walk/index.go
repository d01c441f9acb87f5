package walk

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/internal/randmodel"
)

// index runs the command, and checks that the index lies in [0, 1].
func (r *request) index(model string) (value, stated float64, err error) {
	result, err := r.row("index", model)
	if err != nil {
		return 0, 0, err
	}
	value, stated = result.number("index"), result.number("error")
	return value, stated, errors.Join(ordered("the index", -stated, value, 1+stated), ordered("its error", 0, stated))
}

// indexInvariance: the index depends on neither the spelling, the scale nor the law of the mass. Its two distances
// are each at least the second moment across the diagonal, and at most twice the whole one.
func indexInvariance(r *request) error {
	m := r.model("model", randmodel.Options{MinDim: 2, EqualMarginals: true, RandomMass: true})
	result, err := r.row("index", m.String())
	if err != nil {
		return err
	}
	first, firstError := result.number("index"), result.number("error")
	own, apart := result.number("distance_sq"), result.number("independence_sq")
	total, across := moments(m)
	if math.IsNaN(across) {
		across = 0
	}
	d := float64(m.Dim())
	err = errors.Join(
		ordered("the index", -firstError, first, 1+firstError),
		agree("the index and its two distances", first, firstError, 1-own/apart, randmodel.Accuracy),
		ordered("the model's distance", across, own+firstError*apart),
		ordered("the independent vector's distance", total*(d-1)/d*(1-firstError), apart, 2*total))
	if err != nil {
		return err
	}
	second, secondError, err := r.index(m.AtMeanMass().Scaled(1.7).Respelled(r.Source, randmodel.Options{Ends: r.Ends}))
	return cmp.Or(err, agree("the index of two spellings", first, firstError, second, secondError))
}

// family draws a model of one term, whose dependence parameter is a number.
func (r *request) family() (m randmodel.Model, family string, value float64) {
	opt := randmodel.Options{
		MinDim: 2, EqualMarginals: true, Homogeneous: true,
		Families: []string{"additive", "thinned", "compound", "scored", "hierarchical", "clayton"},
	}
	for try := 0; ; try++ {
		m = r.model(fmt.Sprint("family ", try), opt)
		if family, value, ok := m.Family(); ok {
			return m, family, value
		}
	}
}

// calibrationRoundTrip: calibrating a family to the index of one of its members finds that member.
func calibrationRoundTrip(r *request) error {
	m, family, value := r.family()
	found, err := r.row("calibrate", family, m.String())
	if err != nil {
		return err
	}
	return agree("the calibrated parameter", found.number("value"), found.number("error"), value, 0)
}

// indexFromAtoms: the interval from a model's own atoms holds its index 95 times in 100. One
// request can only show a gross miss, so it allows twice the interval's width on either side.
func indexFromAtoms(r *request) error {
	m := r.model("model", randmodel.Options{MinDim: 2, EqualMarginals: true})
	index, stated, err := r.index(m.String())
	if err != nil {
		return err
	}
	atoms := r.file("atoms.npy")
	jumps := fmt.Sprint(min(100*m.Dim(), 1000))
	_, err = r.call("simulate", m.String(), "--atoms", "--jumps", jumps, "-n", "1000", "--seed", r.seed(), "--quiet", "--out", atoms)
	if err != nil {
		return err
	}
	estimate, err := r.row("index", "--from", atoms)
	if err != nil {
		return err
	}
	lower, upper := estimate.number("lower"), estimate.number("upper")
	room := 2*math.Abs(upper-lower) + stated
	return errors.Join(ordered("the interval", lower, upper), ordered("the interval and the index", lower-room, index, upper+room))
}
