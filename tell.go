package cmaes

import (
	"slices"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/workers"
)

// This file is the way of a Tell, from top to bottom.

// Tell takes the values of the points from [Optimizer.Ask], in the same order.
// NaN marks a failed evaluation. A point already reported through
// [Optimizer.TellOne] keeps its value.
//
// After an error nothing has changed, except that with [ErrNotSaved] the values have been taken.
func (o *Optimizer) Tell(values []float64) error { return o.tellAll(values, nil) }

// TellOne takes the value of point i of the batch. Points may be reported in
// any order, and the last one completes the batch. An index means nothing once its batch is
// complete, so where a value may come late or twice, use [Optimizer.Next] and [Optimizer.Report].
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
	if err := o.record(o.ledger.Round.Batch[first:], values, constraints); err != nil {
		return err
	}
	o.session.resume()
	return o.moveOn(o.save)
}

// record books each value for the request at its place in the round, unless that has one. After
// an error nothing has changed.
func (o *optimizer) record(places []int, values []float64, constraints [][]float64) error {
	var objectives [][]float64
	if o.config.Front {
		values, objectives, constraints = ledger.UnpackAll(values, constraints)
	}
	var readings []ledger.Reading
	if o.config.IsConstrained() || objectives != nil {
		readings = o.read(places, values, constraints)
		if err := o.ledger.Admit(readings...); err != nil {
			return err
		}
	}
	for k, value := range values {
		q := &o.ledger.Round.Requests[places[k]]
		if q.Told {
			continue
		}
		o.ledger.Record(q, value)
		if objectives != nil {
			readings[k].Objectives = objectives[k]
		}
		if readings != nil {
			o.ledger.RecordReading(q, readings[k])
			o.note(q, &workers.Call{Value: value, Reading: readings[k]})
		} else if o.session.noting {
			o.note(q, &workers.Call{Value: value})
		}
	}
	return nil
}

// read evaluates the caller's constraint functions at the points whose values are new.
func (o *optimizer) read(places []int, values []float64, told [][]float64) []ledger.Reading {
	if told == nil {
		told = make([][]float64, len(values))
	}
	readings, x := make([]ledger.Reading, len(values)), make([]float64, len(o.space.X0))
	for k, value := range values {
		if q := &o.ledger.Round.Requests[places[k]]; !q.Told {
			o.ledger.Present(x, q)
			readings[k] = o.config.constraints.Read(slices.Clone(x), value, told[k])
		}
	}
	return readings
}

// moveOn follows new values, and saves them: for good if the search has ended, and otherwise
// as the caller does.
func (o *optimizer) moveOn(save func() error) error {
	stepped := o.schedule.step()
	if table := o.session.progress; table != nil {
		o.printArrival(table)
	}
	if !stepped {
		return save()
	}
	o.checkClock()
	return o.concludeIfDone(save)
}

func (o *optimizer) concludeIfDone(save func() error) error {
	s, done := &o.session, o.done()
	if done && !s.concluded && !s.streaming {
		return o.conclude()
	}
	s.concluded = done && !s.streaming
	return save()
}

func (r rounds) step() (stepped bool) {
	if r.ledger.Waiting() > 0 {
		return false
	}
	r.closeRound()
	r.skipKnown()
	return true
}

func (r rounds) withdraw() { r.closeRound() }

// closeRound withdraws the batch, and takes the step for which its round was planned, if
// that is complete.
func (o *optimizer) closeRound() {
	l := o.ledger
	l.CloseBatch()
	if l.IsComplete() {
		l.Store(l.Round.Requests)
	} else if !l.Round.Partial || l.Remaining() > 0 {
		return
	}
	if l.Round.Source != "" {
		points, outcomes := l.Outside()
		o.answerProposal(l.Round.Source, points, outcomes)
		return
	}
	o.score()
	ranked := o.rank()
	if ranked {
		o.finishGeneration()
	}
}

// answerProposal hands the outcomes to the source that asked for them.
func (o *optimizer) answerProposal(name string, points [][]float64, outcomes []cma.Outcome) {
	o.view.Queued, o.view.Outcomes = len(o.queue.Points), outcomes
	o.follow(o.source(name).Receive(&o.view, points, feasibleCosts(outcomes)))
}

// source returns the one with a name, or nil.
func (o *optimizer) source(name string) part.Source {
	for _, s := range o.sources {
		if s.Name() == name {
			return s
		}
	}
	return nil
}

func feasibleCosts(outcomes []cma.Outcome) []float64 {
	costs := make([]float64, len(outcomes))
	for i := range outcomes {
		costs[i] = outcomes[i].FeasibleCost()
	}
	return costs
}
