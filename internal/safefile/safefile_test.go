package safefile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func content(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestFailureLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	require.NoError(t, WriteBytes(t.Context(), path, []byte("old")))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, fail := range []func() error{func() error { return errors.New("no") }, func() error { cancel(); return nil }} {
		require.ErrorContains(t, Write(ctx, path, func(w io.Writer) error {
			_, err := io.WriteString(w, "half")
			return errors.Join(err, fail())
		}), path)
		require.Equal(t, "old", content(t, path))
		files, err := os.ReadDir(dir)
		require.NoError(t, err)
		require.Len(t, files, 1)
	}
}

func TestLinksPermissionsAndDevices(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links and permission bits")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	require.NoError(t, os.Symlink("target", link))
	require.NoError(t, WriteBytes(t.Context(), link, []byte("first")))
	require.NoError(t, os.Chmod(target, 0o640))
	require.NoError(t, WriteBytes(t.Context(), link, []byte("second")))
	require.Equal(t, "second", content(t, target))
	info, err := os.Stat(target)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o640), info.Mode())

	require.NoError(t, WriteBytes(t.Context(), os.DevNull, []byte("gone")))
	require.Empty(t, content(t, os.DevNull))
	require.ErrorContains(t, Check(dir), "it is a folder")
}

func TestReplacingInManyParts(t *testing.T) {
	path, piece := filepath.Join(t.TempDir(), "out"), strings.Repeat("0123456789", 10_000)
	require.NoError(t, WriteBytes(t.Context(), path, []byte("old")))
	require.NoError(t, Write(t.Context(), path, func(w io.Writer) (err error) {
		for i := 0; i < 12 && err == nil; i++ {
			_, err = io.WriteString(w, piece)
		}
		return err
	}))
	require.Equal(t, strings.Repeat(piece, 12), content(t, path))
}
