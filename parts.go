package cmaes

import (
	"slices"

	"github.com/cmaes/cmaes/internal/bayes"
	"github.com/cmaes/cmaes/internal/category"
	"github.com/cmaes/cmaes/internal/check"
	"github.com/cmaes/cmaes/internal/constraint"
	"github.com/cmaes/cmaes/internal/distance"
	"github.com/cmaes/cmaes/internal/flight"
	"github.com/cmaes/cmaes/internal/frontier"
	"github.com/cmaes/cmaes/internal/grid"
	"github.com/cmaes/cmaes/internal/inject"
	"github.com/cmaes/cmaes/internal/jump"
	"github.com/cmaes/cmaes/internal/lattice"
	"github.com/cmaes/cmaes/internal/noise"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/recovery"
	"github.com/cmaes/cmaes/internal/restart"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/sqp"
	"github.com/cmaes/cmaes/internal/squares"
	"github.com/cmaes/cmaes/internal/surrogate"
	"github.com/cmaes/cmaes/internal/sweep"
	"github.com/cmaes/cmaes/internal/valley"
)

// This file is the one place that names the methods beside CMA-ES. The loop knows them only by their seams.

// seams holds the parts of a search, all together and by seam.
type seams struct {
	parts      []part.Part
	sources    []part.Source
	joiners    []part.Joiner
	feeders    []part.Feeder
	listeners  []part.Listener
	rankers    []part.Ranker
	guides     []part.Guide
	reviewers  []part.Reviewer
	successors []part.Successor
	reporters  []part.Reporter
	finishers  []part.Finisher
}

func sortParts(parts []part.Part) seams {
	return seams{
		parts: parts, sources: part.Only[part.Source](parts), joiners: part.Only[part.Joiner](parts),
		feeders: part.Only[part.Feeder](parts), listeners: part.Only[part.Listener](parts),
		rankers: part.Only[part.Ranker](parts), guides: part.Only[part.Guide](parts), reviewers: part.Only[part.Reviewer](parts),
		successors: part.Only[part.Successor](parts), reporters: part.Only[part.Reporter](parts), finishers: part.Only[part.Finisher](parts),
	}
}

// wire chooses the schedule and the parts.
func (o *optimizer) wire() {
	o.settings = o.config.Settings
	o.settings.Noise = o.settings.Noise || o.course.Noisy
	c, sp := &o.settings, o.space
	if sp.IsAllDiscrete() && !c.Noise {
		o.ledger.Remember()
	}
	parts := make([]part.Part, 0, 8)
	o.schedule = rounds{o}
	if c.Async && !sp.IsFixed() {
		f := flight.Flight{State: &o.states.Flight, Settings: c}
		o.schedule, parts = stream{o, f}, append(parts, f)
	}
	if c.Front {
		o.seams = sortParts(o.appendFrontParts(parts))
	} else {
		o.seams = sortParts(o.appendParts(parts))
	}
}

// turnNoisy has the run go on with the parts of a noisy search.
func (o *optimizer) turnNoisy() {
	o.course.Noisy = true
	o.ledger.Forget()
	o.wire()
	o.install(o.strategy, o.monitor.Records)
	o.follow(noise.TakeOver(&o.states.Noise, &o.settings, &o.view))
	for _, heir := range part.Only[part.Heir](o.parts) {
		o.follow(heir.TakeOver(&o.view))
	}
}

