// Package results holds what the validate command found, writes it as a table,
// JSON or CSV, reads it back, and merges the shards of a sweep.
//
// A [Record] is one line of a result file: a [Meta], which says where it came
// from, and a [Body], which holds the numbers. JSON and CSV carry the same
// content, and both read back to records that give the same bytes again.
//
// # A new kind of record
//
// The keys of a result are the json tags of the library's struct, so that a Go
// program gets the same ones. A body embeds that struct, adds what only the command
// knows, and has a Row method. Each kind has a file of its own:
//
//	type Point struct {
//		Model string `json:"model"`
//		compare.TightnessPoint
//	}
//
//	func (p *Point) Row() []Cell { return []Cell{{Name: "mass", Text: Digits(p.Mass, 4)}} }
//
//	func init() { Register("study tightness", func() Body { return new(Point) }) }
//
// The tags are also the CSV columns; they must differ from those of [Meta]. A slice
// or a struct becomes JSON text in one CSV cell. NaN and a nil pointer are both null.
// Older files lack a new key, which then reads as NaN, nil or empty. Row gives
// the table's line. For more, implement [Detailed], [Annotated] or [Summarized].
package results
