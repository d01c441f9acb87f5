package posterior

import (
	"errors"
	"fmt"
	"strconv"
)

// Limits on a table. MaxCells bounds the species times the groups.
const (
	MaxGroups       = 200
	MaxSpecies      = 1_000_000
	MaxCells        = 50_000_000
	MaxObservations = 1_000_000_000
)

// The range of an exposure above 0.
const leastExposure, mostExposure = 1e-100, 1e100

// Data is a table of counts. The zero value is no data at all.
type Data struct {
	// Counts has a row for each species, with a count for each group: the model's coordinates.
	// A species that was never seen, with a row of zeros, has no atom.
	Counts [][]int
	// Species and Groups are their names. If they are nil, their numbers from 1 stand in.
	Species, Groups []string
	// Exposure, if set, makes a count Poisson, with a mean of its group's exposure times the jump.
	// Otherwise the counts are of observations from the normalized measures.
	Exposure []float64
}

// check refuses a table that does not suit so many groups, and returns each group's total.
func (d Data) check(groups int) (totals []float64, err error) {
	species := len(d.Counts)
	switch {
	case groups > MaxGroups:
		return nil, fmt.Errorf("%d groups are too many: the limit is %d", groups, MaxGroups)
	case species > MaxSpecies || species*groups > MaxCells:
		return nil, fmt.Errorf("%d species in %d groups are too many: the limits are %d species and %d cells", species, groups, MaxSpecies, MaxCells)
	case d.Counts != nil && species == 0:
		return nil, errors.New("the table of counts is empty")
	case species > 0 && len(d.Counts[0]) != groups:
		return nil, fmt.Errorf("the table has %d groups, but the model has d = %d", len(d.Counts[0]), groups)
	case d.Species != nil && len(d.Species) != species:
		return nil, fmt.Errorf("the table has %d species, but %d names for them", species, len(d.Species))
	case d.Groups != nil && len(d.Groups) != groups:
		return nil, fmt.Errorf("the model has %d groups, but the table has %d names for them", groups, len(d.Groups))
	}
	totals = make([]float64, groups)
	all := 0.0
	for j, row := range d.Counts {
		if len(row) != groups {
			return nil, fmt.Errorf("species %s has %d counts, but there are %d groups", name(d.Species, j), len(row), groups)
		}
		for i, count := range row {
			if count < 0 {
				return nil, fmt.Errorf("species %s has the count %d in group %s: counts cannot be negative", name(d.Species, j), count, name(d.Groups, i))
			}
			totals[i] += float64(count)
			all += float64(count)
		}
	}
	if all > MaxObservations {
		return nil, fmt.Errorf("%.4g observations are too many: the limit is %g", all, float64(MaxObservations))
	}
	return totals, d.checkExposure(totals)
}

func (d Data) checkExposure(totals []float64) error {
	if d.Exposure != nil && len(d.Exposure) != len(totals) {
		return fmt.Errorf("there are %d exposures for %d groups", len(d.Exposure), len(totals))
	}
	for i, exposure := range d.Exposure {
		if exposure == 0 && totals[i] > 0 {
			return fmt.Errorf("group %s has counts, but an exposure of 0", name(d.Groups, i))
		}
		if exposure != 0 && !(leastExposure <= exposure && exposure <= mostExposure) {
			return fmt.Errorf("exposure = %g is out of range: it must be 0, or from %g to %g", exposure, leastExposure, mostExposure)
		}
	}
	return nil
}

func name(names []string, k int) string {
	if names == nil {
		return strconv.Itoa(k + 1)
	}
	return names[k]
}

func allNames(names []string, count int) []string {
	all := make([]string, count)
	for k := range all {
		all[k] = name(names, k)
	}
	return all
}
