package counts

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/crvsim/crvsim/internal/variate"
)

// A batchIntegrator is the integrator of a separable law. It can draw sizes without logarithms.
type batchIntegrator interface {
	// logUnit returns a unit in which the sizes of seen species are moderate.
	logUnit() float64
	// logTilt returns log(1 + w), where w is the sum of the exponents at the shape's own scale.
	logTilt() float64
	// drawSizes draws a size, in that unit, for each of the rows.
	drawSizes(rows []int, sizes []float64, random *variate.Generator)
}

// HasBatches reports whether NewBatches suits the model.
func (m *Model) HasBatches() bool {
	return !slices.ContainsFunc(m.components, func(c *component) bool { return c.separable == nil })
}

// Batches makes the draws of DrawSpecies and of an Unseen without atoms, but gives x itself, which
// can underflow. It draws all species of a component together. It is not safe for concurrent use.
type Batches struct {
	// Totals holds Σx over the last draw, for each coordinate.
	Totals []float64

	unseen  *Unseen
	batches []batch // by component
	choices []int   // the rows that have several makers
}

// A batch holds a component's entries: the sum of its unseen atoms, and then its species.
type batch struct {
	*component
	sampler batchIntegrator
	onRay   bool
	// certain is the number of entries that every draw has. They come first.
	certain int
	starts  []int // where each entry starts in a draw
	rows    []int // of the species, among the component's
	sizes   []float64
	// counts and xs are by place. A ray needs no counts.
	counts, xs [][]float64
}

// NewBatches prepares draws for a table of so many species.
func (u *Unseen) NewBatches(species int) *Batches {
	m := u.rates.model
	b := &Batches{Totals: make([]float64, m.Dim), unseen: u, batches: make([]batch, len(m.components))}
	for k, c := range m.components {
		entries := 1
		for _, row := range c.rows {
			entries += len(m.Rows[row].Species)
		}
		own := batch{component: c, sampler: u.rates.states[k].integrator.(batchIntegrator), sizes: make([]float64, entries)}
		own.onRay, own.starts = c.part.OnRay(), []int{species * m.Dim}
		for range c.group {
			own.counts, own.xs = append(own.counts, []float64{0}), append(own.xs, make([]float64, entries))
		}
		b.batches[k] = own
	}
	for row, makers := range m.makers[:m.Given] {
		if len(makers) > 1 {
			b.choices = append(b.choices, row)
			continue
		}
		for _, species := range m.Rows[row].Species {
			b.batches[makers[0].component].add(species*m.Dim, makers[0].row, m.Rows[row].Cells)
		}
	}
	for k := range b.batches {
		b.batches[k].certain = len(b.batches[k].starts)
	}
	return b
}

func (b *batch) add(start, row int, cells []Cell) {
	entry := len(b.starts)
	b.starts, b.rows = append(b.starts, start), append(b.rows, row)
	if b.onRay {
		return
	}
	for place, counts := range b.counts {
		b.counts[place] = append(counts[:entry], 0)
	}
	for _, cell := range cells {
		b.counts[b.place(cell.Coordinate)][entry] = cell.Count
	}
}

// Draw makes a draw at whatever rates are set, and the given mass.
func (b *Batches) Draw(mass float64, random *variate.Generator) error {
	r := b.unseen.rates
	b.chooseMakers(random)
	clear(b.Totals)
	for k := range b.batches {
		own, s := &b.batches[k], &r.states[k]
		entries, logUnit := len(own.starts), own.sampler.logUnit()
		sizes := own.sizes[:entries]
		if err := b.drawSizes(own, s, mass, sizes, random); err != nil {
			return err
		}
		for place, i := range own.group {
			counts, xs := own.counts[place], own.xs[place][:entries]
			own.separable.Draws(s.logRates[place], logUnit, sizes, counts[:min(entries, len(counts))], xs, random)
			b.Totals[i] += floats.Sum(xs)
		}
	}
	return nil
}

// drawSizes draws the size of each entry. On a gamma ray the unseen atoms' sum is one more gamma variate.
func (b *Batches) drawSizes(own *batch, s *state, mass float64, sizes []float64, random *variate.Generator) error {
	if ray, ok := own.sampler.(*tempered); ok && own.term.Sigma == 0 {
		sizes[0] = mass * own.term.Weight
		ray.setShapes(own.rows, sizes[1:])
		random.Gammas(sizes)
		return nil
	}
	logUnseen, err := b.unseen.drawSizes(own.component, s, mass, random.Rand)
	sizes[0] = math.Exp(logUnseen - own.sampler.logUnit())
	own.sampler.drawSizes(own.rows, sizes[1:], random)
	return err
}

func (b *Batches) chooseMakers(random *variate.Generator) {
	r, m := b.unseen.rates, b.unseen.rates.model
	for k := range b.batches {
		own := &b.batches[k]
		own.starts, own.rows = own.starts[:own.certain], own.rows[:own.certain-1]
	}
	for _, row := range b.choices {
		for _, species := range m.Rows[row].Species {
			chosen := m.makers[row][r.chooseMaker(row, random)]
			b.batches[chosen.component].add(species*m.Dim, chosen.row, m.Rows[row].Cells)
		}
	}
}

// Write sets Dim values for each species, and last for all the unseen: the last draw's x, times
// a factor for each coordinate.
func (b *Batches) Write(values, factors []float64) {
	clear(values)
	for k := range b.batches {
		own := &b.batches[k]
		for place, i := range own.group {
			column, xs, factor := values[i:], own.xs[place][:len(own.starts)], factors[i]
			for entry, start := range own.starts {
				column[start] += factor * xs[entry]
			}
		}
	}
}
