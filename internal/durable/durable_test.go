package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	files, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != want || len(files) != 1 {
		t.Errorf("the file holds %q, want %q; the folder holds %v", got, want, files)
	}
}

func TestReplaceOnGrudgingFileSystems(t *testing.T) {
	refuseChmod := func(*os.File, fs.FileMode) error { return syscall.EPERM }
	failSync := func(err error) func(*os.File) error { return func(*os.File) error { return err } }
	for name, c := range map[string]struct {
		system
		want string
	}{
		"no chmod":      {system{refuseChmod, local().sync}, "new"},
		"no fsync":      {system{local().chmod, failSync(syscall.EINVAL)}, "new"},
		"not supported": {system{local().chmod, failSync(syscall.ENOSYS)}, "new"},
		"a full disk":   {system{local().chmod, failSync(syscall.ENOSPC)}, "old"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			must(t, os.WriteFile(path, []byte("old"), 0o600))
			err := c.replace(path, []byte("new"))
			if (err == nil) != (c.want == "new") {
				t.Errorf("got the error %v", err)
			}
			wantFile(t, path, c.want)
			info, err := os.Stat(path)
			must(t, err)
			if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("a private file now has the mode %v", info.Mode())
			}
		})
	}
}

func TestResolveFollowsLinksToAFileThatMayBeMissing(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(dir, "a", "b"), 0o700))
	for link, target := range map[string]string{"deep": "a/b", "a/b/up": "../file", "chain": "deep/up", "whole": dir + "/chain", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("no links here: ", err)
		}
	}
	t.Chdir(filepath.Join(dir, "deep"))
	for _, path := range []string{dir + "/a/file", dir + "/deep/up", dir + "/chain", dir + "/whole", dir + "/deep/../file", "up", "../file"} {
		if got, err := Resolve(path); got != filepath.Join(dir, "a", "file") {
			t.Errorf("%s leads to %s, %v", path, got, err)
		}
	}
	if got, err := Resolve(dir + "/loop"); err == nil {
		t.Errorf("a loop leads to %s", got)
	}
}

func TestLockAdmitsOneAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, Replace(path, nil))
	var all sync.WaitGroup
	for range 4 {
		all.Add(1)
		go func() {
			defer all.Done()
			for range 10 {
				unlock, err := Lock(path, time.Minute)
				if err != nil {
					t.Error(err)
					return
				}
				data, _ := os.ReadFile(path)
				runtime.Gosched()
				_ = os.WriteFile(path, append(data, 'x'), 0o600)
				unlock()
			}
		}()
	}
	all.Wait()
	if data, _ := os.ReadFile(path); len(data) != 40 {
		t.Errorf("%d of 40 writes were kept", len(data))
	}

	unlock, err := Lock(path, time.Minute)
	must(t, err)
	defer unlock()
	if _, err := Lock(path, time.Millisecond); !errors.Is(err, ErrLocked) {
		t.Errorf("a second lock gave %v", err)
	}
}
