package transport

import (
	"math"
	"runtime"
	"slices"

	"github.com/crvsim/crvsim/internal/vec"
)

// targetGap is the relative gap at which a level counts as solved.
const targetGap = MaxGap / 100

// A level is the transport problem at one resolution of the multiscale scheme, with its solution so far.
type level struct {
	*solver
	a, b      side
	final     bool    // it is the problem that was asked for
	arcs      graph   // the arcs that the sparse solver may use
	pool      []arc   // those arcs, once the simplex has taken them
	tolerance float64 // a slack above minus this is not worth a pivot
	moves     []move
	cost      vec.Wide  // of the moves
	least     []float64 // for each source, a lower bound on its slacks, at most zero
	excess    float64   // the cost less the dual bound, as of the last check
	noise     float64   // the part of that which allows for the rounding of the potentials
	restarted bool      // the potentials have been started again from zero
}

func (l *level) arcCost(i, j int32) float64 {
	return l.metric.cost(l.a.point(int(i)), l.b.point(int(j)))
}

func (l *level) slack(i, j int32) float64 {
	return vec.Slack(l.arcCost(i, j), l.a.potentials[i], l.b.potentials[j])
}

// slacks returns those of the level's arcs, in room if it is large enough.
func (l *level) slacks(room []float64) []float64 {
	g := l.arcs
	if cap(room) < len(g.to) {
		room = make([]float64, len(g.to), len(g.to)+len(g.to)/16)
	}
	room = room[:len(g.to)]
	l.inParallel(l.a.len(), len(g.to), func(i int) {
		for k := g.start[i]; k < g.start[i+1]; k++ {
			room[k] = l.slack(int32(i), g.to[k])
		}
	})
	return room
}

// collectGarbage frees what the last step left, so that the next one's large arrays take its
// place. Left to itself, the collector would let the peak grow by a third.
func (l *level) collectGarbage() {
	if l.a.len()+l.b.len() > 1<<15 {
		runtime.GC()
	}
}

// record adds a move, at the given cost for each unit of mass, to the plan.
func (l *level) record(m move, cost float64) {
	l.moves, l.cost = append(l.moves, m), l.cost.Plus(cost*m.mass.float())
}

// setBarycentres takes each point's barycentre, and a point near it, from the plan.
func (l *level) setBarycentres() {
	totalsA, totalsB := make([]float64, l.a.len()), make([]float64, l.b.len())
	for _, m := range l.moves {
		l.a.near[m.from], l.b.near[m.to] = m.to, m.from
		l.a.addToBarycentre(totalsA, m.from, l.b.point(int(m.to)), m.mass.float())
		l.b.addToBarycentre(totalsB, m.to, l.a.point(int(m.from)), m.mass.float())
	}
	for _, t := range []*index{l.a.index, l.b.index} {
		if t != nil {
			t.fitted = false
		}
	}
}

// check prices all pairs. It returns each source's most violated arcs and sets
// the excess: lowering each source's potential by its worst violation makes the
// potentials feasible, and takes that much times its mass off the dual bound.
func (l *level) check(round int) ([]pair, error) {
	l.centre()
	if l.cost.Float() == 0 {
		l.least, l.excess = nil, 0
		return nil, l.ctx.Err()
	}
	if round == 0 {
		l.least = make([]float64, l.a.len())
		if !l.a.unindexed || !l.b.unindexed {
			l.setBarycentres() // for the index
		}
	}
	l.setTolerance()
	if !l.final && l.b.sparse() {
		return nil, l.ctx.Err() // the level is too rough a guide to be worth a pass
	}
	negative := request{from: &l.a, to: &l.b, want: l.arcsPerPoint(round), limit: 0, ties: l.tolerance}
	violated, err := l.price(negative, func(i int, found answer) []candidate {
		l.least[i] = found.least
		return l.violatedIn(i, found)
	})
	l.excess, l.noise = 0, 0
	for i, least := range l.least {
		w := l.a.mass(i).float()
		l.excess -= w * least
		l.noise += w * wideRounding * math.Abs(l.a.potentials[i].Hi)
	}
	l.excess += l.noise + l.planSlack(l.moves)
	return slices.Concat(violated...), err
}

// planSlack returns how far a plan is from complementary slackness.
func (l *level) planSlack(plan []move) (sum float64) {
	for _, m := range plan {
		sum += m.mass.float() * math.Abs(l.slack(m.from, m.to))
	}
	return sum
}

// violatedIn chooses the arcs that are worth a pivot.
func (l *level) violatedIn(_ int, found answer) []candidate {
	count := 0
	for count < len(found.best) && found.best[count].slack < -l.tolerance {
		count++
	}
	return found.best[:count]
}

// arcsPerPoint returns how many violated arcs to take for each point. On a sparse level a
// pass costs so much more than the solve that follows that it pays to take many.
func (l *level) arcsPerPoint(round int) int {
	switch {
	case l.b.sparse():
		return 12 << min(round, 2)
	case l.assignment:
		return 12
	}
	return 6
}

// wideRounding bounds the relative rounding error of a slack.
const wideRounding = 0x1p-102

func (l *level) setTolerance() { l.tolerance = targetGap * l.cost.Float() / l.a.total().float() }

// solved reports whether more rounds would be of no use. A coarse level need only
// be nearly right, and potentials that drown the cost in rounding must be started
// again.
func (l *level) solved(violated int) bool {
	if l.final && !l.restarted && 1000*l.noise > targetGap*l.cost.Float() {
		return true
	}
	return violated == 0 || l.excess <= targetGap*l.cost.Float() || !l.final && violated < l.a.len()/16
}

// centre moves a constant from one side's potentials to the other's, so that
// they are small where most of the mass is.
func (l *level) centre() {
	if l.cost.Float() == 0 {
		clear(l.a.potentials)
		clear(l.b.potentials)
		return
	}
	total, i, passed := l.a.total().float(), 0, l.a.mass(0).float()
	const draws = 31 // at equal steps of mass
	median := roughMedian(draws, func(k int) float64 {
		for passed < total*(float64(k)+0.5)/draws {
			i++
			passed += l.a.mass(i).float()
		}
		return l.a.potentials[i].Float()
	})
	for i, u := range l.a.potentials {
		l.a.potentials[i] = u.Plus(-median).Tidy()
	}
	for j, v := range l.b.potentials {
		l.b.potentials[j] = v.Plus(median).Tidy()
	}
}

// roughMedian returns the median of a few of n values, which it asks for in order.
func roughMedian(n int, value func(i int) float64) float64 {
	var sample []float64
	for i := 0; i < n; i += 1 + n/64 {
		sample = append(sample, value(i))
	}
	slices.Sort(sample)
	return sample[len(sample)/2]
}
