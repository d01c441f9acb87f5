package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/crvsim/crvsim/compare/internal/arrivals"
	"github.com/crvsim/crvsim/internal/tally"
)

// sizeRounding is that of an atom's size.
func (m atomSample) sizeRounding() tally.Rounding {
	rounding := m.rounding
	if m.summed {
		rounding.Absolute *= float64(m.dim)
	}
	return rounding
}

// floor returns the least size that rounding moves by under 1%.
func (m atomSample) floor() float64 { return 100 * m.sizeRounding().Absolute }

// A sizeProcess is a Poisson process that the atoms show: that of their sizes, or of one coordinate.
type sizeProcess struct {
	arrivals.Process
	subject string
	column  int
}

// processes returns the series' own sizes or, if they are latent, some coordinates.
func (m atomSample) processes() []sizeProcess {
	const mostProcesses = 8
	p := arrivals.Process{Measure: m.Sizes, Floor: m.floor(), Rounding: m.sizeRounding()}
	if !m.latent {
		p.Jumps = m.Truncation.Jumps
		if p.Jumps == 0 {
			p.Floor = max(p.Floor, math.Exp(slices.Max(m.logCuts(m.Representation, 1))))
		}
		return []sizeProcess{{p, "the jumps", sizeAt}}
	}
	var processes []sizeProcess
	logCuts := m.logCuts(m.Representation, m.draws())
	for _, i := range evenlySpaced(m.dim, mostProcesses) {
		p.Measure, p.Hidden = m.model().MarginalOf(i), m.hidden(logCuts, func(j int) bool { return j == i })
		p.Floor = visible(p.Measure, p.Hidden, m.floor(), m.draws())
		processes = append(processes, sizeProcess{p, fmt.Sprintf("the jumps of coordinate %d", i+1), jumpAt + i})
	}
	return processes
}

// sizesOf appends a draw's sizes in a process, from the largest down.
func (m atomSample) sizesOf(v sizeProcess, sizes []float64, draw int) []float64 {
	rows, first := m.draw(draw), len(sizes)
	for at := v.column; at < len(rows); at += m.width() {
		if rows[at] > v.Floor/2 {
			sizes = append(sizes, rows[at])
		}
	}
	if v.column != sizeAt {
		slices.SortFunc(sizes[first:], func(a, b float64) int { return cmp.Compare(b, a) })
	}
	return sizes
}

// bySizes tests the sizes as a Poisson process, and reports the process that is furthest out.
func (m atomSample) bySizes(ctx context.Context, r *report, level float64) error {
	processes := m.processes()
	var worst arrivals.Result
	var subject string
	var effect tally.Effect
	for _, v := range processes {
		sizes := func(sizes []float64, draw int) []float64 { return m.sizesOf(v, sizes, draw) }
		result, err := v.Test(ctx, m.draws(), sizes, level/float64(len(processes)))
		if err != nil {
			return err
		}
		if subject == "" || len(result.Findings) > len(worst.Findings) {
			worst, subject = result, v.subject
		}
		effect = effect.Worse(result.Mass)
	}
	r.checks = append(r.checks, worst.Checks...)
	for _, finding := range worst.Findings {
		r.findings = append(r.findings, subject+" "+finding)
	}
	if worst.MassFactor > 0 {
		m.suspectMass(r, worst.MassFactor, fmt.Sprintf("%s, as if the mass were %.4g times that of the model",
			r.findings[0], worst.MassFactor))
	}
	if worst.LargestLost {
		r.causes = append(r.causes, cause{
			findings:  []string{"the jumps of rank 1 are too small or missing, as if the largest were lost"},
			confirmed: func(ctx context.Context) bool { return m.fitsWithLargest(ctx, processes[0], level) },
		})
	}
	const fewDraws = 10 // by so many the empty draws must exceed twice their expected number
	empty, expected := m.emptyDraws(), float64(m.draws())*math.Exp(-processes[0].Measure.Tail(processes[0].Floor))
	if r.failed() && float64(empty) > fewDraws+2*expected {
		r.findings = append(r.findings, fmt.Sprintf("%d of the %d draws have no atoms: draws are numbered from 1 or 0, "+
			"and a number that is left out is an empty draw", empty, m.draws()))
	}
	// The count falls by the share x if the mass is divided by 1/(1 − x).
	mass := func(times float64) float64 { return min(1, 1/max(1-effect.With(times), 0.5)-1) }
	if m.latent && m.cutByHand() {
		r.alsoDetects(mass)
	} else {
		r.effects = append(r.effects, func(times float64, u *Unseen) { u.Mass = mass(times) })
	}
	return nil
}

func (a *atoms) emptyDraws() (empty int) {
	for k := range a.draws() {
		if a.count(k) == 0 {
			empty++
		}
	}
	return empty
}
