package walk

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/randmodel"
)

// studyTruncation: simulation agrees with the exact error of every cut, which is no more with the mean than without.
// Sticks leave out less as they grow in number, and the bound of the finite approximation falls too.
func studyTruncation(r *request) error {
	m := r.model("model", randmodel.Options{RandomMass: true})
	args := []string{"study", "truncation", m.String(), "--jumps", "3,30", "-n", "1000", "--seed", r.seed()}
	if normalizing := r.normalizing(m); len(normalizing) > 0 {
		args = slices.Concat(args, normalizing, []string{"--observations", randmodel.Pick(r.Source, "observations", "1", "2", "40", "5000")})
	}
	points, err := r.rows(args...)
	exact, sticks, finite := map[string]float64{}, map[string]float64{}, map[string]float64{}
	normalized := false
	for _, point := range points {
		normalized = point.has("observations")
		method, jumps := point.text("method"), point.text("jumps")
		switch {
		case method == "threshold" || point.has("tolerance"):
		case method == "finite": // it has no bound where a parameter depends on x
			if point.has("notice") {
				finite[jumps] = point.number("notice")
			}
		case !point.has("exact"):
			return finding{Refused, point.text("note")}
		case method == "sticks":
			sticks[jumps] = point.number("exact")
		default:
			exact[jumps+point.text("remainder")] = point.number("exact")
		}
	}
	if err != nil {
		return err
	}
	if len(exact) != 4 {
		return fmt.Errorf("%d results for 2 numbers of jumps and 2 remainders", len(exact))
	}
	if normalized && len(sticks) != 2 {
		return fmt.Errorf("%d results for 2 numbers of sticks", len(sticks))
	}
	const accuracy = 1.01 // the coarsest that docs/limits.md states
	return errors.Join(
		ordered("the shares that 30 and 3 sticks leave", 0, sticks["30"], accuracy*sticks["3"]),
		ordered("the bounds of 30 and of 3 sets", 0, finite["30"], finite["3"], 1),
		ordered("the errors of 30 and of 3 jumps", 0, exact["30drop"], accuracy*exact["3drop"]),
		ordered("the errors with the mean and without", 0, exact["3mean"], accuracy*exact["3drop"]))
}

// studyTightness: the true distance lies between its bounds.
func studyTightness(r *request) error {
	families := slices.DeleteFunc(slices.Clone(randmodel.Families), func(name string) bool { return name == "comonotone" })
	m := r.model("model", randmodel.Options{MinDim: 2, EqualMarginals: true, Families: families})
	point, err := r.row("study", "tightness", m.String(), "--masses", randmodel.Pick(r.Source, "mass", "1", "0.1", "10", "200"))
	if err != nil {
		return err
	}
	if !point.has("distance_sq") {
		return finding{Refused, point.text("note")}
	}
	square, stated := point.number("distance_sq"), point.number("error")
	return errors.Join(
		ordered("the lower bound and the true distance", math.Pow(point.number("lower"), 2), square+stated),
		ordered("the true distance and the upper bound", square-stated, math.Pow(point.number("bound"), 2)))
}

// studyPrior: the index at a quantile of the prior is that of the member there.
func studyPrior(r *request) error {
	m, family, _ := r.family()
	probability := randmodel.Format(math.Round(5+90*r.Uniform("probability")) / 100)
	point, err := r.row("study", "prior", family, "--prior", "uniform(0.1,1)", "--probabilities", probability)
	if err != nil {
		return err
	}
	index, stated, err := r.index(m.WithParameter(point.number("value")))
	if err != nil {
		return err
	}
	return agree("the index at a quantile", point.number("index"), point.number("error"), index, stated)
}

// studyConvergence: each series has its deciles in order, and a target between its bounds.
func studyConvergence(r *request) error {
	m := r.model("model", randmodel.Options{})
	points, err := r.rows("study", "convergence", m.String(),
		"-n", "30,100", "--pooled", "100", "--radii", "5", "--replicates", "5", "--seed", r.seed())
	errs := []error{err}
	for _, point := range points {
		if point.number("replicates") > 1 {
			errs = append(errs, ordered("the deciles", point.number("p10"), point.number("p90")))
		}
		if point.has("target") && point.has("bound") {
			const accuracy = 1.01 // of the true distance, whose error this study does not print
			errs = append(errs, ordered("the target and its bounds", point.number("lower")/accuracy, point.number("target"), point.number("bound")*accuracy))
		}
	}
	return errors.Join(errs...)
}
