package divisible

import (
	"math"
	"math/cmplx"

	"github.com/crvsim/crvsim/internal/quad"
	"gonum.org/v1/gonum/dsp/fourier"
)

const (
	// padding is the FFT's period in windows.
	padding = 4
	// damping is the tilt's logarithm over one period: mass wraps round with
	// weight e^−24, and rounding inside the window grows by at most e^6.
	damping = 24
	// nearCells is how far the lattice keeps the third and fourth moments too. Past it a
	// density changes too little within a cell for them to be far off.
	nearCells = 6
)

// A lattice computes distribution functions on windows of a fixed number of
// cells. It holds work space, so it serves one goroutine.
type lattice struct {
	cells    int
	fft      *fourier.FFT
	tilt     []float64 // e^(−damping·k/period)
	period   []float64
	spectrum []complex128
}

func newLattice(cells int) *lattice {
	n := padding * cells
	l := &lattice{
		cells: cells, fft: fourier.NewFFT(n), tilt: make([]float64, n),
		period: make([]float64, n), spectrum: make([]complex128, n/2+1),
	}
	for k := range l.tilt {
		l.tilt[k] = math.Exp(-damping * float64(k) / float64(n))
	}
	return l
}

// window returns the distribution function from a little below low, under which
// the law has no mass, to low + width. Sizes are measured from low.
func (l *lattice) window(m Measure, low, width float64) []point {
	n, step := len(l.period), width/float64(l.cells)
	l.placeJumps(m, step)

	// Jumps below one step act as a drift. The lattice is drift + k·step, and
	// the first k read leaves room for the spread of the lowest atom.
	drift := m.MomentBelow(1, step)
	first := math.Floor((low - drift - width/zoom) / step)
	l.fft.Coefficients(l.spectrum, l.period)
	shift := complex(damping*first/float64(n), 0)
	for i, exponent := range l.spectrum {
		l.spectrum[i] = cmplx.Exp(exponent + shift)
	}
	l.fft.Sequence(l.period, l.spectrum)

	offset, start := int(math.Mod(first, float64(n)))+n, drift-low+(first+0.5)*step
	points := make([]point, 0, l.cells+l.cells/zoom+2)
	chance := func(j int) float64 { return l.period[(offset+j)%n] / (float64(n) * l.tilt[j]) }
	below, next := 0.0, chance(0)
	for j := 0; j < cap(points); j++ {
		size := start + float64(j)*step
		if size > width {
			break
		}
		// The chances are the density at the lattice, so their sum is a midpoint
		// rule. Its leading error is the slope at the end, over 24.
		here := next
		below, next = below+here, chance(j+1)
		points = append(points, point{size, below + (next-here)/24})
	}
	return points
}

// placeJumps fills the period with the tilted Lévy measure on the lattice, less
// its total at the origin, so that its transform is the law's exponent.
func (l *lattice) placeJumps(m Measure, step float64) {
	rates := l.period
	clear(rates)
	first, second := cellMoments(m, 1, step, l.cells), cellMoments(m, 2, step, l.cells)
	tail := m.Tail(step)
	rates[0] = -tail
	m3, m4 := higherMoment(m, 3, step), higherMoment(m, 4, step)
	for k := 1; k <= l.cells; k++ {
		next := m.Tail(float64(k+1) * step)
		at, rate := float64(k), tail-next
		tail = next
		// Share the cell between its ends so as to keep its mean, then take off
		// the variance that this adds. The limits hold but for rounding.
		m1, m2 := first[k]/step, second[k]/step/step
		right := min(max(m1-at*rate, 0), rate)
		excess := min(max((2*at+1)*m1-m2-at*(at+1)*rate, 0), rate/4)
		rates[k-1] -= excess / 4
		rates[k] += rate - right + excess/4
		rates[k+1] += right + excess/4
		rates[k+2] -= excess / 4
		if k < nearCells {
			m3 -= placed(3, at, rate, right, excess)
			m4 -= placed(4, at, rate, right, excess)
		}
	}
	// The jumps below one step, as rates of one and two steps up and down that have mean
	// zero, their variance, and what is still lacking of the third and fourth moments.
	m2 := m.MomentBelow(2, step) / step / step
	even := [3]float64{m4/4 - 5*m2/4, 2*m2/3 - m4/6, (m4 - m2) / 24}
	odd := [3]float64{0, -m3 / 6, m3 / 12}
	for k := range even {
		rates[k] += even[k] + odd[k]
	}
	for k := range l.cells + 3 {
		rates[k] *= l.tilt[k]
	}
	for k := 1; k < len(even); k++ {
		rates[len(rates)-k] = (even[k] - odd[k]) / l.tilt[k]
	}
}

// placed returns a moment of the rates that placeJumps gives a cell.
func placed(order, at, rate, right, excess float64) float64 {
	power := func(offset float64) float64 { return math.Pow(at+offset, order) }
	return (rate-right)*power(0) + right*power(1) + excess/4*(power(0)+power(1)-power(-1)-power(2))
}

// higherMoment returns a moment of the jumps in the near cells, in steps. It comes from
// the second moment, by parts.
func higherMoment(m Measure, order, step float64) float64 {
	below := func(y float64) float64 { return m.MomentBelow(2, step*y) / step / step }
	all, power := below(nearCells), order-2
	value, _ := quad.Adaptive(func(logY float64) float64 {
		return power * math.Exp(power*logY) * (all - below(math.Exp(logY)))
	}, []float64{-24, -3, math.Log(nearCells)}, 1e-7, 1e-10*all)
	return value
}

// cellMoments returns the moment of each cell [k, k+1]·step for k from 1 to
// cells, as a difference of whichever cumulative moment is the smaller.
func cellMoments(m Measure, order int, step float64, cells int) []float64 {
	moments := make([]float64, cells+1)
	half := m.Moment(float64(order)) / 2
	k := 1
	for below := m.MomentBelow(order, step); k <= cells && below < half; k++ {
		next := m.MomentBelow(order, float64(k+1)*step)
		moments[k], below = next-below, next
	}
	for above := m.MomentAbove(order, float64(k)*step); k <= cells; k++ {
		next := m.MomentAbove(order, float64(k+1)*step)
		moments[k], above = above-next, next
	}
	return moments
}
