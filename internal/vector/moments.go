package vector

import (
	"math"
	"slices"

	"github.com/crvsim/crvsim/internal/slice"
)

// Covariance returns ∫ sᵢsⱼ dν, for two different coordinates.
func (v *Vector) Covariance(i, j int) (covariance float64) {
	for k, index := range v.indexes() {
		first, hasFirst := index.of(i)
		second, hasSecond := index.of(j)
		if hasFirst && hasSecond && first.group == second.group {
			p := &v.Parts[k]
			covariance += p.Weight * p.Factor(first.place) * p.Factor(second.place) * p.covariance()
		}
	}
	return covariance
}

// LaplaceExponent returns ∫ (1 − e^(−λ·s)) dν.
func (v *Vector) LaplaceExponent(lambda []float64) float64 {
	return v.overParts(func(p Part) float64 { return p.laplaceExponent(lambda) })
}

// Scatter returns ∫ ‖s − s̄·1‖² dν, where s̄ is the mean of a jump's coordinates.
func (v *Vector) Scatter() float64 {
	return v.overParts(func(p Part) float64 { return p.scatter(v.Dim) })
}

// ScatterVariance bounds ∫ ‖s − s̄·1‖⁴ dν from above.
func (v *Vector) ScatterVariance() float64 {
	return v.overParts(func(p Part) float64 { return p.scatterVariance(v.Dim) })
}

func (v *Vector) overParts(f func(Part) float64) float64 { return slice.Sum(slice.Map(v.Parts, f)) }

func (p *Part) laplaceExponent(lambda []float64) (exponent float64) {
	// An exponent may be a quadrature. On a ray it depends on the sum of the rates alone.
	bySum, onRay := map[float64]float64{0: 0}, p.OnRay()
	rates := make([]float64, p.Places())
	for _, group := range p.Groups {
		for place, i := range group {
			rates[place] = lambda[i] * p.Factor(place)
		}
		sum := slice.Sum(rates)
		if _, seen := bySum[sum]; !seen || sum > 0 && !onRay {
			bySum[sum] = p.Kernel.LaplaceExponent(p.Source, rates)
		}
		exponent += p.Weight * bySum[sum]
	}
	return exponent
}

// factorScatter returns ‖c − c̄·1‖², where c holds the factors of one group, and zeros in the
// rest of dim coordinates.
func (p *Part) factorScatter(dim int) float64 {
	n, d := float64(p.Places()), float64(dim)
	if slice.AllEqual(p.Factors) {
		return p.Factor(0) * p.Factor(0) * n * (d - n) / d
	}
	mean := slice.Sum(p.Factors) / d
	scatter := (d - n) * mean * mean
	for _, c := range p.Factors {
		scatter += (c - mean) * (c - mean)
	}
	return scatter
}

// scatter is the part's term of Vector.Scatter. A jump of the kernel is s̄·1 + r, where
// exchangeability leaves r uncorrelated with s̄, and gives each two places of r the
// correlation −1/(n − 1).
func (p *Part) scatter(dim int) float64 {
	n := float64(p.Places())
	within, ofFactors := p.Kernel.Scatter(p.Source), p.factorScatter(dim)
	scatter := 0.0
	if ofFactors > 0 {
		scatter = ofFactors * (p.covariance() + within/(n*max(n-1, 1)))
	}
	if within > 0 {
		squares := 0.0
		for place := range p.Places() {
			squares += p.Factor(place) * p.Factor(place)
		}
		scatter += within * (squares/n - p.factorScatter(p.Places())/((n-1)*float64(dim)))
	}
	return p.Weight * float64(len(p.Groups)) * scatter
}

// scatterVariance bounds the fourth moment by Minkowski's inequality. Under equal factors
// s̄·1 and r stay orthogonal, so their squares add.
func (p *Part) scatterVariance(dim int) float64 {
	along, across := 0.0, p.Kernel.ScatterVariance(p.Source)
	if ofFactors := p.factorScatter(dim); ofFactors > 0 {
		marginal, _ := p.marginal() // the model was refused if this fails
		along = ofFactors * ofFactors * marginal.Moment(4)
	}
	if p.Factors != nil {
		across *= math.Pow(slices.Max(p.Factors), 4)
	}
	root := 4.0
	if slice.AllEqual(p.Factors) {
		root = 2
	}
	both := along + across
	if along > 0 && across > 0 {
		both = math.Pow(math.Pow(along, 1/root)+math.Pow(across, 1/root), root)
	}
	return p.Weight * float64(len(p.Groups)) * both
}
