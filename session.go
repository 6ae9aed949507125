package cmaes

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cmaes/cmaes/internal/checkpoint"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/progress"
	"github.com/cmaes/cmaes/internal/workers"
)

// A session is the state that belongs to this process's use of an optimizer. It
// is not part of a checkpoint.
type session struct {
	deadline  time.Time
	driving   bool  // one of the library's loops is at work
	streaming bool  // and may have calls under way though the search is done
	cause     error // of the first evaluation that failed with one
	halt      Stop  // why the caller's side stopped the search, or Running
	err       error // the error that goes with halt
	unsaved   error // why the latest save failed

	resumed   bool // the search came from a checkpoint file
	finished  bool // and had already ended there
	concluded bool // the present end has been reported and saved

	noting    bool              // there is a checkpoint file, a record to keep, or a listener
	firstID   int               // of the requests made in this process
	handedOut map[int]time.Time // by ID, if there are records to keep

	saver     *checkpoint.Saver
	progress  *progress.Table
	observers []func(Generation) bool
	costs     []float64 // scratch for them
}

// begin clears an earlier interruption and starts the clock.
func (s *session) begin(c *config) {
	s.halt, s.err, s.concluded = Running, nil, false
	if c.TimeLimit.Set {
		s.deadline = time.Now().Add(c.TimeLimit.Value)
	}
}

// checkClock follows a step, and ends the search if its time is up.
func (o *optimizer) checkClock() {
	if s := &o.session; o.config.TimeLimit.Set && !o.done() && time.Now().After(s.deadline) {
		s.halt, s.err = StopTimeLimit, ErrTimeLimit
	}
}

// interrupt records why a loop was left before the search had ended.
func (s *session) interrupt(ctx context.Context, err error) {
	switch cause := context.Cause(ctx); {
	case s.halt != Running:
	case errors.Is(err, ErrNotSaved):
		s.halt, s.err = StopCheckpointError, err
	case cause == nil:
		s.halt, s.err = StopObjectiveError, err
	case cause == ErrTimeLimit: //nolint:errorlint // Only this very cause is ours.
		s.halt, s.err = StopTimeLimit, cause
	case cause == ctx.Err(): //nolint:errorlint // The cause says nothing more.
		s.halt, s.err = StopCancelled, fmt.Errorf("cmaes: %w", cause)
	default:
		s.halt, s.err = StopCancelled, fmt.Errorf("cmaes: %w: %w", ctx.Err(), cause)
	}
}

// isPaused reports whether only one call of Run was cut short, so that an
// ask/tell loop may go on.
func (s *session) isPaused() bool {
	return s.halt == StopCancelled || s.halt == StopObjectiveError || s.halt == StopCheckpointError
}

// resume follows a telling call, with which the search goes on.
func (s *session) resume() {
	s.finished = false
	if s.isPaused() {
		s.halt, s.err, s.concluded = Running, nil, false
	}
}

// failure returns the error of an interruption or a failed save, or nil.
func (s *session) failure() error {
	if s.unsaved == nil || s.halt == StopCheckpointError {
		return s.err
	}
	return errors.Join(s.err, s.unsaved)
}

// attach readies an optimizer for this process: a new one, or one restored from origin.
// The search in a checkpoint file takes its place, unless that is behind it.
func (o *optimizer) attach(origin []byte) (_ *Optimizer, err error) {
	c := o.config
	if c.checkpoint != nil {
		o, err = o.openCheckpoint(*c.checkpoint, origin)
	}
	if err != nil {
		return nil, err
	}
	s := &o.session
	s.begin(c)
	s.observers, s.firstID = c.observers, o.ledger.NextID
	s.noting = s.saver != nil || len(c.records) > 0 || len(o.listeners) > 0
	c.Parts = o.parts
	if len(c.records) > 0 {
		s.handedOut = map[int]time.Time{}
	}
	if c.progress != nil {
		s.progress = progress.New(*c.progress, progress.Columns{Front: c.Front, Restarts: c.Restarts.Set, Budget: c.Budget.Value}, o.ledger.Evaluations)
		if s.resumed {
			s.progress.Say("resumed from %s after %d evaluations", *c.checkpoint, o.ledger.Evaluations)
		}
	}
	return &Optimizer{o}, nil
}

