package cmaes

import (
	"math"
	"slices"
	"time"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/stop"
)

// This file is the way of a Tell, from top to bottom.

// Tell takes the values of the points from [Optimizer.Ask], in the same order.
// NaN marks a failed evaluation. A point already reported through
// [Optimizer.TellOne] keeps its value.
//
// After an error nothing has changed, except that with [ErrNotSaved] the values have been taken.
func (o *Optimizer) Tell(values []float64) error { return o.tellAll(values, nil) }

// TellOne takes the value of point i of the batch. Points may be reported in
// any order, and the last one completes the batch.
func (o *Optimizer) TellOne(i int, value float64) error { return o.tellOne(i, value, nil) }

// TellConstrained is like [Optimizer.Tell] under [WithToldConstraints], with each
// point's constraint values beside its value. A point whose value is NaN may have none.
func (o *Optimizer) TellConstrained(values []float64, constraints [][]float64) error {
	if len(constraints) != len(values) {
		return fault.Invalid("constraints has length %d, but values has length %d", len(constraints), len(values))
	}
	return o.tellAll(values, constraints)
}

// TellOneConstrained is like [Optimizer.TellOne] under [WithToldConstraints].
func (o *Optimizer) TellOneConstrained(i int, value float64, constraints []float64) error {
	return o.tellOne(i, value, [][]float64{constraints})
}

func (o *optimizer) tellAll(values []float64, constraints [][]float64) error {
	switch {
	case o == nil || o.ledger.Size() == 0:
		return fault.New(ErrNotAsked, "Tell must follow an Ask that gave points")
	case len(values) != o.ledger.Size():
		return fault.Invalid("values has length %d, but the batch has %d points", len(values), o.ledger.Size())
	}
	return o.tell(0, values, constraints)
}

func (o *optimizer) tellOne(i int, value float64, constraints [][]float64) error {
	switch {
	case o == nil || o.ledger.Size() == 0:
		return fault.New(ErrNotAsked, "TellOne must follow an Ask that gave points")
	case i < 0 || i >= o.ledger.Size():
		return fault.Invalid("the index is %d, but the batch has %d points", i, o.ledger.Size())
	case o.ledger.At(i).Told:
		return fault.New(ErrNotAsked, "point %d already has a value", i)
	}
	return o.tell(i, []float64{value}, constraints)
}

// tell takes values for the batch's points from first on. constraints is nil unless
// they were told too.
func (o *optimizer) tell(first int, values []float64, constraints [][]float64) error {
	if err := o.config.checkTelling(constraints != nil); err != nil {
		return err
	}
	if err := o.record(first, values, constraints); err != nil {
		return err
	}
	o.session.resume()
	if o.ledger.Waiting() == 0 {
		return o.closeBatch(o.save)
	}
	return o.save()
}

// record books the values, except for points that have one. After an error nothing has changed.
func (o *optimizer) record(first int, values []float64, constraints [][]float64) error {
	var readings []ledger.Reading
	if o.config.IsConstrained() {
		readings = o.read(first, values, constraints)
		if err := o.ledger.Admit(readings...); err != nil {
			return err
		}
	}
	for k, value := range values {
		if o.ledger.At(first + k).Told {
			continue
		}
		o.ledger.Record(first+k, value)
		if readings != nil {
			o.ledger.RecordReading(first+k, readings[k])
		}
		o.note(first + k)
	}
	return nil
}

// read evaluates the caller's constraint functions at the points whose values are new.
func (o *optimizer) read(first int, values []float64, told [][]float64) []ledger.Reading {
	if told == nil {
		told = make([][]float64, len(values))
	}
	readings, x := make([]ledger.Reading, len(values)), make([]float64, len(o.space.X0))
	for k, value := range values {
		if q := o.ledger.At(first + k); !q.Told {
			o.ledger.Point(x, q)
			readings[k] = o.config.constraints.Read(slices.Clone(x), value, told[k])
		}
	}
	return readings
}

// closeBatch follows the last value of a batch, and saves it: for good if the search has
// ended, and otherwise as the caller does.
func (o *optimizer) closeBatch(save func() error) error {
	s := &o.session
	o.closeRound()
	if o.config.TimeLimit.Set && !o.done() && time.Now().After(s.deadline) {
		s.halt, s.err = StopTimeLimit, ErrTimeLimit
	}
	done := o.done()
	if done && !s.concluded {
		return o.conclude()
	}
	s.concluded = done
	return save()
}

