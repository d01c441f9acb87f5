// Package powers multiplies power series whose coefficients are not negative, up to a fixed degree.
// Nothing is subtracted, so small coefficients keep their digits.
package powers

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// negligible is the share of a series' largest coefficient below which one counts as 0. A product
// of two is then never subnormal, which would be slow.
const negligible = 1e-60

// A Series has the coefficient e^logScale·values[k] at the degree least + k. Its largest value is 1.
type Series struct {
	degree, least int
	values        []float64
	logScale      float64
}

// FromLogs returns the series whose coefficients have these logarithms, from the degree 0 on.
func FromLogs(logs []float64) Series {
	s := Series{degree: len(logs) - 1, logScale: slices.Max(logs)}
	if math.IsInf(s.logScale, -1) {
		return s
	}
	for _, logValue := range logs {
		s.values = append(s.values, math.Exp(logValue-s.logScale))
	}
	return s.trimmed()
}

// One returns the series 1, whose products are kept up to a degree.
func One(degree int) Series { return Series{degree: degree, values: []float64{1}} }

func (s Series) trimmed() Series {
	if len(s.values) == 0 {
		return s
	}
	largest := slices.Max(s.values)
	s.logScale += math.Log(largest)
	for k := range s.values {
		if s.values[k] /= largest; !(s.values[k] > negligible) {
			s.values[k] = 0
		}
	}
	for len(s.values) > 0 && s.values[0] == 0 {
		s.least, s.values = s.least+1, s.values[1:]
	}
	for len(s.values) > 0 && s.values[len(s.values)-1] == 0 {
		s.values = s.values[:len(s.values)-1]
	}
	return s
}

// LogSum returns the logarithm of the sum of the coefficients.
func (s Series) LogSum() float64 { return s.logScale + math.Log(floats.Sum(s.values)) }

func (s Series) reversed() []float64 {
	values := slices.Clone(s.values)
	slices.Reverse(values)
	return values
}

// convolved returns Σ a[k]·b[n − k], from b in reverse.
func convolved(a, reversed []float64, n int) float64 {
	from, to := max(0, n-len(reversed)+1), min(n+1, len(a))
	if from >= to {
		return 0
	}
	return floats.Dot(a[from:to], reversed[len(reversed)-1-n+from:][:to-from])
}

// Times returns the product.
func (s Series) Times(other Series) Series {
	product := Series{degree: s.degree, least: s.least + other.least, logScale: s.logScale + other.logScale}
	product.values = make([]float64, max(0, min(len(s.values)+len(other.values)-1, s.degree+1-product.least)))
	reversed := other.reversed()
	for n := range product.values {
		product.values[n] = convolved(s.values, reversed, n)
	}
	return product.trimmed()
}

// TimesPower returns the product with a power of another series.
func (s Series) TimesPower(base Series, exponent int) Series {
	for ; exponent > 0; exponent /= 2 {
		if exponent%2 == 1 {
			s = s.Times(base)
		}
		if exponent > 1 {
			base = base.Times(base)
		}
	}
	return s
}

// LogLastCoefficients returns the logarithm of the coefficient of the highest degree in s·baseᵏ,
// for k from 0 to count − 1. Each is a dot product of a small power with s times a large one, so
// that about 2√count products serve them all (Paterson and Stockmeyer's steps).
func (s Series) LogLastCoefficients(base Series, count int) []float64 {
	stride := int(math.Ceil(math.Sqrt(float64(count))))
	small, reversed := []Series{One(s.degree)}, make([][]float64, stride)
	for k := range stride {
		small, reversed[k] = append(small, small[k].Times(base)), small[k].reversed()
	}
	logs := make([]float64, count)
	for k := range logs {
		if k > 0 && k%stride == 0 {
			s = s.Times(small[stride])
		}
		power := small[k%stride]
		logs[k] = s.logScale + power.logScale + math.Log(convolved(s.values, reversed[k%stride], s.degree-s.least-power.least))
	}
	return logs
}

// Compound returns F(s) for a series with no constant term, where F(0) = 1 and
// F′(y)/F(y) = slope/(1 − pole·y). That is the generating function of a Poisson count if pole is
// 0, and of a negative binomial one if not. It uses Panjer's recursion.
func (s Series) Compound(slope, pole float64) Series {
	const rescaleAbove = 1e30
	plain, weighted := make([]float64, s.least+len(s.values)), make([]float64, s.least+len(s.values))
	for k, value := range s.values {
		at := len(s.values) - 1 - k
		plain[at] = value * math.Exp(s.logScale)
		weighted[at] = plain[at] * float64(s.least+k)
	}
	f := One(s.degree)
	timesDegree := []float64{0}
	for n := 1; n <= s.degree; n++ {
		sum := slope * convolved(f.values, weighted, n)
		if pole > 0 {
			sum += pole * convolved(timesDegree, plain, n)
		}
		if sum < negligible*negligible {
			sum = 0
		}
		f.values, timesDegree = append(f.values, sum/float64(n)), append(timesDegree, sum)
		if sum > rescaleAbove {
			f.logScale += math.Log(sum)
			for k := range f.values {
				if f.values[k] /= sum; f.values[k] < negligible*negligible {
					f.values[k] = 0
				}
				timesDegree[k] = float64(k) * f.values[k]
			}
		}
	}
	return f.trimmed()
}

// LogLastOfProduct returns the logarithm of the product's coefficient of the highest degree.
func (s Series) LogLastOfProduct(other Series) float64 {
	return s.logScale + other.logScale + math.Log(convolved(s.values, other.reversed(), s.degree-s.least-other.least))
}

// TimesDegrees returns z·s′(z).
func (s Series) TimesDegrees() Series {
	s.values = slices.Clone(s.values)
	for k := range s.values {
		s.values[k] *= float64(s.least + k)
	}
	return s.trimmed()
}
