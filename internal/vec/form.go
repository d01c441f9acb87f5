package vec

// A form is a set of instructions. A processor that has one has those before it.
type form int

const (
	plain form = iota
	avx2
	avx512
)

// active is the form in use. Only tests change it.
var active = bestForm()
