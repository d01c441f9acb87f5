package walk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crvsim/crvsim/internal/randmodel"
)

// The command's exit statuses.
const (
	statusDone         = 0
	statusFailed       = 1
	statusError        = 2
	statusInconclusive = 3
)

// contradiction matches the errors by which the command stops a number that it knows to be wrong.
var contradiction = regexp.MustCompile("cannot be bracketed|came out at")

// A finding ends a request with an outcome other than Right. Any other error is Wrong.
type finding struct {
	outcome Outcome
	detail  string
}

func (f finding) Error() string { return f.detail }

// A request holds the state of one visit.
type request struct {
	Walk
	randmodel.Source
	ctx      context.Context
	commands []string
	files    []string
	slow     error
}

// model draws one of the request's models.
func (r *request) model(name string, opt randmodel.Options) randmodel.Model {
	opt.Ends = r.Ends
	return randmodel.Draw(r.Sub(name), opt)
}

func (r *request) seed() string { return strconv.FormatUint(r.Seed(), 10) }

// file returns the path of a new file, which is removed when the request ends.
func (r *request) file(name string) string {
	r.files = append(r.files, filepath.Join(r.Dir, r.seed()+"-"+name))
	return r.files[len(r.files)-1]
}

func (r *request) removeFiles() {
	for _, path := range r.files {
		_ = os.Remove(path) // a refused command wrote none
	}
}

// call runs a command. A pass and an inconclusive verdict are no error.
func (r *request) call(args ...string) (Reply, error) {
	line := "validate"
	for _, arg := range args {
		if strings.ContainsAny(arg, ";()*<>?^ ") {
			arg = "'" + arg + "'"
		}
		line += " " + strings.TrimPrefix(arg, r.Dir+string(filepath.Separator))
	}
	r.commands = append(r.commands, line)
	reply := r.Validate(r.ctx, args)
	if reply.Time > Patience || reply.Stopped {
		r.slow = finding{Slow, fmt.Sprintf("%s took %.0f s", args[0], reply.Time.Seconds())}
	}
	message := strings.TrimSpace(reply.Stderr)
	switch {
	case reply.Stopped:
		return reply, r.slow
	case strings.Contains(message, "goroutine "), strings.Contains(reply.Stdout+message, "NaN"):
		return reply, fmt.Errorf("a panic or a NaN: %.600s", message+reply.Stdout)
	case reply.Status == statusError && contradiction.MatchString(message):
		return reply, errors.New(message)
	case reply.Status == statusError:
		return reply, finding{Refused, message}
	case !slices.Contains([]int{statusDone, statusFailed, statusInconclusive}, reply.Status):
		return reply, fmt.Errorf("exit status %d: %.600s", reply.Status, message)
	}
	return reply, nil
}

// rows runs a command, and returns its results. A verdict of fail is an error.
func (r *request) rows(args ...string) ([]row, error) {
	reply, err := r.call(append(args, "--format", "json")...)
	if err != nil {
		return nil, err
	}
	var rows []row
	for line := range strings.Lines(reply.Stdout) {
		var next row
		if err := json.Unmarshal([]byte(line), &next); err != nil {
			return nil, err
		}
		if next.text("verdict") == "fail" {
			return nil, fmt.Errorf("a false failure: %s", next.reasons())
		}
		rows = append(rows, next)
	}
	if len(rows) == 0 || reply.Status == statusFailed {
		return nil, fmt.Errorf("exit status %d with %d results", reply.Status, len(rows))
	}
	return rows, nil
}

// row is rows for a command with one result.
func (r *request) row(args ...string) (row, error) {
	rows, err := r.rows(args...)
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}

// A row is one result, by its JSON keys.
type row map[string]json.RawMessage

// number returns the value of a key, or NaN if it has none.
func (r row) number(key string) float64 {
	value, err := strconv.ParseFloat(strings.Trim(string(r[key]), `"`), 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

func (r row) has(key string) bool { return !math.IsNaN(r.number(key)) }

func (r row) text(key string) string { return strings.Trim(string(r[key]), `"`) }

// reasons returns a result's findings and the checks that did not pass or, if it has neither, all of it.
func (r row) reasons() string {
	var checks []row
	if json.Unmarshal(r["checks"], &checks) != nil {
		return fmt.Sprintf("%s", map[string]json.RawMessage(r))
	}
	reasons := string(r["findings"])
	for _, check := range checks {
		if check.text("verdict") != "pass" {
			reasons += fmt.Sprintf(" %s: %g for %g ± %g, %s;",
				check.text("name"), check.number("estimate"), check.number("target"), check.number("margin"), check.text("note"))
		}
	}
	return reasons
}

// ordered is an error unless the values rise, but for the rounding of the closed forms. A NaN is an error.
func ordered(what string, values ...float64) error {
	for k := 1; k < len(values); k++ {
		low, high := values[k-1], values[k]
		if low <= high || low-high <= randmodel.Accuracy*math.Abs(high) {
			continue
		}
		return fmt.Errorf("%s: %.15g is above %.15g, by a share %.2g", what, low, high, (low-high)/math.Abs(high))
	}
	return nil
}

// agree is an error unless two values differ by at most the sum of their stated errors.
func agree(what string, a, errorA, b, errorB float64) error {
	if math.Abs(a-b) <= errorA+errorB+randmodel.Accuracy*math.Abs(b) {
		return nil
	}
	return fmt.Errorf("%s: %.15g ± %.2g against %.15g ± %.2g", what, a, errorA, b, errorB)
}
