// Package crvsim_test tests the module as a whole: what may import what, and the README.
package crvsim_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/crvsim/crvsim/"

// mayImport lists, for each top folder, the others that its source may import. The
// root internal folder is open to all.
var mayImport = map[string][]string{
	"internal":   {"crv"},
	"crv":        {},
	"empirical":  {},
	"samplefile": {},
	"analytic":   {"crv", "empirical"},
	"sim":        {"crv"},
	"posterior":  {"crv", "sim"},
	"compare":    {"crv", "analytic", "sim", "posterior", "empirical", "samplefile"},
	"cmd":        {"crv", "analytic", "sim", "posterior", "empirical", "samplefile", "compare"},
	"bench":      {"crv", "analytic", "sim", "posterior", "empirical", "samplefile", "compare"},
}

// commandOnly holds the libraries that a user of the library must not have to link.
var commandOnly = []string{"gonum.org/v1/plot", "github.com/spf13/", "github.com/schollz/", "codeberg.org/go-"}

func TestImportsRunOneWay(t *testing.T) {
	files := 0
	require.NoError(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(filepath.ToSlash(path), "/")
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || top == "clients" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		require.Contains(t, mayImport, top, "a new top folder needs a rule")
		for _, spec := range file.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			assert.NotEqual(t, "C", name, "%s uses cgo", path)
			if own, found := strings.CutPrefix(name, module); found {
				target, _, _ := strings.Cut(own, "/")
				assert.Contains(t, append([]string{top, "internal"}, mayImport[top]...), target, "%s imports %s", path, own)
			}
			linksCommand := slices.ContainsFunc(commandOnly, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
			assert.False(t, linksCommand && top != "cmd" && top != "bench", "%s imports %s", path, name)
		}
		return nil
	}))
	assert.Greater(t, files, 100)
}
