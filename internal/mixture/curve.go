package mixture

import (
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/crvsim/crvsim/internal/blocks"
	"github.com/crvsim/crvsim/internal/poly"
)

const (
	// span is how far a curve may rise or fall from its centre before it goes on straight.
	span = 650
	// stride is the width of the first pieces, in the coordinate t.
	stride    = 1.5
	maxPieces = 400
	// Where a curve is remote below its centre, an error counts for this share only.
	remote, remoteShare = 150, 1e-5
)

// A Curve stands in for a costly log-density on the whole line. It is a piecewise
// polynomial in t = asinh((y − centre)/width), and a straight line beyond each end.
type Curve struct {
	// Error estimates the error of At, relative to 1 + |At|, on average over y.
	Error float64

	centre, width float64
	base          float64 // the value at the centre
	pieces        []piece
	left, right   line
}

type piece struct {
	from, to float64
	// err is the piece's estimated error, and before its parent's.
	err, before float64
	fit         poly.Polynomial
}

type line struct {
	point
	slope float64
}

func (l line) at(y float64) float64 {
	if l.slope == 0 {
		return l.value
	}
	return l.value + l.slope*(y-l.x)
}

// Fit interpolates f to a tolerance. Its features are about width wide near the
// centre, where it must not have vanished, and wider further out.
func Fit(f func(float64) float64, centre, width, tolerance float64) *Curve {
	c := &Curve{centre: centre, width: 2 * width, base: f(centre)}
	var below, above []float64
	var ends sync.WaitGroup
	ends.Go(func() { below, c.left = c.walk(f, -1, tolerance) })
	above, c.right = c.walk(f, 1, tolerance)
	ends.Wait()
	slices.Reverse(below)
	edges := slices.Concat(below, []float64{0}, above)
	var open []piece
	for i, to := range edges[1:] {
		open = append(open, piece{from: edges[i], to: to, before: math.Inf(1)})
	}
	for len(open) > 0 {
		c.interpolate(f, open)
		var next []piece
		for _, p := range open {
			// A small error that halving no longer shrinks is the noise in f.
			stalled := p.err < 1e-9 && p.err > p.before/1.5
			if p.err <= tolerance || stalled || len(c.pieces)+len(open)+len(next) > maxPieces {
				c.pieces, c.Error = append(c.pieces, p), max(c.Error, p.err)
				continue
			}
			middle := (p.from + p.to) / 2
			next = append(next, piece{from: p.from, to: middle, before: p.err}, piece{from: middle, to: p.to, before: p.err})
		}
		open = next
	}
	sort.Slice(c.pieces, func(i, j int) bool { return c.pieces[i].from < c.pieces[j].from })
	return c
}

func (c *Curve) y(t float64) float64 { return c.centre + c.width*math.Sinh(t) }

// walk steps outwards until f has left the span or become straight. It returns the
// values of t on the way, and the line that goes on from the last.
func (c *Curve) walk(f func(float64) float64, outward, tolerance float64) (edges []float64, beyond line) {
	s := survey{f: f}
	last, base := line{point: point{c.centre, c.base}}, c.base
	for t := 0.0; ; {
		step := outward * stride
		next := s.at(c.y(t + step))
		// Land just inside the edge of the span.
		for low, high := 0.0, step; !(math.Abs(next.value-base) < span+50) || low != 0 && math.Abs(next.value-base) < span; {
			if math.Abs(high-low) < 1e-12 {
				return append(edges, t+low), line{point: point{c.y(t + low), math.Inf(-1)}}
			}
			if math.Abs(next.value-base) < span {
				low = step
			} else {
				high = step
			}
			step = (low + high) / 2
			next = s.at(c.y(t + step))
		}
		t += step
		edges = append(edges, t)
		// Far out, f also carries the rounding of y.
		noise := tolerance * (1 + math.Abs(next.value) + min(math.Abs(next.x), 1e4)/10)
		straight := math.Abs(next.x-c.centre) > 100 && math.Abs(last.at(next.x)-next.value) < noise
		slope := (next.value - last.value) / (next.x - last.x)
		if math.Abs(next.value-last.value) < noise {
			slope = 0 // rounding must not turn infinite activity into finite
		}
		last = line{next, slope}
		if straight || math.Abs(next.value-base) >= span || math.Abs(next.x) > 0x1p40 {
			return edges, last
		}
	}
}

func (c *Curve) interpolate(f func(float64) float64, pieces []piece) {
	blocks.Each(len(pieces), 0, func(_, i int) {
		p := &pieces[i]
		middle, half := (p.from+p.to)/2, (p.to-p.from)/2
		var values poly.Polynomial
		size := math.Inf(1)
		for j, u := range poly.Fine.Nodes {
			values[j] = max(f(c.y(middle+half*u)), -10*span)
			size = min(size, math.Abs(values[j]))
		}
		// A narrow piece holds little of any integral.
		p.err = poly.Fine.Interpolate(values[:], p.fit[:]) / (1 + size) * min(1, 16*half)
		if slices.Max(values[:]) < c.base-remote {
			p.err *= remoteShare
		}
	})
}

// Covers reports whether the curve was fitted at y, and not continued to it.
func (c *Curve) Covers(y float64) bool { return c.left.x < y && y < c.right.x }

// At evaluates the curve.
func (c *Curve) At(y float64) float64 {
	switch {
	case y <= c.left.x:
		return c.left.at(y)
	case !(y < c.right.x):
		return c.right.at(y)
	}
	t := math.Asinh((y - c.centre) / c.width)
	p := &c.pieces[sort.Search(len(c.pieces)-1, func(i int) bool { return t <= c.pieces[i].to })]
	return p.fit.At((2*t - p.from - p.to) / (p.to - p.from))
}
