package workers

import (
	"context"
	"sync"
	"time"

	"github.com/cmaes/cmaes/internal/ledger"
)

// A Feed gives a stream its work.
type Feed struct {
	// Next returns a request that lacks a value and is not taken, or nil if there is none now.
	Next func(taken func(*ledger.Request) bool) (*ledger.Request, error)
	// Abandoned follows a request that has been given up after its errors.
	Abandoned func() error
	// IsDone reports whether the search could end without the calls under way.
	IsDone func() bool
}

type callKey struct{}

// A callContext is what context.WithValue would give, in one allocation.
type callContext struct {
	context.Context
	id int
}

func (c *callContext) Value(key any) any {
	if key == (callKey{}) {
		return c.id
	}
	return c.Context.Value(key)
}

// IDOf returns the request for which a stream called the objective with ctx.
func IDOf(ctx context.Context) (id int, ok bool) {
	id, ok = ctx.Value(callKey{}).(int)
	return id, ok
}

// A stream gives each free worker a point at once.
type stream struct {
	*Crew
	Feed
	changed sync.Cond
	calling map[int]bool // the IDs of the busy jobs, which Next asks about for every request
	stopped bool
	longest time.Duration // that a call took
}

// Stream evaluates what the feed gives, until that has nothing and no call is under way. The
// crew must be shared and streaming.
func (c *Crew) Stream(ctx context.Context, feed Feed) error {
	s := &stream{Crew: c, Feed: feed, calling: map[int]bool{}}
	s.changed.L = &c.Gate
	return c.together(ctx, c.Workers, s.work)
}

func (s *stream) work(ctx context.Context) error {
	// However one worker ends, the others must neither sleep on nor begin another call.
	defer s.changed.Broadcast()
	defer context.AfterFunc(ctx, s.stop)()
	isBusy := s.isBusy // bound once, for that allocates
	for !s.stopped && ctx.Err() == nil {
		q, err := s.Next(isBusy)
		switch {
		case err != nil:
		case q == nil && len(s.busy) == 0:
			return nil
		case q == nil:
			s.idle()
		case q.Errors == ledger.MostErrors:
			s.Ledger.Abandon(q, s.Constraints != nil)
			err = s.Abandoned()
		default:
			err = s.serveTimed(ctx, q)
		}
		if err != nil {
			s.windDown()
			return err
		}
	}
	s.windDown()
	return nil
}

// stop follows a cancellation, which no worker may be free to see.
func (s *stream) stop() {
	defer s.changed.Broadcast() // even if the gate is closed, lest idle workers be left behind
	s.Lock()
	defer s.Unlock()
	s.windDown()
}

// windDown begins no more calls.
func (s *stream) windDown() {
	s.stopped = true
	s.expectEnd()
}

func (s *stream) isBusy(q *ledger.Request) bool { return s.calling[q.ID] }

func (s *stream) serveTimed(ctx context.Context, q *ledger.Request) error {
	s.patience.Stop()
	s.changed.Signal() // there may be more
	id, began := q.ID, time.Now()
	s.calling[id] = true
	err := s.serve(&callContext{ctx, id}, q)
	delete(s.calling, id)
	s.longest = max(s.longest, time.Since(began))
	return err
}

// idle waits for a change. A search that cannot go on without a call, as on a grid where all
// else is known, waits for it however slow it is.
func (s *stream) idle() {
	if s.IsDone() || len(s.busy) >= s.Ledger.Remaining() {
		s.expectEnd()
	}
	s.changed.Wait()
}

// expectEnd limits the wait for the calls under way. They may still bring the best value, so
// they get far longer than any has needed, and only once enough have given a value to tell:
// failures are often quick.
func (s *stream) expectEnd() {
	if s.values >= 20*len(s.busy) {
		s.patience.Reset(time.Second + 10*s.longest)
	}
}
