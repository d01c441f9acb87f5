package divisible

import (
	"cmp"
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/levy"
	"github.com/crvsim/crvsim/internal/special"
	"github.com/crvsim/crvsim/internal/variate"
	"github.com/crvsim/crvsim/internal/vec"
)

// An Exact draws the sum of all the jumps of a measure whose shapes are generalized gamma.
// It takes next to no set-up, and is safe for concurrent use.
//
// Terms of one σ and of nearby rates r ≤ R, as on a narrow set where the rate depends on the location,
// share one variate at the rate R. What each of them then lacks has the density
//
//	s^(−1−σ)·(e^(−rs) − e^(−Rs)) = ∫ s^(−σ)·e^(−ρs) dρ, over ρ from r to R.
//
// That is finitely many jumps, each a Gamma(1 − σ) variable over a rate with a density in proportion to ρ^(σ−1).
type Exact struct{ clusters []cluster }

// A cluster is the terms that share a variate.
type cluster struct {
	law                  variate.Tempered
	sigma, weight, scale float64
	// For each term but the first: log(R/r), and the expected jumps that it and those before it lack.
	logRatios, lacking []float64
	// quantiles is the law at the weight itself, if many clusters share that.
	quantiles *variate.Inverse
}

// NewExact returns nil unless every term of the measure is tempered.
func NewExact(m levy.Measure) *Exact {
	terms := slices.Clone(levy.Terms(m))
	if len(terms) == 0 || slices.ContainsFunc(terms, func(t levy.Term) bool { return !t.Tempered }) {
		return nil
	}
	slices.SortFunc(terms, func(a, b levy.Term) int { return cmp.Or(cmp.Compare(a.Sigma, b.Sigma), cmp.Compare(a.Scale, b.Scale)) })
	e := &Exact{}
	for _, t := range terms {
		if len(e.clusters) == 0 || !e.clusters[len(e.clusters)-1].absorb(t) {
			e.clusters = append(e.clusters, cluster{law: variate.NewTempered(t.Sigma), sigma: t.Sigma, weight: t.Weight, scale: t.Scale})
		}
	}
	return e
}

// jumpCost is the time of a jump that a cluster lacks, in gamma variates.
const jumpCost = 3

// absorb adds a term of no less a scale, if its jumps cost less than a variate of its own.
func (c *cluster) absorb(t levy.Term) bool {
	const widest = 1 // in log(R/r), so that no weight leaves float64
	logRatio := math.Log(t.Scale / c.scale)
	jumps := t.Weight * math.Gamma(1-c.sigma) * logRatio * expm1Ratio(c.sigma*logRatio)
	if t.Sigma != c.sigma || logRatio > widest || !(jumps*jumpCost < c.law.Cost()) {
		return false
	}
	c.weight += t.Weight * math.Exp(c.sigma*logRatio)
	c.logRatios, c.lacking = append(c.logRatios, logRatio), append(c.lacking, c.jumps()+jumps)
	return true
}

// expm1Ratio returns (eˣ − 1)/x.
func expm1Ratio(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Expm1(x) / x
}

// jumps returns the expected number that the shared variate lacks.
func (c *cluster) jumps() float64 {
	if len(c.lacking) == 0 {
		return 0
	}
	return c.lacking[len(c.lacking)-1]
}

// Cost is about the time of a draw, in gamma variates.
func (e *Exact) Cost() (cost float64) {
	for _, c := range e.clusters {
		cost += c.law.Cost() + jumpCost*c.jumps()
	}
	return cost
}

// ShareTables gives one table of quantiles to gamma variates of one shape, as on equal sets
// that differ only in their rates. Call it before any draw.
func ShareTables(laws []*Exact) {
	const (
		leastShape = 0.002 // below it an exact variate is as quick
		sameShape  = 1e-12 // relative: the rounding of the ends of a thousand sets
		mostTables = 4
	)
	var gammas []*cluster
	for _, e := range laws {
		for i := range e.clusters {
			if c := &e.clusters[i]; c.sigma == 0 && c.weight >= leastShape {
				gammas = append(gammas, c)
			}
		}
	}
	slices.SortFunc(gammas, func(a, b *cluster) int { return cmp.Compare(a.weight, b.weight) })
	for enough := max(2, len(gammas)/mostTables); len(gammas) > 0; {
		shape, count := gammas[0].weight, 1
		for count < len(gammas) && gammas[count].weight <= shape*(1+sameShape) {
			count++
		}
		if count >= enough {
			quantiles := variate.NewGamma(shape)
			for _, c := range gammas[:count] {
				c.quantiles = quantiles
			}
		}
		gammas = gammas[count:]
	}
}

