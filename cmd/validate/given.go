package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/restrict"
	"github.com/crvsim/crvsim/internal/syntax"
	"github.com/crvsim/crvsim/posterior"
	"github.com/crvsim/crvsim/samplefile"
)

// A countsFile is --given, with --exposure and the flags that say how to read it.
type countsFile struct {
	app      *app
	cmd      *cobra.Command
	prefix   string // of the flags for reading
	path     string // empty without --given
	exposure []float64
	reading  samplefile.Options

	once   sync.Once
	counts *samplefile.Counts
	digest string // of the counts and their names
	err    error
}

// readingNames are the flags for reading counts, less any prefix.
var readingNames = []string{"columns", "header", "footer", "transpose", "long"}

// givenFlags declares --given and its flags. Call it after readingFlags: if those are
// taken by a sample, the ones for the counts are --given-columns and so on.
func (a *app) givenFlags(cmd *cobra.Command) *countsFile {
	g := &countsFile{app: a, cmd: cmd}
	if cmd.Flags().Lookup("columns") != nil {
		g.prefix = "given-"
	}
	cmd.Flags().Var(&checkedValue{"FILE", "", g.setPath}, "given",
		"a table of counts: a row for each species and a column for each group, or rows of group,species[,count]")
	cmd.Flags().Var(&checkedValue{"T1,T2", "", g.setExposure}, "exposure",
		"take the counts for Poisson, with these exposures; one stands for each group")
	opt := &g.reading
	columnsFlag(cmd, &opt.Columns, g.prefix+"columns",
		"the counts' groups, by name or by position from 1; in a long table, the columns of the group, species and count")
	headerFlag(cmd, &opt.Header, g.prefix+"header", "whether the counts' first row holds names, where the file leaves that in doubt")
	answerFlag(cmd, &opt.Footer, g.prefix+"footer", "leave out the counts' last row, which holds totals; =false says that it is a species")
	answerFlag(cmd, &opt.Transpose, g.prefix+"transpose", "the counts have a row for each group; =false says a row for each species")
	answerFlag(cmd, &opt.Long, g.prefix+"long", "the counts have a row for each observation or cell; =false says a row for each species")
	return g
}

func (g *countsFile) setPath(text string) (string, error) {
	if text == "" {
		return "", errors.New("the name is empty")
	}
	g.path = text
	g.app.inputs = append(g.app.inputs, text)
	return text, nil
}

func (g *countsFile) setExposure(text string) (string, error) {
	g.exposure = nil
	for word := range strings.SplitSeq(text, ",") {
		exposure, err := nonNegative.parse(word)
		if err != nil {
			return "", errors.New("give a number that is 0 or more for each group, as in 2,0.5")
		}
		g.exposure = append(g.exposure, exposure)
	}
	return text, nil
}

func (g *countsFile) isSet() bool { return g.path != "" }

// flagNames lists the flags that go with --given.
func (g *countsFile) flagNames() []string {
	names := []string{"exposure"}
	for _, name := range readingNames {
		names = append(names, g.prefix+name)
	}
	return names
}

// settle refuses the flags that go with --given, if it is absent.
func (g *countsFile) settle() error {
	if g.isSet() {
		return nil
	}
	return refuse(g.cmd, "needs --given", g.flagNames()...)
}

// words returns --given and its flags, for a command that replays a case.
func (g *countsFile) words() []string {
	return changedWords(g.cmd, append([]string{"given"}, g.flagNames()...)...)
}

// changedWords returns those of the named flags that were given, with their values.
func changedWords(cmd *cobra.Command, names ...string) (words []string) {
	for _, name := range names {
		if f := cmd.Flags().Lookup(name); f.Changed {
			words = append(words, flagWords(f)...)
		}
	}
	return words
}

// furtherFlag declares --observations, with a number for each group.
func furtherFlag(cmd *cobra.Command, usage string) *[]int {
	var further []int
	cmd.Flags().Var(&checkedValue{"N1,N2", "", func(text string) (string, error) {
		var count int
		further = nil
		for word := range strings.SplitSeq(text, ",") {
			if err := wholeValue(&count, 0, posterior.MaxFurther).Set(word); err != nil {
				return "", fmt.Errorf("%w for each group, or one for all", err)
			}
			further = append(further, count)
		}
		if slices.Max(further) == 0 {
			return "", errors.New("give some group at least 1")
		}
		return text, nil
	}}, "observations", usage+"; one number stands for each group")
	return &further
}

