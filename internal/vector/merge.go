package vector

import (
	"fmt"
	"maps"
	"slices"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/levy"
)

// Layout is equal for parts of one family that move the same coordinates alike.
func (p *Part) Layout() string { return fmt.Sprint(p.Kernel.Key().Family, p.Groups, p.Factors) }

// Absorbs reports whether the sum of the part and another of its Layout is one part.
func (p *Part) Absorbs(other Part) bool {
	return p.Kernel.Key() == other.Kernel.Key() && (p.linear() || levy.Equal(p.Source, other.Source))
}

// linear reports whether the kernel turns a sum of sources into the sum of their measures.
func (p *Part) linear() bool {
	_, isCopula := p.Kernel.(kernel.Copula)
	return !isCopula
}

// Merged adds up the parts that differ in their sources alone, so that they are drawn as one series.
func Merged(parts []Part) (few []Part) {
	if len(parts) == 1 {
		return parts
	}
	candidates := map[string][]int{}
	for _, p := range parts {
		key := p.Layout() + p.Kernel.Key().Parameters
		k := slices.IndexFunc(candidates[key], func(i int) bool { return few[i].Absorbs(p) })
		if k < 0 {
			candidates[key] = append(candidates[key], len(few))
			few = append(few, p)
			continue
		}
		into := &few[candidates[key][k]]
		if levy.Equal(into.Source, p.Source) {
			into.Weight += p.Weight
			continue
		}
		into.applied = apply(into.Kernel, into.Source.Times(into.Weight).Plus(p.Source.Times(p.Weight)))
		into.Weight = 1
	}
	return few
}

// Equal reports whether a times its mass is built of the same parts as b times its mass.
func Equal(a *Vector, massA float64, b *Vector, massB float64) bool {
	// The usual pairs are settled without listing their groups.
	switch {
	case a == b:
		return levy.Alike(massA, massB)
	case a.IsComonotone() != b.IsComonotone():
		return false
	}
	return maps.EqualFunc(a.sourcesByGroup(massA), b.sourcesByGroup(massB), func(mine, theirs []levy.Measure) bool {
		unmatched := func(source levy.Measure) bool {
			return !slices.ContainsFunc(theirs, func(other levy.Measure) bool { return levy.Equal(source, other) })
		}
		return len(mine) == len(theirs) && !slices.ContainsFunc(mine, unmatched)
	})
}

// sourcesByGroup lists what each kernel is given on each group of coordinates: one measure,
// unless the kernel is not linear.
func (v *Vector) sourcesByGroup(mass float64) map[string][]levy.Measure {
	sources := map[string][]levy.Measure{}
	for _, p := range v.Parts {
		source, prefix := p.Source.Times(p.Weight*mass), fmt.Sprintf("%s %.13g", p.Kernel.Key(), p.Factors)
		for _, group := range p.Groups {
			key := fmt.Sprint(prefix, group)
			known := sources[key]
			if known != nil && p.linear() {
				known[0] = known[0].Plus(source)
			} else {
				sources[key] = append(known, source)
			}
		}
	}
	return sources
}
