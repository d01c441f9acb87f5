package audit

import (
	"fmt"
	"math"
)

// Unseen gives the smallest errors that are sure to be caught. compare.Unseen describes the fields.
type Unseen struct{ Scale, Correlation float64 }

func (a *totals) unseen(n int) (u Unseen) {
	u.Scale, u.Correlation = a.battery.Unseen(n, a.sideLevel)
	return u
}

// telling reports whether a pass would rule out gross errors.
func (u Unseen) telling() bool { return u.Scale < 1 && u.Correlation < 0.499 }

func (u Unseen) words() string {
	text := fmt.Sprintf("an error of up to %s%% in a coordinate's scale", roundUp(100*u.Scale))
	if u.Scale >= 1 {
		text = "even a factor of two in a coordinate's scale"
	}
	if u.Correlation > 0 {
		text += fmt.Sprintf(", or an error of up to %s in a correlation,", roundUp(u.Correlation))
	}
	return text + " could have gone unseen"
}

// roundUp writes a positive number to two digits, never below its value.
func roundUp(x float64) string {
	step := math.Pow(10, math.Floor(math.Log10(x))-1)
	return fmt.Sprintf("%.3g", math.Ceil(x/step-1e-6)*step)
}

func tooFew(r Outcome) string {
	if r.NeededDraws == 0 {
		return "nothing failed, but the mass is too small or the rounding too coarse for even a billion draws to tell: " + r.Unseen.words()
	}
	return fmt.Sprintf("nothing failed, but there are too few draws to tell: %s; about %d are needed", r.Unseen.words(), r.NeededDraws)
}

// neededDraws returns a round number of draws, more than the sample has, at
// which a pass would be telling, or zero if there is none.
func (a *totals) neededDraws() int64 {
	for decade := 10; decade <= 1e8; decade *= 10 {
		for _, n := range []int{2 * decade, 5 * decade, 10 * decade} {
			if n > a.sample.Len() && a.unseen(n).telling() {
				return int64(n)
			}
		}
	}
	return 0
}
