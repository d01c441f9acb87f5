package crv

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/syntax"
)

// Set returns the model string with key set to value. The key must be one that
// exactly one term takes, or be K.key for term K, counted from 1. The value is
// checked by Parse.
func Set(text, key, value string) (string, error) {
	tree, err := syntax.Parse(text)
	if err != nil {
		return "", syntax.Explain(text, err)
	}
	k, key, err := termFor(tree, key, value)
	if err != nil {
		return "", syntax.Explain(text, err)
	}
	if !syntax.IsOneValue(value) {
		return "", syntax.Explain(text, fmt.Errorf("%s = %.40q is more than one value", key, value))
	}
	tree[k] = tree[k].With(key, value)
	text = tree.String()
	_, err = parseTerms(text)
	return text, syntax.Explain(text, err)
}

// termFor returns the term that a key of Set belongs to, and the key without its number.
func termFor(tree syntax.Tree, key, value string) (int, string, error) {
	if number, own, numbered := strings.Cut(key, "."); numbered {
		k, err := strconv.Atoi(number)
		if err != nil || k < 1 || k > len(tree) {
			return 0, "", fmt.Errorf("key %.40q names no term: they are numbered from 1 to %d", key, len(tree))
		}
		return k - 1, own, nil
	}
	var takers []int
	for k, term := range tree {
		if _, err := bind(term.With(key, value)); err == nil || len(tree) == 1 {
			takers = append(takers, k)
		}
	}
	switch len(takers) {
	case 0:
		return 0, "", fmt.Errorf("unknown key %.40q: no term takes it", key)
	case 1:
		return takers[0], key, nil
	}
	return 0, "", fmt.Errorf("several terms take %s: say which, as in %d.%s or %d.%s", key, takers[0]+1, key, takers[1]+1, key)
}
