// Package safefile replaces a file only once its new content is complete.
package safefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"
)

// Write gives the file at path what fill writes. If fill fails or ctx is cancelled, an existing
// file stays as it was and no other is left behind. A symbolic link is followed and permissions are
// kept. Devices and pipes, such as /dev/null, are written in place.
func Write(ctx context.Context, path string, fill func(io.Writer) error) error {
	return describe(path, write(ctx, path, fill, false))
}

// WriteOver is [Write] for a file that cannot be made again, such as a command's input. The new content
// reaches the disk before it replaces the old, so that a power cut leaves one of the two.
func WriteOver(ctx context.Context, path string, fill func(io.Writer) error) error {
	return describe(path, write(ctx, path, fill, true))
}

// IsAtomic reports whether a [Write] that fails leaves nothing at path, as it does not for a device or a pipe.
func IsAtomic(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && isReplaced(path, info)
}

func isReplaced(path string, info fs.FileInfo) bool {
	return info.Mode().IsRegular() && !IsDescriptor(path)
}

// Same reports whether writing to one path would replace what the other holds, or is about to hold.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if !errors.Is(errA, fs.ErrNotExist) || !errors.Is(errB, fs.ErrNotExist) {
		return errA == nil && errB == nil && infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	dirA, nameA := filepath.Split(followLinks(a))
	dirB, nameB := filepath.Split(followLinks(b))
	infoA, errA = os.Stat(dirA + ".")
	infoB, errB = os.Stat(dirB + ".")
	return nameA == nameB && errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// WriteBytes is [Write] for content that is at hand.
func WriteBytes(ctx context.Context, path string, content []byte) error {
	return Write(ctx, path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Check reports what is sure to make [Write] fail, so that a command can say so before a long run.
func Check(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(path))
	} else if err == nil && info.IsDir() {
		err = errors.New("it is a folder")
	}
	return describe(path, err)
}

// describe names the user's file in an error, and not the temporary one.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func write(ctx context.Context, path string, fill func(io.Writer) error, sync bool) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old != nil {
		// Opening also refuses a read-only file, which a rename would replace.
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		if !isReplaced(path, old) {
			return fillAndClose(ctx, f, f, fill, false)
		}
		_ = f.Close() // nothing was written
	}
	path = followLinks(path)
	dir, _ := filepath.Split(path)
	name := dir + ".opt-" + strconv.FormatUint(rand.Uint64(), 36) + ".tmp"
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	discard := func() { _ = os.Remove(name) } // it is gone after a rename
	defer discard()
	defer context.AfterFunc(ctx, discard)() // the process may exit before fill returns
	var out io.Writer = temp
	if old != nil {
		_ = temp.Chmod(old.Mode().Perm()) // some file systems have no permissions
		out = &writeBehind{file: temp}
	}
	if err := fillAndClose(ctx, temp, out, fill, sync); err != nil {
		return err
	}
	return atomic.ReplaceFile(name, path)
}

// IsDescriptor reports whether path stands for a stream that is already open.
func IsDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" ||
		strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

// followLinks is like filepath.EvalSymlinks, but the target need not exist.
// The caller's Stat has ruled out a cycle.
func followLinks(path string) string {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target // not cleaned: ".." after a linked folder is for the system to resolve
		}
		path = target
	}
}

// fillAndClose fills f by way of out.
func fillAndClose(ctx context.Context, f *os.File, out io.Writer, fill func(io.Writer) error, sync bool) error {
	err := fill(cancellable{ctx, out})
	if err == nil && sync {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}
