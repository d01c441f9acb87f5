package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

func init() { kernels = append(kernels, cheapest) }

func cheapest(s isa) {
	const maxChoices = 1 << 10
	TEXT("cheapest"+s.name, NOSPLIT, "func(costs, prices [][16]float64, first *[8]uint64, base float64) float64")
	Pragma("noescape")
	costs, prices, base := elements("costs"), elements("prices"), s.spread(Load(Param("base"), XMM()))
	least, keep, step, columns := s.constant(math.Inf(1)), s.splat(^uint64(maxChoices-1)), s.splat(uint64(s.width)), s.load(pointer("first"))
	eachOf("costs", "pack", func() {
		var sums []reg.VecVirtual
		for _, part := range s.parts() {
			sum := s.apply(VADDPD, s.apply(VADDPD, base, costs.Offset(part)), prices.Offset(part))
			sums = append(sums, s.apply(VORPD, s.apply(VANDPD, sum, keep), columns))
			VPADDQ(step, columns, columns)
		}
		for _, sum := range sums[1:] {
			VMINPD(sum, sums[0], sums[0])
		}
		VMINPD(sums[0], least, least)
		advance(costs, packBytes)
		advance(prices, packBytes)
	})
	s.returnLeast(least)
}