// drive runs work, the loop behind a Run method, within the limits of the session.
func (o *Optimizer) drive(ctx context.Context, crew *workers.Crew, told bool, work func(context.Context) error) (Result, error) {
	if ctx == nil {
		return noResult, fault.Invalid("the context is nil")
	}
	if err := o.config.checkTelling(told); err != nil {
		return noResult, err
	}
	s := &o.session
	s.begin(o.config)
	if s.saver != nil && !s.finished {
		if err := s.saver.Hold(); err != nil {
			s.interrupt(ctx, err)
			return o.Result(), o.Err()
		}
		defer s.saver.Release()
		s.saver.Start()
	}
	if limit := o.config.TimeLimit; limit.Set {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, s.deadline, ErrTimeLimit)
		defer cancel()
		crew.Deadline = s.deadline.Add(workers.Grace(limit.Value))
	}
	o.supervise(ctx, crew, work)
	return o.Result(), o.Err()
}

func (o *optimizer) supervise(ctx context.Context, crew *workers.Crew, work func(context.Context) error) {
	s := &o.session
	s.driving, s.streaming = true, crew.Streaming
	// Whatever ends the work, a panic included, what was paid for is kept.
	defer o.pause()
	if s.progress != nil {
		defer s.progress.KeepAlive()()
	}
	err := crew.Supervise(ctx, work)
	// A stream that is done loses nothing of note with the calls that it leaves.
	leftOver := s.streaming && o.done() && (ctx.Err() != nil || errors.Is(err, workers.ErrGivenUp))
	if err != nil && !leftOver && !errors.Is(err, errEnough) {
		s.interrupt(ctx, err)
	}
}

// pause leaves the optimizer ready to go on, and reports and saves where it is.
func (o *optimizer) pause() {
	if o.session.streaming || o.ledger.Size() > 0 {
		o.schedule.step() // a deadline or a panic may have come between a value and its step
	}
	o.session.driving, o.session.streaming = false, false
	o.keepToBudget()
	if !o.session.concluded {
		_ = o.conclude() // the session keeps the error
	}
}

// conclude saves and reports a search that has ended or paused.
func (o *optimizer) conclude() (err error) {
	s := &o.session
	s.concluded = true
	if !s.finished {
		o.outdate()
		err = o.save()
	}
	if s.progress != nil {
		o.printEnd(s.progress)
	}
	return err
}

// note passes on a call that has been booked, to the caller's records and the next save.
func (o *optimizer) note(q *ledger.Request, call *workers.Call) {
	s := &o.session
	o.hear(q, &call.Reading)
	if len(o.config.records) > 0 {
		o.announce(q, call)
	}
	if call.Err != nil && q.Told && o.ledger.Cause == "" {
		s.cause, o.ledger.Cause = call.Err, call.Err.Error()
		o.outdate()
	}
	switch {
	case s.saver == nil:
	case q.Told:
		s.saver.Note(checkpoint.Value{ID: q.ID, Value: q.Value, Erred: q.Erred, Reading: call.Reading})
	default:
		s.saver.Outdate()
	}
}

// hear passes a call that has been booked to the listeners.
func (o *optimizer) hear(q *ledger.Request, reading *ledger.Reading) {
	if !q.Told {
		return
	}
	for _, listener := range o.listeners {
		x := make([]float64, len(o.space.X0))
		o.ledger.Point(x, q)
		o.heard = *reading // lent in its place, or every call would move to the heap
		listener.Hear(&o.view, x, q, &o.heard)
		*reading = o.heard
	}
}

// outdate notes a change that only a snapshot can save.
func (o *optimizer) outdate() {
	if o.session.saver != nil {
		o.session.saver.Outdate()
	}
}

// save brings the checkpoint file up to date, if there is one.
func (o *optimizer) save() error {
	s := &o.session
	if s.saver == nil {
		return nil
	}
	s.unsaved = s.saver.Save(o.snapshot)
	return s.unsaved
}

// saveIfDue is save for the library's own loops, which always save at their end.
func (o *optimizer) saveIfDue() error {
	if s := o.session.saver; s == nil || !s.IsDue() {
		return nil
	}
	return o.save()
}
