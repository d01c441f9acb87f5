package counts

import (
	"errors"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vector"
)

// ErrNoTilt is the error of a kernel that cannot be conditioned on counts.
var ErrNoTilt = errors.New("a kernel of the model does not implement crv.TiltedKernel, so it cannot be given data")

// A Model is a vector at mass 1, with the rows of counts that it will be asked about. It is safe
// for concurrent use.
type Model struct {
	Dim int
	// Rows holds those that were given, and then a row for each coordinate, with a single count of 1.
	Rows []Row
	// Given is the number of rows that were given.
	Given int

	parts      []vector.Part
	components []*component
	makers     [][]maker // for each row
	tolerance  float64
}

// A component is one term of a part's latent measure, on one of the part's groups.
type component struct {
	part       *vector.Part
	term       levy.Term // with the part's weight
	logWeight  float64   // of the term
	law        kernel.Tilted
	separable  kernel.TiltedSeparable // the law again, or nil
	total      variate.Tempered       // of the sizes, if the term is tempered
	group      []int
	logFactors []float64
	rows       []int // those that it can make
	pooled     bool  // it is the single place of a band
	// newIntegrator returns its integrator for one goroutine.
	newIntegrator func() integrator
	work          float64 // of one evaluation of all its rows, in nanoseconds, roughly
}

// A maker is a component that can make a row, with the row's index among the component's.
type maker struct{ component, row int }

// New prepares the rows. Each integral over the size will have about the given relative error.
func New(v *vector.Vector, rows []Row, tolerance float64) (*Model, error) {
	m := &Model{Dim: v.Dim, Rows: slices.Clone(rows), Given: len(rows), parts: v.Parts, tolerance: tolerance}
	for i := range v.Dim {
		m.Rows = append(m.Rows, Row{Cells: []Cell{{i, 1}}})
	}
	m.makers = make([][]maker, len(m.Rows))
	for k := range v.Parts {
		if err := m.addPart(&v.Parts[k]); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (m *Model) addPart(part *vector.Part) error {
	tilter, ok := part.Kernel.(kernel.Tilter)
	if !ok {
		return ErrNoTilt
	}
	latent, law := tilter.Tilted(part.Source)
	if law == nil {
		return ErrNoTilt
	}
	logFactors := slice.Map(slice.Range(0, part.Places()), func(place int) float64 { return math.Log(part.Factor(place)) })
	for g, rows := range m.rowsWithin(part.Groups) {
		for _, term := range levy.Terms(latent.Times(part.Weight)) {
			c := &component{part: part, term: term, law: law, group: part.Groups[g], logFactors: logFactors, rows: rows}
			m.prepare(c)
			for k, row := range rows {
				m.makers[row] = append(m.makers[row], maker{len(m.components), k})
			}
			m.components = append(m.components, c)
		}
	}
	return nil
}

// prepare chooses a component's integrator.
func (m *Model) prepare(c *component) {
	c.logWeight = math.Log(c.term.Weight)
	c.separable, _ = c.law.(kernel.TiltedSeparable)
	if c.term.Tempered {
		c.total = variate.NewTempered(c.term.Sigma)
	}
	switch {
	case c.part.OnRay() && c.term.Tempered:
		prepareTempered(c, m.Rows)
	case c.separable != nil:
		prepareFitted(c, m.Rows, m.tolerance)
	default:
		prepareQuadrature(c, m.Rows, m.tolerance)
	}
}

// rowsWithin lists, for each group, the rows that have no count outside it.
func (m *Model) rowsWithin(groups [][]int) [][]int {
	owner := slices.Repeat([]int{-1}, m.Dim)
	for g, group := range groups {
		for _, i := range group {
			owner[i] = g
		}
	}
	within := make([][]int, len(groups))
	for k, row := range m.Rows {
		g := owner[row.Cells[0].Coordinate]
		if g >= 0 && !slices.ContainsFunc(row.Cells, func(c Cell) bool { return owner[c.Coordinate] != g }) {
			within[g] = append(within[g], k)
		}
	}
	return within
}

// place returns the position of a coordinate in the component's group.
func (c *component) place(coordinate int) int {
	place, _ := slices.BinarySearch(c.group, coordinate)
	return place
}

// CanMake reports whether some atom can show a row's counts.
func (m *Model) CanMake(row int) bool { return len(m.makers[row]) > 0 }

// IsDirichlet reports whether each coordinate lies on a single ray of gamma sizes. At a fixed
// mass, the rates then change no normalized draw.
func (m *Model) IsDirichlet() bool {
	shared := slices.ContainsFunc(m.makers[m.Given:], func(makers []maker) bool { return len(makers) > 1 })
	return !shared && !slices.ContainsFunc(m.components, func(c *component) bool {
		return !c.part.OnRay() || !c.term.Tempered || c.term.Sigma != 0
	})
}

// Work returns about how many nanoseconds Rates.Set takes. It depends on the model and the rows alone.
func (m *Model) Work() (work float64) {
	for _, c := range m.components {
		work += c.work
	}
	return work
}

// Accuracy estimates the relative error of each row's integral, and of the Laplace exponent.
func (m *Model) Accuracy() float64 {
	const rounding = 1e-15
	worst := rounding
	for _, c := range m.components {
		if !c.part.OnRay() || !c.term.Tempered {
			worst = max(worst, m.tolerance+c.term.Density.Noise+c.term.Density.SmoothError+c.lawError(0))
		}
	}
	return worst
}

// An Axis is a coordinate z for a rate, in which a posterior's tails fall at least exponentially.
// That is log u, unless the counts depend on a large rate only through an exponent that grows more slowly.
type Axis struct {
	law       kernel.TiltedConvolution
	logFactor float64
}

// Axis returns that of one coordinate's rate, and a z at which a count of 1 is about typical of a large jump.
func (m *Model) Axis(coordinate int) (axis Axis, typical float64) {
	var first *component
	slow := true
	for _, maker := range m.makers[m.Given+coordinate] {
		c := m.components[maker.component]
		_, convolution := c.law.(kernel.TiltedConvolution)
		slow = slow && convolution && !c.part.OnRay()
		if first == nil {
			first = c
		}
	}
	logFactor := first.logFactors[first.place(coordinate)]
	logSize := first.term.LogScale + first.term.LogSize(first.term.Centre())
	if slow {
		return Axis{first.law.(kernel.TiltedConvolution), logFactor}, -logSize
	}
	return Axis{}, -logSize - logFactor
}

// LogRate returns log u at z, and the logarithm of its slope.
func (a Axis) LogRate(z float64) (logRate, logSlope float64) {
	if a.law == nil {
		return z, 0
	}
	logRate, logSlope = a.law.LogRate(z)
	return logRate - a.logFactor, logSlope
}
