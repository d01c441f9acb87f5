// Command faults plants mistakes in the source, one at a time, and sees that the
// built-in suite fails on each. It changes no file: the compiler reads an overlay.
//
//	go run ./bench/faults [-only beta]
//
// Run it in the module's root. It prints a Markdown table, and exits with status 1
// if the suite does not pass as it stands, or does not fail on some fault.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crvsim/crvsim/compare"
)

func main() {
	only := flag.String("only", "", "plant only the faults whose name holds this text")
	flag.Parse()
	if err := plantAll(*only); err != nil {
		log.Fatal(err)
	}
}

func plantAll(only string) error {
	folder, err := os.MkdirTemp("", "faults")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()

	fmt.Println("| Fault | Cases that fail | Checks that fail |")
	fmt.Println("|---|---|---|")
	var wrong error
	for _, f := range append([]fault{{name: "none"}}, faults...) {
		if !strings.Contains(f.name, only) {
			continue
		}
		results, err := f.runSuite(folder)
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		verdict, cases, checks := compare.Pass, 0, map[string]bool{}
		for _, r := range results {
			if verdict = verdict.Worse(r.Verdict); r.Verdict == compare.Fail {
				cases++
			}
			for _, check := range r.Checks {
				if check.Verdict == compare.Fail {
					kind, _, _ := strings.Cut(check.Name, " ")
					checks[kind] = true
				}
			}
		}
		fmt.Printf("| %s | %d of %d | %s |\n", f.name, cases, len(results), strings.Join(slices.Sorted(maps.Keys(checks)), ", "))
		if f.file == "" && verdict != compare.Pass || f.file != "" && verdict != compare.Fail {
			wrong = errors.Join(wrong, fmt.Errorf("with the fault %q, the verdict is %s", f.name, verdict))
		}
	}
	return wrong
}

// planted returns the file with the fault in it.
func (f fault) planted(root string) (string, error) {
	source, err := os.ReadFile(filepath.Join(root, f.file))
	if count := strings.Count(string(source), f.right); err == nil && count != 1 {
		err = fmt.Errorf("%s holds %q %d times, not once: update bench/faults", f.file, f.right, count)
	}
	return strings.Replace(string(source), f.right, f.wrong, 1), err
}

// build compiles the command with the fault, if there is one, in a folder.
func (f fault) build(folder string) (program string, err error) {
	program, replace := filepath.Join(folder, "validate.exe"), map[string]string{}
	if f.file != "" {
		source, err := f.planted(".")
		if err != nil {
			return "", err
		}
		replace[f.file] = filepath.Join(folder, "planted.go")
		if err := os.WriteFile(replace[f.file], []byte(source), 0o600); err != nil {
			return "", err
		}
	}
	overlay, _ := json.Marshal(struct{ Replace map[string]string }{replace})
	if err := os.WriteFile(filepath.Join(folder, "overlay.json"), overlay, 0o600); err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-overlay", filepath.Join(folder, "overlay.json"), "-o", program, "./cmd/validate")
	build.Stderr = os.Stderr
	return program, build.Run()
}

// runSuite returns the results of `validate run` with the fault.
func (f fault) runSuite(folder string) ([]compare.RunResult, error) {
	program, err := f.build(folder)
	if err != nil {
		return nil, err
	}
	run := exec.Command(program, "run", "--quiet", "--format", "json")
	run.Stderr = os.Stderr
	output, err := run.Output()
	// The statuses 1 and 3 are verdicts.
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 && exit.ExitCode() != 3) {
		return nil, err
	}
	var results []compare.RunResult
	for line := range bytes.Lines(output) {
		var r compare.RunResult
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, err
		}
		results = append(results, r)
	}
	return results, nil
}
