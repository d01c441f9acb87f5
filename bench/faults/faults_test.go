package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryFaultStillHasItsPlace(t *testing.T) {
	for _, f := range faults {
		_, err := f.planted("../..")
		assert.NoError(t, err, f.name)
	}
}
