package levy

import "github.com/crvsim/crvsim/internal/syntax"

// A Name says that a measure is a multiple of one that a model string can name. It is
// empty for any other measure that is derived from others.
type Name struct {
	Family   string
	Settings []syntax.Setting
	Times    float64
}

// Named returns the measure under a name.
func Named(m Measure, family string, settings ...syntax.Setting) Measure {
	m.name = Name{family, settings, 1}
	return m
}

// NameOf returns the name of a measure.
func NameOf(m Measure) Name { return m.name }
