package randmodel

import (
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
)

// A Source makes the random choices of one test case. Each choice has a name, and depends
// on the seed and that name alone. So Shrink can put one choice at its simplest value
// and leave the others as they were.
type Source struct {
	seed     uint64
	prefix   string
	simplest map[string]bool
	made     *[]string // the names of the choices, in order
}

// NewSource returns the source of the test case that has this seed.
func NewSource(seed uint64) Source {
	return Source{seed: seed, simplest: map[string]bool{}, made: new([]string)}
}

// Seed returns the seed of the test case.
func (s Source) Seed() uint64 { return s.seed }

// Sub returns a source whose choices are independent of those of s, whatever their names.
func (s Source) Sub(name string) Source {
	s.prefix += name + "/"
	return s
}

// Uniform returns a number in [0, 1). Its simplest value is 0.
func (s Source) Uniform(name string) float64 {
	name = s.prefix + name
	if s.simplest[name] {
		return 0
	}
	*s.made = append(*s.made, name)
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return rand.New(rand.NewPCG(s.seed, hash.Sum64())).Float64()
}

// Chance is true with the given probability. Its simplest value is false.
func (s Source) Chance(name string, probability float64) bool {
	return s.Uniform(name) >= 1-probability
}

// Pick returns one of the values, each as likely as the next. The simplest is the first.
func Pick[T any](s Source, name string, values ...T) T {
	return values[int(s.Uniform(name)*float64(len(values)))]
}

// Shrink returns a simpler test case that still fails. The given one must have been run,
// and have failed. Each of its choices is tried once at its simplest value, in the
// order in which they were made, so the choices of structure come first.
func Shrink(failing Source, fails func(Source) bool) Source {
	tried := map[string]bool{}
	for {
		next := slices.IndexFunc(*failing.made, func(name string) bool { return !tried[name] })
		if next < 0 {
			return failing
		}
		name := (*failing.made)[next]
		tried[name] = true
		candidate := NewSource(failing.seed)
		maps.Copy(candidate.simplest, failing.simplest)
		candidate.simplest[name] = true
		if fails(candidate) {
			failing = candidate
		}
	}
}
