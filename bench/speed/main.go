//go:build unix

// Command speed times each command of validate, and its library call, beside a
// peer or a stated baseline, and prints the tables of docs/methods/speed.md.
// The rows that miss the project's aims are named on standard error.
//
//	go run ./bench/speed [-python PATH] [-only REGEXP] [-alone]
//
// Run it from the module's root on a quiet machine. The Python needs NumPy,
// SciPy, mpmath, pandas, Numba and POT, and an Rscript beside it or on the path.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A benchmark is one row of the table. Its files are in the working directory.
type benchmark struct {
	name string
	// prepare makes the inputs, and returns the library call to time.
	prepare func(ctx context.Context) (call func() error, err error)
	// commands are run one after the other, and their times added.
	commands []string
	// The baseline is a script of this folder with its arguments (peers.py, if none is
	// named), the name of an earlier benchmark, or a number of seconds. A script
	// prints the seconds of its own work.
	peer, earlier string
	seconds       float64
	baseline      string
	// target is the least ratio, baseline over library, that the project aims at.
	target float64
	// If the baseline is a client of ours, it aims to take at most so many times the
	// library's time, or so many seconds more.
	mostTimes, mostExtra float64
}

type timing struct {
	library, command float64 // seconds
	memory           int64   // the command's peak, in bytes
}

