package clayton

// A sample is the tail of the sum at a size, which stands for an interval of sizes of some width.
type sample struct {
	estimate
	size, width float64
}

// An estimate is a value with its relative error.
type estimate struct{ value, err float64 }

// meanError averages the samples' errors with the weight factor(s)·tail(s) ds.
func meanError(samples []sample, factor func(sample) float64) float64 {
	var sum, total float64
	for _, s := range samples {
		weight := factor(s) * s.width * s.value
		sum += weight * s.err
		total += weight
	}
	if total == 0 {
		return 0
	}
	return sum / total
}

// bySize is the factor that weights errors as the second moment does.
func bySize(s sample) float64 { return s.size }
