package audit

import (
	"fmt"
	"math"
	"strings"
)

// Unseen gives the smallest errors that are sure to be caught. compare.Unseen describes the fields.
type Unseen struct{ Scale, Correlation, Mass, Chance, Distribution, Weight float64 }

func (r *report) unseen(times float64) (u Unseen) {
	for _, effect := range r.effects {
		effect(times, &u)
	}
	return u
}

// conclusive reports whether a pass would rule out gross errors. It does not rest on
// Distribution, which no number of draws makes small where rounding could move a peak of the law.
func (u Unseen) conclusive() bool {
	// The limit on a correlation is just under the 0.5 that an additive vector at z = 0.5 can move.
	const factorOfTwo, grossCorrelation, grossChance = 1, 0.499, 0.25
	u.Distribution = 0
	return u != Unseen{} && u.Scale < factorOfTwo && u.Mass < factorOfTwo &&
		u.Correlation < grossCorrelation && u.Chance < grossChance && u.Weight < grossChance
}

func (r *report) conclusive(u Unseen) bool {
	return u.conclusive() && (r.resolution == 0 || u.Weight <= r.resolution)
}

func (u Unseen) words() string {
	var errors []string
	for _, factor := range []struct {
		size float64
		of   string
	}{{u.Scale, "a coordinate's scale"}, {u.Mass, "the mass"}} {
		if factor.size >= 1 {
			errors = append(errors, "even a factor of two in "+factor.of)
		} else if factor.size > 0 {
			errors = append(errors, fmt.Sprintf("an error of up to %s%% in %s", roundUp(100*factor.size), factor.of))
		}
	}
	if u.Correlation > 0 {
		errors = append(errors, fmt.Sprintf("an error of up to %s in a correlation", roundUp(u.Correlation)))
	}
	if u.Weight > 0 {
		errors = append(errors, fmt.Sprintf("an error of up to %s in the mean of a weight", roundUp(u.Weight)))
	}
	if u.Chance > 0 {
		errors = append(errors, fmt.Sprintf("an error of up to %s in the chance of an interval", roundUp(u.Chance)))
	}
	if u.Distribution > 0 {
		errors = append(errors, "a Kolmogorov distance of up to "+roundUp(u.Distribution))
	}
	if len(errors) == 0 {
		return "any error could have gone unseen"
	}
	return strings.Join(errors, ", or ") + pick(len(errors) > 1, ",", "") + " could have gone unseen"
}

// roundUp writes a positive number to two digits, never below its value.
func roundUp(x float64) string {
	step := math.Pow(10, math.Floor(math.Log10(x))-1)
	return fmt.Sprintf("%.3g", math.Ceil(x/step-1e-6)*step)
}

func tooFew(o Outcome, costly bool) string {
	if o.NeededDraws == 0 && costly {
		return "nothing failed, but the model's reference draws take too many jumps for enough of them to be made: " +
			o.Unseen.words() + "; cut the series by --jumps or --threshold"
	}
	if o.NeededDraws == 0 {
		return "nothing failed, but the mass, the cut or the rounding leaves too little for even a billion draws to tell: " +
			o.Unseen.words()
	}
	return fmt.Sprintf("nothing failed, but there are too few draws to tell: %s; about %d are needed",
		o.Unseen.words(), o.NeededDraws)
}

// neededDraws returns a round number of draws, more than the sample has, at
// which a pass would be conclusive, or zero if there is none.
func (r *report) neededDraws() int64 {
	for decade := 1; decade <= 1e8; decade *= 10 {
		for _, n := range []int{2 * decade, 5 * decade, 10 * decade} {
			if n > r.draws && r.conclusive(r.unseen(float64(n)/float64(r.draws))) {
				return int64(n)
			}
		}
	}
	return 0
}
