package cmaes

import (
	"github.com/cmaes/cmaes/internal/bayes"
	"github.com/cmaes/cmaes/internal/category"
	"github.com/cmaes/cmaes/internal/check"
	"github.com/cmaes/cmaes/internal/checkpoint"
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
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/sqp"
	"github.com/cmaes/cmaes/internal/squares"
	"github.com/cmaes/cmaes/internal/surrogate"
	"github.com/cmaes/cmaes/internal/sweep"
	"github.com/cmaes/cmaes/internal/valley"
)

// This file is the one place that chooses the methods beside CMA-ES. The loop knows them only by their seams.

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
	s, sp := &o.settings, o.space
	if sp.IsAllDiscrete() && !s.Noise {
		o.ledger.Remember()
	}
	list := partList{s: s, sp: sp, states: &o.states, queue: &o.queue, view: &o.view, parts: make([]part.Part, 0, 8)}
	o.schedule = rounds{o}
	if s.Async && !sp.IsFixed() {
		f := flight.Flight{State: &o.states.Flight, Settings: s}
		o.schedule = stream{o, f}
		list.add(f)
	}
	if s.Front {
		list.forFront()
	} else {
		list.forOneObjective()
	}
	o.seams = sortParts(list.parts)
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

// A partList collects the parts of a search. Within each seam, they are consulted in its order.
type partList struct {
	parts  []part.Part
	s      *settings.Settings
	sp     *space.Space
	states *checkpoint.Parts
	queue  *inject.Queue
	view   *part.View
}

func (l *partList) add(parts ...part.Part) { l.parts = append(l.parts, parts...) }

func (l *partList) forOneObjective() {
	s, sp, states := l.s, l.sp, l.states
	l.addGrid()
	if l.isJumping() {
		l.add(jump.Tally{State: &states.Jump, Early: s.LongJumps})
	}
	if s.Fit {
		l.add(squares.New(&states.Squares, s, &states.Queue, l.view))
	}
	if l.mayTrustValues() && !sp.IsFixed() && !s.Fit {
		l.add(noise.Detector{Detection: &states.Noise.Detection, Settings: s})
	}
	l.add(inject.X0{}, l.queue)
	if !s.Noise {
		l.addModels()
	}
	l.addPenalties()
	if l.mayTrustValues() && (s.IsConstrained() || s.HasLinear()) {
		l.add(sqp.Solver{State: &states.SQP, Eager: s.Surrogate})
	}
	l.addChecks()
	if l.isJumping() {
		l.add(jump.New(&states.Jump, sp, s))
	}
	if s.Noise {
		l.addForNoise()
	}
	if sp.IsFixed() {
		l.add(inject.Only{})
		return
	}
	if l.mayTrustValues() && !s.IsConstrained() && len(sp.Discrete) == 0 {
		l.add(valley.Follower{State: &states.Valley})
	}
	l.addSuccessors()
}

// forFront is for package pareto. Each run has a cost of its own, which rules out the parts that
// compare one run with another.
func (l *partList) forFront() {
	explorer := frontier.New(&l.states.Frontier, l.s, l.sp)
	l.add(&frontier.Listener{Explorer: explorer})
	if l.sp.IsFixed() {
		l.add(inject.Only{})
		return
	}
	l.addGrid()
	if len(l.sp.Categories) > 0 {
		l.add(category.Learner{State: &l.states.Category, Settings: l.s})
	}
	l.add(inject.X0{}, l.queue, frontier.Repeater{Explorer: explorer}, explorer)
	l.addPenalties()
}

// mayTrustValues reports whether parts may act on single values: the textbook has no such parts,
// and noise would mislead them.
func (l *partList) mayTrustValues() bool { return !l.s.Classic && !l.s.Noise }

func (l *partList) isJumping() bool {
	s := l.s
	return !l.sp.IsPoint() && !s.Noise && (s.LongJumps || s.Restarts.Value == settings.BIPOP && !s.Classic)
}

func (l *partList) lagrangian() constraint.Lagrangian {
	return constraint.Lagrangian{State: &l.states.Constraint, Noisy: l.s.Noise}
}

func (l *partList) addGrid() {
	if len(l.sp.Discrete) > 0 {
		l.add(grid.New(l.sp.Dimension(), l.s.Classic))
	}
}

// addModels adds the parts that spend time to save evaluations.
func (l *partList) addModels() {
	s, sp, states := l.s, l.sp, l.states
	if bayes.Suits(s, sp) {
		l.add(bayes.New(&states.Opening, s, sp, &states.Queue))
	}
	if s.Surrogate && !sp.IsPoint() {
		l.add(surrogate.New(&states.Surrogate, sp.Dimension(), s.Async, l.lagrangian().Penalty))
	}
	if surrogate.AdmitsScouts(s, sp) {
		l.add(sweep.Sweeper{State: &states.Sweep, Settings: s}, &surrogate.Scout{ScoutState: &states.Scout, Settings: s})
	}
}

func (l *partList) addPenalties() {
	if l.s.IsConstrained() {
		l.add(l.lagrangian())
	}
	if l.sp.HasRows() {
		l.add(distance.Penalty{State: &l.states.Distance})
	}
}

// addChecks adds the parts that look where the samples cannot.
func (l *partList) addChecks() {
	s, sp, states := l.s, l.sp, l.states
	if len(check.Overlooked(sp)) > 0 {
		l.add(check.Prober{State: &states.Check})
	}
	if len(sp.Discrete) > 0 {
		l.add(check.Neighbours{State: &states.Check})
	}
	if len(sp.Categories) > 0 {
		l.add(category.New(&states.Category, s)...)
	}
	if len(sp.Discrete) > 0 && !s.Noise {
		l.add(lattice.Looker{State: &states.Lattice, Restarts: s.Restarts.Set})
	}
}

// addForNoise adds the parts of a noisy search, with its own forms of the models and the jumps.
func (l *partList) addForNoise() {
	s, sp, states := l.s, l.sp, l.states
	l.add(noise.New(&states.Noise, s, l.lagrangian().Binds, &states.Opening.Open)...)
	if bayes.Suits(s, sp) { // after the estimator, which it must not keep waiting
		l.add(bayes.New(&states.Opening, s, sp, &states.Queue))
	}
	if s.Surrogate && !sp.IsPoint() && sp.Dimension() <= surrogate.MostRegressed {
		l.add(noise.NewSurface(&states.Noise, s))
	}
	if s.LongJumps && !sp.IsPoint() {
		l.add(noise.Race{Racing: &states.Noise.Racing, Damping: &states.Noise.Damping, Challengers: jump.New(&states.Jump, sp, s), Settings: s})
	}
}

// addSuccessors adds the parts that follow a run with another. The first knows of the others.
func (l *partList) addSuccessors() {
	s, states := l.s, l.states
	var revisit, restarts part.Successor
	if l.mayTrustValues() {
		revisit = &restart.Revisit{Settings: s, Stalled: l.isJumping()}
	}
	if s.Restarts.Set {
		restarts = restart.New(&states.Restart, s, l.sp)
	}
	if !s.Noise {
		l.add(&recovery.Recovery{State: &states.Recovery, Settings: s, Revisit: revisit, Restarts: restarts, Doubts: states.Lattice.Doubts})
	}
	if revisit != nil {
		l.add(revisit)
	}
	if restarts != nil {
		l.add(restarts)
	}
}
