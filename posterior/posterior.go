package posterior

import (
	"fmt"
	"math"
	"strings"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/slice"
	"github.com/crvsim/crvsim/internal/vector"
	"github.com/crvsim/crvsim/posterior/internal/counts"
)

// Options say how to compute. The zero value is a sound default.
type Options struct {
	// Workers is the number of cores to use, or 0 for all. It changes no result.
	Workers int
}

// A Posterior is a model given a table of counts. It is safe for concurrent use.
type Posterior struct {
	model   crv.Model
	data    Data
	workers int

	counts       *counts.Model
	mass         massLaw
	observations []float64 // in each group
	seen         float64   // the number of species with a count
	// logConstant is the part of the log-evidence that the rates do not change.
	logConstant float64
}

// New checks that the model can produce the table. The work is left to the methods. The caller
// must not change the data afterwards.
func New(model crv.Model, data Data, opt Options) (*Posterior, error) {
	mass, err := massOf(model)
	if err != nil {
		return nil, err
	}
	if !model.Homogeneous() {
		return nil, fmt.Errorf("%s depends on the location x, and a table of counts has no locations", model)
	}
	if opt.Workers < 0 {
		return nil, fmt.Errorf("workers = %d is out of range: it must be at least 0", opt.Workers)
	}
	p := &Posterior{model: model, data: data, workers: opt.Workers, mass: mass}
	if p.observations, err = data.check(model.Dim()); err != nil {
		return nil, err
	}
	rows := counts.Distinct(data.Counts)
	for _, row := range rows {
		p.seen += float64(len(row.Species))
	}
	if p.counts, err = counts.New(vector.Of(model), rows, p.sizeTolerance()); err != nil {
		return nil, fmt.Errorf("%s: %w", model, err)
	}
	p.logConstant = p.constant(rows)
	return p, p.checkPossible()
}

// sizeTolerance is that of one integral over the size. The errors of all species add up, and may
// be larger where the latent rates are sampled.
func (p *Posterior) sizeTolerance() float64 {
	const nested, sampled, least = 3e-8, 1e-5, 1e-13
	if p.model.Dim() > 3 && p.data.Exposure == nil {
		return sampled / (10 + p.seen)
	}
	return max(nested/(10+p.seen), least)
}

// constant returns −Σ log Γ(Nᵢ) for observations, and −Σ log nⱼᵢ! for Poisson counts.
func (p *Posterior) constant(rows []counts.Row) (sum float64) {
	if p.data.Exposure == nil {
		for _, total := range p.observations {
			sum -= logGamma(max(total, 1))
		}
		return sum
	}
	for _, row := range rows {
		for _, cell := range row.Cells {
			sum -= float64(len(row.Species)) * logGamma(cell.Count+1)
		}
	}
	return sum
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

func (p *Posterior) checkPossible() error {
	for i := range p.observations {
		if !p.counts.CanMake(p.counts.Given + i) {
			return fmt.Errorf("%s has no jumps in group %s", p.model, name(p.data.Groups, i))
		}
	}
	for k, row := range p.counts.Rows[:p.counts.Given] {
		if !p.counts.CanMake(k) {
			groups := slice.Map(row.Cells, func(cell counts.Cell) string { return name(p.data.Groups, cell.Coordinate) })
			return fmt.Errorf("%s cannot produce this table: species %s is seen in the groups %s, which share no atom",
				p.model, name(p.data.Species, row.Species[0]), strings.Join(groups, ", "))
		}
	}
	return nil
}

// Model returns the prior.
func (p *Posterior) Model() crv.Model { return p.model }

// Data returns the table. Callers must not change it.
func (p *Posterior) Data() Data { return p.data }
