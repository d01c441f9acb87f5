package vector

// Classes returns sets of coordinates, counted from 0, that can be permuted without changing
// any part of any of the vectors, which have one dimension. So the coordinates of a class have
// one marginal in each. The classes are increasing, and in the order of their first coordinates.
func Classes(vectors ...*Vector) [][]int {
	var parts []Part
	for _, v := range vectors {
		parts = append(parts, v.Parts...)
	}
	return partition(vectors[0].Dim, parts, func(p *Part, at position) role {
		if p.Places() == 1 { // groups of one coordinate can be swapped whole
			at.group = 0
		}
		return role{at.group, p.Factor(at.place)}
	})
}

// A role is what a part does with a coordinate.
type role struct {
	group  int
	factor float64
}

// partition returns the sets of coordinates that have one role in every part. Each part
// splits the sets so far by the roles that it gives.
func partition(dim int, parts []Part, roleOf func(*Part, position) role) (classes [][]int) {
	type refinement struct {
		set  int
		role role
	}
	sets, count := make([]int, dim), 1
	for k := range parts {
		p, refined := &parts[k], map[refinement]int{}
		var last refinement // neighbours are mostly alike, which spares the map
		lastSet := 0
		for g, group := range p.Groups {
			for place, i := range group {
				next := refinement{sets[i], roleOf(p, position{g, place})}
				if next != last {
					if refined[next] == 0 {
						refined[next] = count
						count++
					}
					last, lastSet = next, refined[next]
				}
				sets[i] = lastSet
			}
		}
	}
	classOf := map[int]int{}
	for i, set := range sets {
		if _, seen := classOf[set]; !seen {
			classOf[set] = len(classes)
			classes = append(classes, nil)
		}
		classes[classOf[set]] = append(classes[classOf[set]], i)
	}
	return classes
}

// A position is where a coordinate stands in a part.
type position struct{ group, place int }

// A positionIndex finds the position of a coordinate in one part.
type positionIndex struct {
	first, places int
	// offsets holds, for each coordinate from the part's first on, 1 + its offset in the
	// groups laid end to end, or 0 if the part does not move it.
	offsets []int32
}

func newPositionIndex(p Part) positionIndex {
	first, last := p.Groups[0][0], 0
	for _, group := range p.Groups {
		last = max(last, group[len(group)-1])
	}
	index := positionIndex{first, p.Places(), make([]int32, last+1-first)}
	for g, group := range p.Groups {
		for place, i := range group {
			index.offsets[i-first] = int32(1 + g*index.places + place)
		}
	}
	return index
}

func (index positionIndex) of(coordinate int) (at position, moved bool) {
	i := coordinate - index.first
	if i < 0 || i >= len(index.offsets) || index.offsets[i] == 0 {
		return position{}, false
	}
	offset := int(index.offsets[i]) - 1
	return position{offset / index.places, offset % index.places}, true
}
