package studies

import (
	"slices"
	"strings"
)

// A noteList gathers the distinct notes of a table's rows, to be printed once below it.
type noteList []string

func (n *noteList) add(subject, note string) {
	line := strings.Join(strings.Fields(subject+": "+note), " ") + ".\n"
	if note != "" && !slices.Contains(*n, line) {
		*n = append(*n, line)
	}
}

func (n noteList) String() string { return strings.Join(n, "") }
