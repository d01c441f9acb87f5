// Command gen writes the assembly of package vec. Run it by go generate there.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An isa is a set of vector instructions.
type isa struct {
	name   string // ends the name of each of its kernels
	width  int    // in float64
	vector func() reg.VecVirtual
}

// wide reports whether the set is AVX-512.
func (s isa) wide() bool { return s.width == 8 }

// splat returns a vector with the word in every lane.
func (s isa) splat(word uint64) reg.VecVirtual {
	scalar, low, all := GP64(), XMM(), s.vector()
	MOVQ(U64(word), scalar)
	VMOVQ(scalar, low)
	VPBROADCASTQ(low, all)
	return all
}

// kernels holds the generators. Each file adds its own in an init function.
var kernels []func(isa)

func main() {
	ConstraintExpr("!purego")
	for _, kernel := range kernels {
		kernel(isa{"AVX2", 4, YMM})
		kernel(isa{"AVX512", 8, ZMM})
	}
	Generate()
}
