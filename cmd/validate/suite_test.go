package main

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crvsim/crvsim/compare"
)

func TestACaseTakesEveryOptionOfItsCommand(t *testing.T) {
	wholeSuite := append([]string{"level", "seed", "suite", "vary"}, deliveryFlags...)
	for _, name := range []string{"run", "check"} {
		cmd, _, err := new(app).root().Find([]string{name})
		require.NoError(t, err)
		var flags, keys []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !slices.Contains(wholeSuite, f.Name) {
				flags = append(flags, strings.TrimLeft(flagName(f), "-"))
			}
		})
		for field := range reflect.TypeFor[compare.Case]().Fields() {
			key, only := field.Tag.Get("key"), field.Tag.Get("only")
			if !strings.Contains(key, ",") && (only == "" || strings.Contains(only, name)) {
				keys = append(keys, key)
			} else if !strings.Contains(key, ",") && name == "run" && strings.Contains(only, "posterior") {
				keys = append(keys, strings.TrimPrefix(key, "given-"))
			}
		}
		assert.ElementsMatch(t, flags, keys, name)
	}
}

func TestASuiteChecksEveryFormAndReplaysIt(t *testing.T) {
	t.Chdir(t.TempDir())
	const model = "additive:z=0.5,mass=4"
	for flags, keys := range map[string]string{
		"--sets 0.25,0.75 --normalize":   "sets = [0.25, 0.75]\nnormalize = true\ntranspose = false",
		"--path 2 --set 0:0.5":           "path = 2\nset = '0:0.5'\nthin = 2",
		"--atoms --jumps 5":              "atoms = true\njumps = 5",
		"--threshold 1 --remainder drop": "threshold = 1\nremainder = 'drop'",
	} {
		succeed(t, "simulate --seed 1 "+model+" -n 4000 --out x.npy "+flags)
		put(t, "s.toml", "[[case]]\nmodel = '"+model+"'\nfile = 'x.npy'\n"+keys)
		inSuite := object(t, "run --suite s.toml")
		assert.Equal(t, inSuite["checks"], object(t, strings.TrimPrefix(inSuite["replay"].(string), "validate "))["checks"], flags)
	}
}

func TestCasesWithDataReplay(t *testing.T) {
	t.Chdir(t.TempDir())
	const model = "additive:z=0.3,mass=2"
	put(t, "s.toml", "[[case]]\nmodel = '"+model+"'\ncounts = [[4, 0], [1, 2], [5, 2]]\nexposure = [2, 0.5]\nn = 6000")
	inSuite := object(t, "run --suite s.toml")
	rows, run, piped := strings.Cut(strings.TrimPrefix(inSuite["replay"].(string), `printf '%s\n' `), " | validate ")
	require.True(t, piped)
	put(t, "c.csv", strings.ReplaceAll(rows, " ", "\n"))
	assert.Equal(t, inSuite["checks"], object(t, strings.Replace(run, " - ", " c.csv ", 1))["checks"])

	put(t, "c.csv", "group,oak,ash,elm\nnorth,4,1,0\nsouth,0,2,1\n")
	succeed(t, "simulate "+model+" --given c.csv --transpose --seed 1 -n 2000 --out x.csv")
	put(t, "s.toml", "[[case]]\nmodel = '"+model+"'\nfile = 'x.csv'\ngiven = 'c.csv'\ngiven-transpose = true\nthin = 'auto'")
	inSuite = object(t, "run --suite s.toml")
	assert.EqualValues(t, 1, inSuite["thin"])
	assert.Equal(t, inSuite["checks"], object(t, strings.TrimPrefix(inSuite["replay"].(string), "validate "))["checks"])
}

func TestACaseThatSimulatesReplaysAsAPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "s.toml", "[[case]]\nmodel = 'additive:z=0.3,mass=4'\nset = '0.2:0.9'\natoms = true\njumps = 5\nremainder = 'mean'\n")
	inSuite := object(t, "run --suite s.toml --jumps 9")
	assert.Equal(t, "additive:z=0.3,mass=4 on 0.2:0.9 --atoms", inSuite["name"])
	simulate, check, piped := strings.Cut(strings.ReplaceAll(inSuite["replay"].(string), "validate ", ""), " | ")
	require.True(t, piped)
	succeed(t, simulate+" --out x.csv")
	assert.Equal(t, inSuite["checks"], object(t, strings.Replace(check, " - ", " x.csv ", 1))["checks"])
}
