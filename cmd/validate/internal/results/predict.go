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

// Prediction is the result of the predict command.
type Prediction struct {
	Model    string    `json:"model"`
	Given    string    `json:"given,omitempty"`
	Exposure []float64 `json:"exposure,omitempty"`
	posterior.Prediction
}

// Title names the model and its data.
func (p *Prediction) Title() string {
	if p.Given == "" {
		return p.Model
	}
	return p.Model + " given " + p.Given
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
	return append(p.evidenceCells(), p.groupCells("new", p.New, p.chance, chanceWidth)...)
}

func (p *Prediction) evidenceCells() []Cell {
	return []Cell{
		{"log-evidence", Within(p.LogEvidence, p.EvidenceError), valueWidth},
		{"error", ErrorText(shownError(p.LogEvidence, p.EvidenceError)), errorWidth},
	}
}

// groupCells shows a value for each group or, of many groups, the range.
func (p *Prediction) groupCells(name string, values []float64, text func(float64) string, width int) (cells []Cell) {
	if len(p.Groups) > columnGroups {
		return []Cell{{name + ", least", text(slices.Min(values)), width}, {name + ", most", text(slices.Max(values)), width}}
	}
	for i, group := range p.Groups {
		cells = append(cells, Cell{name + " in " + group, text(values[i]), width})
	}
	return cells
}

// head starts the long form of a result.
func (p *Prediction) head() [][]string {
	lines := [][]string{{"model", p.Model}}
	if p.Given == "" {
		return lines
	}
	size := fmt.Sprintf(": %d species in %d groups", len(p.Species), len(p.Groups))
	if len(p.Groups) == 1 {
		size = strings.TrimSuffix(size, "s")
	}
	lines = append(lines, []string{"given", p.Given + size})
	if exposures := p.Exposure; len(exposures) > 0 {
		if slices.Min(exposures) == slices.Max(exposures) {
			exposures = exposures[:1]
		}
		lines = append(lines, []string{"exposure", strings.Join(rows.Map(exposures, Exact), ", ")})
	}
	return append(lines, []string{"log-evidence", withError(p.LogEvidence, p.EvidenceError)})
}

// Detail implements Detailed.
func (p *Prediction) Detail() string {
	rounding := math.Pow10(lastPlace(1, max(p.Error, chanceUnit))) / 2
	text := aligned(p.head()) + "\nChances of each group's next observation, ± " + ErrorText(p.Error+rounding) + ":\n\n"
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
