package vec

import "math"

// The functions of this file have only a plain form. With no call in their loops the processor
// overlaps the values, which makes them several times as fast as package math. They are within a few
// units in the last place, and the two slices may be one.

// Exps sets each values[i] to exp(xs[i]).
func Exps(values, xs []float64) { expsLess(values, xs, 0) }

// Expm1s sets each values[i] to exp(xs[i]) − 1.
func Expm1s(values, xs []float64) { expsLess(values, xs, 1) }

// Logs sets each values[i] to log(xs[i]).
func Logs(values, xs []float64) { logsOfSum(values, xs, 0) }

// Log1ps sets each values[i] to log(1 + xs[i]).
func Log1ps(values, xs []float64) { logsOfSum(values, xs, 1) }

const (
	mantissaBits = 52
	// The tables split an octave into so many cells.
	cellBits, cellCount = 7, 1 << cellBits
	cellShift           = mantissaBits - cellBits
	// ln2Hi has so few bits that its multiples are exact.
	ln2Hi, ln2Lo = 0x1.62e42feep-1, math.Ln2 - ln2Hi
	// lowestBits are those of 3/4, where the logarithms' octave starts, so that none cancels near 1.
	lowestBits = 0x3fe8 << 48
)

// powersOfTwo holds the powers of 2 from −1/2 to 1/2, each with its relative rounding error.
var powersOfTwo = func() (table [cellCount]struct{ value, rest float64 }) {
	for j := range table {
		excess := math.Expm1(float64(j-cellCount/2) * math.Ln2 / cellCount)
		value := 1 + excess
		table[j].value, table[j].rest = value, (excess-(value-1))/value
	}
	return table
}()

var logarithms = func() (table [cellCount]float64) {
	for j := range table {
		table[j] = math.Log(math.Float64frombits(lowestBits + uint64(j)<<cellShift))
	}
	return table
}()

func expsLess(values, xs []float64, less float64) {
	const largest, vanished = 700, -746
	const rounder = 0x1.8p52 // adding it leaves a whole number in the lowest bits
	values = values[:len(xs)]
	for i := 0; i < len(xs); i++ {
		for ; i < len(xs) && -largest < xs[i] && xs[i] < largest; i++ {
			shifted := xs[i]*(cellCount/math.Ln2) + rounder
			steps, cell := shifted-rounder, math.Float64bits(shifted)+cellCount/2
			r := xs[i] - steps*(ln2Hi/cellCount) - steps*(ln2Lo/cellCount)
			power := &powersOfTwo[cell%cellCount]
			scale := math.Float64frombits(math.Float64bits(power.value) + cell>>cellBits<<mantissaBits)
			square := r * r
			excess := r + square*(1.0/2+r*(1.0/6)+square*(1.0/24+r*(1.0/120)+square*(1.0/720)))
			values[i] = scale - less + scale*(excess+power.rest)
		}
		switch {
		case i == len(xs):
		case xs[i] < vanished:
			values[i] = 0 - less
		default:
			values[i] = math.Exp(xs[i]) - less
		}
	}
}

func logsOfSum(values, xs []float64, term float64) {
	const least, largest = 1e-300, 1e300
	values = values[:len(xs)]
	for i := 0; i < len(xs); i++ {
		for ; i < len(xs) && least < term+xs[i] && xs[i] < largest; i++ {
			sum := term + xs[i]
			nearest := (math.Float64bits(sum) + 1<<(cellShift-1)) >> cellShift << cellShift
			centre, cell := math.Float64frombits(nearest), int64(nearest-lowestBits)>>cellShift
			r := (sum - centre + (xs[i] - (sum - term))) / centre
			square := r * r
			rest := r + square*(-1.0/2+r*(1.0/3)+square*(-1.0/4+r*(1.0/5)+square*(-1.0/6+r*(1.0/7))))
			values[i] = float64(cell>>cellBits)*math.Ln2 + logarithms[cell&(cellCount-1)] + rest
		}
		if i < len(xs) {
			fraction, exponent := math.Frexp(term + xs[i]) // math.Log can be wrong for subnormal numbers
			values[i] = math.Log(fraction) + float64(exponent)*math.Ln2
		}
	}
}
