package prior

// A Point is a family's member at one quantile of its parameter.
type Point struct {
	// Probability is the chance of a parameter below Value. Value is nil if the
	// index is given, and lies beyond the range that is interpolated.
	Probability float64  `json:"probability"`
	Value       *float64 `json:"value"`
	// Index and Correlation, the mean over all pairs of coordinates, are those of
	// the member at Value, to within Error.
	Index       float64 `json:"index"`
	Correlation float64 `json:"correlation"`
	Error       float64 `json:"error"`
	// Fitted is what the law Closest has in place of Index or, if the law of the
	// index is given, of Value.
	Fitted *float64 `json:"fitted"`
}

// A Summary describes the whole law.
type Summary struct {
	Parameter string `json:"parameter"`
	// MeanIndex and MeanCorrelation are good to MeanError.
	MeanIndex       float64 `json:"mean_index"`
	MeanCorrelation float64 `json:"mean_correlation"`
	MeanError       float64 `json:"mean_error"`
	// Closest is the standard law nearest to the one that follows from the law
	// given, as Parse reads it: a beta law for the index or a proportion, and for a
	// scale the best gamma, inverse gamma, log-normal or log-logistic law. It is
	// empty if the law is all but a single point.
	Closest string `json:"closest"`
	// Distance is the largest gap between the two distribution functions. It is
	// the same on the scale of the parameter and on that of the index.
	Distance *float64 `json:"distance"`
	// Outside is the chance of the members that Distance leaves out: those past the
	// family's range, or with an index within about 1e-6 of 0 or 1.
	Outside float64 `json:"outside"`
}
