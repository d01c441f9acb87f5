package sim

import (
	"math/rand/v2"

	"github.com/crvsim/crvsim/internal/divisible"
	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/vec"
)

// A drawer makes a batch of draws at a time. It holds one worker's generators and
// scratch space. A batch is always drawn whole, so that a longer run starts with a
// shorter one.
type drawer struct {
	batch  int
	random vec.Random
	source rand.Source
	spare  [64]float64 // uniform numbers, of which the first few are unused
	unused int
	// exact is made, and seeded, only for an exactCut or a random mass.
	exact       *divisible.Drawer
	exactSeeded bool

	// factors holds the series.Factor of each draw of the batch. It is empty at a fixed mass.
	factors []float64

	// The set that is being drawn.
	*truncated
	windows []window
	stops   []float64 // the time of each draw, under a commonStop

	// A chunk of jumps.
	owners              [chunkJumps]int32
	arrivals, jumpSizes [chunkJumps]float64
	uniforms, jumps     []float64
	sums                []float64 // of the sizes, by slot
	logSums             []logSum
}

// seed starts a block of draws.
func (d *drawer) seed(source rand.Source) {
	d.random.Seed(source)
	d.source, d.unused, d.exactSeeded = source, 0, false
}

// open draws the windows of a batch on one set.
func (d *drawer) open(set *truncated) {
	d.truncated = set
	for len(d.windows) < len(set.parts) {
		d.windows = append(d.windows, window{})
	}
	set.cut.draw(d)
}

func (d *drawer) slots(part int) int { return d.batch * len(d.parts[part].Groups) }

func (d *drawer) uniform() float64 {
	if d.unused == 0 {
		d.random.Uniforms(d.spare[:])
		d.unused = len(d.spare)
	}
	d.unused--
	return d.spare[d.unused]
}

// freshUniforms is valid until the next call.
func (d *drawer) freshUniforms(n int) []float64 {
	d.uniforms = resized(d.uniforms, n)
	d.random.Uniforms(d.uniforms)
	return d.uniforms
}

// fillLog returns the logarithms of one jump's coordinates, until the next call.
func (d *drawer) fillLog(p *series.Part, arrival, logSize float64) []float64 {
	d.jumps = resized(d.jumps, p.Places())
	p.FillLog(arrival, logSize, d.freshUniforms(p.Uniforms()), d.jumps)
	return d.jumps
}

// A chunk is the jumps that are looked up together: at most so many, with at most so
// many coordinates, unless one jump has more.
const chunkJumps, chunkValues = 512, 1024

// chunkOf returns how many of a part's jumps make a chunk.
func chunkOf(p *series.Part) int { return max(1, min(chunkJumps, chunkValues/max(1, p.Uniforms()))) }
