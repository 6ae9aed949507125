package durable

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// ErrLocked means that someone else holds a lock.
var ErrLocked = errors.New("the file is locked")

// Lock keeps others who call it away from path, until unlock is called or the process
// ends. It waits for the present holder as long as patience. On a file system without
// locks it succeeds at once.
func Lock(path string, patience time.Duration) (unlock func(), err error) {
	type outcome struct {
		unlock func()
		err    error
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// The system's call cannot be interrupted, so it is left behind if it takes too long.
	done := make(chan outcome)
	go func() {
		unlock, err := acquire(ctx, path+".lock")
		select {
		case done <- outcome{unlock, err}:
		case <-ctx.Done():
			unlock()
		}
	}()
	select {
	case o := <-done:
		return o.unlock, o.err
	case <-ctx.Done():
		return nil, ErrLocked
	}
}

// acquire locks a file that exists only while it is held. Once ctx is done it makes no new one.
func acquire(ctx context.Context, path string) (unlock func(), err error) {
	for ctx.Err() == nil {
		f, err := lockedfile.Edit(path)
		if refusal := new(fs.PathError); errors.As(err, &refusal) && refusal.Op != "open" {
			return func() { _ = os.Remove(path) }, nil
		}
		if err != nil {
			return func() {}, err
		}
		held, _ := f.Stat()
		named, err := os.Stat(path)
		if err == nil && os.SameFile(held, named) {
			return func() {
				_ = os.Remove(path) // Windows refuses, which leaves an empty file
				_ = f.Close()
			}, nil
		}
		_ = f.Close() // the holder before has removed it
	}
	return func() {}, ErrLocked
}
