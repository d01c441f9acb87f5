package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
)

// MaxPoints is the size of the largest grid.
const MaxPoints = 100_000

// SetKey varies the locations. Its values, A:B, are always listed.
const SetKey = "set"

// An axis is a key and its values.
type axis struct {
	key    string
	values []string
}

// Grid returns every combination of the values in specs, with the last key running
// fastest. A spec is key=VALUES; see Values. With no specs there is one
// point, with no settings.
func Grid(specs []string) ([]results.Settings, error) {
	var axes []axis
	size := 1.0
	for _, spec := range specs {
		a, err := parseAxis(spec)
		if err != nil {
			return nil, fmt.Errorf("--vary %.80q: %w", spec, err)
		}
		if slices.ContainsFunc(axes, func(other axis) bool { return other.key == a.key }) {
			return nil, fmt.Errorf("--vary has the key %.40q twice: list all its values in one flag", a.key)
		}
		axes, size = append(axes, a), size*float64(len(a.values))
		if size > MaxPoints {
			return nil, fmt.Errorf("--vary asks for at least %.15g cases, and the limit is %d", size, MaxPoints)
		}
	}
	points := []results.Settings{nil}
	for _, a := range axes {
		longer := make([]results.Settings, 0, len(points)*len(a.values))
		for _, point := range points {
			for _, value := range a.values {
				longer = append(longer, append(slices.Clip(point), results.Setting{Key: a.key, Value: value}))
			}
		}
		points = longer
	}
	return points, nil
}

func parseAxis(spec string) (a axis, err error) {
	key, values, ok := strings.Cut(spec, "=")
	secondKey := strings.Contains(comparisons.Replace(values), "=")
	a.key = strings.TrimSpace(key)
	if !ok || a.key == "" || strings.ContainsAny(key, ",:") || secondKey {
		return a, errors.New("write key=a,b,c or key=from:to:count, with one --vary for each key")
	}
	if a.key == SetKey {
		a.values, err = list(values)
	} else {
		a.values, err = Values(values, a.key == "d" || strings.HasSuffix(a.key, ".d"))
	}
	return a, err
}

// comparisons removes the equals signs that a formula may hold.
var comparisons = strings.NewReplacer("<=", "", ">=", "", "==", "", "!=", "")
