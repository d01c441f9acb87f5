package compare

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/samplefile"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSuiteBytes is the size of the largest suite file.
const maxSuiteBytes = 4 << 20

const (
	suiteVersion = 1
	suiteKeys    = "a suite takes version, level, seed and [[case]] tables, and a case takes name, model, other, order, resolution, claim and n, or name, model, file, columns and header"
)

//go:embed builtin.toml
var builtinSuite []byte

// A Suite is a list of cases under one level, which they share equally.
type Suite struct {
	// Level is 0, and Seed nil, if the file leaves them out.
	Level float64
	Seed  *uint64
	Cases []Case
}

// A Case is a model or a pair to validate or, if File is set, a sample to check
// against a model. Zero values mean that the suite's options apply.
type Case struct {
	Name, Model, Other string
	Order, Resolution  float64
	Claim              *float64
	Draws              int

	File    string
	Columns []string
	Header  string
}

// CaseResult is the outcome of a case. One of its fields is set.
type CaseResult struct {
	Run    *RunResult
	Sample *SampleResult
}

// Verdict returns the verdict of the case.
func (r CaseResult) Verdict() Verdict {
	if r.Run != nil {
		return r.Run.Verdict
	}
	return r.Sample.Verdict
}

// Run runs the case. opt.Level is this case's share of the suite's level, and
// the case's own settings replace those of opt.
func (c Case) Run(ctx context.Context, opt RunOptions) (CaseResult, error) {
	model, other, err := c.models()
	if err != nil {
		return CaseResult{}, err
	}
	if c.File == "" {
		result, err := Run(ctx, model, other, c.over(opt))
		return CaseResult{Run: &result}, err
	}
	table, err := samplefile.ReadFile(ctx, c.File, samplefile.Options{Columns: c.Columns, Header: samplefile.Header(c.Header)})
	if err != nil {
		return CaseResult{}, err
	}
	result, err := CheckSample(ctx, model, empirical.Sample{Dim: table.Dim, Points: table.Values}, SampleOptions{Level: opt.Level, Seed: opt.Seed, Workers: opt.Workers})
	return CaseResult{Sample: &result}, err
}

func (c Case) models() (model, other crv.Model, err error) {
	if model, err = crv.Parse(c.Model); err == nil && c.Other != "" {
		other, err = crv.Parse(c.Other)
	}
	return model, other, err
}

func (c Case) over(opt RunOptions) RunOptions {
	opt.Order, opt.Resolution = cmp.Or(c.Order, opt.Order), cmp.Or(c.Resolution, opt.Resolution)
	opt.Claim, opt.Draws = cmp.Or(c.Claim, opt.Claim), cmp.Or(c.Draws, opt.Draws)
	return opt
}

// BuiltinSuite returns the suite that validates every family and dependence.
func BuiltinSuite() Suite {
	suite, err := readSuite(bytes.NewReader(builtinSuite), "")
	if err != nil {
		panic(err) // the file is compiled in, and tested
	}
	return suite
}

// LoadSuite reads a suite from a TOML file, and checks every case's settings. A
// sample file's path is taken from the suite's folder.
func LoadSuite(path string) (Suite, error) {
	file, err := os.Open(path)
	if err != nil {
		return Suite{}, err
	}
	defer func() { _ = file.Close() }()
	suite, err := readSuite(file, filepath.Dir(path))
	if err != nil {
		return Suite{}, fmt.Errorf("suite %s: %w", path, err)
	}
	return suite, nil
}

// suiteFile is a suite as written. Pointers tell a zero from a key left out.
type suiteFile struct {
	Version *int        `toml:"version"`
	Level   *float64    `toml:"level"`
	Seed    *uint64     `toml:"seed"`
	Cases   []suiteCase `toml:"case"`
}

type suiteCase struct {
	Name       string   `toml:"name"`
	Model      string   `toml:"model"`
	Other      string   `toml:"other"`
	Order      *float64 `toml:"order"`
	Resolution *float64 `toml:"resolution"`
	Claim      *float64 `toml:"claim"`
	N          *float64 `toml:"n"`
	File       string   `toml:"file"`
	Columns    []string `toml:"columns"`
	Header     string   `toml:"header"`
}

func readSuite(r io.Reader, folder string) (Suite, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSuiteBytes+1))
	if err != nil {
		return Suite{}, err
	}
	if len(text) > maxSuiteBytes {
		return Suite{}, fmt.Errorf("it is larger than the limit of %d MiB", maxSuiteBytes>>20)
	}
	var file suiteFile
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file)
	switch {
	case file.Version != nil && *file.Version != suiteVersion && (err == nil || *file.Version != 0):
		return Suite{}, fmt.Errorf("it has format version %d, and this program reads version %d", *file.Version, suiteVersion)
	case err != nil:
		return Suite{}, explainTOML(err)
	case len(file.Cases) == 0:
		return Suite{}, errors.New("it has no [[case]]")
	}
	suite := Suite{Seed: file.Seed}
	if suite.Level, err = givenSetting("level", file.Level); err != nil {
		return Suite{}, err
	}
	for i, written := range file.Cases {
		c, err := written.check(folder, suite.Level)
		if err != nil {
			return Suite{}, fmt.Errorf("case %d: %w", i+1, err)
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite, nil
}

func explainTOML(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("line %d: unknown key %q: %s", line, strings.Join(first.Key(), "."), suiteKeys)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		if strings.Contains(err.Error(), "struct field") || strings.Contains(err.Error(), "cannot decode") {
			return fmt.Errorf("line %d: the value has the wrong type: numbers take no quotes, text does, and columns is a list of text", line)
		}
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// givenSetting returns 0 for a key left out, and so refuses a 0 that was written.
func givenSetting(key string, value *float64) (float64, error) {
	switch {
	case value == nil:
		return 0, nil
	case !(*value > 0):
		return 0, fmt.Errorf("%s = %g is out of range: it must be above 0", key, *value)
	}
	return *value, nil
}

func (w suiteCase) check(folder string, level float64) (Case, error) {
	c := Case{Name: w.Name, Model: w.Model, Other: w.Other, Claim: w.Claim, File: w.File, Columns: w.Columns, Header: w.Header}
	var orderErr, resolutionErr error
	c.Order, orderErr = givenSetting("order", w.Order)
	c.Resolution, resolutionErr = givenSetting("resolution", w.Resolution)
	n, err := givenSetting("n", w.N)
	c.Draws = int(min(n, 1e18))
	switch err = cmp.Or(orderErr, resolutionErr, err); {
	case err != nil:
		return c, err
	case n != math.Trunc(n):
		return c, fmt.Errorf("n = %g is not a whole number", n)
	case c.Model == "":
		return c, errors.New("model is missing")
	case c.File != "" && (c.Other != "" || cmp.Or(w.Order, w.Resolution, w.Claim, w.N) != nil):
		return c, errors.New("other, order, resolution, claim and n do not apply to a case with a file")
	case c.File == "" && (c.Columns != nil || c.Header != ""):
		return c, errors.New("columns and header apply only to a case with a file")
	}
	if c.File != "" && !filepath.IsAbs(c.File) {
		c.File = filepath.Join(folder, c.File)
	}
	if _, _, err := c.models(); err != nil {
		return c, err
	}
	_, err = c.over(RunOptions{Level: level}).withDefaults()
	return c, err
}
