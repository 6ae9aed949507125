package cmaes

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cmaes/cmaes/internal/checkpoint"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/workers"
)

// A Trial is a point that needs a value.
type Trial struct {
	ID int // never used twice in a search, and the same after a restore
	X  []float64

	Seed uint64 // for the simulation under [WithCommonSeeds], and otherwise zero
}

// Next hands out one point, whose value goes to [Optimizer.Report]. It returns false if
// the search is done, or needs reports first: for the rest of a batch or the budget, or
// under [WithAsync] because each worker has a trial. Without [WithWorkers] that takes 1000 trials.
func (o *Optimizer) Next() (trial Trial, ok bool) {
	if o.Done() {
		return Trial{}, false
	}
	q := o.schedule.next(func(q *ledger.Request) bool { return q.Out })
	if q != nil {
		o.handOut(q)
		trial = o.trial(q)
	}
	_ = o.concludeIfDone(o.save) // the telling call tries again, and reports a failure
	return trial, q != nil
}

func (r rounds) next(taken func(*ledger.Request) bool) *ledger.Request {
	l := r.ledger
	r.openBatch()
	// Those before the latest to go out are taken too, unless a Run has been in between.
	for i := range l.Size() {
		r.cursor = (r.cursor + min(i, 1)) % l.Size()
		if q := l.At(r.cursor); !q.Told && !taken(q) {
			return q
		}
	}
	return nil
}

// handOut notes that the caller has a request's point.
func (o *optimizer) handOut(q *ledger.Request) {
	if o.session.noting && !q.Out && !q.Told {
		o.session.noteOut(q.ID)
	}
	q.Out = true
}

func (s *session) noteOut(id int) {
	if s.saver != nil {
		s.saver.Note(checkpoint.Value{ID: id, Out: true})
	}
	s.startClock(id)
}

func (o *optimizer) trial(q *ledger.Request) Trial {
	t := Trial{ID: q.ID, X: make([]float64, len(o.space.X0)), Seed: q.Seed}
	o.ledger.Present(t.X, q)
	return t
}

// Trials returns those that [Optimizer.Next] or [Optimizer.Ask] has handed out, in this
// process or before a restore, and that still lack a value. Next does not give them again:
// report them, with new evaluations if need be. [Optimizer.Run] evaluates them by itself.
func (o *Optimizer) Trials() (trials []Trial) {
	if o.optimizer == nil {
		return nil
	}
	for i := range o.ledger.Round.Requests {
		if q := &o.ledger.Round.Requests[i]; q.Out && !q.Told {
			trials = append(trials, o.trial(q))
		}
	}
	return trials
}

// Report takes the value of a trial, in any order and at any later time. NaN marks a failed
// evaluation. Under [WithToldConstraints] the constraint values follow, unless it failed.
//
// An ID that is unknown, or has its value, gives [ErrNotAsked]. After an error nothing has
// changed, except that with [ErrNotSaved] the value has been taken.
func (o *Optimizer) Report(id int, value float64, constraints ...float64) error {
	_, err := o.findTrial(id)
	switch {
	case err != nil:
		return err
	case len(constraints) > 0 || !math.IsNaN(value):
		err = o.config.checkTelling(len(constraints) > 0)
	}
	if err == nil {
		err = o.record([]int{o.ledger.Place(id)}, []float64{value}, [][]float64{constraints})
	}
	if err != nil {
		return err
	}
	o.session.resume()
	return o.moveOn(o.save)
}

// ReportError is like [Optimizer.Report] for an evaluation that failed. The cause goes to
// [WithRecord], and into the search's error if no evaluation succeeds.
func (o *Optimizer) ReportError(id int, cause error) error {
	q, err := o.findTrial(id)
	if err != nil {
		return err
	}
	if cause == nil {
		return fault.Invalid("the cause is nil")
	}
	o.fail(q, cause)
	o.session.resume()
	return o.moveOn(o.save)
}

// fail books an evaluation that ended in an error.
func (o *optimizer) fail(q *ledger.Request, cause error) {
	o.ledger.Fail(q, o.config.IsConstrained())
	o.note(q, &workers.Call{Value: math.NaN(), Err: cause})
}

func (o *optimizer) findTrial(id int) (*ledger.Request, error) {
	if o == nil {
		return nil, errZeroOptimizer
	}
	q := o.ledger.Find(id)
	switch {
	case q != nil && q.Out:
		return q, nil
	case q != nil || id < 0 || id >= o.ledger.NextID:
		return nil, fault.New(ErrNotAsked, "no trial with the ID %d has been handed out", id)
	}
	return nil, fault.New(ErrNotAsked, "trial %d already has a value", id)
}

// Seed returns the seed for the point with which [Optimizer.Run] or [Optimizer.RunConstrained]
// has called the objective under [WithCommonSeeds]. ctx must be that call's. Otherwise it is zero.
func Seed(ctx context.Context) uint64 { return workers.SeedOf(ctx) }

// Seeds returns those for the points that [Optimizer.Ask] has returned, or that
// [Optimizer.RunBatch] is having evaluated. It is nil exactly without [WithCommonSeeds].
func (o *Optimizer) Seeds() (seeds []uint64) {
	if o.optimizer == nil || !o.config.CommonSeeds {
		return nil
	}
	seeds = []uint64{}
	for i := range o.ledger.Size() {
		if q := o.ledger.At(i); !q.Told || !o.session.driving {
			seeds = append(seeds, q.Seed)
		}
	}
	return seeds
}

// seedRound gives one seed to the samples and to the last extra point, which is the mean that
// they are compared with.
func (o *optimizer) seedRound() {
	r := &o.ledger.Round
	for i := range r.Requests {
		group := -1
		if r.Source == "" && (i+1 >= len(o.strategy.Extra) || r.Requests[i].Row != ledger.Outside) {
			group = o.course.Generations
		}
		o.seedRequest(&r.Requests[i], group)
	}
}

// seedRequest gives a request its seed: that of a group of points that are compared, or if the group is
// negative, one of its own.
func (o *optimizer) seedRequest(q *ledger.Request, group int) {
	stream := 2 * uint64(group)
	if group < 0 {
		stream = 2*uint64(q.ID) + 1
	}
	q.Seed = rand.NewPCG(o.seed, stream).Uint64()
}

// BatchID names the present point of this search, for a system that evaluates
// batches elsewhere and remembers their values. The name changes with every
// evaluation told. A search resumed from its checkpoint gives the same names again;
// no other search does, whatever its seed.
//
// The first call draws the search's identity. Each brings the checkpoint file up to date,
// if there is one, so that the name and its points outlive the process; only that can fail.
func (o *Optimizer) BatchID() (string, error) {
	if o.optimizer == nil {
		return "", errZeroOptimizer
	}
	if o.id == [2]uint64{} {
		o.id = [2]uint64{rand.Uint64(), rand.Uint64()}
		o.outdate()
	}
	if err := o.save(); err != nil {
		return "", err
	}
	return fmt.Sprintf("%016x%016x-%d", o.id[0], o.id[1], o.ledger.Evaluations), nil
}

// CallID is like [Optimizer.BatchID] for one call of the objective, by [Optimizer.Run] under
// [WithAsync]; ctx is that call's. BatchID must have been called before the Run. CallID is safe
// for concurrent use, and returns "" for any other context.
func (o *Optimizer) CallID(ctx context.Context) string {
	id, ok := workers.IDOf(ctx)
	if !ok || o.optimizer == nil {
		return ""
	}
	return fmt.Sprintf("%016x%016x-t%d", o.id[0], o.id[1], id)
}
