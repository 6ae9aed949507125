package checkpoint

import (
	"sync/atomic"
	"time"
)

// A Pacer lets the library's own loops save as often as a small share of the running time
// pays for. Time that is not used stays in credit, so a slow objective has every value
// saved, even when several arrive at once.
type Pacer struct {
	began time.Time
	spent time.Duration // on saving
	due   atomic.Bool   // set by a timer, which spares a fast objective the clock
}

// savingShare is the inverse of the share of time that goes to saving.
const savingShare = 50

// credit is the running time that a pacer starts with, so that the first snapshot does not
// use up the saves of the first values.
const credit = 250 * time.Millisecond

// Start begins the running time, and forgets what saves have cost so far.
func (p *Pacer) Start() {
	p.began, p.spent = time.Now().Add(-credit), 0
	p.due.Store(true)
}

// IsDue reports whether a save has been paid for.
func (p *Pacer) IsDue() bool { return p.due.Load() }

// charge books a save that began at the given time.
func (p *Pacer) charge(began time.Time) {
	p.spent += time.Since(began)
	wait := savingShare*p.spent - time.Since(p.began)
	wasDue := p.due.Swap(wait <= 0)
	if wait > 0 && wasDue {
		time.AfterFunc(wait, func() { p.due.Store(true) })
	}
}
