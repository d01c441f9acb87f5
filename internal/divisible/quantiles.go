package divisible

import (
	"math"
	"slices"
	"sort"
)

const (
	// rarest is the chance at each end past which quantiles are extrapolated. The
	// lattice gives it to a few percent.
	rarest = 100 * unresolved
	// tiniest is the size below which float64 starts to lose digits.
	tiniest = 1e-300
)

// Quantiles is the quantile function of the sum of a measure's jumps up to a
// size. It is safe for concurrent use.
type Quantiles struct {
	zero float64 // the chance of no jump at all
	// The knots of the law given a jump: the logit of the distribution function,
	// and the logarithm of the size.
	logits, logs []float64
	least        float64 // the chance at the first knot
	// Below the knots the size is this power of the chance. Above them it grows by
	// this much for each unit of the logit.
	power, growth float64
	exactPower    bool // the power is exact
}

// An Error compares two quantile functions.
type Error struct {
	// W1 and W2 are the Wasserstein distances, and Kolmogorov is the largest gap
	// between the distribution functions.
	W1, W2, Kolmogorov float64
	// Exceedance is the chance that the quantiles differ by more than a given fraction of their size.
	Exceedance float64
	// LogShift is the largest gap between the quantiles' logarithms below the knots, also where those underflow.
	// It is infinite unless the law is known to follow a power there.
	LogShift float64
}

// newQuantiles takes points in decreasing order, with sizes measured from low. power
// is limitingPower at the lowest. It returns nil if too few points are of use.
func newQuantiles(points []point, low, zero, power float64) *Quantiles {
	q := &Quantiles{zero: zero, power: power, exactPower: power > 0}
	q.logits, q.logs = make([]float64, 0, len(points)), make([]float64, 0, len(points))
	for _, p := range slices.Backward(points) {
		u := givenJump(p.below, zero)
		if u > 1-rarest {
			break
		}
		logit := math.Log(u / (1 - u))
		switch {
		case !(u > rarest): // and what came before was noise
			q.logits, q.logs = q.logits[:0], q.logs[:0]
		case len(q.logits) == 0 || logit > q.logits[len(q.logits)-1]:
			q.logits, q.logs = append(q.logits, logit), append(q.logs, math.Log(low+p.size))
		}
	}
	if len(q.logits) < 8 {
		return nil
	}
	// Each end goes on with its slope over two units of the logit.
	const span = 2
	first, last := q.logits[0], q.logits[len(q.logits)-1]
	q.least = chanceAt(first)
	if !q.exactPower {
		q.power = (q.logAt(min(first+span, last)) - q.logs[0]) / span
	}
	q.growth = (math.Exp(q.logAt(last)) - math.Exp(q.logAt(max(last-span, first)))) / span
	return q
}

// givenJump turns the chance below a size into that given a jump.
func givenJump(below, zero float64) float64 { return (below - zero) / (1 - zero) }

// limitingPower returns 1/θ if below a size the Lévy density is θ/x, as a gamma or
// beta measure's comes to be, and otherwise 0. The chance of a sum below x is then
// proportional to x^θ.
func limitingPower(m Measure, size float64) float64 {
	middle := math.Sqrt(size) * math.Sqrt(tiniest)
	theta := (m.Tail(tiniest) - m.Tail(middle)) / math.Log(middle/tiniest)
	gap := m.Tail(middle) - m.Tail(size) - theta*math.Log(size/middle)
	if theta > 0 && math.Abs(gap) < 1e-7*theta {
		return 1 / theta
	}
	return 0
}

// logAt interpolates the four knots round a logit, which lies among the knots.
func (q *Quantiles) logAt(logit float64) float64 {
	next := max(sort.SearchFloat64s(q.logits, logit), 1)
	first := min(max(next-2, 0), len(q.logits)-4)
	t, y := q.logits[first:first+4], [4]float64(q.logs[first:])
	for level := 1; level < 4; level++ { // Neville's scheme
		for i := range 4 - level {
			y[i] += (y[i+1] - y[i]) * (logit - t[i]) / (t[i+level] - t[i])
		}
	}
	return min(max(y[0], q.logs[next-1]), q.logs[next])
}

