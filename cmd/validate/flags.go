package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
)

const (
	maxDraws   = min(1_000_000_000_000, math.MaxInt)
	maxWorkers = 4096
)

// A checkedValue is a flag's value that is checked as it is set.
type checkedValue struct {
	kind, text string
	// set stores the value, and returns its usual spelling.
	set func(text string) (string, error)
}

func (v *checkedValue) Type() string   { return v.kind }
func (v *checkedValue) String() string { return v.text }

func (v *checkedValue) Set(text string) (err error) {
	v.text, err = v.set(text)
	return err
}

// A span is the numbers that a flag allows.
type span struct {
	words string
	holds func(x float64) bool // false for NaN
}

var (
	positive    = span{"above 0", func(x float64) bool { return x > 0 && x <= math.MaxFloat64 }}
	nonNegative = span{"that is 0 or more", func(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }}
	fraction    = span{"above 0 and below 1", func(x float64) bool { return x > 0 && x < 1 }}
	orders      = between(1, 100)
)

func between(low, high float64) span {
	return span{fmt.Sprintf("from %g to %g", low, high), func(x float64) bool { return x >= low && x <= high }}
}

func (s span) parse(text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !s.holds(x) {
		return 0, fmt.Errorf("give a number %s", s.words)
	}
	return x, nil
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// numberFlag declares a real flag. Help does not show a default of 0.
func numberFlag(cmd *cobra.Command, name string, value float64, allowed span, usage string) *float64 {
	cmd.Flags().Var(&checkedValue{"NUMBER", decimal(value), func(text string) (_ string, err error) {
		value, err = allowed.parse(text)
		return decimal(value), err
	}}, name, usage)
	return &value
}

// wholeFlag declares an integer flag, which also takes forms such as 1e6.
func wholeFlag(cmd *cobra.Command, name, short string, value, low, high int, usage string) *int {
	cmd.Flags().VarP(wholeValue(&value, low, high), name, short, usage)
	return &value
}

func wholeValue(value *int, low, high int) *checkedValue {
	return &checkedValue{"N", strconv.Itoa(*value), func(text string) (string, error) {
		x, err := between(float64(low), float64(high)).parse(text)
		if err != nil || x != math.Trunc(x) {
			return "", fmt.Errorf("give a whole number from %d to %.15g", low, float64(high))
		}
		*value = int(x)
		return strconv.Itoa(*value), nil
	}}
}

// choiceFlag declares a flag that takes one of a few words.
func choiceFlag(cmd *cobra.Command, value *string, name string, choices []string, usage string) {
	cmd.Flags().Var(&checkedValue{strings.Join(choices, "|"), *value, func(text string) (string, error) {
		if !slices.Contains(choices, text) {
			return "", fmt.Errorf("give one of %s", strings.Join(choices, ", "))
		}
		*value = text
		return text, nil
	}}, name, usage)
}

// textFlag declares a flag that takes a name. An empty one, as from an unset
// shell variable, is an error.
func textFlag(cmd *cobra.Command, value *string, name, kind, usage string) {
	cmd.Flags().Var(&checkedValue{kind, *value, func(text string) (string, error) {
		if text == "" {
			return "", errors.New("the name is empty")
		}
		*value = text
		return text, nil
	}}, name, usage)
}

// resultFlags declares the flags of every command that writes records.
func (a *app) resultFlags(cmd *cobra.Command) {
	formats := []string{"table", "json", "csv"}
	if givesVerdicts(cmd.Name()) {
		formats = append(formats, string(results.JUnit))
	}
	choiceFlag(cmd, &a.format, "format", formats, "how to write results (default: by the ending of --out, else table)")
	textFlag(cmd, &a.out, "out", "FILE", "write to this file, not to standard output")
	a.workFlags(cmd)
}

// givesVerdicts reports whether a command's results can be written as JUnit.
func givesVerdicts(command string) bool { return command == "run" || command == "check" }

// workFlags declares --workers and --quiet.
func (a *app) workFlags(cmd *cobra.Command) {
	workers := wholeValue(&a.workers, 1, maxWorkers)
	workers.text = ""
	cmd.Flags().Var(workers, "workers", "cores to use, which changes no result (default: all)")
	cmd.Flags().BoolVar(&a.quiet, "quiet", false, "print nothing but results and errors")
}

// seedFlag declares --seed for a verdict or a study, which repeats by default.
func (a *app) seedFlag(cmd *cobra.Command) {
	cmd.Flags().Var(a.seedValue("1"), "seed", "seed of the random numbers")
}

func (a *app) seedValue(shown string) *checkedValue {
	return &checkedValue{"N", shown, func(text string) (_ string, err error) {
		if a.seed, err = strconv.ParseUint(text, 10, 64); err != nil {
			return "", fmt.Errorf("give a whole number from 0 to %d", uint64(math.MaxUint64))
		}
		return strconv.FormatUint(a.seed, 10), nil
	}}
}

func (a *app) plotFlag(cmd *cobra.Command) {
	textFlag(cmd, &a.plot, "plot", "FILE", "draw the results in this .svg, .png or .pdf file")
}

// refuse returns an error if one of the named flags was given. The reason follows
// the flag's name, as in "needs --vary".
func refuse(cmd *cobra.Command, reason string, names ...string) error {
	for _, name := range names {
		if f := cmd.Flags().Lookup(name); f != nil && f.Changed {
			return fmt.Errorf("%s %s", flagName(f), reason)
		}
	}
	return nil
}

func flagName(f *pflag.Flag) string {
	if f.Shorthand != "" {
		return "-" + f.Shorthand
	}
	return "--" + f.Name
}

// arguments accepts from least to most arguments, and otherwise shows the usage.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) >= least && len(args) <= most {
			return nil
		}
		problem := "an argument is missing"
		if len(args) > most {
			problem = fmt.Sprintf("the argument %.80q is one too many", args[most])
		}
		return fmt.Errorf("%s\nUsage: %s", problem, cmd.UseLine())
	}
}

// deliveryFlags say where and how results go, and change no record's content.
var deliveryFlags = []string{"format", "out", "plot", "plan", "potentials", "workers", "quiet", "shard", "resume"}

// commandLine returns the invocation in a standard spelling, less deliveryFlags.
func commandLine(cmd *cobra.Command, args []string) string {
	words := append(strings.Fields(cmd.CommandPath()), args...)
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if !slices.Contains(deliveryFlags, f.Name) {
			words = append(words, flagWords(f)...)
		}
	})
	return shellLine(words...)
}

// flagWords spells a flag that was given.
func flagWords(f *pflag.Flag) (words []string) {
	values := []string{f.Value.String()}
	if list, ok := f.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	for _, value := range values {
		switch {
		case f.Value.Type() != "bool":
			words = append(words, flagName(f), value)
		case value == "true":
			words = append(words, flagName(f))
		default:
			words = append(words, "--"+f.Name+"=false")
		}
	}
	return words
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellLine quotes words for a POSIX shell.
func shellLine(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
