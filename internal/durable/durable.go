// Package durable writes files so that a crash leaves the old contents or the new,
// never a mixture.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rogpeppe/go-internal/robustio"
)

// Resolve returns the absolute path of the file that path leads to, which need not exist.
// Replacing a link would leave its target stale.
func Resolve(path string) (string, error) {
	dir, name := filepath.Split(path)
	dir, err := filepath.EvalSymlinks(dir + ".")
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err // such as a loop of links
	}
	switch target, err := os.Readlink(path); {
	case err != nil:
		return absolute(path)
	case filepath.IsAbs(target):
		return Resolve(target)
	default:
		return Resolve(dir + string(filepath.Separator) + target)
	}
}

// absolute is filepath.Abs for a path that may begin with "..", from a working directory
// that was reached through a link.
func absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	here, err = filepath.EvalSymlinks(here)
	return filepath.Join(here, path), err
}

// A system holds the calls that some file systems refuse.
type system struct {
	chmod func(*os.File, fs.FileMode) error
	sync  func(*os.File) error
}

func local() system { return system{(*os.File).Chmod, (*os.File).Sync} }

// Replace replaces the file at path, and returns once the disk has the data.
func Replace(path string, data []byte) error { return local().replace(path, data) }

// Append adds to the file at path, and returns once the disk has the data. A failure or
// a crash may leave a part of them.
func Append(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return local().finish(f, data)
}

// replace goes through path+".tmp", a fixed name, so that crashes leave no litter.
func (s system) replace(path string, data []byte) error {
	temporary, mode := path+".tmp", fs.FileMode(0o666)
	old, missing := os.Stat(path)
	if missing == nil {
		mode = old.Mode().Perm()
	}
	if err := os.Remove(temporary); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if missing == nil {
		_ = s.chmod(f, mode) // only undoes the umask, so a refusal exposes nothing
	}
	err = s.finish(f, data)
	if err == nil {
		err = robustio.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the cause
		return err
	}
	// This makes the rename durable where folders can be flushed at all.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = s.sync(dir)
		_ = dir.Close()
	}
	return nil
}

// finish writes, flushes and closes a file.
func (s system) finish(f *os.File, data []byte) error {
	_, err := f.Write(data)
	if err == nil {
		err = s.sync(f)
		if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
			err = nil // this file system has nothing to flush
		}
	}
	return errors.Join(err, f.Close())
}
