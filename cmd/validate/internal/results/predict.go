package results

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/cmd/validate/internal/rows"
	"github.com/crvsim/crvsim/posterior"
)

func init() { Register("predict", func() Body { return new(Prediction) }) }

// What a table shows of a prediction. JSON and CSV hold it all.
const (
	columnGroups   = 6  // the most groups that get a column each
	listedSpecies  = 20 // in those columns
	leadingSpecies = 3  // on a group's line, where there are more groups
	chanceUnit     = 1e-6
	chanceWidth    = 8
)

// Conditioning names a model and the counts that it was given.
type Conditioning struct {
	Model    string    `json:"model"`
	Given    string    `json:"given,omitempty"`
	Exposure []float64 `json:"exposure,omitempty"`
}

// lines start the long form of a result.
func (c Conditioning) lines(size string) [][]string {
	lines := [][]string{{"model", c.Model}}
	if c.Given != "" {
		lines = append(lines, []string{"given", c.Given + size})
	}
	if c.Exposure != nil {
		exposures := c.Exposure
		if slices.Min(exposures) == slices.Max(exposures) {
			exposures = exposures[:1]
		}
		lines = append(lines, []string{"exposure", strings.Join(rows.Map(exposures, Exact), ", ")})
	}
	return lines
}

// Prediction is the result of the predict command.
type Prediction struct {
	Conditioning
	posterior.Prediction
}

// checkShape implements shaped.
func (p *Prediction) checkShape() error {
	ragged := slices.ContainsFunc(p.Chances, func(chances []float64) bool { return len(chances) != len(p.Species) })
	if ragged || len(p.Groups) == 0 || len(p.New) != len(p.Groups) || len(p.Chances) != len(p.Groups) {
		return errors.New("the chances do not match the groups and species")
	}
	return nil
}

func (p *Prediction) chance(x float64) string { return Within(x, max(p.Error, chanceUnit)) }

// Row implements Body.
func (p *Prediction) Row() []Cell {
	cells := []Cell{
		{"log-evidence", Within(p.LogEvidence, p.EvidenceError), valueWidth},
		{"error", ErrorText(shownError(p.LogEvidence, p.EvidenceError)), errorWidth},
	}
	if len(p.Groups) > columnGroups {
		return append(cells,
			Cell{"new, least", p.chance(slices.Min(p.New)), chanceWidth}, Cell{"new, most", p.chance(slices.Max(p.New)), chanceWidth})
	}
	for i, group := range p.Groups {
		cells = append(cells, Cell{"new in " + group, p.chance(p.New[i]), chanceWidth})
	}
	return cells
}

// Detail implements Detailed.
func (p *Prediction) Detail() string {
	size := fmt.Sprintf(": %d species in %d groups", len(p.Species), len(p.Groups))
	if len(p.Groups) == 1 {
		size = strings.TrimSuffix(size, "s")
	}
	head := append(p.lines(size), []string{"log-evidence", withError(p.LogEvidence, p.EvidenceError)})
	rounding := math.Pow10(lastPlace(1, max(p.Error, chanceUnit))) / 2
	text := aligned(head) + "\nChances of each group's next observation, ± " + ErrorText(p.Error+rounding) + ":\n\n"
	table, whole := p.bySpecies(), len(p.Species) <= listedSpecies
	if len(p.Groups) > columnGroups {
		table, whole = p.byGroup(), len(p.Species) <= leadingSpecies
	}
	text += aligned(table)
	if !whole {
		text += "\nJSON and CSV hold every species: see --format.\n"
	}
	return text
}

// Likeliest returns so many species, those with the largest chance in any of the groups.
// If that is all of them, they keep their order.
func (p *Prediction) Likeliest(count int, groups [][]float64) []int {
	order, largest := make([]int, len(p.Species)), make([]float64, len(p.Species))
	for k := range order {
		order[k] = k
		for _, chances := range groups {
			largest[k] = max(largest[k], chances[k])
		}
	}
	if len(order) <= count && len(groups) == len(p.Groups) {
		return order
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(largest[b], largest[a]) })
	return order[:min(count, len(order))]
}

func (p *Prediction) bySpecies() [][]string {
	table := [][]string{append([]string{"species"}, p.Groups...)}
	for _, k := range p.Likeliest(listedSpecies, p.Chances) {
		chances := rows.Map(p.Chances, func(group []float64) string { return p.chance(group[k]) })
		table = append(table, append([]string{p.Species[k]}, chances...))
	}
	if others := len(p.Species) - listedSpecies; others > 0 {
		table = append(table, []string{fmt.Sprintf("(%d more)", others)})
	}
	return append(table, append([]string{"(new)"}, rows.Map(p.New, p.chance)...))
}

func (p *Prediction) byGroup() [][]string {
	table := [][]string{{"group", "new", "likeliest species"}}
	for i, group := range p.Groups {
		leading := rows.Map(p.Likeliest(leadingSpecies, p.Chances[i:i+1]), func(k int) string {
			return p.Species[k] + " " + p.chance(p.Chances[i][k])
		})
		table = append(table, []string{group, p.chance(p.New[i]), strings.Join(leading, ", ")})
	}
	return table
}
