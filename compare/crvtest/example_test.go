package crvtest_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/crvsim/crvsim/compare/crvtest"
)

// console stands in for the *testing.T of a real test, and prints its log.
type console struct{ testing.TB }

func (console) Helper()                  {}
func (console) Cleanup(func())           {}
func (console) Name() string             { return "TestMySampler" }
func (console) Context() context.Context { return context.Background() }
func (console) Log(args ...any)          { fmt.Println(args...) }

func ExampleSampler() {
	var t console
	crvtest.Sampler(t, "additive:d=3,z=0.5,mass=2", func(r *rand.Rand, row []float64) {
		shared := r.ExpFloat64()
		for i := range row {
			row[i] = shared + r.ExpFloat64()
		}
	})
	// Output:
	// crvtest: pass: 100000 draws against additive:d=3,z=0.5,marginal=gamma,rate=1,mass=2
	// nothing is off; an error of up to 2.3% in a coordinate's scale, or an error of up to 0.026 in a correlation, or a Kolmogorov distance of up to 0.02, could have gone unseen
}
