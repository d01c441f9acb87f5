package results

import "github.com/crvsim/crvsim/analytic"

func init() { Register("index", func() Body { return new(Index) }) }

// Index is the result of the index command.
type Index struct {
	Model string `json:"model"`
	analytic.IndexResult
}

// squares returns both squared distances. The index is one less their ratio, so
// its error, on their scale, covers each.
func (x *Index) squares() (distance, independence string) {
	absErr := x.Error * x.IndependenceSq
	return Within(x.DistanceSq, absErr), Within(x.IndependenceSq, absErr)
}

// Row implements Body.
func (x *Index) Row() []Cell {
	distance, independence := x.squares()
	return []Cell{
		{"index", Within(x.Index, x.Error), valueWidth},
		{"error", ErrorText(shownError(x.Index, x.Error)), errorWidth},
		{"W*² to comonotone", distance, valueWidth},
		{"W*² if independent", independence, valueWidth},
	}
}

// Detail implements Detailed.
func (x *Index) Detail() string {
	distance, independence := x.squares()
	return aligned([][]string{
		{"model", x.Model},
		{"index", withError(x.Index, x.Error)},
		{"W*² to comonotone", distance},
		{"W*² if independent", independence},
	})
}
