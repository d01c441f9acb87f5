package sim

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/rand/v2"

	exprand "golang.org/x/exp/rand" //nolint:staticcheck // the project's chosen generator; only this file imports it
)

// NewSource returns the PCG stream that a seed and a stream number name.
// Different pairs give unrelated streams: the generator's whole state is a hash
// of the pair. A Source is not safe for concurrent use.
func NewSource(seed, stream uint64) rand.Source {
	var pair [16]byte
	binary.LittleEndian.PutUint64(pair[:], seed)
	binary.LittleEndian.PutUint64(pair[8:], stream)
	state := sha256.Sum256(pair[:])
	source := new(paddedSource)
	_ = source.UnmarshalBinary(state[:16]) // fails only on a shorter slice
	return source
}

// paddedSource keeps two cores' generators out of one cache line.
type paddedSource struct {
	exprand.PCGSource
	_ [112]byte
}

// unit maps a random word into the open interval (0, 1).
func unit(word uint64) float64 { return math.Float64frombits(word>>12|1023<<52) - (1 - 0x1p-53) }

func uniform(source rand.Source) float64 { return unit(source.Uint64()) }

// fillUniform draws values from (0, top). With the package's own source, the
// generator's steps are compiled into the loop.
func fillUniform(source rand.Source, values []float64, top float64) {
	if own, ok := source.(*paddedSource); ok {
		state := own.PCGSource
		for i := range values {
			values[i] = top * unit(state.Uint64())
		}
		own.PCGSource = state
		return
	}
	for i := range values {
		values[i] = top * uniform(source)
	}
}
