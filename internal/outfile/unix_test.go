//go:build linux || darwin

package outfile

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mode(t *testing.T, path string) fs.FileMode {
	info, err := os.Lstat(path)
	require.NoError(t, err)
	return info.Mode()
}

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	require.NoError(t, put("out", "a"))
	assert.Equal(t, fs.FileMode(0o640), mode(t, "out"))
	require.NoError(t, os.Chmod("out", 0o606))
	require.NoError(t, put("out", "b"))
	assert.Equal(t, fs.FileMode(0o606), mode(t, "out"))
}

func TestLinksStayLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("links", 0o700))
	require.NoError(t, os.Mkdir("data", 0o700))
	require.NoError(t, os.Symlink("../data/out", "links/out"))
	for _, text := range []string{"through a dangling link", "through a live one"} {
		require.NoError(t, put("links/out", text))
		assert.Equal(t, map[string]string{"out": text}, folder(t, "data"))
		assert.Equal(t, fs.ModeSymlink, mode(t, "links/out").Type())
	}
	require.NoError(t, os.Symlink("loop", "loop"))
	assert.ErrorIs(t, put("loop", ""), syscall.ELOOP)
}

func TestNamedPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, syscall.Mkfifo("pipe", 0o600))
	received := make(chan []byte)
	go func() {
		data, _ := os.ReadFile("pipe")
		received <- data
	}()
	require.NoError(t, put("pipe", "rows"))
	assert.Equal(t, "rows", string(<-received))
	assert.Equal(t, fs.ModeNamedPipe, mode(t, "pipe").Type())
}

func TestClosedPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, syscall.Mkfifo("pipe", 0o600))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	require.NoError(t, err)
	f, err := Create("pipe")
	require.NoError(t, err)
	assert.False(t, f.Seekable())
	require.NoError(t, reader.Close())
	_, err = f.Write([]byte("rows"))
	assert.EqualError(t, err, "cannot write pipe: broken pipe")
	assert.ErrorIs(t, f.Commit(), syscall.EPIPE)
}

// With "validate --out /dev/stdout >> log", the descriptor leads to a regular file.
func TestRedirectedDescriptor(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	require.NoError(t, err)
	_, err = log.WriteString("before, ")
	require.NoError(t, err)
	require.NoError(t, put(fmt.Sprintf("/dev/fd/%d", log.Fd()), "after"))
	require.NoError(t, log.Close())
	assert.Equal(t, map[string]string{"log": "before, after"}, folder(t, "."))
}
