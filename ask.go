package cmaes

import (
	"cmp"

	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
)

// This file is the way of an Ask, from top to bottom.

// A schedule decides when evaluations are requested, and when their values are learned from:
// in rounds (this file and tell.go), or as a stream (async.go).
type schedule interface {
	// fill makes the requests for a batch.
	fill()
	// next returns a request that lacks a value and is not taken, or nil if there is none now.
	next(taken func(*ledger.Request) bool) *ledger.Request
	// step follows new values, and reports whether the search has moved on.
	step() (stepped bool)
	// withdraw takes back the batch.
	withdraw()
}

// rounds is the schedule that waits for all values of a round before it plans the next.
type rounds struct{ *optimizer }

// Ask returns the points that need values now. They are the caller's to keep
// or overwrite. Their number varies: the first batch begins with x0, and the
// last may be cut short by the budget. Under [WithAsync] it is that of the workers.
//
// Until the batch is complete, Ask returns the same points again. After
// [Optimizer.Done] it goes on giving points, unless the budget is spent.
func (o *Optimizer) Ask() [][]float64 {
	if o.optimizer == nil {
		return nil
	}
	opened := o.openBatch()
	for i := range o.ledger.Size() {
		o.handOut(o.ledger.At(i))
	}
	if opened {
		_ = o.save() // the telling call tries again, and reports a failure
	}
	return o.points()
}

// points returns those of the batch.
func (o *optimizer) points() [][]float64 {
	n, size := len(o.space.X0), o.ledger.Size()
	points, slab := make([][]float64, size), make([]float64, size*n)
	for i := range points {
		points[i] = slab[i*n : (i+1)*n : (i+1)*n]
	}
	o.ledger.PresentBatch(slab, n, 0, size)
	return points
}

// openBatch makes sure that a batch is out, if the budget allows. It reports whether that
// is a new one.
func (o *optimizer) openBatch() (opened bool) {
	o.keepToBudget() // late reports may have spent what the one that is out needs
	if o.ledger.Size() > 0 || o.ledger.Remaining() <= 0 {
		return false
	}
	o.schedule.fill()
	o.ledger.OpenBatch()
	o.outdate()
	return true
}

// keepToBudget takes back a batch that the budget no longer covers.
func (o *optimizer) keepToBudget() {
	if o.ledger.Waiting() > max(0, o.ledger.Remaining()) {
		o.schedule.withdraw()
	}
}

func (r rounds) fill() {
	r.skipKnown()
	if r.ledger.IsComplete() {
		r.planRound()
	}
}

// skipKnown takes the steps for which a grid's values are all remembered, until one needs a
// call or the search is done.
func (o *optimizer) skipKnown() {
	for l := o.ledger; l.Remembers() && l.IsComplete() && !o.done(); {
		o.planRound()
		o.outdate()
		l.RecallRound()
		if l.IsComplete() {
			o.closeRound()
			o.checkClock()
		}
	}
}

// planRound requests the evaluations that are needed next: those that a source wants
// between generations, or samples.
func (o *optimizer) planRound() {
	o.requestRound()
	if o.config.CommonSeeds {
		o.seedRound()
	}
}

func (o *optimizer) requestRound() {
	if o.sampled {
		o.requestSamples(nil)
		return
	}
	o.relaunch()
	source, p := o.proposal()
	if p != nil {
		o.ledger.Begin(source, p.Reach, p.Partial)
		o.ledger.RequestPoints(p.Points)
		if p.Check {
			o.ledger.AllowCheck(&o.ledger.Round.Requests[0])
		}
		return
	}
	o.draw()
	o.join()
	o.sampled = true
	o.requestSamples(o.strategy.Extra)
}

// relaunch replaces a run that is over, if another is to follow.
func (o *optimizer) relaunch() {
	if !o.isRunOver() {
		return
	}
	if next := o.successor(); next != nil {
		from := next.Next(&o.view, o.rng)
		o.course.Restarts += num.Count(from.Restart)
		o.ledger.Best.Explored = true
		o.launch(from, o.strategy.model)
	}
}

// proposal returns the round of the first source that wants one, or nil.
func (o *optimizer) proposal() (name string, _ *part.Proposal) {
	o.view.Queued = len(o.queue.Points)
	for _, source := range o.sources {
		o.view.IsLast = o.monitor.HasEnded() && o.successor() == nil
		p := source.Propose(&o.view, o.rng)
		if p == nil {
			continue
		}
		o.follow(p.Advice)
		if len(p.Points) > 0 || p.Alone {
			p.Points, p.Reach = o.repaired(p.Points), cmp.Or(p.Reach, o.strategy.Widest)
			return source.Name(), p
		}
	}
	return "", nil
}

// repaired returns a source's points within the linear constraints, of which it need not know.
func (o *optimizer) repaired(points [][]float64) [][]float64 {
	if !o.config.HasLinear() {
		return points
	}
	repaired := make([][]float64, len(points))
	for i, x := range points {
		repaired[i] = o.space.Repaired(x)
	}
	return repaired
}

// draw draws a population, which the guides may adjust.
func (o *optimizer) draw() {
	o.strategy.sample(o.rng)
	for _, guide := range o.guides {
		guide.Adjust(&o.view, &o.strategy.Samples, o.rng)
	}
}

// join lets the parts add their points to it.
func (o *optimizer) join() {
	s := o.strategy
	for _, joiner := range o.joiners {
		given, extra := joiner.Join(&o.view)
		if len(given)+len(extra) > 0 {
			s.Given, s.Extra = append(s.Given, given...), append(s.Extra, extra...)
		}
	}
}

// requestSamples makes a round of the extra points, and of the samples that are selected.
func (o *optimizer) requestSamples(extra [][]float64) {
	rows := o.selectRows()
	o.ledger.Begin("", o.strategy.Widest, false)
	o.ledger.RequestPoints(extra)
	o.ledger.RequestRows(rows)
}

// selectRows returns the samples that the rankers select among those without a value.
func (o *optimizer) selectRows() []int {
	outcomes, count := o.strategy.Outcomes, 0
	rows := o.rows[:len(outcomes)]
	for row := range outcomes {
		rows[count] = row
		count += num.Count(!outcomes[row].Evaluated)
	}
	rows = rows[:count]
	for _, ranker := range o.rankers {
		rows = ranker.Select(&o.view, rows)
	}
	return rows
}

// Pending returns the indices of the batch's points that still lack a value.
func (o *Optimizer) Pending() []int {
	if o.optimizer == nil {
		return nil
	}
	var pending []int
	for i := range o.ledger.Size() {
		if !o.ledger.At(i).Told {
			pending = append(pending, i)
		}
	}
	return pending
}

// Inject adds points that may be good to the next generation that is sampled,
// in place of random ones; if they are more than half a generation, the rest
// follow in later ones. They are moved to the nearest grid point, and into
// the linear constraints, and evaluated like any others. If one beats all that
// the run has seen and is out of its reach, the search moves there.
//
// A search that has converged or stalled is not done until it has tried them.
func (o *Optimizer) Inject(points ...[]float64) error {
	if o.optimizer == nil {
		return errZeroOptimizer
	}
	if err := o.config.CheckPoints("points", points); err != nil {
		return err
	}
	for _, x := range points {
		// Known points spend no budget, so they could keep a run from ever ending.
		if !o.monitor.HasEnded() || !o.ledger.Knows(x) {
			o.queue.Add(&o.view, x)
		}
	}
	if !o.done() {
		o.session.finished, o.session.concluded = false, false
	}
	o.outdate()
	if o.session.driving {
		return nil
	}
	return o.save()
}
