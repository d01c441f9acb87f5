package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func put(path, text string) error {
	return Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// folder returns the content of each file in dir.
func folder(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, e := range entries {
		data, err := os.ReadFile(filepath.Join(dir, e.Name()))
		require.NoError(t, err)
		files[e.Name()] = string(data)
	}
	return files
}

func TestFileChangesOnlyOnCommit(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, put("out", "old"))
	f, err := Create("out")
	require.NoError(t, err)
	_, err = f.Write([]byte("? rows"))
	require.NoError(t, err)
	_, err = f.WriteAt([]byte("2"), 0)
	require.NoError(t, err)
	assert.Equal(t, "old", folder(t, ".")["out"])

	require.NoError(t, f.Commit())
	f.Abort()
	assert.Equal(t, map[string]string{"out": "2 rows"}, folder(t, "."))
}

func TestFailureLeavesNoTrace(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, put("out", "old"))
	stop := errors.New("stop")
	for _, path := range []string{"out", "new"} {
		assert.ErrorIs(t, Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, "half")
			return errors.Join(err, stop)
		}), stop)
	}

	f, err := Create("out")
	require.NoError(t, err)
	_, err = f.WriteAt([]byte("x"), -1)
	require.Error(t, err)
	assert.Equal(t, err, f.Commit(), "a failed write must not be committed")

	f, err = Create("out")
	require.NoError(t, err)
	f.Abort()
	assert.Error(t, f.Commit())
	assert.Equal(t, map[string]string{"out": "old"}, folder(t, "."))
}

func TestBadPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.EqualError(t, put("none/out", ""), "cannot write none/out: the folder none does not exist")
	assert.EqualError(t, put("none/", ""), "cannot write none/: the folder none does not exist")
	assert.EqualError(t, put(".", ""), "cannot write .: it is a folder")
	assert.ErrorContains(t, put("", ""), "empty")
}

func TestReserveLeavesTheContentAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.npy")
	f, err := Create(path)
	require.NoError(t, err)
	f.Reserve(8 << 20)
	_, err = f.Write([]byte("short"))
	require.NoError(t, err)
	require.NoError(t, f.Commit())
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "short", string(data))
}
