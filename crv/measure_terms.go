package crv

// Terms returns measures that add up to m, each with an inverse tail that takes no search.
func (m Measure) Terms() []Measure {
	return mapped(m.terms, func(t term) Measure { return Measure{terms: []term{t}} })
}
