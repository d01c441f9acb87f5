// Package prior is the engine of the prior study. The index is a monotone function
// of a family's dependence parameter, so it carries the quantiles of a law of the
// one to those of the other. The function is interpolated once.
package prior

import (
	"context"
	"fmt"
	"math"

	"github.com/crvsim/crvsim/compare/internal/study"
	"github.com/crvsim/crvsim/crv"
)

// Options are those of compare.PriorOptions, checked.
type Options struct {
	Law Law
	// OnIndex says that Law is that of the index, and not of the parameter.
	OnIndex bool
	// Probabilities is the grid, in increasing order.
	Probabilities []float64
	Workers       int
	Progress      study.Progress
}

// tail returns the least chance on either side beyond the grid.
func (opt Options) tail() float64 {
	return min(opt.Probabilities[0], 1-opt.Probabilities[len(opt.Probabilities)-1])
}

// negligible is the chance in each tail of the law that the curve need not cover.
const negligible = 1e-7

// A wanted law of the index is refused if it gives more than maxUnattained to values
// that the family lacks. A family whose index comes within nearLimit of 0 or 1 lacks none there.
const (
	maxUnattained = 0.005
	nearLimit     = 1e-4
)

// Study returns the summary of the law that follows from the one given, and a point
// for each probability. It refuses a law that the family cannot have.
func Study(ctx context.Context, family crv.Family, opt Options) (Summary, []Point, error) {
	if err := checkSupport(family, opt); err != nil {
		return Summary{}, nil, err
	}
	curve, err := newCurve(ctx, family, opt)
	if err != nil {
		return Summary{}, nil, err
	}
	law := jointLaw{curve}
	if unattained := law.beyond(nearLimit); opt.OnIndex && unattained > maxUnattained {
		first, last := curve.ends()
		return Summary{}, nil, fmt.Errorf("no prior gives this law: the index goes only from %.4g to %.4g "+
			"as %s goes from %.4g to %.4g, and the law gives the chance %.2g to other values",
			first.values[index], last.values[index], family.Key, curve.value(first.position), curve.value(last.position), unattained)
	}
	points, err := law.quantiles(ctx)
	if err != nil {
		return Summary{}, nil, err
	}
	fit := law.closest()
	for i, p := range points {
		points[i].Fitted = law.fitted(fit, p.Probability)
	}
	summary := Summary{Parameter: family.Key, Closest: fit.name, Distance: study.Optional(fit.distance), Outside: law.beyond(0)}
	summary.MeanIndex, summary.MeanCorrelation, summary.MeanError = law.means()
	return summary, points, nil
}

// checkSupport refuses a law that gives a chance to impossible values.
func checkSupport(family crv.Family, opt Options) error {
	name, top := family.Key, math.Inf(1)
	if opt.OnIndex {
		name = "the index"
	}
	if opt.OnIndex || family.High <= 1 {
		top = 1
	}
	if opt.Law.Quantile(negligible) >= 0 && opt.Law.Quantile(1-negligible) <= top {
		return nil
	}
	outside := opt.Law.CDF(0) + 1 - opt.Law.CDF(min(top, 1e308))
	return fmt.Errorf("%s is from 0 to %g, and this law gives the chance %.2g to other values", name, top, outside)
}
