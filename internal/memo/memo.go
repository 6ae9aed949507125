// Package memo remembers the values at the points of a grid, so that an objective without
// noise is not paid for twice.
package memo

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// State is the state of a memo.
type State struct {
	Entries []Entry // oldest first
	Hits    int     // the evaluations that it has spared
}

// An Entry is what an evaluation gave.
type Entry struct {
	Key         Key
	Value       float64
	Constraints []float64
	Infeasible  bool
	Erred       bool // it ended in an error, for the first time
}

// A Key stands for a point.
type Key string

// KeyOf returns the key of x. Round numbers end in zero bytes, which it leaves out, after a
// byte that counts the others.
func KeyOf(x []float64) Key {
	const most = 1 + 8 // bytes for a number
	var local [32 * most]byte
	key, end := local[:], 0
	if most*len(x) > len(key) {
		key = make([]byte, most*len(x))
	}
	for _, value := range x {
		word := math.Float64bits(value + 0)
		kept := 8 - bits.TrailingZeros64(word)/8
		key[end] = byte(kept)
		binary.BigEndian.PutUint64(key[end+1:], word)
		end += 1 + kept
	}
	return Key(key[:end])
}

// A Memo finds entries by their keys.
type Memo struct {
	*State
	index map[Key]int
	bytes int
}

// mostBytes is the size at which a memo forgets its older half: some 400,000 points of
// ten variables, which no expensive objective reaches.
const mostBytes = 32 << 20

// New returns a memo that keeps its entries in state.
func New(state *State) *Memo {
	m := &Memo{State: state}
	m.reindex()
	return m
}

func (m *Memo) reindex() {
	m.index, m.bytes = make(map[Key]int, len(m.Entries)), 0
	for i := range m.Entries {
		m.index[m.Entries[i].Key] = i
		m.bytes += m.Entries[i].size()
	}
}

func (e *Entry) size() int { return 56 + len(e.Key) + 8*len(e.Constraints) }

// Add remembers an evaluation. An error may have been an accident, so its point gets one
// more try; and no error replaces a value.
func (m *Memo) Add(e Entry) {
	if i, seen := m.index[e.Key]; seen {
		if m.Entries[i].Erred {
			e.Erred = false
			m.bytes += e.size() - m.Entries[i].size()
			m.Entries[i] = e
		}
		return
	}
	m.index[e.Key], m.Entries, m.bytes = len(m.Entries), append(m.Entries, e), m.bytes+e.size()
	if m.bytes > mostBytes {
		m.Entries = slices.Delete(m.Entries, 0, len(m.Entries)/2)
		m.reindex()
	}
}

// Find returns the entry that would spare an evaluation, or nil.
func (m *Memo) Find(key Key) *Entry {
	i, seen := m.index[key]
	if !seen || m.Entries[i].Erred {
		return nil
	}
	return &m.Entries[i]
}

// Recall is Find for an evaluation that is spared.
func (m *Memo) Recall(key Key) *Entry {
	e := m.Find(key)
	if e != nil {
		m.Hits++
	}
	return e
}

// IsWornOut reports whether a search of so many evaluations has long met little but points
// that it knows. It would never spend its budget.
func (s *State) IsWornOut(evaluations int) bool {
	return s.Hits > min(1000*(evaluations+5), 100_000+100*evaluations)
}
