package converge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/crvsim/crvsim/compare/internal/study"
)

// A Point sums up the replicates of one estimate at one size. A
// series that makes no sense for the model, or is too costly, has one point with
// no replicates, whose Note says why.
type Point struct {
	Series     string   `json:"series"`
	Size       *float64 `json:"size"`
	Replicates int      `json:"replicates"`
	// Mean and Spread are the mean and standard deviation of the replicates, and
	// P10 and P90 their outer deciles. None is a confidence interval for Target.
	Mean   *float64 `json:"mean"`
	Spread *float64 `json:"spread"`
	P10    *float64 `json:"p10"`
	P90    *float64 `json:"p90"`
	// Target is the limit, and RMSE the replicates' root mean squared distance from it.
	Target *float64 `json:"target"`
	RMSE   *float64 `json:"rmse"`
	// Rate is the slope of log RMSE against log Size, fitted over the larger half
	// of the series' sizes.
	Rate *float64 `json:"rate"`
	// Lower and Bound are the analytic bounds on the true W₂, and AboveBound is the
	// fraction of the replicates that exceed Bound.
	Lower      *float64 `json:"lower"`
	Bound      *float64 `json:"bound"`
	AboveBound *float64 `json:"above_bound"`
	Note       string   `json:"note,omitempty"`
}

// skipped returns the points of series that were not computed.
func skipped(why string, names ...string) (points []Point) {
	for _, name := range names {
		points = append(points, Point{Series: name, Note: why})
	}
	return points
}

// summarise returns a point for each size, and sorts that size's replicates. The
// target is NaN if it is unknown.
func summarise(name string, sizes []float64, replicates [][]float64, target float64) []Point {
	points := make([]Point, len(sizes))
	for i, values := range replicates {
		slices.Sort(values)
		p := Point{
			Series: name, Size: new(sizes[i]), Replicates: len(values),
			Mean:   study.Optional(stat.Mean(values, nil)),
			Target: study.Optional(target),
			RMSE:   study.Optional(math.Sqrt(stat.MomentAbout(2, values, target, nil))),
		}
		if len(values) > 1 {
			decile := len(values) / 10
			p.Spread = study.Optional(stat.StdDev(values, nil))
			p.P10, p.P90 = new(values[decile]), new(values[len(values)-1-decile])
		}
		points[i] = p
	}
	slope := rate(points)
	for i := range points {
		points[i].Rate = study.Optional(slope)
	}
	return points
}

// rate returns the slope of log RMSE against log size, over the larger half of
// the sizes, or the largest three. It is NaN if fewer than two have an error.
func rate(points []Point) float64 {
	var logSizes, logErrors []float64
	for _, p := range points[max(0, min(len(points)/2, len(points)-3)):] {
		if p.RMSE != nil && *p.RMSE > 0 {
			logSizes, logErrors = append(logSizes, math.Log(*p.Size)), append(logErrors, math.Log(*p.RMSE))
		}
	}
	if len(logSizes) < 2 {
		return math.NaN()
	}
	_, slope := stat.LinearRegression(logSizes, logErrors, nil, false)
	return slope
}

// setBounds records the analytic bounds on the target, and how many of the sorted
// replicates exceed the upper one.
func (p *Point) setBounds(lower, upper float64, replicates []float64) {
	within, _ := slices.BinarySearch(replicates, math.Nextafter(upper, math.Inf(1)))
	p.Lower, p.Bound = &lower, &upper
	p.AboveBound = new(float64(len(replicates)-within) / float64(len(replicates)))
}
