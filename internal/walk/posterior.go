package walk

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/randmodel"
	"github.com/crvsim/crvsim/internal/slice"
)

// A table has a row of counts for each species.
type table [][]int

// plus returns the table with one more observation. The species may be a new one, after the last.
func (t table) plus(species, group, groups int) table {
	longer := slice.Map(t, slices.Clone)
	if species == len(t) {
		longer = append(longer, make([]int, groups))
	}
	longer[species][group]++
	return longer
}

// write saves the table with names, and returns its path.
func (r *request) write(t table) (string, error) {
	var text strings.Builder
	text.WriteString("species")
	for i := range t[0] {
		fmt.Fprintf(&text, ",g%d", i+1)
	}
	for j, counts := range t {
		fmt.Fprintf(&text, "\ns%d,%s", j+1, strings.Join(slice.Map(counts, strconv.Itoa), ","))
	}
	path := r.file(fmt.Sprintf("counts%d.csv", len(r.files)))
	r.commands = append(r.commands, fmt.Sprintf("printf %q > %s", text.String()+"\n", path[len(r.Dir)+1:]))
	return path, os.WriteFile(path, []byte(text.String()+"\n"), 0o600)
}

type prediction struct {
	LogEvidence   float64 `json:"log_evidence"`
	EvidenceError float64 `json:"evidence_error"`
	New           []float64
	Chances       [][]float64
	Error         float64
}

func (r *request) predict(model string, t table) (p prediction, err error) {
	path, err := r.write(t)
	if err != nil {
		return p, err
	}
	reply, err := r.call("predict", model, "--given", path, "--format", "json")
	if strings.Contains(reply.Stderr, "cannot produce") {
		return prediction{LogEvidence: math.Inf(-1)}, nil
	}
	if err != nil {
		return p, err
	}
	return p, json.Unmarshal([]byte(reply.Stdout), &p)
}

// normalizable draws a model that can be given observations.
func (r *request) normalizable(dims ...int) randmodel.Model {
	opt := randmodel.Options{Dim: randmodel.Pick(r.Source, "groups", dims...), Homogeneous: true, RandomMass: true}
	for try := 0; ; try++ {
		if m := r.model(fmt.Sprint("model ", try), opt); m.InfiniteActivity() {
			return m
		}
	}
}

// observe draws a table from the model. The last group may have no observations.
func (r *request) observe(m randmodel.Model) (table, error) {
	sizes := make([]string, m.Dim())
	for i := range sizes {
		sizes[i] = randmodel.Pick(r.Source, fmt.Sprint("observations ", i), "5", "1", "30", "300")
	}
	if m.Dim() > 1 && r.Chance("empty group", 0.2) {
		sizes[m.Dim()-1] = "0"
	}
	reply, err := r.call("simulate", m.String(), "--observations", strings.Join(sizes, ","), "-n", "1", "--seed", r.seed(), "--quiet")
	if err != nil {
		return nil, err
	}
	var t table
	for _, line := range strings.Fields(reply.Stdout)[1:] {
		counts := make([]int, m.Dim())
		for i, field := range strings.Split(line, ",")[2:] { // after the draw and the species
			if counts[i], err = strconv.Atoi(field); err != nil {
				return nil, err
			}
		}
		t = append(t, counts)
	}
	return t, nil
}

// partitionsAddUp: the evidences of all the partitions of three observations add up to 1.
func partitionsAddUp(r *request) error {
	m := r.normalizable(2, 1, 2, 3)
	tables := []table{nil}
	for k := range 3 {
		group := int(float64(m.Dim()) * r.Uniform(fmt.Sprint("group ", k)))
		var longer []table
		for _, t := range tables {
			for species := range len(t) + 1 {
				longer = append(longer, t.plus(species, group, m.Dim()))
			}
		}
		tables = longer
	}
	var sum, stated float64
	for _, t := range tables {
		p, err := r.predict(m.String(), t)
		if err != nil {
			return err
		}
		sum += math.Exp(p.LogEvidence)
		stated += math.Exp(p.LogEvidence) * math.Expm1(p.EvidenceError)
	}
	return agree("the sum of the evidences", sum, stated, 1, 0)
}

// chancesAreRatios: the chances add up to 1, and each is the evidence of the longer table over
// that of the table, under another spelling and scale.
func chancesAreRatios(r *request) error {
	m := r.normalizable(2, 1, 1, 2, 3, 5)
	t, err := r.observe(m)
	if err != nil {
		return err
	}
	p, err := r.predict(m.String(), t)
	if err != nil || p.New == nil {
		return cmp.Or(err, errors.New("the model cannot produce its own table"))
	}
	group := int(float64(m.Dim()) * r.Uniform("next group"))
	chances := append(p.Chances[group], p.New[group])
	species := randmodel.Pick(r.Source, "next species", len(t), 0, len(t)-1)
	other := m.Scaled(1.7).Respelled(r.Source, randmodel.Options{Ends: r.Ends, Homogeneous: true})
	longer, err := r.predict(other, t.plus(species, group, m.Dim()))
	if err != nil {
		return err
	}
	ratio := math.Exp(longer.LogEvidence - p.LogEvidence)
	return errors.Join(
		agree("the sum of the chances", slice.Sum(chances), p.Error, 1, 0),
		agree("a chance and its ratio of evidences", chances[species], p.Error, ratio, ratio*math.Expm1(p.EvidenceError+longer.EvidenceError)))
}

// runGiven: the posterior draws have the computed chances.
func runGiven(r *request) error {
	m := r.normalizable(2, 1, 2, 3)
	t, err := r.observe(m)
	if err != nil {
		return err
	}
	path, err := r.write(t)
	if err != nil {
		return err
	}
	return r.run(m.String(), "--given", path)
}
