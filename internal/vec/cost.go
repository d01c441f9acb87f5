package vec

import "math"

// PackSize is the number of points that the kernels of transport take at once.
const PackSize = 16

// A Pack holds one number for each of PackSize points. The points themselves are
// a []Pack, with a Pack for each coordinate.
type Pack = [PackSize]float64

// SquaredDistance returns |x − y|², with the bits that SquaredDistances gives.
func SquaredDistance(x, y []float64) float64 {
	var sum float64
	y = y[:len(x)]
	for k, c := range x {
		d := c - y[k]
		sum += float64(d * d)
	}
	return sum
}

// SquaredDistances sets lengths[j] to the squared distances from the points x to
// row j of points. Neither lengths nor x may be empty.
func SquaredDistances(lengths, x []Pack, points []float64) {
	squaredDistances(lengths, x, points[:len(lengths)*len(x):len(points)])
}

func squaredDistancesPlain(lengths, x []Pack, points []float64) {
	for j := range lengths {
		y := points[j*len(x):][:len(x)]
		for lane := 0; lane < PackSize; lane += 4 {
			var s0, s1, s2, s3 float64
			for k, c := range y {
				p := (*[4]float64)(x[k][lane&12:])
				d0, d1, d2, d3 := p[0]-c, p[1]-c, p[2]-c, p[3]-c
				s0, s1, s2, s3 = s0+float64(d0*d0), s1+float64(d1*d1), s2+float64(d2*d2), s3+float64(d3*d3)
			}
			out := (*[4]float64)(lengths[j][lane&12:])
			out[0], out[1], out[2], out[3] = s0, s1, s2, s3
		}
	}
}

// Power returns x^(quarters/4), by square roots and squaring.
func Power(x float64, quarters int) float64 {
	y := 1.0
	if quarters&3 != 0 {
		root := math.Sqrt(x)
		if quarters&2 != 0 {
			y = root
		}
		if quarters&1 != 0 {
			y *= math.Sqrt(root)
		}
	}
	for k := quarters >> 2; k > 0; k >>= 1 {
		if k&1 != 0 {
			y *= x
		}
		x *= x
	}
	return y
}

// Powers replaces each number by its Power.
func Powers(x []Pack, quarters int) {
	if len(x) > 0 {
		powers(x, quarters)
	}
}

func powersPlain(x []Pack, quarters int) {
	for j := range x {
		if quarters != 2 {
			for lane, value := range &x[j] {
				x[j][lane] = Power(value, quarters)
			}
			continue
		}
		for lane := 0; lane < PackSize; lane += 4 { // order 1 is common: let its roots overlap
			p := (*[4]float64)(x[j][lane&12:])
			p[0], p[1], p[2], p[3] = math.Sqrt(p[0]), math.Sqrt(p[1]), math.Sqrt(p[2]), math.Sqrt(p[3])
		}
	}
}
