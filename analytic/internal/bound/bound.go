// Package bound bounds W_p from above by the moments m(k) = ∫‖δ‖ᵏ dπ of a coupling π
// of two Lévy measures, where δ is the difference of two coupled jumps.
//
// When one Poisson process on π drives both vectors, X − Y is the gap Δm in their
// means plus a compensated Poisson integral Z of δ. Each bound is a moment
// inequality for that sum; docs/methods/bounds.md has the proofs.
package bound

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/crvsim/crvsim/internal/roots"
)

// A Bound is an upper bound on W_p, and the inequality that gives it.
type Bound struct {
	Value float64
	Words string
}

const (
	wordsGap    = ", where Δm is the difference of the means"
	wordsMoment = wordsGap + " and m(k) = ∫‖δ‖^k over the coupled jumps' differences δ"
)

// Least returns the least of the bounds that apply at the order p. gap is ‖Δm‖, and
// norm(k) bounds m(k)^(1/k), or is +Inf. Every k must refer to the same coupling.
//
// If all the differences lie on one line, signed(k) may bound |∫δᵏ dπ|^(1/k) at odd k,
// which sharpens the even moments. Otherwise it is nil.
func Least(p, gap float64, norm, signed func(k float64) float64) Bound {
	m := &differences{norm: norm, signed: signed, logCumulants: map[int]float64{}, logMoments: map[float64]float64{}}
	best := Bound{Value: math.Inf(1)}
	try := func(value float64, words string) {
		// An earlier, plainer bound wins a tie.
		if value < best.Value*(1-1e-12) {
			best = Bound{value, words}
		}
	}
	root := func(logTerms ...float64) float64 { return math.Exp(floats.LogSumExp(logTerms) / p) }
	switch {
	case p == 2 && gap == 0:
		return Bound{norm(2), "order 2 and equal means: W ≤ W*"}
	case p == 2:
		return Bound{math.Hypot(norm(2), gap), "order 2 and unequal means: W² ≤ W*² + ‖Δm‖²" + wordsGap}
	case p == 1:
		try(norm(1), "order 1: W ≤ W*")
	case p < 2:
		constant := taylorConstant(p)
		try(root(p*math.Log(gap), math.Log(constant)+m.log(p)), fmt.Sprintf("order p from 1 to 2: W^p ≤ ‖Δm‖^p + %.5g·W*^p", constant)+wordsGap)
	case p <= 4:
		constant := p - 1
		if p <= 3 {
			constant = math.Exp2(p/2) * math.Gamma((p+1)/2) / math.SqrtPi // E|N(0, 1)|ᵖ
		}
		try(gap+root(m.log(p), math.Log(constant)+p/2*m.log(2)), fmt.Sprintf("order p from 2 to 4: W ≤ ‖Δm‖ + (m(p) + %.5g·m(2)^(p/2))^(1/p)", constant)+wordsMoment)
	}
	if p < 2 {
		try(math.Hypot(gap, norm(2)), "order below 2: W² ≤ ‖Δm‖² + m(2)"+wordsMoment)
		return best
	}
	below, above := 2*int(math.Floor(p/2)), 2*int(math.Ceil(p/2))
	even := m.logSumMoments(gap, above)
	if below == above {
		try(root(even[above]), "even order p: W^p ≤ the p-th moment that has the cumulants ‖Δm‖, m(2), …, m(p)"+wordsMoment)
		return best
	}
	share := (p - float64(below)) / 2
	try(root((1-share)*even[below]+share*even[above]),
		fmt.Sprintf("between orders %d and %d: Hölder's inequality on the moments that have the cumulants ‖Δm‖, m(2), …, m(%[2]d)", below, above)+wordsMoment)
	try(gap+root(m.logMecke(p, below)), "order p above 2: W ≤ ‖Δm‖ + a bound by Mecke's formula from m(2) to m(p)"+wordsMoment)
	return best
}

// taylorConstant is the least C with |x+δ|ᵖ − |x|ᵖ − p·sgn(x)|x|^(p−1)·δ ≤ C|δ|ᵖ, for
// 1 < p < 2. It is the peak of (1−r)ᵖ − rᵖ + p·r^(p−1) on (0, ½).
func taylorConstant(p float64) float64 {
	// The slope is zero where r^(2−p)·((1−r)^(p−1) + r^(p−1)) = p − 1.
	r := math.Exp(roots.Crossing(func(logR float64) float64 {
		r := math.Exp(logR)
		return math.Pow(r, 2-p)*math.Pow(1-r, p-1) + r - (p - 1)
	}, -2, -100, -math.Ln2))
	return math.Pow(1-r, p) - math.Pow(r, p) + p*math.Pow(r, p-1) + 1e-14 // rounded up
}

// differences gives the moments m(k) = ∫‖δ‖ᵏ dπ of one coupling. It works in
// logarithms, since the moments of high orders overflow.
type differences struct {
	norm, signed func(k float64) float64
	logCumulants map[int]float64
	logMoments   map[float64]float64
}

func (m *differences) log(k float64) float64 {
	if _, known := m.logMoments[k]; !known {
		if m.logMoments[k] = k * math.Log(m.norm(k)); math.IsNaN(m.logMoments[k]) {
			m.logMoments[k] = math.Inf(1)
		}
	}
	return m.logMoments[k]
}

// logCumulant bounds the logarithm of the size of Z's k-th cumulant, in any direction.
func (m *differences) logCumulant(k int) float64 {
	whole := m.log(float64(k))
	// Beyond the first few orders it gains too little to be worth its quadratures.
	if k%2 == 0 || k > 7 || m.signed == nil || math.IsInf(whole, 0) {
		return whole
	}
	if _, known := m.logCumulants[k]; !known {
		m.logCumulants[k] = float64(k) * math.Log(m.signed(float64(k)))
	}
	if m.logCumulants[k] < whole {
		return m.logCumulants[k]
	}
	return whole
}

// logSumMoments returns log Bₙ for n up to last: the moments of a variable with
// the cumulants gap, m(2), m(3), …. At an even n, E‖Δm + Z‖ⁿ ≤ Bₙ.
func (m *differences) logSumMoments(gap float64, last int) []float64 {
	logs := make([]float64, last+1)
	for n := 1; n <= last; n++ {
		terms := []float64{math.Log(gap) + logs[n-1]}
		for k := 2; k <= n; k++ {
			terms = append(terms, logBinomial(n-1, k-1)+m.logCumulant(k)+logs[n-k])
		}
		logs[n] = logSum(terms)
	}
	return logs
}

// logMecke bounds log E‖Z‖ᵖ with no moment above p; even is the last even order below p.
func (m *differences) logMecke(p float64, even int) float64 {
	logs, theta := m.logSumMoments(0, even), (p-2)/float64(even)
	terms := make([]float64, even+1)
	for j := range terms {
		power := (p - 2) * (float64(j) / float64(even))
		terms[j] = theta*(logBinomial(even, j)+logs[even-j]) + m.log(2+power) - math.Log1p(power)
	}
	return math.Log(p-1) + logSum(terms)
}

func logBinomial(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }

// logSum is the logarithm of a sum of products, in which 0·∞ counts as 0.
func logSum(logTerms []float64) float64 {
	for i, term := range logTerms {
		if math.IsNaN(term) {
			logTerms[i] = math.Inf(-1)
		}
	}
	return floats.LogSumExp(logTerms)
}
