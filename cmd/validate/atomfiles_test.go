package main

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rewriteAtoms writes a file with the rows that change makes of each atom's draw, location and jump.
func rewriteAtoms(t *testing.T, path, header string, change func(draw int, location, jump string) string) {
	var text strings.Builder
	text.WriteString(header)
	for _, line := range strings.Fields(content(t, "atoms.csv"))[1:] {
		cells := strings.SplitN(line, ",", 3)
		draw, err := strconv.Atoi(cells[0])
		require.NoError(t, err)
		text.WriteString(change(draw, cells[1], cells[2]))
	}
	put(t, path, text.String())
}

func TestIndexFromDoesNotGuessAtTheLocation(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "simulate --seed 1 blocks:sizes=1+2 --atoms --jumps 30 -n 300 --out atoms.csv --quiet")
	want := object(t, "index --from atoms.csv")["index"]
	whole := func(draw int, location, jump string) string { return fmt.Sprintf("%d,%s,%s\n", draw, location, jump) }

	rewriteAtoms(t, "bare.csv", "", whole)
	assert.Equal(t, want, object(t, "index --from bare.csv")["index"])

	rewriteAtoms(t, "jumps.csv", "", func(draw int, _, jump string) string { return fmt.Sprintf("%d,%s\n", draw, jump) })
	refused(t, "index --from jumps.csv", "may hold locations or jumps")
	assert.Equal(t, want, object(t, "index --from jumps.csv --columns 1:4")["index"])

	rewriteAtoms(t, "theta.csv", "draw,theta,a,b,c\n", whole)
	refused(t, "index --from theta.csv", "column theta may hold locations or jumps")
}

func TestIndexFromRefusesAChainUntilItIsThinned(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "simulate --seed 1 compound:d=3,phi=1 --atoms --jumps 30 -n 100 --out atoms.csv --quiet")
	rewriteAtoms(t, "chain.csv", "", func(draw int, location, jump string) (rows string) {
		for k := range 5 {
			rows += fmt.Sprintf("%d,%s,%s\n", 5*draw+k, location, jump)
		}
		return rows
	})
	refused(t, "index --from chain.csv", "400 of the 500 draws repeat")
	assert.Equal(t, object(t, "index --from atoms.csv")["lower"], object(t, "index --from chain.csv --thin 5")["lower"])
}

func TestCheckTakesDrawsNumberedAfterABurnIn(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "simulate --seed 1 gamma:mass=5 --atoms --jumps 20 -n 1000 --out atoms.csv --quiet")
	for _, step := range []int{1, 10} {
		rewriteAtoms(t, "later.csv", "draw,location,x\n", func(draw int, location, jump string) string {
			return fmt.Sprintf("%d,%s,%s\n", 1000+step*draw, location, jump)
		})
		result := object(t, "check gamma:mass=5 later.csv --atoms --jumps 20")
		assert.Equal(t, "pass", result["verdict"])
		assert.Equal(t, 1000.0, result["draws"])
	}
}
