package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/crvsim/crvsim/compare"
	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/sim"
)

// A picker draws settings. One value in four is an end of its range.
type picker struct{ *rand.Rand }

func choose[T comparable](p picker, values ...T) T { return values[p.IntN(len(values))] }

func (p picker) upTo(high float64) float64 {
	if p.IntN(4) == 0 {
		return choose(p, 0, high)
	}
	return math.Round(high*p.Float64()*1000) / 1000
}

// scale draws evenly on a logarithmic scale, half of the time from the middle, where users are.
func (p picker) scale(low, high float64) string {
	if p.IntN(4) == 0 {
		return fmt.Sprint(choose(p, low, high))
	}
	if p.IntN(2) == 0 {
		low, high = max(low, 0.02), min(high, 20)
	}
	return fmt.Sprintf("%.3g", low*math.Pow(high/low, p.Float64()))
}

// measure returns a marginal's name and settings, joined by the separator.
func (p picker) measure(separator string) string {
	switch p.IntN(12) {
	case 0, 1, 2:
		return "gamma" + separator + "rate=" + p.scale(1e-30, 1e30)
	case 3, 4:
		return fmt.Sprintf("gengamma%ssigma=%g,rate=%s", separator, p.upTo(0.9999), p.scale(1e-30, 1e30))
	case 5:
		return fmt.Sprintf("gengamma%ssigma=-%s", separator, p.scale(0.01, 100))
	case 6, 7, 8:
		return "beta" + separator + "c=" + p.scale(1e-4, 1e6)
	case 9, 10:
		return fmt.Sprintf("stable-beta%ssigma=%g,c=%s", separator, p.upTo(0.9999), p.scale(1e-4, 1e6))
	}
	return choose(p, "levy"+separator+"density=exp(-s^2)/s", "levy"+separator+"density=s^-1.5,upper=2", "gamma"+separator+"rate=1+x", "beta"+separator+"c=0.01+x")
}

// vector returns a model of d coordinates, but for its mass.
func (p picker) vector(d int) string {
	marginal := fmt.Sprintf("d=%d,marginal=%s", d, p.measure(","))
	switch p.IntN(15) {
	case 0:
		return choose(p, "independent:", "comonotone:") + marginal
	case 1, 2, 3:
		return fmt.Sprintf("additive:z=%g,%s", p.upTo(1), marginal)
	case 4:
		first := 1 + p.IntN(d-1)
		return fmt.Sprintf("blocks:sizes=%d+%d,marginal=%s", first, d-first, p.measure(","))
	case 5, 6, 7:
		return fmt.Sprintf("compound:phi=%s,%s", p.scale(1e-4, 1e4), marginal)
	case 8, 9, 10:
		return fmt.Sprintf("clayton:theta=%s,%s", p.scale(0.01, 1000), marginal)
	case 11, 12:
		return fmt.Sprintf("thinned:keep=%g,%s", p.upTo(1), marginal)
	case 13:
		if p.IntN(2) == 0 {
			return fmt.Sprintf("hierarchical:d=%d,alpha=%s,root=%s", d, p.scale(1e-4, 1e4), p.measure(","))
		}
		scores := choose(p, "gamma,shape="+p.scale(1e-4, 1e4), "lognormal,sdlog="+p.scale(0.01, 3), "beta,a="+p.scale(0.01, 1e4)+",b="+p.scale(0.01, 1e4))
		return fmt.Sprintf("scored:d=%d,scores=%s,directing=%s", d, scores, p.measure(","))
	}
	return fmt.Sprintf("%s,on=1-%d;%s,on=2-%d,scale=%s", p.measure(":"), d-1, p.measure(":"), d, p.scale(0.01, 100))
}

// withMass draws until the text is a model, since some ranges depend on other settings.
// It then sets the mass at which a draw has about so many large jumps, as far as the
// range of masses allows.
func withMass(draw func() string, jumps float64) string {
	for {
		text := draw()
		if model, err := crv.Parse(text); err == nil {
			second, fourth := model.Marginal().Moment(2), model.Marginal().Moment(4)
			mass := fmt.Sprintf(",mass=%.2g", min(max(jumps*fourth/second/second/6, 1e-9), 1e9))
			return strings.ReplaceAll(text, ";", mass+";") + mass
		}
	}
}

// setting returns the case that has the given number. Its resolution is coarse, to leave
// time for many settings.
func setting(number int) compare.Case {
	p := picker{rand.New(rand.NewPCG(uint64(number), 0))}
	c := compare.Case{Resolution: 0.2}
	jumps := choose(p, 1e-20, 0.05, 0.3, 1, 1, 1, 1, 1, 1, 3, 3, 20, 1e20)
	if d := choose(p, 1, 1, 2, 2, 2, 2, 3, 3, 5, 12); d == 1 {
		scalar := func() string { return p.measure(":") }
		c.Model, c.Other, c.Order = withMass(scalar, jumps), withMass(scalar, jumps), choose(p, 1, 1.5, 2, 3, 4)
	} else if c.Model = withMass(func() string { return p.vector(d) }, jumps); p.IntN(3) == 0 {
		c.Other = withMass(func() string { return fmt.Sprintf("comonotone:d=%d,marginal=%s", d, p.measure(",")) }, jumps)
	}
	if jumps := choose(p, 1, 3, 30); p.IntN(8) == 0 && takesJumps(c.Model, jumps) && takesJumps(c.Other, jumps) {
		c.Jumps = jumps
	}
	return c
}

// takesJumps reports whether the simulator takes that cut. It refuses one among jumps
// that are too close to the end of their support to rank.
func takesJumps(text string, jumps int) bool {
	model, err := crv.Parse(text)
	if err == nil {
		_, err = sim.New(model, sim.Options{Truncation: sim.Truncation{Jumps: jumps}})
	}
	return err == nil || text == ""
}
