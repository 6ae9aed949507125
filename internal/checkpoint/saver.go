package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/cmaes/cmaes/internal/durable"
)

// A Saver writes a search to its file as often as a small share of the running time pays
// for. Time that is not used stays in credit, so a slow objective has every value saved,
// even when several arrive at once.
type Saver struct {
	path  string
	began time.Time
	spent time.Duration // on saving
	due   atomic.Bool   // set by a timer, which spares a fast objective the clock
}

// savingShare is the inverse of the share of time that goes to saving.
const savingShare = 50

// Open returns a saver for path, and the file's contents, which are nil if it is missing.
func Open(path string) (*Saver, []byte, error) {
	// The program may change its directory later.
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, nil, fmt.Errorf("cmaes: checkpoint: %w", err)
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("cmaes: reading the checkpoint: %w", err)
	}
	return &Saver{path: path}, data, nil
}

// Path returns the file's absolute path.
func (s *Saver) Path() string { return s.path }

// StartClock begins the running time, and forgets what saves have cost so far.
func (s *Saver) StartClock() {
	s.began, s.spent = time.Now(), 0
	s.due.Store(true)
}

// IsDue reports whether a save has been paid for.
func (s *Saver) IsDue() bool { return s.due.Load() }

// Save replaces the file by what marshal returns.
func (s *Saver) Save(marshal func() ([]byte, error)) error {
	began := time.Now()
	data, err := marshal()
	if err == nil {
		err = durable.WriteFile(s.path, data)
	}
	if err != nil {
		return fmt.Errorf("cmaes: saving the checkpoint: %w", err)
	}
	s.spent += time.Since(began)
	wait := savingShare*s.spent - time.Since(s.began)
	wasDue := s.due.Swap(wait <= 0)
	if wait > 0 && wasDue {
		time.AfterFunc(wait, func() { s.due.Store(true) })
	}
	return nil
}
