package crvsim_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The manual's Go program is built in a module of its own, by the steps shown there.
func TestTheManualsGoStepsWork(t *testing.T) {
	checkout, err := os.Getwd()
	require.NoError(t, err)
	page, err := os.ReadFile("docs/go.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```go\r?\n(.*?)```.*?```sh\r?\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, blocks)

	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "main.go"), blocks[1], 0o600))
	var output []byte
	for step := range strings.Lines(string(blocks[2])) {
		words := strings.Fields(step)
		words[len(words)-1] = strings.Replace(words[len(words)-1], "PATH/TO/CHECKOUT", checkout, 1)
		command := exec.Command(words[0], words[1:]...)
		command.Dir = folder
		output, err = command.CombinedOutput()
		require.NoError(t, err, "%s%s", step, output)
	}
	assert.Equal(t, "pass\npass\n16 jumps, remainder drop\n", string(output))
}
