package crvtest_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/compare/crvtest"
	"github.com/crvsim/crvsim/crv"
)

func TestRandomModelsObeyTheirOptions(t *testing.T) {
	seen := map[string]bool{}
	crvtest.Models(t, func(m crv.Model) error {
		seen[m.String()] = true
		if m.Dim() != 3 || !m.Homogeneous() {
			return errors.New("the wrong kind of model")
		}
		return m.EqualMarginals()
	}, crvtest.Dim(3), crvtest.Homogeneous(), crvtest.EqualMarginals(), crvtest.Ends(), crvtest.Draws(20))
	assert.Len(t, seen, 20)
}

func TestASeedNamesARandomModel(t *testing.T) {
	text := func(seed uint64) string {
		m, err := crvtest.RandomModel(seed, crvtest.Homogeneous())
		require.NoError(t, err)
		return m.String()
	}
	assert.Equal(t, text(5), text(5))
	assert.NotEqual(t, text(5), text(6))
	_, err := crvtest.RandomModel(1, crvtest.Dim(-1))
	assert.ErrorContains(t, err, "dimension")
}

func TestAFailedPropertyShowsASmallModelAndItsReplay(t *testing.T) {
	for name, fail := range map[string]func() error{
		"no thinning": func() error { return errors.New("no thinning") },
		"panic: boom": func() error { panic("boom") },
	} {
		output, failed := record(t, "7", func(t testing.TB) {
			crvtest.Models(t, func(m crv.Model) error {
				if strings.HasPrefix(m.String(), "thinned") {
					return fail()
				}
				return nil
			}, crvtest.Dim(2), crvtest.Homogeneous())
		})
		assert.True(t, failed)
		assert.Contains(t, output, "fails for thinned:d=2,keep=0.5,marginal=gamma,rate=1,mass=1\n"+name)
		assert.Contains(t, output, "replay with: CRVTEST_SEED=7 go test")
	}
}