// load returns a model, on a set of locations, and the data to condition it on. Without
// --given they are the zero Data. The file is read once, however many models ask.
func (g *countsFile) load(ctx context.Context, text, set string) (crv.Model, posterior.Data, error) {
	model, err := await(ctx, func() (crv.Model, error) { return restrict.Parse(text, set) })
	if err != nil {
		return model, posterior.Data{}, err
	}
	fitted, data, err := g.fit(ctx, text, model.Dim())
	if err == nil && fitted != text {
		model, err = await(ctx, func() (crv.Model, error) { return restrict.Parse(fitted, set) })
	}
	return model, data, err
}

// posterior returns the model that load does, given its data.
func (g *countsFile) posterior(ctx context.Context, text, set string, workers int) (*posterior.Posterior, error) {
	model, data, err := g.load(ctx, text, set)
	if err != nil {
		return nil, err
	}
	return await(ctx, func() (*posterior.Posterior, error) {
		return posterior.New(model, data, posterior.Options{Workers: workers})
	})
}

// fit is load for a model string of dimension dim that need not be complete. If the string
// leaves d to its default, and the table is clear about its groups, the one returned has their number.
func (g *countsFile) fit(ctx context.Context, text string, dim int) (string, posterior.Data, error) {
	if !g.isSet() {
		return text, posterior.Data{}, g.settle()
	}
	g.once.Do(func() { g.read(ctx, dim) })
	if g.err != nil {
		return "", posterior.Data{}, g.withPrefix(g.err)
	}
	groups := g.counts.Dim()
	fitted, open := withDim(text, groups)
	if err := g.counts.Doubt(); err != nil && open {
		return "", posterior.Data{}, g.withPrefix(fmt.Errorf("%s: %w", g.name(), err))
	}
	if err := g.counts.CheckDim(dim); err != nil {
		if !open || !g.counts.Oriented {
			if open {
				err = fmt.Errorf("%w; if it has %d groups, write d=%[2]d in the model", err, groups)
				if species := len(g.counts.Rows); species < groups && species != dim && g.reading.Long == nil {
					err = fmt.Errorf("%w; if its %d rows are the groups, add --transpose", err, species)
				}
			}
			return "", posterior.Data{}, g.withPrefix(fmt.Errorf("%s: %w", g.name(), err))
		}
		text = fitted
	}
	data := posterior.Data{Counts: g.counts.Rows, Species: g.counts.Species, Groups: g.counts.Groups}
	var err error
	data.Exposure, err = forEachGroup("--exposure", g.exposure, groups)
	return text, data, err
}

func (g *countsFile) name() string {
	if g.path == "-" {
		return "standard input"
	}
	return shownPath(g.path)
}

func (g *countsFile) read(ctx context.Context, dim int) {
	opt := g.reading
	opt.Dim = dim
	// Opening a named pipe waits for its writer.
	g.counts, g.err = await(ctx, func() (*samplefile.Counts, error) {
		if g.path == "-" {
			return samplefile.ReadCounts(ctx, g.app.stdin, g.name(), opt)
		}
		return samplefile.ReadCountsFile(ctx, g.path, opt)
	})
	if g.err == nil {
		g.digest = digestOf(g.counts)
	}
}

func digestOf(c *samplefile.Counts) string {
	digest := sha256.New()
	_, _ = fmt.Fprintf(digest, "%q%q", c.Species, c.Groups) // a hash takes every write
	var line []byte
	for _, row := range c.Rows {
		line = line[:0]
		for _, count := range row {
			line = append(strconv.AppendInt(line, int64(count), 10), ',')
		}
		_, _ = digest.Write(append(line, '\n'))
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// withPrefix renames the flags in an error of the reader.
func (g *countsFile) withPrefix(err error) error {
	if g.prefix == "" || errors.Is(err, context.Canceled) {
		return err
	}
	message := err.Error()
	for _, name := range readingNames {
		message = strings.ReplaceAll(message, " --"+name, " --"+g.prefix+name)
	}
	return errors.New(message)
}

// withDim sets d in a model of one term that takes it, and that does not state it.
func withDim(text string, dim int) (fitted string, ok bool) {
	tree, err := syntax.Parse(text)
	if err != nil || len(tree) != 1 || tree[0].Has("d") || tree[0].Has("on") {
		return "", false
	}
	fitted, err = crv.Set(text, "d", strconv.Itoa(dim))
	return fitted, err == nil
}

// forEachGroup returns a flag's values, of which one may stand for all groups.
func forEachGroup[T int | float64](flag string, values []T, groups int) ([]T, error) {
	if len(values) == 1 {
		return slices.Repeat(values, groups), nil
	}
	if values != nil && len(values) != groups {
		return nil, fmt.Errorf("%s has %d values, but the model has d = %d: give one for each group, or one for all", flag, len(values), groups)
	}
	return values, nil
}
