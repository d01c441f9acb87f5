package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/crvsim/crvsim/cmd/validate/internal/results"
	"github.com/crvsim/crvsim/compare"
)

// The exit statuses.
const (
	statusDone         = 0
	statusFailed       = 1
	statusError        = 2
	statusInconclusive = 3
)

func main() {
	os.Exit(untilSignal(func(ctx context.Context) int { return execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr) }))
}

// An app is one invocation: its streams, the flags that commands share, and its outcome.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	format    string // empty unless --format is given
	out, plot string
	set       string // of locations, or empty for all
	seed      uint64
	workers   int
	quiet     bool

	name     string   // of the command that runs
	command  string   // the invocation, less the flags that change no result
	inputs   []string // files that no output may replace
	progress *progress
	verdict  compare.Verdict
}

// execute runs the command and returns its exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{
		stdin: stdin, stdout: standardOutput{ctx, stdout}, stderr: stderr,
		seed: 1, workers: runtime.GOMAXPROCS(0), progress: &progress{}, verdict: compare.Pass,
	}
	defer runtime.GOMAXPROCS(a.workers)
	root := a.root()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	var help bytes.Buffer                     // cobra would not report a failure to write it
	root.SetOut(&help)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	a.progress.stop()
	if err == nil {
		_, err = help.WriteTo(a.stdout)
	}
	switch {
	case err != nil:
		message := err.Error()
		if errors.Is(err, context.Canceled) {
			message = strings.Replace(message, context.Canceled.Error(), "interrupted", 1)
		}
		a.say("validate: %s", strings.TrimSpace(message))
		return statusError
	case a.verdict == compare.Fail:
		return statusFailed
	case a.verdict == compare.Inconclusive:
		return statusInconclusive
	}
	return statusDone
}

// say writes a line to standard error.
func (a *app) say(format string, values ...any) {
	_, _ = fmt.Fprintf(a.stderr, format+"\n", values...) // there is nowhere to report a failure
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "validate",
		Short: "Simulate completely random vectors and validate their Wasserstein bounds",
		Long: `Simulate completely random vectors, compute their Wasserstein distances and index
of dependence, and check each against the other.

A model is one word, name:key=value,key=value:

  gamma:rate=2,mass=10   gengamma:sigma=0.5     beta:c=2   stable-beta:c=1,sigma=0.5
  independent:d=3        comonotone:d=3         additive:d=3,z=0.5
  compound:d=3,phi=1     clayton:d=2,theta=2    blocks:sizes=2+2+3
  thinned:d=3,keep=0.5   hierarchical:alpha=2   scored:scores=gamma,shape=0.5
  additive:d=4,z=0.3,marginal=gengamma,sigma=0.5,rate=2,mass=10

  'levy:density=exp(-s^2)/s'       a typed Lévy density
  'gamma:on=1+2;beta:c=2,on=2+3'   a sum of terms, each on some coordinates
  'gamma:rate=1+x'                 a parameter that depends on the location x
  @prior.txt                       the string from a file, a term a line

The defaults are d=2, marginal=gamma, rate=1 and mass=1.

Exit status: 0 pass or done, 1 a check failed, 2 an error, 3 inconclusive.`,
		Example: `  validate run
  validate run compound:d=2,phi=5
  validate index additive:d=3 --vary z=0:1:11
  validate simulate additive:d=3,z=0.5 -n 1e5 --out draws.csv
  validate check additive:d=3,z=0.5 draws.csv`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			if err := a.readModels(cmd, args); err != nil {
				return err
			}
			a.name, a.command = cmd.Name(), commandLine(cmd, args)
			if !a.quiet {
				a.progress.attach(a.stderr, cmd.Name())
			}
			// Not every routine takes a number of workers.
			runtime.GOMAXPROCS(min(a.workers, runtime.GOMAXPROCS(0)))
			return nil
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun `%s --help` for its flags", err, cmd.CommandPath())
	})
	root.AddCommand(
		a.runCommand(), a.indexCommand(), a.distanceCommand(), a.calibrateCommand(),
		a.predictCommand(), a.simulateCommand(), a.wassersteinCommand(), a.checkCommand(),
		a.studyCommand(), a.figuresCommand(), a.reportCommand(),
	)
	a.setFlags(root)
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, topic []string) error {
		if _, rest, err := root.Find(topic); err != nil || len(rest) > 0 {
			return fmt.Errorf("there is no command %.80q: `validate help` lists them", strings.Join(topic, " "))
		}
		return nil
	}
	return root
}

// meta starts a record of this invocation.
func (a *app) meta(kind string) results.Meta {
	return results.Meta{Format: results.FormatVersion, Version: version(), Kind: kind, Seed: a.seed, Command: a.command, Set: a.set}
}

// version is the module's version, which `go build` and `go install` take from
// the checkout's tag or commit. `go run` records none.
var version = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
})
