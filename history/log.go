package history

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/durable"
)

// syncInterval spares a cheap objective a wait for the disk at each row. Only the
// system's crash, not the program's, can lose a row that has not been synced.
const syncInterval = time.Second

// A Log writes each evaluation to a CSV file as it arrives. Pass its [Log.Record] to
// [cmaes.WithRecord], and check the error of [Log.Close]. It is safe for concurrent use.
//
// The columns are id; x0_NAME, x1_NAME and so on, with the names of [cmaes.WithNames]; value;
// value_1 and so on for further objectives, and constraint_0 and so on, once there are such values;
// seconds; error; and status, which is ok, infeasible or failed. Numbers are exact, and a choice of
// package tune is followed by its label, as in "1 (adam)". Names, labels and errors take one line,
// and stay text in a spreadsheet as in [Recorder.WriteCSV].
type Log struct {
	path string

	mu      sync.Mutex
	table   *table // the file's layout, without its rows; nil before the first evaluation
	size    int64  // of the file as it was left
	synced  time.Time
	waiting []cmaes.Evaluation // not yet written
	err     error              // why they are not
}

// OpenLog creates a log, or goes on at the end of one, as after a resume; the file may then be in
// any form that [ReadLog] reads. A file that is no log is refused with [ErrFormat]. That it is one
// of other variables or names shows at the first evaluation, in [Log.Err]. Either is left as it is.
func OpenLog(path string) (*Log, error) {
	path, err := durable.Resolve(path)
	if err != nil {
		return nil, fmt.Errorf("history: %w", err)
	}
	l := &Log{path: path}
	_, err = ReadLog(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = durable.Replace(path, nil)
	case err != nil:
		return nil, err
	}
	if err == nil {
		err = l.sync() // a file that cannot be written is refused before any call is paid for
	}
	if err != nil {
		return nil, l.explain(err)
	}
	return l, nil
}

// Record writes a row. If it cannot, [Log.Err] says why, and the row is kept for the
// next Record or [Log.Close] to write. A last line that a crash has torn is removed first.
func (l *Log) Record(e cmaes.Evaluation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = append(l.waiting, detached(e))
	l.err = l.explain(l.flush(syncInterval))
}

// Err returns why some evaluations are not in the file, or nil if all are. An observer can stop
// the search for it.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Close writes any rows that are waiting, waits for the disk, and returns [Log.Err].
// After an error it may be called again.
func (l *Log) Close() error {
	l.mu.Lock()
	l.err = l.explain(l.flush(0))
	l.mu.Unlock()
	return l.Err()
}

func (l *Log) explain(err error) error {
	if err == nil || errors.Is(err, ErrFormat) {
		return err
	}
	return fmt.Errorf("history: writing the log: %w", err)
}

// flush writes the waiting rows, and syncs unless it has within the interval.
func (l *Log) flush(interval time.Duration) error {
	for len(l.waiting) > 0 {
		if err := l.write(l.waiting[0]); err != nil {
			return err
		}
		l.waiting = l.waiting[1:]
	}
	if time.Since(l.synced) < interval {
		return nil
	}
	return l.sync()
}

func (l *Log) sync() error {
	l.synced = time.Now()
	return durable.Append(l.path, nil)
}

// write opens the file anew, for an editor may have replaced it. Another size shows
// that, and also a write that failed part-way.
func (l *Log) write(e cmaes.Evaluation) error {
	info, err := os.Stat(l.path)
	if err != nil || info.Size() != l.size || !l.hasColumnsFor(e) {
		if err := l.load(e); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	line := l.table.line(l.table.encode(e))
	_, err = f.Write(line)
	l.size += int64(len(line))
	return errors.Join(err, f.Close())
}

func (l *Log) hasColumnsFor(e cmaes.Evaluation) bool {
	if l.table == nil {
		return false
	}
	_, lacks := l.table.lacking(e)
	return !lacks && len(e.X) == l.table.variables
}

// load makes the file ready for an evaluation's row. If that changes it, a crash leaves the
// old file or the new.
func (l *Log) load(e cmaes.Evaluation) error {
	data, err := os.ReadFile(l.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	t, err := adopt(data, e)
	if err != nil {
		return formatError(l.path, err)
	}
	text := t.text()
	if !bytes.Equal(text, data) {
		if err := durable.Replace(l.path, text); err != nil {
			return err
		}
	}
	t.rows = nil
	l.table, l.size = t, int64(len(text))
	return nil
}

// adopt returns the table in data with the columns that an evaluation needs, if it is a log of
// the same variables.
func adopt(data []byte, e cmaes.Evaluation) (*table, error) {
	header := newHeader(len(e.X), e.Names)
	if isBlank(data) {
		data = (&table{separator: ','}).line(header)
	}
	t, _, err := parseLog(data)
	if err != nil {
		return nil, err
	}
	if t.variables == len(e.X) {
		t.addNames(header)
	}
	// A variable without a name may have any in the file.
	lacks := func(title string) bool {
		return !t.has(title) && !slices.ContainsFunc(t.header, func(found string) bool { return plainTitle(found) == plainTitle(title) })
	}
	if t.variables != len(e.X) || slices.ContainsFunc(header, lacks) {
		return nil, fmt.Errorf("it has the columns %q, but this search has %q", t.header, header)
	}
	for s, lacks := t.lacking(e); lacks && err == nil; s, lacks = t.lacking(e) {
		err = t.extend(s)
	}
	return t, err
}
