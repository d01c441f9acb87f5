//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// program prepares validate as a process of its own.
func program(t *testing.T, line string) (*exec.Cmd, *strings.Builder) {
	t.Helper()
	// A child would inherit signals that are ignored here, as they are in a background job.
	caught := make(chan os.Signal, 1)
	if signal.Ignored(os.Interrupt) || signal.Ignored(syscall.SIGHUP) {
		signal.Notify(caught, os.Interrupt, syscall.SIGHUP)
	}
	self, err := os.Executable()
	require.NoError(t, err)
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), self, strings.Fields(line)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), asProgram+"=1"), &stderr
	return cmd, &stderr
}

func exitStatus(cmd *exec.Cmd) int {
	_ = cmd.Wait() // the status says more
	return cmd.ProcessState.ExitCode()
}

func endingSignal(cmd *exec.Cmd) os.Signal {
	_ = cmd.Wait() // the status says more
	return cmd.ProcessState.Sys().(syscall.WaitStatus).Signal()
}

// awaitBytes waits until a file that matches the pattern has some content.
func awaitBytes(t *testing.T, pattern string) {
	t.Helper()
	require.Eventually(t, func() bool {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			return false
		}
		info, err := os.Stat(paths[0])
		return err == nil && info.Size() > 0
	}, time.Minute, time.Millisecond)
}

func TestKilledSweepResumesToTheSameBytes(t *testing.T) {
	t.Chdir(t.TempDir())
	// The second case waits on a pipe, so the sweep cannot finish before it is killed.
	writeSmallSuite(t)
	const line = "run --suite s.toml --out r.csv"
	succeed(t, line)
	whole := content(t, "r.csv")
	require.NoError(t, os.Rename("x.npy", "saved.npy"))
	require.NoError(t, exec.Command("mkfifo", "x.npy").Run())

	for _, sent := range []os.Signal{os.Interrupt, os.Kill} {
		require.NoError(t, os.RemoveAll("r.csv.partial"))
		put(t, "r.csv", "an earlier result")
		cmd, stderr := program(t, line)
		require.NoError(t, cmd.Start())
		awaitBytes(t, "r.csv.partial")
		require.NoError(t, cmd.Process.Signal(sent))
		if assert.Equal(t, sent, endingSignal(cmd)); sent == os.Interrupt {
			assert.Contains(t, stderr.String(), "interrupted\n1 of 3 cases are kept in r.csv.partial")
		}
		assert.Equal(t, "an earlier result", content(t, "r.csv"))
	}
	refused(t, "report r.csv.partial --format json", "1 of 3 cases")

	require.NoError(t, os.Rename("saved.npy", "x.npy"))
	put(t, "r.csv.partial", content(t, "r.csv.partial")+`{"verdict":"pa`)
	succeed(t, line+" --resume")
	assert.Equal(t, whole, content(t, "r.csv"))
	assert.Equal(t, []string{"r.csv", "s.toml", "x.npy"}, folder(t))
}

func TestSignalLeavesNoHalfFileAndEndsTheProcess(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "x.npy", "old")
	for _, sent := range []os.Signal{os.Interrupt, syscall.SIGHUP, syscall.SIGTERM} {
		cmd, stderr := program(t, "simulate gamma:mass=100 --jumps 500 -n 1e7 --out x.npy --quiet")
		require.NoError(t, cmd.Start())
		awaitBytes(t, ".partial-*")
		require.NoError(t, cmd.Process.Signal(sent))
		assert.Equal(t, sent, endingSignal(cmd))
		assert.Equal(t, "validate: interrupted\n", stderr.String())
		assert.Equal(t, "old", content(t, "x.npy"))
		assert.Equal(t, []string{"x.npy"}, folder(t))
	}
}

func TestNohupIsRespected(t *testing.T) {
	t.Chdir(t.TempDir())
	cmd, _ := program(t, "simulate gamma:mass=100 --jumps 500 -n 1e7 --out x.npy")
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `trap '' HUP; exec "$@"`, "sh"}, cmd.Args...)
	require.NoError(t, cmd.Start())
	awaitBytes(t, ".partial-*")
	require.NoError(t, cmd.Process.Signal(syscall.SIGHUP))
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	assert.Equal(t, syscall.SIGTERM, endingSignal(cmd))
}

func TestClosedPipe(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	defer func() { _ = writer.Close() }()
	cmd, stderr := program(t, "simulate gamma -n 1e8")
	cmd.Stdout = writer
	require.NoError(t, cmd.Start())
	assert.Equal(t, statusError, exitStatus(cmd))
	assert.Contains(t, stderr.String(), "cannot write to standard output: broken pipe")
}

func TestFullDisk(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	for _, line := range []string{"simulate gamma", "index independent", smallSweep} {
		refused(t, line+" --out /dev/full", "cannot write /dev/full: no space left")
	}
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	require.NoError(t, err)
	defer func() { _ = full.Close() }()
	for _, line := range []string{"--help", "help run", "run --help", "--version"} {
		var stderr strings.Builder
		assert.Equal(t, statusError, execute(t.Context(), strings.Fields(line), nil, full, &stderr), line)
		assert.Contains(t, stderr.String(), "no space left", line)
	}
}

func TestReplayMeansTheSameToAShell(t *testing.T) {
	words := []string{"gamma:on=1;gamma:on=2", "levy:density=exp(-s^2)/s", "rate=x<0.5?1:2*x", "it's $HOME `id` \\ \"é\"\n#~&|!{a,b}", "*", ""}
	out, err := exec.CommandContext(t.Context(), "/bin/sh", "-c", `printf '%s\0' `+shellLine(words...)).Output()
	require.NoError(t, err)
	assert.Equal(t, strings.Join(words, "\x00")+"\x00", string(out))
}
