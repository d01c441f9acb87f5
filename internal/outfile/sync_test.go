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

func TestAFileIsSyncedBeforeItReplacesAnother(t *testing.T) {
	t.Cleanup(func() { syncFile = (*os.File).Sync })
	path := filepath.Join(t.TempDir(), "x")
	for failure, want := range map[error]string{io.ErrShortWrite: "old", errors.ErrUnsupported: "new"} {
		require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
		syncFile = func(*os.File) error { return failure }
		err := Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return err
		})
		assert.Equal(t, want == "old", errors.Is(err, failure))
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, want, string(text))
	}
}

func TestAScratchFileIsNotSynced(t *testing.T) {
	t.Cleanup(func() { syncFile = (*os.File).Sync })
	syncFile = func(*os.File) error { return io.ErrShortWrite }
	path := filepath.Join(t.TempDir(), "x")
	f, err := Create(path)
	require.NoError(t, err)
	f.Scratch = true
	require.NoError(t, f.Commit())
	assert.FileExists(t, path)
}
