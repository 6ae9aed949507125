package cmaes

import (
	"math"

	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/stop"
)

// This file is the way from a population's values to the next distribution, for both schedules.

// score enters the values of a round of samples in the population.
func (o *optimizer) score() {
	p, requests := &o.strategy.Population, o.ledger.Round.Requests
	p.RoundSize = len(requests)
	constrained := o.config.IsConstrained()
	if requests[0].Row == ledger.Outside {
		_, p.ExtraOutcomes = o.ledger.Outside()
		p.ExtraCosts = feasibleCosts(p.ExtraOutcomes)
	}
	outcomes, costs, sign := p.Outcomes, p.Costs[:len(p.Outcomes)], o.config.Sign()
	for i := range requests {
		if q := &requests[i]; q.Row != ledger.Outside {
			out, cost := &outcomes[q.Row], num.Cost(sign, q.Value)
			out.Evaluated, out.Cost, costs[q.Row] = true, cost, cost
			if constrained {
				out.Infeasible, out.Constraints = q.Infeasible, q.Constraints
			}
		}
	}
}

// rank passes the population through the rankers, and reports whether the costs now rank all of it.
func (o *optimizer) rank() (complete bool) {
	for _, ranker := range o.rankers {
		complete, advice := ranker.Score(&o.view, o.strategy.Costs)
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
	s.advised = nil
	for _, reviewer := range o.reviewers {
		o.follow(reviewer.Review(&o.view))
	}
	if o.session.isWatched() {
		o.watch(nil)
	}
}

// adoptGiven makes the given points samples. If the best of the generation is one that is
// out of reach and sets a record, it returns that point, for the run to move to.
func (o *optimizer) adoptGiven() (destination []float64) {
	s := o.strategy
	for row, x := range s.Given {
		g := o.space.Encoded(x)
		near := s.adopt(row, g)
		s.label(row, x)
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
	if s.drawn == nil {
		s.update()
	} else {
		s.updateLate()
	}
	copy(s.Mean, destination)
	if !s.classic && !o.monitor.HasEnded() && o.monitor.IsPlateau(summary) {
		s.Sigma *= widening
	}
	s.reflect()
	s.limitDeviations()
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
	s.limitDeviations()
}