// appendParts lists the methods that the search uses. Within each seam, they are
// consulted in this order.
func (o *optimizer) appendParts(parts []part.Part) []part.Part {
	s, sp, states := &o.settings, o.space, &o.states
	jumping := !sp.IsPoint() && !s.Noise && (s.LongJumps || s.Restarts.Value == settings.BIPOP && !s.Classic)

	if len(sp.Discrete) > 0 {
		parts = append(parts, grid.New(sp.Dimension(), s.Classic))
	}
	if jumping {
		parts = append(parts, jump.Tally{State: &states.Jump, Early: s.LongJumps})
	}
	if s.Fit {
		parts = append(parts, squares.New(&states.Squares, s, &states.Queue, &o.view))
	}
	if !s.Noise && !s.Classic && !sp.IsFixed() && !s.Fit {
		parts = append(parts, noise.Detector{Detection: &states.Noise.Detection, Settings: s})
	}
	parts = append(parts, inject.X0{}, &o.queue)
	if bayes.Suits(s, sp) && !s.Noise {
		parts = append(parts, bayes.New(&states.Opening, s, sp, &states.Queue))
	}
	lagrangian := constraint.Lagrangian{State: &states.Constraint, Noisy: s.Noise}
	if s.Surrogate && !sp.IsPoint() && !s.Noise {
		parts = append(parts, surrogate.New(&states.Surrogate, sp.Dimension(), s.Async, lagrangian.Penalty))
	}
	if surrogate.AdmitsScouts(s, sp) && !s.Noise {
		parts = append(parts, sweep.Sweeper{State: &states.Sweep, Settings: s}, &surrogate.Scout{ScoutState: &states.Scout, Settings: s})
	}
	if s.IsConstrained() {
		parts = append(parts, lagrangian)
	}
	if sp.HasRows() {
		parts = append(parts, distance.Penalty{State: &states.Distance})
	}
	if (s.IsConstrained() || s.HasLinear()) && !s.Classic && !s.Noise {
		parts = append(parts, sqp.Solver{State: &states.SQP, Eager: s.Surrogate})
	}
	if len(check.Overlooked(sp)) > 0 {
		parts = append(parts, check.Prober{State: &states.Check})
	}
	if len(sp.Discrete) > 0 {
		parts = append(parts, check.Neighbours{State: &states.Check})
	}
	if len(sp.Categories) > 0 {
		parts = append(parts, category.New(&states.Category, s)...)
	}
	if len(sp.Discrete) > 0 && !s.Noise {
		parts = append(parts, lattice.Looker{State: &states.Lattice, Restarts: s.Restarts.Set})
	}
	if jumping {
		parts = append(parts, jump.New(&states.Jump, sp, s))
	}
	if s.Noise {
		parts = append(parts, noise.New(&states.Noise, s, lagrangian.Binds, &states.Opening.Open)...)
	}
	if bayes.Suits(s, sp) && s.Noise { // after the estimator, which it must not keep waiting
		parts = append(parts, bayes.New(&states.Opening, s, sp, &states.Queue))
	}
	if s.Noise && s.Surrogate && !sp.IsPoint() && sp.Dimension() <= surrogate.MostRegressed {
		parts = append(parts, noise.NewSurface(&states.Noise, s))
	}
	if s.Noise && s.LongJumps && !sp.IsPoint() {
		parts = append(parts, noise.Race{Racing: &states.Noise.Racing, Damping: &states.Noise.Damping, Challengers: jump.New(&states.Jump, sp, s), Settings: s})
	}
	if sp.IsFixed() {
		return append(parts, inject.Only{})
	}
	if !s.Classic && !s.Noise && !s.IsConstrained() && len(sp.Discrete) == 0 {
		parts = append(parts, valley.Follower{State: &states.Valley})
	}
	var revisit, restarts part.Successor
	if !s.Classic && !s.Noise {
		revisit = &restart.Revisit{Settings: s, Stalled: jumping}
	}
	if s.Restarts.Set {
		restarts = restart.New(&states.Restart, s, sp)
	}
	if !s.Noise {
		parts = append(parts, &recovery.Recovery{State: &states.Recovery, Settings: s, Revisit: revisit, Restarts: restarts, Doubts: states.Lattice.Doubts})
	}
	return slices.DeleteFunc(append(parts, revisit, restarts), func(p part.Part) bool { return p == nil })
}

// appendFrontParts is appendParts for package pareto. Each run has a cost of its own, which
// rules out the parts that compare one run with another.
func (o *optimizer) appendFrontParts(parts []part.Part) []part.Part {
	s, sp, states := &o.settings, o.space, &o.states
	explorer := frontier.New(&states.Frontier, s, sp)
	parts = append(parts, &frontier.Listener{Explorer: explorer})
	if sp.IsFixed() {
		return append(parts, inject.Only{})
	}
	if len(sp.Discrete) > 0 {
		parts = append(parts, grid.New(sp.Dimension(), s.Classic))
	}
	if len(sp.Categories) > 0 {
		parts = append(parts, category.Learner{State: &states.Category, Settings: s})
	}
	parts = append(parts, inject.X0{}, &o.queue, frontier.Repeater{Explorer: explorer}, explorer)
	if s.IsConstrained() {
		parts = append(parts, constraint.Lagrangian{State: &states.Constraint})
	}
	if sp.HasRows() {
		parts = append(parts, distance.Penalty{State: &states.Distance})
	}
	return parts
}
