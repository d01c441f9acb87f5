package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/crv"
	"github.com/crvsim/crvsim/internal/restrict"
)

// modelCount returns how many of a command's first arguments are models, by its usage.
func modelCount(cmd *cobra.Command) (count int) {
	for _, word := range strings.Fields(cmd.Use)[1:] {
		if strings.Trim(word, "[]") != "MODEL" {
			break
		}
		count++
	}
	return count
}

// setFlags declares --set for each command at or below cmd that takes a model.
func (a *app) setFlags(cmd *cobra.Command) {
	for _, below := range cmd.Commands() {
		a.setFlags(below)
	}
	if modelCount(cmd) > 0 {
		cmd.Flags().Var(&checkedValue{"A:B", "", func(text string) (_ string, err error) {
			a.set, err = parseSet(text)
			return a.set, err
		}}, "set", "evaluate on the locations from A to B (default 0:1); the mass is per unit of length")
	}
}

// parseSet returns a set of locations in its usual spelling.
func parseSet(text string) (string, error) {
	if text == "" {
		return "", errors.New("the set is empty")
	}
	from, to, err := restrict.ParseSet(text)
	return decimal(from) + ":" + decimal(to), err
}

// readModels replaces each model argument @FILE by the string in the file, so that
// results and their commands do not depend on it.
func (a *app) readModels(cmd *cobra.Command, args []string) (err error) {
	for i, arg := range args[:min(len(args), modelCount(cmd))] {
		path, ok := strings.CutPrefix(arg, "@")
		if !ok {
			// No model has a dot in its name.
			if name, _, _ := strings.Cut(arg, ":"); strings.Contains(name, ".") && exists(arg) {
				return fmt.Errorf("%s is a file, where a model belongs: @%[1]s reads a model from it\nUsage: %s", arg, cmd.UseLine())
			}
			continue
		}
		// Opening a named pipe waits for its writer.
		if args[i], err = await(cmd.Context(), func() (string, error) { return crv.ReadFile(path) }); err != nil {
			return fmt.Errorf("model %s: %w", arg, err)
		}
		a.inputs = append(a.inputs, path)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// parseModel returns the model of an argument, on the locations of --set.
func (a *app) parseModel(text string) (crv.Model, error) { return restrict.Parse(text, a.set) }
