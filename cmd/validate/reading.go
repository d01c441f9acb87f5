package main

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/empirical"
	"github.com/crvsim/crvsim/samplefile"
)

// readingFlags declares the flags that say how to read a sample file.
func readingFlags(cmd *cobra.Command) *samplefile.Options {
	opt := new(samplefile.Options)
	columnsFlag(cmd, &opt.Columns, "columns", "the columns that hold the coordinates, by name or by position from 1; A:B is a range")
	headerFlag(cmd, &opt.Header, "header", "whether the first row holds names, where the file leaves that in doubt")
	answerFlag(cmd, &opt.Footer, "footer", "leave out the last row, which holds totals; --footer=false says that it is a point")
	answerFlag(cmd, &opt.Transpose, "transpose", "take each column for a point; --transpose=false says that each row is one")
	return opt
}

func columnsFlag(cmd *cobra.Command, columns *[]string, name, usage string) {
	cmd.Flags().Var(&checkedValue{"A,B", "", func(text string) (string, error) {
		if text == "" {
			return "", errors.New("the list is empty")
		}
		*columns = splitColumns(text)
		return text, nil
	}}, name, usage)
}

// splitColumns splits a list at its commas, but not at those in a name such as theta[0,0].
func splitColumns(list string) (columns []string) {
	depth, start := 0, 0
	for i, r := range list {
		switch {
		case strings.ContainsRune("[(", r):
			depth++
		case strings.ContainsRune("])", r):
			depth = max(0, depth-1)
		case r == ',' && depth == 0:
			columns, start = append(columns, list[start:i]), i+1
		}
	}
	return append(columns, list[start:])
}

func headerFlag(cmd *cobra.Command, header *samplefile.Header, name, usage string) {
	choiceFlag(cmd, (*string)(header), name, []string{"yes", "no"}, usage)
}

// answerFlag declares a switch that stays nil unless it is given.
func answerFlag(cmd *cobra.Command, answer **bool, name, usage string) {
	cmd.Flags().VarPF(&checkedValue{"bool", "", func(text string) (string, error) {
		yes, err := strconv.ParseBool(text)
		if err != nil {
			return "", errors.New("give true or false")
		}
		*answer = &yes
		return strconv.FormatBool(yes), nil
	}}, name, "", usage).NoOptDefVal = "true"
}

// readSample reads the file at path, or standard input for "-".
func (a *app) readSample(ctx context.Context, path string, opt samplefile.Options) (*samplefile.Table, error) {
	if path == "-" {
		return samplefile.Read(ctx, a.stdin, "standard input", opt)
	}
	// Opening a named pipe waits for its writer.
	return await(ctx, func() (*samplefile.Table, error) { return samplefile.ReadFile(ctx, path, opt) })
}

func sampleOf(t *samplefile.Table) empirical.Sample {
	return empirical.Sample{Dim: t.Dim, Points: t.Values, Weights: t.Weights}
}
