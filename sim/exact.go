package sim

import (
	"math"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/divisible"
	"github.com/crvsim/crvsim/internal/series"
)

// exactCut keeps no jump. The remainder is then the whole sum of a part's sizes, which is drawn from
// its exact law, at a fixed or a random mass.
type exactCut struct {
	parts []series.Part
	sums  []exactSum
}

// HasExactSums reports whether a Sampler can draw the model's sets with no series and no tables of their own.
func HasExactSums(model crv.Model, opt Options) bool {
	return model.Dim() > 0 && newExactCut(series.Parts(model), opt.request(false, 1)) != nil
}

// newExactCut returns nil unless the request leaves the remainder to its law, and each part has such a sampler.
func newExactCut(parts []series.Part, r request) *exactCut {
	if _, byTolerance := r.Approximation().(series.Tolerance); !byTolerance || r.Mean || r.Drop || r.layout.Atoms {
		return nil
	}
	c := &exactCut{parts: parts}
	for i := range parts {
		law := divisible.NewExact(parts[i].Size)
		if law == nil || !parts[i].ClosedUnderConvolution() {
			return nil
		}
		c.sums = append(c.sums, exactSum{law})
	}
	return c
}

// One of the few jumps that go with a table takes as long as so many gamma variates, and a gamma
// variate counts as so much work.
const gammasPerJump, workPerGamma = 3, 6

// tablesMayPay reports whether so many different sets should try a table of each sum's law, which is
// quicker than an exact variate but takes milliseconds to set up. The numbers suit ten million values.
func (c *exactCut) tablesMayPay(sets int) bool {
	const setsPerGamma, mostSets = 25, 32
	beyondOne := c.cost()/c.count() - 1
	return float64(sets) <= min(fewSets+setsPerGamma*beyondOne, mostSets)
}

// count returns the number of sums in a draw.
func (c *exactCut) count() (sums float64) {
	for i := range c.parts {
		sums += float64(len(c.parts[i].Groups))
	}
	return sums
}

// setExactCut makes the set's draws exact.
func (s *truncated) setExactCut(c *exactCut, r request) error {
	s.mean, s.jumps, s.work, s.byLaw = nil, 0, workPerGamma*c.cost(), true
	return s.setCut(c, r, "")
}

// cost is about the time of a draw, in gamma variates.
func (c *exactCut) cost() (cost float64) {
	for i, sum := range c.sums {
		cost += sum.Cost() * float64(len(c.parts[i].Groups))
	}
	return cost
}

// shareTables lets the exact sums of different sets share what they have in common.
func shareTables(sets []*truncated) {
	var laws []*divisible.Exact
	for _, set := range sets {
		if c, ok := set.cut.(*exactCut); ok {
			for _, sum := range c.sums {
				laws = append(laws, sum.Exact)
			}
		}
	}
	divisible.ShareTables(laws)
}

func (c *exactCut) expectedJumps(int) float64 { return 0 }

func (c *exactCut) error() series.Error { return series.Error{} }

func (c *exactCut) shareLeftOut() float64 { return 0 }

func (c *exactCut) prepare(_, _ int) []sizeLookup { return make([]sizeLookup, len(c.sums)) }

func (c *exactCut) draw(d *drawer) {
	for i, sum := range c.sums {
		d.windows[i].reset()
		d.windows[i].remainder = sum
	}
}

func (c *exactCut) logMean(*drawer, int, int) float64 { return math.Inf(-1) }

// exactSum is the remainderSum of an exactCut.
type exactSum struct{ *divisible.Exact }

func (s exactSum) draw(d *drawer, sums []float64) { d.exactDrawer().Draw(s.Exact, d.factors, sums) }

func (s exactSum) drawLogs(d *drawer, logs []float64) {
	d.exactDrawer().DrawLogs(s.Exact, d.factors, logs)
}

// exactDrawer is seeded at its first use in a block, so that other requests do not pay for it.
func (d *drawer) exactDrawer() *divisible.Drawer {
	if d.exact == nil {
		d.exact = new(divisible.Drawer)
	}
	if !d.exactSeeded {
		d.exact.Seed(d.source)
		d.exactSeeded = true
	}
	return d.exact
}
