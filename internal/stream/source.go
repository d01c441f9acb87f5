// Package stream splits draws into blocks, each with a random stream of its own,
// so that neither the number of workers nor the number of draws changes a draw.
package stream

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/vec"
	exprand "golang.org/x/exp/rand" //nolint:staticcheck // the project's chosen generator; only this file imports it
)

// New returns the PCG stream whose whole state is a hash of a seed and a number.
func New(seed, number uint64) rand.Source {
	var pair [16]byte
	binary.LittleEndian.PutUint64(pair[:], seed)
	binary.LittleEndian.PutUint64(pair[8:], number)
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

// Uniform draws from the open interval (0, 1).
func Uniform(source rand.Source) float64 { return vec.Unit(source.Uint64()) }

// Fill draws values from (0, top). With a source from New, the generator's steps
// are compiled into the loop.
func Fill(source rand.Source, values []float64, top float64) {
	if own, ok := source.(*paddedSource); ok {
		state := own.PCGSource
		for i := range values {
			values[i] = top * vec.Unit(state.Uint64())
		}
		own.PCGSource = state
		return
	}
	for i := range values {
		values[i] = top * Uniform(source)
	}
}