// atLogit is the quantile given that there is a jump.
func (q *Quantiles) atLogit(logit float64) float64 {
	last := len(q.logits) - 1
	switch {
	case logit < q.logits[0]:
		return q.underKnots(chanceAt(logit))
	case logit > q.logits[last]:
		return math.Exp(q.logs[last]) + q.growth*(logit-q.logits[last])
	}
	return math.Exp(q.logAt(logit))
}

func (q *Quantiles) underKnots(chance float64) float64 { return math.Exp(q.logUnderKnots(chance)) }

func (q *Quantiles) logUnderKnots(chance float64) float64 {
	return q.logs[0] + q.power*math.Log(chance/q.least)
}

// LogAt returns the logarithm of At, also where that underflows.
func (q *Quantiles) LogAt(fromEnd float64) float64 {
	below := fromEnd
	if fromEnd < 0 {
		below++
	}
	if chance := givenJump(below, q.zero); chance > 0 && chance < q.least {
		return q.logUnderKnots(chance)
	}
	return math.Log(q.At(fromEnd))
}

// logShift is that of Error. The gap is linear in the logarithm of the chance.
func (q *Quantiles) logShift(other *Quantiles) float64 {
	const leastChance = 0x1p-53 // of a uniform number
	if !q.exactPower || !other.exactPower {
		return math.Inf(1)
	}
	gap := func(chance float64) float64 { return math.Abs(q.logUnderKnots(chance) - other.logUnderKnots(chance)) }
	return max(gap(q.least), gap(leastChance))
}

func chanceAt(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

// At returns the quantile at u if fromEnd is u > 0, and at 1 − u if it is −u.
func (q *Quantiles) At(fromEnd float64) float64 {
	below, above := fromEnd, 1-fromEnd
	if fromEnd < 0 {
		below, above = 1+fromEnd, -fromEnd
	}
	chance := givenJump(below, q.zero)
	switch {
	case chance <= 0:
		return 0
	case chance < q.least:
		return q.underKnots(chance)
	}
	return q.atLogit(math.Log((below - q.zero) / above))
}

// against compares the quantiles with others, between its own knots and far past
// them. Out there it also takes half of the way from the end knots for an error.
// Each difference goes to the account of the size at which it is found, with the
// ripple that both may lack there.
func (q *Quantiles) against(other *Quantiles, fraction float64, account func(size float64) (e *Error, ripple float64)) {
	add := func(logit, width, extrapolationError float64) (*Error, float64) {
		chance, x := width/(2+2*math.Cosh(logit)), q.atLogit(logit)
		e, ripple := account(x)
		gap := math.Abs(x-other.atLogit(logit)) + extrapolationError + ripple
		e.W1 += chance * gap
		e.W2 = math.Sqrt(e.W2*e.W2 + chance*gap*gap)
		if gap > fraction*x && x > tiniest {
			e.Exceedance += chance
		}
		return e, ripple
	}
	first, last := q.logits[0], q.logits[len(q.logits)-1]
	for i, logit := range q.logits[1:] {
		width := logit - q.logits[i]
		e, ripple := add(logit-width/2, width, 0)
		gap := math.Abs(chanceAt(logit) - other.below(q.logs[i+1]))
		if ripple > 0 {
			gap += ripple * (chanceAt(logit) - chanceAt(q.logits[i])) / (math.Exp(q.logs[i+1]) - math.Exp(q.logs[i]))
		}
		e.Kolmogorov = max(e.Kolmogorov, gap)
	}
	lowest, _ := account(math.Exp(q.logs[0]))
	lowest.LogShift = q.logShift(other)
	const step = 0.5
	for beyond := step / 2; beyond < 20; beyond += step {
		add(last+beyond, step, q.growth*beyond/2)
		extrapolationError := 0.0
		if !q.exactPower {
			extrapolationError = (q.atLogit(first) - q.atLogit(first-beyond)) / 2
		}
		add(first-beyond, step, extrapolationError)
	}
}

// below is the distribution function at a log size, by a step of the secant method.
func (q *Quantiles) below(logSize float64) float64 {
	next := sort.SearchFloat64s(q.logs, logSize)
	switch next {
	case 0:
		return q.least * math.Exp((logSize-q.logs[0])/q.power)
	case len(q.logs):
		return 1
	}
	from, to := q.logits[next-1], q.logits[next]
	slope := (to - from) / (q.logs[next] - q.logs[next-1])
	logit := from + slope*(logSize-q.logs[next-1])
	return chanceAt(logit + slope*(logSize-q.logAt(min(logit, to))))
}
