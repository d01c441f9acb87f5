package crv

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crvsim/crvsim/internal/syntax"
)

// ReadFile returns the model string in a file, which has a term on each line. A #
// starts a comment. The string is checked by Parse.
func ReadFile(path string) (string, error) {
	const maxFile = 16 * syntax.MaxText
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFile+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxFile {
		return "", fmt.Errorf("%s is longer than the %d bytes that a model file may have", path, maxFile)
	}
	var terms []string
	for line := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return r == '\n' || r == '\r' }) {
		term, _, _ := strings.Cut(line, "#")
		term = strings.TrimSuffix(strings.TrimSpace(term), ";")
		if term != "" {
			terms = append(terms, term)
		}
	}
	if terms == nil {
		return "", fmt.Errorf("%s holds no model: write a term on each line", path)
	}
	return strings.Join(terms, ";"), nil
}
