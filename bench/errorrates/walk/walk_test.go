package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crvsim/crvsim/compare"
)

func TestTheFirstSettingsOfTheWalk(t *testing.T) {
	for number := 1; number <= 9; number++ {
		verdict, report := visit(t.Context(), number)
		assert.Contains(t, []compare.Verdict{compare.Pass, compare.Inconclusive}, verdict, report)
	}
}