// steepShape is the gamma shape below which only the logarithms of the quantiles have a quick table.
const steepShape = 0.25

// A Drawer holds one worker's generator and scratch space. Seed it before use.
type Drawer struct {
	variate.Generator
	values, sizes, stretches []float64
	owners                   []int
}

// Draw sets each sum to a draw. The factors, unless there are none, multiply the measure of each
// draw in turn, and are repeated as often as it takes.
func (d *Drawer) Draw(e *Exact, factors, sums []float64) {
	clear(sums)
	for i := range e.clusters {
		c := &e.clusters[i]
		d.setWeights(c, factors, len(sums))
		d.drawLacking(c)
		switch {
		case c.quantiles == nil || len(factors) > 0:
			d.Tempereds(c.law, d.values)
		case c.weight < steepShape:
			d.InvertLogs(c.quantiles, d.values)
			variate.SparseExps(d.values)
		default:
			d.Invert(c.quantiles, d.values)
		}
		for j, owner := range d.owners {
			d.values[owner] += d.sizes[j]
		}
		for k, value := range d.values {
			sums[k] += c.scale * value
		}
	}
}

// DrawLogs is Draw for the logarithms of the sums, which do not underflow.
func (d *Drawer) DrawLogs(e *Exact, factors, logs []float64) {
	for i := range e.clusters {
		c := &e.clusters[i]
		d.setWeights(c, factors, len(logs))
		d.drawLacking(c)
		if c.quantiles == nil || len(factors) > 0 {
			d.LogTempereds(c.law, d.values)
		} else {
			d.InvertLogs(c.quantiles, d.values)
		}
		for j, owner := range d.owners {
			d.values[owner] = special.LogAdd(d.values[owner], math.Log(d.sizes[j]))
		}
		logScale := math.Log(c.scale)
		for k, log := range d.values {
			log += logScale
			if i > 0 {
				log = special.LogAdd(logs[k], log)
			}
			logs[k] = log
		}
	}
}

// setWeights sets the values to the weights of so many draws.
func (d *Drawer) setWeights(c *cluster, factors []float64, draws int) {
	d.values = append(d.values[:0], c.weight)
	if len(factors) > 0 {
		d.values = append(d.values[:0], factors...)
		for k := range d.values {
			d.values[k] *= c.weight
		}
	}
	for len(d.values) < draws {
		d.values = append(d.values, d.values[:min(len(d.values), draws-len(d.values))]...)
	}
}

// drawLacking lists the jumps that the shared variates lack, in units of the cluster's scale, and the
// draw of each. They arrive as one Poisson process along the weights, which the values hold.
func (d *Drawer) drawLacking(c *cluster) {
	d.owners, d.sizes, d.stretches = d.owners[:0], d.sizes[:0], d.stretches[:0]
	if c.jumps() == 0 {
		return
	}
	gap := c.weight / c.jumps()
	wait := gap * d.ExpFloat64()
	for k, weight := range d.values {
		for wait -= weight; wait < 0; wait += gap * d.ExpFloat64() {
			d.owners = append(d.owners, k)
		}
	}
	for range d.owners {
		term, _ := slices.BinarySearch(c.lacking, d.Uniform()*c.jumps())
		// The density of log(R/ρ) falls at the rate σ.
		u, width := d.Uniform(), c.logRatios[term]
		logStretch := u * width
		if c.sigma*width != 0 {
			logStretch = -math.Log1p(u*math.Expm1(-c.sigma*width)) / c.sigma
		}
		d.sizes, d.stretches = append(d.sizes, 1-c.sigma), append(d.stretches, logStretch)
	}
	d.Gammas(d.sizes)
	vec.Exps(d.stretches, d.stretches)
	for j, stretch := range d.stretches {
		d.sizes[j] *= stretch
	}
}
