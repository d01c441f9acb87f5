package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestDocs runs the ```console blocks of the README and the docs, in a fresh folder
// for each page. A line may be
//
//	$ validate ARGS [> FILE] [# exit N]
//	$ cat FILE
//
// with quotes and wildcards as in a shell. If the file of a cat does not exist,
// the lines shown make it. Otherwise any lines shown must be the output, standard
// error included, where a line of ... stands for any number of lines. To refresh them:
//
//	go test ./cmd/validate -run TestDocs -update
func TestDocs(t *testing.T) {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	readme, _ := filepath.Glob(filepath.Join(root, "README.md"))
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	require.NotEmpty(t, pages)
	for _, page := range append(readme, pages...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Chdir(t.TempDir())
			text := content(t, page)
			if fresh := runPage(t, text); *update && fresh != text {
				put(t, page, fresh)
			}
		})
	}
}

const ellipsis = "..."

// runPage runs a page's commands, and returns the page with their current output.
func runPage(t *testing.T, text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	var fresh []string
	inConsole := false
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if fresh = append(fresh, line); strings.HasPrefix(line, "```") {
			inConsole = line == "```console"
		}
		command, ok := strings.CutPrefix(line, "$ ")
		if !inConsole || !ok {
			continue
		}
		for strings.HasSuffix(command, `\`) && i+1 < len(lines) {
			i++
			command, fresh = strings.TrimSuffix(command, `\`)+lines[i], append(fresh, lines[i])
		}
		count := slices.IndexFunc(lines[i+1:], func(l string) bool { return strings.HasPrefix(l, "$ ") || strings.HasPrefix(l, "```") })
		require.GreaterOrEqual(t, count, 0, "the block of %q is not closed", command)
		shown := trimBlank(lines[i+1:][:count])
		i += len(shown)
		if got := runShown(t, command, shown); len(shown) > 0 && !matches(shown, got) {
			if !*update {
				t.Errorf("$ %s\nthe page shows:\n%s\nbut the output is:\n%s", command, strings.Join(shown, "\n"), strings.Join(got, "\n"))
			}
			shown = refresh(shown, got)
		}
		fresh = append(fresh, shown...)
	}
	return strings.Join(fresh, "\n")
}

func trimBlank(lines []string) []string {
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

var (
	shellWord   = regexp.MustCompile(`#.*|(?:'[^']*'|"[^"]*"|[^\s'"])+`)
	exitComment = regexp.MustCompile(`^#\s*exit (\d)`)
)

// runShown runs one command, and returns its lines of output.
func runShown(t *testing.T, command string, shown []string) []string {
	var words []string
	want := statusDone
	for _, word := range shellWord.FindAllString(command, -1) {
		if exit := exitComment.FindStringSubmatch(word); exit != nil {
			want, _ = strconv.Atoi(exit[1])
		} else if paths, _ := filepath.Glob(word); paths != nil {
			words = append(words, paths...)
		} else if word[0] != '#' {
			words = append(words, strings.NewReplacer(`'`, "", `"`, "").Replace(word))
		}
	}
	var screen bytes.Buffer
	switch n := len(words); {
	case n == 2 && words[0] == "cat":
		if _, err := os.Stat(words[1]); err != nil {
			require.NoError(t, os.MkdirAll(filepath.Dir(words[1]), 0o700))
			put(t, words[1], strings.Join(shown, "\n")+"\n")
		}
		screen.WriteString(content(t, words[1]))
	case n == 0 || words[0] != "validate":
		return shown
	case n > 2 && words[n-2] == ">":
		var file bytes.Buffer
		assert.Equal(t, want, execute(t.Context(), words[1:n-2], strings.NewReader(""), &file, &screen), "$ %s\n%s", command, &screen)
		put(t, words[n-1], file.String())
	default:
		assert.Equal(t, want, execute(t.Context(), words[1:], strings.NewReader(""), &screen, &screen), "$ %s\n%s", command, &screen)
	}
	return trimBlank(strings.Split(screen.String(), "\n"))
}

func matches(shown, got []string) bool {
	switch {
	case len(shown) == 0:
		return len(got) == 0
	case shown[0] == ellipsis:
		return matches(shown[1:], got) || len(got) > 0 && matches(shown, got[1:])
	}
	return len(got) > 0 && shown[0] == got[0] && matches(shown[1:], got[1:])
}

// refresh returns the output, cut as the page had cut it. After an ellipsis it
// goes on at the line that starts most like the one shown.
func refresh(shown, got []string) (fresh []string) {
	if !slices.Contains(shown, ellipsis) {
		return got
	}
	for i, line := range shown {
		if line == ellipsis {
			fresh = append(fresh, ellipsis)
			continue
		}
		if i > 0 && shown[i-1] == ellipsis {
			best := 0
			for k := range got {
				if sharedStart(line, got[k]) > sharedStart(line, got[best]) {
					best = k
				}
			}
			got = got[best:]
		}
		if len(got) > 0 {
			fresh, got = append(fresh, got[0]), got[1:]
		}
	}
	if shown[len(shown)-1] != ellipsis {
		fresh = append(fresh, got...)
	}
	return fresh
}

func sharedStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func TestShownOutputIsCompared(t *testing.T) {
	got := []string{"head", "a 1", "b 2", "c 3", "end"}
	assert.True(t, matches([]string{"head", ellipsis, "b 2", ellipsis}, got))
	assert.False(t, matches([]string{"head", ellipsis, "b 2"}, got))
	assert.False(t, matches([]string{"a 1", ellipsis}, got))
	stale := []string{"head", ellipsis, "b 9", ellipsis}
	assert.False(t, matches(stale, got))
	assert.Equal(t, []string{"head", ellipsis, "b 2", ellipsis}, refresh(stale, got))
}
