//go:build !purego

package vec

func offer(p *Probe, costs []Pack, v []Wide, upper []float64, first float64) {
	switch active {
	case avx512:
		offerAVX512(&p.Hi, &p.Best[0].Slack, len(p.Best), costs, &v[0].Hi, upper, first)
	case avx2:
		offerAVX2(&p.Hi, &p.Best[0].Slack, len(p.Best), costs, &v[0].Hi, upper, first)
	default:
		offerPlain(p, costs, v, upper, first)
	}
}

func parabolaMargin(p *Probe, box []Axis, keep float64) float64 {
	switch active {
	case avx512:
		return parabolaMarginAVX512(p.X[:len(box)], &box[0].Centre, &p.Upper, p.limit(), keep)
	case avx2:
		return parabolaMarginAVX2(p.X[:len(box)], &box[0].Centre, &p.Upper, p.limit(), keep)
	default:
		return parabolaMarginPlain(p, box, keep)
	}
}

func likeliest(p *Probe, box []Axis, lengths *Pack) {
	switch active {
	case avx512:
		likeliestAVX512(p.X[:len(box)], &box[0].Centre, lengths)
	case avx2:
		likeliestAVX2(p.X[:len(box)], &box[0].Centre, lengths)
	default:
		likeliestPlain(p, box, lengths)
	}
}

func tangentMargin(p *Probe, box []Axis, lengths, costs *Pack, order, rounding float64) float64 {
	switch active {
	case avx512:
		return tangentMarginAVX512(p.X[:len(box)], &box[0].Centre, &p.Upper, p.limit(), lengths, costs, order, rounding)
	case avx2:
		return tangentMarginAVX2(p.X[:len(box)], &box[0].Centre, &p.Upper, p.limit(), lengths, costs, order, rounding)
	default:
		return tangentMarginPlain(p, box, lengths, costs, order, rounding)
	}
}
