package posterior

import (
	"slices"
	"strconv"
)

// Columns returns the names of the values in a draw of [Sampler], for so many groups: SPECIES_GROUP,
// with the unseen last. Where the table's names would give two values one name, numbers stand in.
func (d Data) Columns(groups int) []string {
	var names []string
	groupNames := d.GroupColumns(groups)
	for _, species := range slices.Concat(orNumbered(d.Species, "species", len(d.Counts)), []string{"unseen"}) {
		for _, group := range groupNames {
			names = append(names, species+"_"+group)
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		return Data{Counts: d.Counts}.Columns(groups)
	}
	return names
}

// GroupColumns returns the names of the groups or, if they have none, x1, x2 and so on.
func (d Data) GroupColumns(groups int) []string { return orNumbered(d.Groups, "x", groups) }

func orNumbered(names []string, prefix string, count int) []string {
	if names != nil {
		return names
	}
	for k := range count {
		names = append(names, prefix+strconv.Itoa(k+1))
	}
	return names
}
