package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
)

func init() { kernels = append(kernels, relax) }

// relax relies on VMINPD giving its second operand if either is NaN.
func relax(s isa) {
	TEXT("relax"+s.name, NOSPLIT, "func(labels *[16]float64, costs [][16]float64, base, via float64) float64")
	Pragma("noescape")
	labels, costs, least := pointer("labels"), elements("costs"), s.constant(math.Inf(1))
	base, via := s.spread(Load(Param("base"), XMM())), s.spread(Load(Param("via"), XMM()))
	eachOf("costs", "pack", func() {
		for _, part := range s.parts() {
			distances, vias := labels.Offset(packBytes+part), labels.Offset(2*packBytes+part)
			d, known := s.apply(VADDPD, s.apply(VADDPD, base, costs.Offset(part)), labels.Offset(part)), s.load(distances)
			VMOVUPD(s.choose(s.less(d, known), via, s.load(vias)), vias)
			VMINPD(known, d, known)
			VMOVUPD(known, distances)
			VMINPD(least, known, least)
		}
		advance(labels, 3*packBytes)
		advance(costs, packBytes)
	})
	s.returnLeast(least)
}
