package crv

// MarshalText returns the model's string, which is then its form in JSON.
func (m Model) MarshalText() ([]byte, error) { return []byte(m.String()), nil }
