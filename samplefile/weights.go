package samplefile

import (
	"math"
	"strings"
	"unicode"
)

// weightNames are the headings of weights that need not be normalised, so that their values do not show what they are.
var weightNames = []string{
	"w", "wt", "weight", "weights", "mass", "prob", "probability", "n", "count", "freq", "frequency", "log_weight", ".log_weight",
}

// mayHoldWeights reports whether coordinate k is named as weights are, or holds shares.
// Among columns that are named alike or not at all, shares are no sign in the middle,
// or in a few rows, where they come by chance, or if the next column holds them too.
func (t *Table) mayHoldWeights(k int) bool {
	if isAmong(t.Columns[k], weightNames) {
		return true
	}
	if !t.holdsShares(k) {
		return false
	}
	namedAlike := k > 0 && inSeries(t.Columns[k-1], t.Columns[k]) || k+1 < t.Dim && inSeries(t.Columns[k], t.Columns[k+1])
	if !namedAlike {
		return true
	}
	return (k == 0 || k == t.Dim-1) && t.Len() > fewRows && !t.holdsShares((k+1)%t.Dim)
}

// holdsShares reports whether coordinate k holds fractions that add up to 1 or to
// 100, as nearly as their digits allow.
func (t *Table) holdsShares(k int) bool {
	const (
		percent = 100
		loosest = 0.0101 // as in three times 0.33
		closest = 1e-5   // float32, or six significant digits
	)
	sum, whole := 0.0, true
	for i := range t.Len() {
		x := t.at(i, k)
		sum += x
		if x < 0 || sum > percent+1 {
			return false
		}
		whole = whole && x == math.Trunc(x)
	}
	miss := min(math.Abs(sum-1), math.Abs(sum-percent))
	if whole || miss > loosest || t.Len() < 2 {
		return false
	}
	n, digit := float64(t.Len()), 1.0
	for i := range min(t.Len(), digitRows) {
		digit = min(digit, lastDigit(t.at(i, k)))
	}
	return miss <= closest+digit*min((n-1)/2, math.Sqrt(n))
}

// inSeries reports whether two names differ only in their digits, as x1 and x2 do,
// or are neighbouring letters.
func inSeries(a, b string) bool {
	return stem(a) == stem(b) || len(a) == 1 && len(b) == 1 && max(a[0], b[0])-min(a[0], b[0]) == 1
}

// stem returns a name without its digits.
func stem(name string) string {
	return strings.Join(strings.FieldsFunc(name, unicode.IsDigit), "")
}
