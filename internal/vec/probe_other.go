//go:build !amd64 || purego

package vec

func offer(p *Probe, costs []Pack, v []Wide, upper []float64, first float64) {
	offerPlain(p, costs, v, upper, first)
}

func parabolaMargin(p *Probe, box []Axis, keep float64) float64 {
	return parabolaMarginPlain(p, box, keep)
}

func likeliest(p *Probe, box []Axis, lengths *Pack) {
	likeliestPlain(p, box, lengths)
}

func tangentMargin(p *Probe, box []Axis, lengths, costs *Pack, order, rounding float64) float64 {
	return tangentMarginPlain(p, box, lengths, costs, order, rounding)
}
