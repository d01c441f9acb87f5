package crv

import (
	"fmt"
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/kernel"
	"github.com/crvsim/crvsim/internal/syntax"
)

// A Kernel turns the size of a jump into a random jump in a fixed number of
// coordinates, which it must treat alike: their joint law is exchangeable. Its
// methods must be safe for concurrent use. See FromKernel.
type Kernel interface {
	// Uniforms returns how many uniform numbers Fill needs: at least 1.
	Uniforms() int
	// Fill sets the coordinates of a jump, from independent uniforms in (0, 1).
	Fill(size float64, uniforms, jump []float64)
	// Sum returns the Lévy measure of the sum of the first k coordinates, when the
	// sizes have the given one. Times, Stretched, Plus and Mixed build it.
	Sum(sizes Measure, k int) (Measure, error)
	// Moment returns E s₁^powers[0] · s₂^powers[1] ⋯ for a jump s of the given size.
	// The powers are positive, and there are no more of them than coordinates.
	Moment(size float64, powers []int) float64
	// Laplace returns 1 − E exp(−λ·s) as a function of the size of the jump s. It
	// should keep its digits where it is small, as math.Expm1 does.
	Laplace(lambda []float64) func(size float64) float64
}

// A TiltedKernel is a Kernel that package posterior can give data. Its coordinates
// must be independent given the size, and it states the law of one of them, s, tilted by
// sⁿ·exp(−rate·s). The logarithms that it takes may lie far outside the range of float64.
// FromKernel checks both methods against Laplace and Moment.
type TiltedKernel interface {
	Kernel
	// LogTiltedMoment returns log E sⁿ·exp(−rate·s), to nearly all digits: at n = 0 also
	// where that is near 0, as math.Log1p does.
	LogTiltedMoment(logSize, logRate float64, n int) float64
	// LogTiltedDraw draws log s from the tilted law.
	LogTiltedDraw(logSize, logRate float64, n int, random *rand.Rand) float64
}

// FromKernel returns the vector whose jumps the kernel makes, in dim coordinates,
// from sizes with the given Lévy measure. It prints as custom(name). It is an error
// if the kernel's Sum, Moment and Laplace disagree; compare.Run tests its Fill.
func FromKernel(name string, sizes Measure, dim int, k Kernel) (Model, error) {
	if k == nil || k.Uniforms() < 1 {
		return Model{}, fmt.Errorf("kernel %s is nil, or takes no uniform number", name)
	}
	p := describe(customName(name), dim, []syntax.Setting{dimSetting(dim)}, "sizes", sizes)
	m, err := fromCustom(p, sizes, k)
	if err != nil {
		return Model{}, fmt.Errorf("kernel %s: %w", name, err)
	}
	return m, nil
}

func fromCustom(p syntax.Summand, sizes Measure, law Kernel) (Model, error) {
	if err := checkSizes(p.Dim, sizes); err != nil {
		return Model{}, err
	}
	k, err := kernel.NewCustom(law, p.Dim, sizes)
	if err != nil {
		return Model{}, err
	}
	return checked(fromSizes(p, sizes, k))
}
