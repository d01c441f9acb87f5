package sim

import (
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/crvsim/crvsim/internal/series"
	"github.com/crvsim/crvsim/internal/stream"
)

// Rough costs, in seconds.
const (
	perJump       = 1e-9
	perLogJump    = 10e-9 // more, in logarithms
	perTotal      = 3e-9
	perAtomValue  = 3e-9
	perComparison = 5e-9 // in merging the parts' atoms
)

// Seconds estimates how long n draws will take, to a factor of two or three, given
// the seconds that it takes to encode one value.
func (s *Sampler) Seconds(n int, perValue float64) float64 {
	seconds := float64(s.Width()) * (perValue + perTotal)
	times := map[*truncated]float64{}
	for _, set := range s.sets {
		if _, known := times[set]; !known {
			times[set] = set.jumps*perJump + set.kernelSeconds(n*len(s.sets), s.inLogs, false)
			if s.inLogs {
				times[set] += set.jumps * perLogJump
			}
		}
		seconds += times[set]
	}
	return onAllWorkers(s.schedule, n, seconds)
}

// Seconds estimates how long n draws will take, as [Sampler.Seconds] does.
func (s *AtomSampler) Seconds(n int, perValue float64) float64 {
	perAtom := float64(s.dim+2)*(perValue+perAtomValue) + perComparison*math.Log2(float64(len(s.set.parts)))
	if _, ok := s.set.cut.(*sticksCut); ok {
		return onAllWorkers(s.schedule, n, s.set.jumps*perAtom+s.timeDraw(n))
	}
	return onAllWorkers(s.schedule, n, s.set.jumps*perAtom+s.set.kernelSeconds(n, s.logs.jumps, true))
}

// timeDraw returns the median seconds of a few draws, unless n is not many more. The rest of some
// sticks takes one variate, and that of others a long series.
func (s *AtomSampler) timeDraw(n int) float64 {
	const trials, fewDraws = 7, 100
	if n < fewDraws {
		return 0
	}
	maker, seconds := s.newMaker(), make([]float64, trials)
	maker.seed(stream.New(0, 0))
	var atoms Atoms
	for k := range seconds {
		start := time.Now()
		if maker.draw(&atoms) != nil {
			return 0 // the draws themselves will say why
		}
		seconds[k] = time.Since(start).Seconds()
	}
	slices.Sort(seconds)
	return seconds[trials/2]
}

func onAllWorkers(schedule stream.Schedule, n int, perDraw float64) float64 {
	workers := min(runtime.GOMAXPROCS(0), n)
	if schedule.Workers > 0 {
		workers = min(workers, schedule.Workers)
	}
	return float64(n) * perDraw / float64(workers)
}

// kernelSeconds returns the time that a draw spends in kernels and on locations.
// Those differ a hundredfold, so it times them, unless n draws are few.
func (s *truncated) kernelSeconds(n int, inLogs, atoms bool) (seconds float64) {
	const littleWork = 1e5
	if float64(n)*s.work < littleWork {
		return 0
	}
	d := &drawer{}
	d.seed(stream.New(0, 0))
	for i := range s.parts {
		p, fills := &s.parts[i], s.jumpsOf(i)
		if p.ClosedUnderConvolution() && !atoms {
			fills = float64(len(p.Groups))
		}
		if fills > 0 && (atoms || !p.OnRay()) {
			seconds += fills * d.timeKernel(p, s.cut.expectedJumps(i), inLogs, atoms && len(s.parts) > series.FewParts)
		}
	}
	return seconds
}

// timeKernel returns the seconds for one of the jumps of a series that has so many.
func (d *drawer) timeKernel(p *series.Part, expected float64, inLogs, locate bool) float64 {
	n := min(chunkOf(p), 32)
	arrivals, sizes := d.arrivals[:n], d.jumpSizes[:n]
	d.random.Uniforms(arrivals)
	for k := range arrivals {
		arrivals[k] *= expected
		sizes[k] = max(p.Size.InverseTail(arrivals[k]), 1e-300)
	}
	uniforms, jumps := d.freshUniforms(n*p.Uniforms()), make([]float64, n*p.Places())
	least := math.Inf(1)
	for range 3 { // the first time builds tables
		spoiltSizes, spoilt, start := slices.Clone(sizes), slices.Clone(uniforms), time.Now()
		if !inLogs {
			p.FillScores(arrivals, spoiltSizes, spoilt, d.source, jumps)
		}
		for k := 0; inLogs && k < n; k++ {
			p.FillLog(arrivals[k], math.Log(sizes[k]), uniforms[k*p.Uniforms():][:p.Uniforms()], jumps[:p.Places()])
		}
		for k := 0; locate && k < n; k++ {
			p.Locate(math.Log(sizes[k]), 0.5)
		}
		least = min(least, time.Since(start).Seconds())
	}
	return least / float64(n)
}
