package walk

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/randmodel"
)

// settled makes a command with a verdict, and again with more draws while it says that it needs
// them. Zero draws stand for the command's own choice.
func settled(draws, most int, verdict func(draws int) (row, error)) error {
	for {
		result, err := verdict(draws)
		if err != nil || result.text("verdict") == "pass" {
			return err
		}
		needed := result.number("needed_draws")
		if !result.has("needed_draws") || needed > float64(most) || draws >= most {
			return finding{Inconclusive, result.reasons()}
		}
		draws = min(most, 2*max(draws, int(needed)))
	}
}

// simulateAndCheck: what simulate draws passes check under the same flags. A draw has about so many numbers.
func (r *request) simulateAndCheck(m randmodel.Model, draws, numbers int, flags ...string) error {
	const mostNumbers = 30_000_000
	sample := r.file("draws.npy")
	return settled(draws, mostNumbers/numbers, func(draws int) (row, error) {
		simulate := []string{"simulate", m.String(), "-n", strconv.Itoa(draws), "--seed", r.seed(), "--quiet", "--out", sample}
		if _, err := r.call(slices.Concat(simulate, flags)...); err != nil {
			return nil, err
		}
		return r.row(slices.Concat([]string{"check", m.String(), sample}, flags)...)
	})
}

func checkTotals(r *request) error {
	m := r.model("model", randmodel.Options{RandomMass: true})
	cut := randmodel.Pick(r.Source, "cut", nil, nil, nil, nil, []string{"--jumps", "20"}, []string{"--jumps", "20", "--remainder", "drop"})
	return r.simulateAndCheck(m, 5000, m.Dim(), cut...)
}

// normalizing returns the flags that ask for normalised rows, now and then, if the model allows it.
func (r *request) normalizing(m randmodel.Model, flags ...string) []string {
	if m.InfiniteActivity() && r.Chance("normalize", 0.35) {
		return append(flags, "--normalize")
	}
	return nil
}

func checkSets(r *request) error {
	m := r.model("model", randmodel.Options{RandomMass: true})
	layout := randmodel.Pick(r.Source, "layout", []string{"--sets", "0.3,0.6"}, []string{"--sets", "0.2,0.3,0.5"}, []string{"--path", "4"},
		[]string{"--sets", "4"}, []string{"--sets", "1/3,2/3"})
	return r.simulateAndCheck(m, 3000, 4*m.Dim(), slices.Concat(layout, r.normalizing(m), r.timeAxis(m))...)
}

var locationName = regexp.MustCompile(`\bx\b`)

// timeAxis returns the flag for a set beyond 0:1, now and then, unless the model has formulas that hold only there.
func (r *request) timeAxis(m randmodel.Model) []string {
	if !locationName.MatchString(m.String()) && r.Chance("set", 0.3) {
		return []string{"--set", randmodel.Pick(r.Source, "axis", "0:3", "2020:2021.5")}
	}
	return nil
}

func checkAtoms(r *request) error {
	const jumps = 20
	m := r.model("model", randmodel.Options{RandomMass: true})
	// Without the remainder, a coordinate of a short series may have nothing to normalise.
	flags := append(r.normalizing(m, "--remainder", "mean"), "--atoms", "--jumps", strconv.Itoa(jumps))
	if r.Chance("sticks", 0.4) {
		remainder := randmodel.Pick(r.Source, "remainder", "drop", "last", "mean")
		flags = append(r.normalizing(m), "--atoms", "--sticks", strconv.Itoa(jumps), "--remainder", remainder)
	}
	return r.simulateAndCheck(m, 1500, jumps*(m.Dim()+2), append(flags, r.timeAxis(m)...)...)
}

// sampleMeans: the draws on a set have the means that the closed forms give. By Chebyshev's inequality
// the mean of a block is over 4 of its deviations off with chance at most 1/16, and so the median
// of 21 blocks is with chance under 2e-8.
func sampleMeans(r *request) error {
	const blocks, blockSize, deviations = 21, 400, 4
	m := r.model("model", randmodel.Options{RandomMass: true})
	reply, err := r.call("simulate", m.String(), "--sets", "0.25,0.75", "-n", strconv.Itoa(blocks*blockSize), "--seed", r.seed(), "--quiet")
	if err != nil {
		return err
	}
	last, means := m.Dim()-1, make([]float64, blocks)
	for k, line := range strings.Fields(reply.Stdout)[1:] {
		value, err := strconv.ParseFloat(line[strings.LastIndex(line, ",")+1:], 64)
		if err != nil {
			return err
		}
		means[k/blockSize] += value / blockSize
	}
	slices.Sort(means)
	m = m.From(0.25)
	const tolerance = 1e-3 // of the default cut
	margin := m.Deviation(last) * (deviations/math.Sqrt(blockSize) + tolerance)
	return agree("the mean of the last coordinate on the second set", means[blocks/2], margin, m.Moment(last, 1), 0)
}

// run: the theory is right, so no run fails.
func (r *request) run(args ...string) error {
	const mostDraws = 1_000_000
	return settled(0, mostDraws, func(draws int) (row, error) {
		line := slices.Concat([]string{"run"}, args, []string{"--seed", r.seed(), "--resolution", "0.2"})
		if draws > 0 {
			line = append(line, "-n", strconv.Itoa(draws))
		}
		return r.row(line...)
	})
}

func runAlone(r *request) error {
	return r.run(r.model("model", randmodel.Options{MinDim: 2}).String())
}

func runPair(r *request) error {
	a := r.model("model", randmodel.Options{})
	b := r.model("other", randmodel.Options{Dim: a.Dim()})
	return r.run(a.String(), b.String(), "--order", randmodel.Format(randmodel.Pick(r.Source, "order", 2, 2, 1, 1.5, 3)))
}

// shiftedSample: a sample and its translate are the length of the shift apart, at every order.
func shiftedSample(r *request) error {
	m := r.model("model", randmodel.Options{})
	reply, err := r.call("simulate", m.String(), "-n", "300", "--seed", r.seed(), "--quiet")
	if err != nil {
		return err
	}
	shift, largest := m.Moment(0, 1), 0.0
	header, body, _ := strings.Cut(reply.Stdout, "\n")
	shifted := header + "\n"
	for line := range strings.Lines(body) {
		cells := strings.Split(strings.TrimSpace(line), ",")
		first, err := strconv.ParseFloat(cells[0], 64)
		if err != nil {
			return err
		}
		cells[0], largest = randmodel.Format(first+shift), max(largest, first+shift)
		shifted += strings.Join(cells, ",") + "\n"
	}
	here, there := r.file("draws.csv"), r.file("shifted.csv")
	err = cmp.Or(os.WriteFile(here, []byte(reply.Stdout), 0o600), os.WriteFile(there, []byte(shifted), 0o600))
	if err != nil {
		return err
	}
	result, err := r.row("wasserstein", here, there, "--order", fmt.Sprint(randmodel.Pick(r.Source, "order", 2, 1, 3)))
	if err != nil {
		return err
	}
	const solverAccuracy = 1e-9
	rounding := math.Nextafter(largest, math.Inf(1)) - largest
	return agree("the distance of a shift", result.number("distance"), solverAccuracy*shift, shift, rounding)
}
