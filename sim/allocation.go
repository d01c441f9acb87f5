package sim

import (
	"math"

	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/variate"
)

// An allocation gives the n largest jumps of each draw of a batch to the series that made
// them. Given the time of the last, the other n − 1 are multinomial, with chances in proportion
// to the ends of the series' windows. It sets the windows' counts and their closing slots.
type allocation interface {
	allocate(d *drawer)
}

// newAllocation returns the quickest that suits the series.
func newAllocation(s *series.Representation, n int) allocation {
	activity := s.Sizes.Activity()
	switch {
	case !math.IsInf(activity, 1) || !s.SharesAreFixed():
		return &binomialAllocation{series: s, n: n, activity: activity}
	case len(s.Parts) == 1 && len(s.Parts[0].Groups) == 1:
		return oneSeries(n)
	}
	return newPoissonAllocation(s.Parts, n)
}

// oneSeries gives so many jumps to the only series, which has infinite activity.
type oneSeries int

func (n oneSeries) allocate(d *drawer) {
	w := &d.windows[0]
	for draw := range d.batch {
		w.counts[draw] = int64(n - 1)
		w.closing = append(w.closing, int32(draw))
	}
}

// poissonAllocation suits series of infinite activity with fixed shares of the arrivals.
// Independent Poisson counts are multinomial given their sum. So such counts place most of the
// jumps, and the rest go one by one.
type poissonAllocation struct {
	n          int
	cumulative []float64           // the running sum of the parts' shares
	counts     []*variate.Discrete // for a series of each part
}

func newPoissonAllocation(parts []series.Part, n int) *poissonAllocation {
	a := &poissonAllocation{n: n}
	// Counts of this mean in all exceed n − 1, and are drawn again, about once in six.
	mean, sum := max(float64(n-1)-math.Sqrt(float64(n)), 0), 0.0
	for _, p := range parts {
		sum += p.Share * float64(len(p.Groups))
		a.cumulative = append(a.cumulative, sum)
		a.counts = append(a.counts, variate.NewPoisson(mean*p.Share))
	}
	return a
}

func (a *poissonAllocation) allocate(d *drawer) {
	for draw := range d.batch {
		placed := a.placeMost(d, draw)
		for placed >= a.n {
			placed = a.placeMost(d, draw)
		}
		for ; placed < a.n; placed++ {
			w, slot := a.chooseSeries(d, draw)
			if placed == a.n-1 {
				w.closing = append(w.closing, int32(slot))
			} else {
				w.counts[slot]++
			}
		}
	}
}

// placeMost gives each series of a draw a Poisson count, and returns their sum.
func (a *poissonAllocation) placeMost(d *drawer, draw int) (placed int) {
	for i, law := range a.counts {
		counts := d.windows[i].counts
		for slot := draw; slot < len(counts); slot += d.batch {
			count := law.Quantile(d.uniform())
			counts[slot] = int64(count)
			placed += count
		}
	}
	return placed
}

// chooseSeries draws one series of a draw by their shares.
func (a *poissonAllocation) chooseSeries(d *drawer, draw int) (w *window, slot int) {
	last := len(a.cumulative) - 1
	u, part := d.uniform()*a.cumulative[last], 0
	for _, sum := range a.cumulative[:last] {
		part += int(math.Float64bits(sum-u) >> 63) // 1 if sum < u: a branch would be a coin toss
	}
	p := &d.parts[part]
	group := min(int((a.cumulative[part]-u)/p.Share), len(p.Groups)-1)
	return &d.windows[part], group*d.batch + draw
}

// binomialAllocation suits any series. Each in turn takes a binomial count of the jumps that
// are left. Under finite activity the last arrival may come after every series has ended,
// and the jumps that none takes are zero.
type binomialAllocation struct {
	series   *series.Representation
	n        int
	activity float64
}

func (a *binomialAllocation) allocate(d *drawer) {
	for draw, last := range d.stops {
		a.placeEarlier(d, draw, last)
		if last < a.activity {
			a.placeLast(d, draw, last)
		}
	}
}

// placeEarlier places the n − 1 arrivals before the last.
func (a *binomialAllocation) placeEarlier(d *drawer, draw int, last float64) {
	jumpsLeft, timeLeft := a.n-1, last
	for i := range d.parts {
		w := &d.windows[i]
		for slot := draw; slot < len(w.counts); slot += d.batch {
			count := jumpsLeft
			takesAll := i == len(d.parts)-1 && slot+d.batch >= len(w.counts) && last < a.activity
			if !takesAll {
				count = variate.Binomial(jumpsLeft, w.ends[slot]/timeLeft, d.uniform)
			}
			w.counts[slot] = int64(count)
			jumpsLeft -= count
			timeLeft = max(timeLeft-w.ends[slot], 0)
		}
	}
}

// placeLast gives the last arrival to a series, each in proportion to its rate of arrivals at that time.
func (a *binomialAllocation) placeLast(d *drawer, draw int, last float64) {
	if len(d.parts) == 1 && len(d.parts[0].Groups) == 1 {
		d.windows[0].closing = append(d.windows[0].closing, int32(draw))
		return
	}
	const step = 0x1p-20 // of the finite difference that gives the rates, relative
	u, part := last*step*d.uniform(), 0
	for ; part < len(d.parts)-1; part++ {
		inStep := d.windows[part].ends[draw] - a.series.ExpectedJumpsTable(part).At(last*(1-step))
		u -= inStep * float64(len(d.parts[part].Groups))
		if u < 0 {
			break
		}
	}
	group := int(d.uniform() * float64(len(d.parts[part].Groups)))
	d.windows[part].closing = append(d.windows[part].closing, int32(group*d.batch+draw))
}
