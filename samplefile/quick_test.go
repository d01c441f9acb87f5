package samplefile

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// agrees fails if quickRow takes the cell and differs from strconv.
func agrees(t *testing.T, text string) (taken bool) {
	row := make([]float64, 1)
	n := quickRow(row, text+"\n"+strings.Repeat("9", 64), ',', allPowersOfTen())
	if n == 0 {
		return false
	}
	cell := strings.Trim((text + "\n")[:n], "\"\r\n")
	if want, err := strconv.ParseFloat(cell, 64); err != nil || math.Float64bits(want) != math.Float64bits(row[0]) {
		t.Fatalf("%q is read as %v, but strconv gives %v, %v", cell, row[0], want, err)
	}
	return true
}

func TestQuickNumbersAreThoseOfStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	const trials = 100_000
	taken := 0
	for range trials {
		x := math.Ldexp(rng.NormFloat64(), rng.IntN(40)-20)
		if agrees(t, strconv.FormatFloat(x, 'g', -1, 64)) {
			taken++
		}
		agrees(t, strconv.FormatFloat(x, 'f', rng.IntN(30), 64))
		agrees(t, strconv.FormatFloat(math.Float64frombits(rng.Uint64()), 'e', rng.IntN(21), 64))
		agrees(t, strconv.FormatUint(rng.Uint64()>>rng.IntN(16), 10)) // often an exact tie
	}
	require.Greater(t, taken, 99*trials/100)

	for range trials / 10 { // the nearest that 19 digits come to a tie
		x := math.Ldexp(1+rng.Float64(), rng.IntN(400)-200)
		tie := new(big.Float).SetPrec(64).Add(big.NewFloat(x), big.NewFloat(math.Nextafter(x, 0)))
		agrees(t, tie.Text('e', 18))
	}
}

func FuzzQuickRow(f *testing.F) {
	for _, text := range []string{
		"0", "-0.0", "1.", `"7"`, "1e+", "1e5", "1.5\r", "0.0000000000000000000000000000001", "00000000000000000000000001", "9007199254740993",
		"9999999999999999999e+288", "1e-307", "1e+308", "0.99999999999999999", "18446744073709551616", "18446744073709551616.5", "1234567890123456789.12345678e+100",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agrees(t, text) })
}
