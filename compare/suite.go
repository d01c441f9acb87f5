package compare

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/verdict"
)

// maxSuiteBytes is the size of the largest suite file.
const maxSuiteBytes = 4 << 20

const (
	suiteVersion = 1
	suiteKeys    = "a suite takes version, level and seed above its first [[case]]"
)

//go:embed builtin.toml
var builtinSuite []byte

// A Suite is a list of cases under one level, which they share equally.
type Suite struct {
	// Level is 0, and Seed nil, if the file leaves them out.
	Level float64
	Seed  *uint64
	Cases []Case
	// Files are the suite's own file, and those of its models, samples and counts.
	Files []string
}

// BuiltinSuite returns the suite that validates every family and dependence.
func BuiltinSuite() Suite {
	suite, err := readSuite(bytes.NewReader(builtinSuite), "")
	if err != nil {
		panic(err) // the file is compiled in, and tested
	}
	return suite
}

// LoadSuite reads a suite from a TOML file, and checks every case's settings. The
// path of a sample, or of a model given as @FILE, is taken from the suite's folder.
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
	suite.Files = append(suite.Files, path)
	return suite, nil
}

// suiteFile is a suite as written. Pointers tell a zero from a key left out.
type suiteFile struct {
	Version *int             `toml:"version"`
	Level   *float64         `toml:"level"`
	Seed    suiteSeed        `toml:"seed"`
	Cases   []map[string]any `toml:"case"`
}

// A suiteSeed is read from its digits, because TOML's integers end below 2⁶³.
type suiteSeed struct{ value *uint64 }

func (s *suiteSeed) UnmarshalTOML(text []byte) error {
	seed, err := strconv.ParseUint(strings.TrimPrefix(string(text), "+"), 0, 64)
	if err != nil {
		return fmt.Errorf("the seed must be a whole number from 0 to %d, without quotes", uint64(math.MaxUint64))
	}
	s.value = &seed
	return nil
}

func readSuite(r io.Reader, folder string) (Suite, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSuiteBytes+1))
	if err != nil {
		return Suite{}, err
	}
	if len(text) > maxSuiteBytes {
		return Suite{}, fmt.Errorf("it is larger than the limit of %d MiB", maxSuiteBytes>>20)
	}
	lowerKeys(text)
	var file suiteFile
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().EnableUnmarshalerInterface().Decode(&file)
	switch {
	case file.Version != nil && *file.Version != suiteVersion && (err == nil || *file.Version != 0):
		return Suite{}, fmt.Errorf("it has format version %d, and this program reads version %d", *file.Version, suiteVersion)
	case err != nil:
		return Suite{}, explainTOML(err)
	case len(file.Cases) == 0:
		return Suite{}, errors.New("it has no [[case]]")
	}
	suite := Suite{Seed: file.Seed.value}
	if file.Level != nil {
		suite.Level = *file.Level
		if suite.Level == 0 {
			return Suite{}, errors.New("level = 0 is out of range: it must be above 0")
		}
		if _, err := verdict.Level(suite.Level); err != nil {
			return Suite{}, err
		}
	}
	for i, table := range file.Cases {
		c, err := caseOf(table)
		if err == nil {
			err = suite.settle(&c, folder)
		}
		if err != nil {
			return Suite{}, fmt.Errorf("case %d: %w", i+1, err)
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite, nil
}

// lowerKeys puts a TOML text's keys in lower case. The decoder takes [[case]] and
// [[CASE]] for two lists of one name, and would keep only the last.
func lowerKeys(text []byte) {
	var lower func(node *unstable.Node)
	lower = func(node *unstable.Node) {
		if node.Kind == unstable.Key {
			key := text[node.Raw.Offset:][:node.Raw.Length]
			if small := bytes.ToLower(key); len(small) == len(key) {
				copy(key, small)
			}
		}
		for children := node.Children(); children.Next(); {
			lower(children.Node())
		}
	}
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); { // the decoder reports any error
		lower(parser.Expression())
	}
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
			return fmt.Errorf("line %d: the value has the wrong type: numbers take no quotes, and each case starts with [[case]]", line)
		}
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// settle takes a case's paths from the suite's folder, reads the files of its
// models, and checks its settings.
func (s *Suite) settle(c *Case, folder string) (err error) {
	locate := func(path string) string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		s.Files = append(s.Files, path)
		return path
	}
	if c.Model == "" {
		return errors.New("model is missing")
	}
	if c.File != "" {
		c.File = locate(c.File)
	}
	if c.Given != "" {
		c.Given = locate(c.Given)
	}
	for _, text := range []*string{&c.Model, &c.Other} {
		if path, ok := strings.CutPrefix(*text, "@"); ok {
			if *text, err = crv.ReadFile(locate(path)); err != nil {
				return err
			}
		}
	}
	model, _, err := c.models()
	if err != nil {
		return err
	}
	if err := c.validateData(model); err != nil {
		return err
	}
	if c.Simulates() {
		return c.validateDraws(model)
	}
	_, err = c.over(RunOptions{}).withDefaults()
	return err
}
