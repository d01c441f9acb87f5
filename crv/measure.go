package crv

import (
	"github.com/crvsim/crvsim/internal/levy"
)

// A Measure is a Lévy measure on the positive half-line: the expected number of jumps of each
// size. It is immutable and safe for concurrent use. The zero value is the measure with no jumps.
//
// Its methods are
//   - Density, Tail and InverseTail, and TailAtLog and LogInverseTail for sizes that underflow;
//   - Activity, Upper, Kinks and Accuracy;
//   - Moment, MomentAbove, MomentBelow, LogMomentBelow, LaplaceExponent and Integrate;
//   - Times, Stretched, Plus and Mixed, which make new measures.
type Measure = levy.Measure
