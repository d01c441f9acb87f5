package kernel

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/crvsim/crvsim/internal/levy"
)

// A TiltedJoint is a Joint that states its tilted law. See crv.TiltedKernel.
type TiltedJoint interface {
	Joint
	LogTiltedMoment(logSize, logRate float64, n int) float64
	LogTiltedDraw(logSize, logRate float64, n int, random *rand.Rand) float64
}

// Tilted implements Tilter. The law is nil unless the user has stated it.
func (k custom) Tilted(source levy.Measure) (levy.Measure, Tilted) {
	if law, ok := k.Joint.(TiltedJoint); ok {
		return source, tiltedCustom{law}
	}
	return source, nil
}

type tiltedCustom struct{ TiltedJoint }

func (l tiltedCustom) Moments(counts []float64) TiltedMoments {
	return func(logRate float64, logSizes *Nodes, logs, means []Nodes) {
		for node, logSize := range logSizes {
			for k, count := range counts {
				logMoment := l.LogTiltedMoment(logSize, logRate, int(count))
				logs[k][node] = logMoment
				if means != nil {
					means[k][node] = l.mean(logSize, logRate, int(count), logMoment)
				}
				if k > 0 && !math.IsInf(logs[0][node], -1) {
					logs[k][node] += count*logRate - logs[0][node]
				}
			}
		}
		MarkFailures(logs)
	}
}

// mean returns that of x under the tilt whose moment is given.
func (l tiltedCustom) mean(logSize, logRate float64, n int, logMoment float64) float64 {
	if math.IsInf(logMoment, -1) {
		return 0
	}
	return math.Exp(logRate + l.LogTiltedMoment(logSize, logRate, n+1) - logMoment)
}

func (tiltedCustom) LogTypicalSize(logRate float64) float64 { return -logRate }

func (l tiltedCustom) LogDraw(logRate, logSize, count float64, random *rand.Rand) float64 {
	return logRate + l.LogTiltedDraw(logSize, logRate, int(count), random)
}

// consistentTilt holds a stated tilted law against the kernel's other methods, at a few sizes.
func (k custom) consistentTilt(sizes levy.Measure) error {
	joint, ok := k.Joint.(TiltedJoint)
	if !ok {
		return nil
	}
	law, tail := tiltedCustom{joint}, min(1, sizes.Activity()/2)
	for _, size := range []float64{sizes.InverseTail(tail), sizes.InverseTail(tail / 16)} {
		if size < 1e-50 || size > 1e50 { // its powers would leave float64
			size = min(1, sizes.Upper()/2)
		}
		if err := cmp.Or(law.checkMoments(size, k.dim), law.checkRates(size), law.checkDraws(size)); err != nil {
			return fmt.Errorf("at the size %.4g, %w", size, err)
		}
	}
	return law.checkRange()
}

func agree(what string, got float64, other string, want, tolerance float64) error {
	if math.Abs(got-want) <= tolerance*math.Abs(want) {
		return nil
	}
	return fmt.Errorf("%s is %.8g by LogTiltedMoment, but %.8g by %s", what, got, want, other)
}

// checkMoments compares with Laplace and Moment. The product over all coordinates tests their independence.
func (l tiltedCustom) checkMoments(size float64, dim int) error {
	const tolerance, logTinyRate = 1e-8, -100
	logSize, onFirst := math.Log(size), make([]float64, dim)
	onFirst[0] = 1 / size
	logEmpty := l.LogTiltedMoment(logSize, -logSize, 0)
	err := cmp.Or(
		agree("1 − E exp(−s/size)", -math.Expm1(logEmpty), "Laplace", l.Laplace(onFirst)(size), tolerance),
		agree("1 − E exp(−Σs/size), if the coordinates are independent,", -math.Expm1(float64(dim)*logEmpty),
			"Laplace", l.Laplace(slices.Repeat(onFirst[:1], dim))(size), tolerance))
	logRate := logTinyRate - logSize
	for _, n := range []int{1, 2} {
		if want := l.Moment(size, []int{n}); want < math.Inf(1) {
			got := math.Exp(l.LogTiltedMoment(logSize, logRate, n))
			err = cmp.Or(err, agree(fmt.Sprintf("E s^%d", n), got, "Moment", want, tolerance))
			if n == 2 {
				slope := -l.LogTiltedMoment(logSize, logRate, 0) / math.Exp(logRate)
				err = cmp.Or(err, agree("−log E exp(−rate·s) over a tiny rate", slope, "Moment", l.Moment(size, []int{1}), tolerance))
			}
		}
	}
	return err
}

// checkRates uses that each moment is minus the slope of the one before, in the rate.
func (l tiltedCustom) checkRates(size float64) error {
	const step, tolerance = 1e-4, 1e-5
	logSize := math.Log(size)
	for _, n := range []int{0, 1, 2, 7} {
		at := func(shift float64) float64 { return l.LogTiltedMoment(logSize, shift-logSize, n) }
		what := fmt.Sprintf("the tilted mean of s/size for n = %d", n)
		slope := (at(-step) - at(step)) / (2 * step)
		if err := agree(what, l.mean(logSize, -logSize, n, at(0)), "its slope in the rate", slope, tolerance); err != nil {
			return err
		}
	}
	return nil
}

// checkDraws compares the draws' mean of e⁻ˣ, which is a ratio of moments at two rates. Since that
// lies in (0, 1), Hoeffding's inequality lets a right law fail less than once in 1e9 times.
func (l tiltedCustom) checkDraws(size float64) error {
	const draws, margin = 5000, 0.05
	random, logSize := rand.New(rand.NewPCG(1, 1)), math.Log(size)
	for _, n := range []int{0, 2} {
		mean := 0.0
		for range draws {
			mean += math.Exp(-math.Exp(l.LogDraw(-logSize, logSize, float64(n), random))) / draws
		}
		want := math.Exp(l.LogTiltedMoment(logSize, math.Ln2-logSize, n) - l.LogTiltedMoment(logSize, -logSize, n))
		if !(math.Abs(mean-want) < margin) {
			return fmt.Errorf("the tilted mean of exp(−s/size) for n = %d is %.3g by LogTiltedMoment, but %.3g by LogTiltedDraw", n, want, mean)
		}
	}
	return nil
}

// checkRange asks for moments where the size or the rate is beyond float64.
func (l tiltedCustom) checkRange() error {
	const far = 1000
	for _, at := range [][2]float64{{-far, 0}, {0, -far}, {-far, far}, {0, far}} {
		for _, n := range []int{0, 1} {
			if value := l.LogTiltedMoment(at[0], at[1], n); !(value < math.Inf(1)) {
				return fmt.Errorf("LogTiltedMoment(%g, %g, %d) is %g: it must work in logarithms", at[0], at[1], n, value)
			}
		}
	}
	return nil
}
