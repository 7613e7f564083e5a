package memory

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReadAllStartsWhereTheFileStands(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	path, content := filepath.Join(t.TempDir(), "in.ll"), bytes.Repeat([]byte("abc"), largeInput)
	require.NoError(t, os.WriteFile(path, content, 0o666))
	for _, offset := range []int64{0, 1, int64(len(content)) - 2} {
		f, err := os.Open(path)
		require.NoError(t, err)
		_, err = f.Seek(offset, io.SeekStart)
		require.NoError(t, err)
		got, err := ReadAll(f, false)
		require.NoError(t, err)
		require.NoError(t, f.Close())
		require.True(t, bytes.Equal(content[offset:], got), offset)
	}
}

func TestFirstCollectionWaitsForWhatWasRead(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	t.Setenv("GOGC", "")
	const textSize, moduleSize = 4 << 20, 64 << 20
	var before, after runtime.MemStats
	parsed := Tune(textSize, false)
	runtime.ReadMemStats(&before)
	module := make([]byte, moduleSize)
	parsed(false)
	runtime.ReadMemStats(&after)
	runtime.KeepAlive(module)
	require.Equal(t, before.NumGC, after.NumGC)
	require.InEpsilon(t, moduleSize*(100+firstGCPercent)/100, after.NextGC, 0.1)
}

func TestWhatWasReadOutlivesTheFile(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for _, count := range []int{1, 3 << 20} {
		path, content := filepath.Join(t.TempDir(), "in.ll"), bytes.Repeat([]byte("abc"), count)
		require.NoError(t, os.WriteFile(path, content, 0o666))
		f, err := os.Open(path)
		require.NoError(t, err)
		before, err := f.Stat()
		require.NoError(t, err)
		got, err := ReadAll(f, false)
		require.NoError(t, err)

		require.NoError(t, os.WriteFile(path, []byte("other"), 0o666))
		require.True(t, bytes.Equal(content, got))
		_, err = f.Seek(0, io.SeekStart)
		require.NoError(t, err)
		_, err = readRegular(f, before)
		require.ErrorIs(t, err, errChanged)
		require.NoError(t, f.Close())
	}
}