func main() {
	python := flag.String("python", "python3", "Python with NumPy, SciPy, pandas and POT")
	only := flag.String("only", "", "run the benchmarks whose names, after their section's, match this regular expression")
	section := flag.String("section", "", "the section of -library")
	library := flag.Int("library", -1, "time the library call of this benchmark alone, and print the seconds")
	alone := flag.Bool("alone", false, "time no peer, as when two versions are compared")
	flag.Parse()
	var err error
	if *library >= 0 {
		err = timeLibrary(sections[*section]()[*library])
	} else {
		err = run(*python, *only, *alone)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// timeLibrary runs in a process of its own. The peak memory reported for a
// command is at least its parent's, so the parent must hold no samples.
func timeLibrary(b benchmark) error {
	call, err := b.prepare(context.Background())
	if err != nil {
		return err
	}
	seconds, err := fastest(call)
	fmt.Println(seconds)
	return err
}

func run(python, only string, alone bool) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "speed")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if out, err := exec.Command("go", "build", "-o", folder, "./cmd/validate").CombinedOutput(); err != nil {
		return fmt.Errorf("building validate: %w: %s", err, out)
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := os.Chdir(folder); err != nil {
		return err
	}
	r := runner{python: python, root: root, alone: alone, known: map[string]timing{}}
	var failed error // the other rows still run
	for _, section := range slices.Sorted(maps.Keys(sections)) {
		heading := "\n### " + section + "\n\n| Job | Library | Command | Peak memory | Baseline | Its time | Ratio, library | Ratio, command |\n|---|---|---|---|---|---|---|---|\n"
		for i, b := range sections[section]() {
			if !wanted.MatchString(section + ": " + b.name) {
				continue
			}
			fmt.Print(heading)
			heading = ""
			if err := r.row(section, i, b); err != nil {
				failed = errors.Join(failed, fmt.Errorf("%s: %w", b.name, err))
			}
		}
	}
	return failed
}

type runner struct {
	python string
	root   string            // of the module; scripts find it in CRVSIM_ROOT
	alone  bool              // no peer is timed
	known  map[string]timing // by benchmark's name, and by peer's call
}

func (r runner) row(section string, i int, b benchmark) error {
	ours, err := measure(section, i, b)
	if err != nil {
		return err
	}
	r.known[b.name] = ours
	if r.alone {
		fmt.Printf("| %s | %s | %s |\n", b.name, duration(ours.library), duration(ours.command))
		return nil
	}
	theirs := timing{library: b.seconds, command: b.seconds}
	switch {
	case b.earlier != "":
		theirs = r.known[b.earlier]
	case b.peer != "":
		if theirs, err = r.timePeer(b.peer); err != nil {
			return err
		}
	}
	library, ratio, target := "", "", ""
	if b.prepare != nil {
		library, ratio = duration(ours.library), times(theirs.library/ours.library)
	} else {
		theirs.library, ours.library = theirs.command, ours.command
	}
	met := true
	switch {
	case b.target > 0:
		target, met = times(b.target), theirs.library/ours.library >= b.target
	case b.mostTimes > 0:
		target, met = "at most "+times(b.mostTimes), theirs.library/ours.library <= b.mostTimes
	case b.mostExtra > 0:
		target, met = "at most "+duration(b.mostExtra)+" more", theirs.library-ours.library <= b.mostExtra
	}
	if !met {
		log.Printf("%s: %s, where the aim is %s", b.name, times(theirs.library/ours.library), target)
	}
	command, memory, commandRatio := "", "", ""
	if b.commands != nil {
		command, memory, commandRatio = duration(ours.command), fmt.Sprintf("%d MiB", ours.memory>>20), times(theirs.command/ours.command)
	}
	fmt.Printf("| %s |\n", strings.Join([]string{b.name, library, command, memory, b.baseline, duration(theirs.library), ratio, commandRatio}, " | "))
	return nil
}

func measure(section string, i int, b benchmark) (t timing, err error) {
	if b.prepare != nil {
		self, err := os.Executable()
		if err != nil {
			return t, err
		}
		if t.library, err = printedSeconds(exec.Command(self, "-section", section, "-library", strconv.Itoa(i))); err != nil {
			return t, err
		}
	}
	t.command, err = fastest(func() error {
		for _, line := range b.commands {
			memory, err := runCommand(line)
			if err != nil {
				return err
			}
			t.memory = max(t.memory, memory)
		}
		return nil
	})
	return t, err
}

// fastest repeats a call for about a second, and returns its least time.
func fastest(call func() error) (float64, error) {
	best := time.Hour
	for first, runs := time.Now(), 0; time.Since(first) < time.Second && runs < 20; runs++ {
		start := time.Now()
		if err := call(); err != nil {
			return 0, err
		}
		best = min(best, time.Since(start))
	}
	return best.Seconds(), nil
}

// runCommand runs validate and returns its peak memory.
func runCommand(line string) (int64, error) {
	cmd := exec.Command("./validate", strings.Fields(line)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("validate %s: %w: %s", line, err, out)
	}
	peak := int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on some systems
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return peak, nil
}

// timePeer returns the peer's own figure for its work, and the time of its whole process.
func (r runner) timePeer(call string) (timing, error) {
	t, known := r.known[call]
	if known {
		return t, nil
	}
	t.library = time.Hour.Seconds()
	var err error
	t.command, err = fastest(func() error {
		seconds, err := printedSeconds(r.script(strings.Fields(call)))
		t.library = min(t.library, seconds)
		return err
	})
	r.known[call] = t
	return t, err
}

func (r runner) script(words []string) *exec.Cmd {
	program := r.python
	switch filepath.Ext(words[0]) {
	case ".py":
	case ".R":
		program = filepath.Join(filepath.Dir(r.python), "Rscript")
	default:
		words = append([]string{"peers.py"}, words...)
	}
	cmd := exec.Command(program, append([]string{filepath.Join(r.root, "bench", "speed", words[0])}, words[1:]...)...)
	cmd.Env = append(os.Environ(), "CRVSIM_ROOT="+r.root, "PYTHONDONTWRITEBYTECODE=1")
	return cmd
}

func printedSeconds(cmd *exec.Cmd) (float64, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return 0, fmt.Errorf("%s: %w", cmd, err)
	}
	return strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
}

func duration(seconds float64) string {
	if seconds < 0.9995 {
		return fmt.Sprintf("%.3g ms", 1000*seconds)
	}
	return fmt.Sprintf("%.3g s", seconds)
}

func times(ratio float64) string {
	if ratio < 10 {
		return fmt.Sprintf("%.2g×", ratio)
	}
	return fmt.Sprintf("%.0f×", ratio)
}
