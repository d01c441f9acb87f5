package special

import "math"

// LogGammaPeak returns log(aᵃ e⁻ᵃ / Γ(a)) for a > 0.
func LogGammaPeak(a float64) float64 {
	if a < 12 {
		return a*math.Log(a) - a - math.Log(math.Gamma(a))
	}
	// Stirling's series.
	r := 1 / (a * a)
	rest := (1.0/12 - r*(1.0/360-r*(1.0/1260-r*(1.0/1680-r*(1.0/1188-r*691/360360))))) / a
	return math.Log(a/(2*math.Pi))/2 - rest
}

// LogGammaRatio returns log(Γ(a+step) / Γ(a)) for a > 0 and a + step > 0.
func LogGammaRatio(a, step float64) float64 {
	b := a + step
	return a*math.Log1p(step/a) + step*(math.Log(b)-1) + LogGammaPeak(a) - LogGammaPeak(b)
}