// closeRound withdraws the batch, and takes the step for which its round was planned, if
// that is complete.
func (o *optimizer) closeRound() {
	l := o.ledger
	l.CloseBatch()
	if !l.IsComplete() {
		if l.Round.Partial && l.Remaining() <= 0 {
			o.answerProposal()
		}
		return
	}
	l.ArchiveRound()
	if l.Round.Source != "" {
		o.answerProposal()
		return
	}
	ranked := o.score()
	if ranked {
		o.finishGeneration()
	}
}

// answerProposal hands the costs to the source that asked for them.
func (o *optimizer) answerProposal() {
	source := o.sources[slices.IndexFunc(o.sources, o.ownsRound)]
	points, costs := o.ledger.OutsidePoints()
	o.view.Queued, o.view.Outcomes = len(o.queue.Points), make([]cma.Outcome, len(points))
	for i := range points {
		q := &o.ledger.Round.Requests[i]
		o.view.Outcomes[i] = cma.Outcome{Evaluated: q.Told, Infeasible: q.Infeasible, Cost: o.ledger.Cost(q), Constraints: q.Constraints}
	}
	o.follow(source.Receive(&o.view, points, costs))
}

func (o *optimizer) ownsRound(s part.Source) bool { return s.Name() == o.ledger.Round.Source }

// score passes a round of samples through the rankers, and reports whether the costs now
// rank the whole population.
func (o *optimizer) score() (complete bool) {
	p, requests := &o.strategy.Population, o.ledger.Round.Requests
	p.RoundSize = len(requests)
	constrained := o.config.IsConstrained()
	if requests[0].Row == ledger.Outside {
		_, p.ExtraCosts = o.ledger.OutsidePoints()
	}
	for i := range requests {
		if q := &requests[i]; q.Row != ledger.Outside {
			out, cost := &p.Outcomes[q.Row], o.ledger.Cost(q)
			out.Evaluated, out.Cost, p.Costs[q.Row] = true, cost, cost
			if constrained {
				out.Infeasible, out.Constraints = q.Infeasible, q.Constraints
			}
		}
	}
	for _, ranker := range o.rankers {
		complete, advice := ranker.Score(&o.view, p.Costs)
		o.follow(advice)
		if !complete {
			return false
		}
	}
	return true
}

// finishGeneration learns from a population whose costs are known.
func (o *optimizer) finishGeneration() {
	s := o.strategy
	o.sampled = false
	o.course.Generations++
	num.Rank(s.Order, s.Costs)
	destination := o.adoptGiven()
	if math.IsInf(s.Costs[s.Order[0]], 1) {
		o.retreat()
	} else {
		o.advance(destination)
	}
	for _, p := range o.parts {
		o.follow(p.Review(&o.view))
	}
	o.watch()
}

// adoptGiven makes the given points samples. If the best of the generation is one that is
// out of reach and sets a record, it returns that point, for the run to move to.
func (o *optimizer) adoptGiven() (destination []float64) {
	s := o.strategy
	for row, x := range s.Given {
		g := o.space.Encoded(x)
		near := s.adopt(row, g)
		if !near && row == s.Order[0] && s.Costs[row] < o.monitor.Best {
			destination = g
			o.monitor.Reopen(s.Generation)
		}
	}
	s.Given = s.Given[:0]
	return destination
}

// widening is the growth of σ in a generation that shows no slope. It is chosen so that a
// run reaches about a thousand times as far before its monitor gives up.
const widening = 1.4

// advance updates the distribution, and lets the monitor judge the generation.
func (o *optimizer) advance(destination []float64) {
	s := o.strategy
	summary := stop.Summarize(s.Costs, s.Order)
	s.update()
	copy(s.Mean, destination)
	if !s.classic && !o.monitor.HasEnded() && o.monitor.IsPlateau(summary) {
		s.Sigma *= widening
	}
	s.reflect()
	s.settle()
	if destination == nil {
		for _, guide := range o.guides {
			s.move(guide.Steer(&o.view))
		}
	}
	o.monitor.Observe(summary, &s.Distribution)
}

// retreat answers a generation in which every evaluation failed, and whose
// ranking therefore means nothing. It closes in on a point that worked, or
// looks further afield for one.
func (o *optimizer) retreat() {
	s, best := o.strategy, &o.ledger.Best
	o.monitor.ObserveFailure(best.Exists())
	if best.Exists() {
		copy(s.Mean, o.space.Encoded(best.X))
		s.Sigma *= 0.5
	} else if !o.monitor.HasGivenUp() {
		s.Sigma *= widening
	}
	s.settle()
}
