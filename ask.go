package cmaes

import (
	"github.com/cmaes/cmaes/internal/num"
)

// This file is the way of an Ask, from top to bottom.

// Ask returns the points that need values now. They are the caller's to keep
// or overwrite. Their number varies: the first batch begins with x0, and the
// last may be cut short by the budget.
//
// Until the batch is complete, Ask returns the same points again. After
// [Optimizer.Done] it goes on giving points, unless the budget is spent.
func (o *Optimizer) Ask() [][]float64 {
	if o.optimizer == nil {
		return nil
	}
	opened := o.openBatch()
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
		o.ledger.Point(points[i], o.ledger.At(i))
	}
	return points
}

// openBatch makes sure that a batch is out, if the budget allows. It reports whether that
// is a new one.
func (o *optimizer) openBatch() (opened bool) {
	if o.ledger.Size() > 0 || o.ledger.Remaining() <= 0 {
		return false
	}
	if o.ledger.IsComplete() {
		o.planRound()
	}
	o.ledger.OpenBatch()
	o.outdate()
	return true
}

// planRound requests the evaluations that are needed next: those that a source wants
// between generations, or samples.
func (o *optimizer) planRound() {
	if o.sampled {
		o.requestSamples(nil)
		return
	}
	o.relaunch()
	proposed := o.requestProposal()
	if !proposed {
		o.sampleGeneration()
		o.requestSamples(o.strategy.Extra)
	}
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

// requestProposal gives the round to the first source that wants one, if any does.
func (o *optimizer) requestProposal() (proposed bool) {
	o.view.Queued = len(o.queue.Points)
	for _, source := range o.sources {
		o.view.IsLast = o.monitor.HasEnded() && o.successor() == nil
		p := source.Propose(&o.view, o.rng)
		if p == nil {
			continue
		}
		o.follow(p.Advice)
		if len(p.Points) > 0 {
			o.ledger.Begin(source.Name(), p.ReachOr(o.strategy.Widest), p.Partial)
			o.ledger.RequestPoints(o.repaired(p.Points))
			return true
		}
	}
	return false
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

// sampleGeneration draws a population, which the parts may adjust and add to.
func (o *optimizer) sampleGeneration() {
	s := o.strategy
	s.sample(o.rng)
	o.sampled = true
	for _, guide := range o.guides {
		guide.Adjust(&o.view, &s.Samples)
	}
	for _, source := range o.sources {
		given, extra := source.Join(&o.view)
		if len(given)+len(extra) > 0 {
			s.Given, s.Extra = append(s.Given, given...), append(s.Extra, extra...)
		}
	}
}

// requestSamples makes a round of the extra points, and of the samples that the rankers
// select among those without a value.
func (o *optimizer) requestSamples(extra [][]float64) {
	rows, outcomes := o.rows[:0], o.strategy.Outcomes
	for row := range outcomes {
		if !outcomes[row].Evaluated {
			rows = append(rows, row)
		}
	}
	for _, ranker := range o.rankers {
		rows = ranker.Select(&o.view, rows)
	}
	o.ledger.Begin("", o.strategy.Widest, false)
	o.ledger.RequestPoints(extra)
	o.ledger.RequestRows(rows)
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
		o.queue.Add(&o.view, x)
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
