package main

import (
	"fmt"
	"math/rand/v2"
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
	assert.Equal(t, want, object(t, "index --from theta.csv")["index"])

	rewriteAtoms(t, "last.csv", "draw,a,b,c,theta\n", func(draw int, location, jump string) string { return whole(draw, jump, location) })
	refused(t, "index --from last.csv", "--columns draw,theta,a,b,c")

	// Large jumps of a beta measure are spread over (0, 1) too.
	succeed(t, "simulate --seed 1 comonotone:d=3,marginal=beta,c=1 --atoms --threshold 0.1 -n 300 --out atoms.csv --quiet")
	rewriteAtoms(t, "jumps.csv", "", func(draw int, _, jump string) string { return fmt.Sprintf("%d,%s\n", draw, jump) })
	refused(t, "index --from jumps.csv", "may hold locations or jumps")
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

func TestCheckAndIndexFindTheDrawsByTheirValues(t *testing.T) {
	t.Chdir(t.TempDir())
	succeed(t, "simulate --seed 1 compound:phi=1 --atoms --jumps 8 -n 150 --out atoms.csv --quiet")
	const check = "check compound:phi=1 --atoms --jumps 8 --format json "
	checks := func(file string) any { return objects(t, invoke(t, check+file, "").stdout)[0]["checks"] }
	wantChecks, wantIndex := checks("atoms.csv"), object(t, "index --from atoms.csv")
	for header, format := range map[string]string{
		"sample,location,a,b": "%d,%s,%s\n", "rep,location,a,b": "%d,%s,%s\n", "i,theta,a,b": "%d,%s,%s\n", "a,b,location,run": "%[3]s,%[2]s,%[1]d\n",
	} {
		rewriteAtoms(t, "other.csv", header+"\n", func(draw int, location, jump string) string { return fmt.Sprintf(format, draw, location, jump) })
		assert.Equal(t, wantChecks, checks("other.csv"), header)
		assert.Equal(t, wantIndex["upper"], object(t, "index --from other.csv")["upper"], header)
	}
	row := 0
	rewriteAtoms(t, "ranks.csv", "k,rep,a,b\n", func(draw int, _, jump string) string {
		row++
		return fmt.Sprintf("%d,%d,%s\n", row%8, draw, jump)
	})
	refused(t, check+"ranks.csv", "--columns")
	refused(t, "index --from ranks.csv", "--columns")
}

func TestRightSticksBeforeTheirAtomsDoNotFail(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, draws := range []int{2, 600} {
		random, text := rand.New(rand.NewPCG(1, 2)), []byte("draw,weight,atom\n")
		for draw := range draws {
			for left := 1.0; left > 1e-5; {
				stick := left * random.Float64()
				text, left = fmt.Appendf(text, "%d,%g,%g\n", draw+1, stick, random.Float64()), left-stick
			}
		}
		put(t, "sticks.csv", string(text))
		refused(t, "check gamma sticks.csv --atoms --normalize", "--columns draw,atom,weight")
	}
	succeed(t, "check gamma sticks.csv --atoms --normalize --columns draw,atom,weight")
}

func TestCheckTakesAPathWithItsStart(t *testing.T) {
	t.Chdir(t.TempDir())
	const model = "additive:z=0.5,mass=6 "
	_, rows, _ := strings.Cut(succeed(t, "simulate --seed 1 --path 2 -n 500 "+model), "\n")
	checks := func(start string) outcome {
		put(t, "path.csv", start+strings.Join(strings.Fields(rows), "\n"+start))
		return invoke(t, "check "+model+"path.csv --path 2 --format json", "")
	}
	assert.Contains(t, checks("0,0.5,").stderr, "number of columns is 6")
	without, with := objects(t, checks("").stdout)[0], objects(t, checks("0,0,").stdout)[0]
	assert.Equal(t, without["verdict"], with["verdict"])
	// The last check draws its reference from a seed that the file's values set.
	assert.Equal(t, without["checks"].([]any)[:5], with["checks"].([]any)[:5])
	assert.Contains(t, invoke(t, "check "+model+"path.csv --path 3", "").stdout, "give --path 2")
}
