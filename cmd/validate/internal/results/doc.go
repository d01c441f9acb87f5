// Package results holds what the validate command found, writes it as a table,
// JSON or CSV, reads it back, and merges the shards of a sweep.
//
// A [Record] is one line of a result file: a [Meta], which says where it came
// from, and a [Body], which holds the numbers. JSON and CSV carry the same
// content, and both read back to records that give the same bytes again.
//
// # A new kind of record
//
// Declare a struct with a json tag on each field and a Row method, and register it:
//
//	type Point struct {
//		Model string `json:"model"`
//		Mass  Number `json:"mass"`
//	}
//
//	func (p *Point) Row() []Cell { return []Cell{{Name: "mass", Text: Digits(p.Mass, 4)}} }
//
//	func init() { Register("study tightness", func() Body { return new(Point) }) }
//
// The tags are the JSON keys and the CSV columns; they must differ from those of
// [Meta]. A slice or a struct becomes JSON text in one CSV cell. Use [Number],
// never with omitempty, for floating-point fields: it survives infinities, and
// NaN stands for an absent value. Row gives the table's line. For more than a
// line, implement [Detailed], [Annotated] or [Summarized].
package results
