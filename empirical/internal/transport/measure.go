package transport

// A measure is a cloud with positive whole masses.
type measure struct {
	dim    int
	points []float64
	masses []mass // nil if every point has the mass each
	each   mass
}

func (m *measure) len() int { return len(m.points) / m.dim }

func (m *measure) point(i int) []float64 { return m.points[i*m.dim : (i+1)*m.dim] }

func (m *measure) mass(i int) mass {
	if m.masses == nil {
		return m.each
	}
	return m.masses[i]
}

func (m *measure) total() mass {
	if m.masses == nil {
		_, total := m.each.times(mass{lo: uint64(m.len())})
		return total
	}
	var total mass
	for _, w := range m.masses {
		total = total.plus(w)
	}
	return total
}

// update replaces each mass w by f(w).
func (m *measure) update(f func(mass) mass) {
	m.each = f(m.each)
	for i, w := range m.masses {
		m.masses[i] = f(w)
	}
}

// allMasses returns the masses in a new slice, one for each point.
func (m *measure) allMasses() []mass {
	masses := make([]mass, m.len(), m.len()+1)
	for i := range masses {
		masses[i] = m.mass(i)
	}
	return masses
}
