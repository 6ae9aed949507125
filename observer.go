package cmaes

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/cmaes/cmaes/internal/frontier"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/progress"
	"github.com/cmaes/cmaes/internal/workers"
)

// A Generation is what an observer sees after each update, in the caller's
// variables and sign. Its fields and whatever its methods return may be kept,
// but the methods may be called only until the observer returns. While [WithSurrogate] opens
// a search of mixed variables, each population's worth of evaluations counts as one.
type Generation struct {
	Number      int // from 1, counted across restarts
	Evaluations int
	Restarts    int

	BestSoFar    float64 // as Result.F, but NaN until a point is feasible
	Best, Median float64 // of this generation's evaluations, feasible or not; a failure is the worst infinity
	Sigma        float64

	o     Optimizer
	shown []part.Shown // in place of the samples, best first
}

// Names returns those from [WithNames], or nil.
func (g Generation) Names() []string {
	if g.o.optimizer == nil {
		return nil
	}
	return slices.Clone(g.o.config.Names)
}

// Mean is as [Optimizer.Mean].
func (g Generation) Mean() []float64 { return g.o.Mean() }

// StdDevs is as [Optimizer.StdDevs].
func (g Generation) StdDevs() []float64 { return g.o.StdDevs() }

// Covariance is as [Optimizer.Covariance].
func (g Generation) Covariance() [][]float64 { return g.o.Covariance() }

// Population returns the generation's points, best first, and how many of them
// were parents. An injected point appears as the update saw it.
func (g Generation) Population() (points [][]float64, parents int) {
	if g.o.optimizer == nil {
		return nil, 0
	}
	for _, p := range g.shown {
		points = append(points, slices.Clone(g.o.space.Wrapped(p.X)))
	}
	if points != nil {
		return points, 1
	}
	s := g.o.strategy
	sample := make([]float64, s.n)
	for _, row := range s.Order {
		s.Sample(sample, row)
		x := g.o.space.Decoded(sample)
		if s.Labels != nil {
			g.o.space.Label(x, s.Labels[row])
		}
		points = append(points, g.o.space.Wrapped(x))
	}
	return points, s.mu
}

// Evaluated tells for each point of [Generation.Population] whether the objective gave its
// value. The others were ranked by the predictions of [WithSurrogate].
func (g Generation) Evaluated() (evaluated []bool) {
	if g.o.optimizer == nil {
		return nil
	}
	if g.shown != nil {
		return slices.Repeat([]bool{true}, len(g.shown))
	}
	for _, row := range g.o.strategy.Order {
		evaluated = append(evaluated, g.o.strategy.Outcomes[row].Evaluated)
	}
	return evaluated
}

// Axes returns the lengths of the search distribution's principal axes, shortest
// first, one for each variable that is neither fixed nor a category. Above 100 variables they are
// estimates, which are right if the variables are uncorrelated or equally scaled.
func (g Generation) Axes() []float64 {
	if g.o.optimizer == nil {
		return nil
	}
	return g.o.strategy.axes()
}

// AxisRatio returns the longest of [Generation.Axes] over the shortest.
func (g Generation) AxisRatio() float64 {
	axes := g.Axes()
	if axes == nil {
		return math.NaN()
	}
	return axes[len(axes)-1] / axes[0]
}

func (s *session) isWatched() bool { return s.progress != nil || len(s.observers) > 0 }

// watch shows the generation that has just ended to those who asked for it.
func (o *optimizer) watch(shown []part.Shown) {
	slices.SortStableFunc(shown, func(a, b part.Shown) int { return cmp.Compare(a.Cost, b.Cost) })
	s := &o.session
	if s.progress != nil && s.progress.IsDue() {
		s.progress.Print(o.progressRow())
	}
	for _, observe := range s.observers {
		stop := observe(o.generation(shown))
		if stop && s.halt == Running {
			s.halt = StopObserver
		}
	}
}

// generation describes the latest, or one of the shown points.
func (o *optimizer) generation(shown []part.Shown) Generation {
	costs := o.session.costs[:0]
	for _, p := range shown {
		costs = append(costs, p.Cost)
	}
	for _, outcome := range o.strategy.Outcomes {
		if outcome.Evaluated && shown == nil {
			costs = append(costs, outcome.Cost)
		}
	}
	slices.Sort(costs)
	o.session.costs = costs
	sign, public := o.config.Sign(), Optimizer{o}
	return Generation{
		Number: o.course.Generations, Evaluations: o.ledger.Evaluations, Restarts: o.course.Restarts,
		BestSoFar: o.value(o.answer(&o.ledger.Best).Cost), Best: sign * costs[0], Median: sign * costs[len(costs)/2],
		Sigma: public.Sigma(), o: public, shown: shown,
	}
}

func (o *optimizer) progressRow() progress.Row {
	g := Generation{o: Optimizer{o}}
	res := g.o.Result()
	points := 0
	for _, listener := range part.Only[*frontier.Listener](o.parts) {
		points = len(listener.Explorer.Front())
	}
	return progress.Row{
		Evaluations: res.Evaluations, Restarts: res.Restarts, Value: res.F, Infeasible: res.Infeasible,
		Sigma: g.o.Sigma(), AxisRatio: g.AxisRatio(), Points: points,
	}
}

// printArrival follows new values, which may come long before their generation ends.
func (o *optimizer) printArrival(table *progress.Table) {
	table.Hear()
	if table.IsOverdue() {
		table.Print(o.progressRow())
	}
}

// printEnd prints the last row, and why the search stopped.
func (o *optimizer) printEnd(table *progress.Table) {
	table.PrintIfNew(o.progressRow())
	switch stop := o.stop(); {
	case o.session.finished:
		table.Say("already finished (%v): raise the budget to go on, or delete the checkpoint to start afresh", stop)
	case stop != Running && o.config.Front: // the advice is for one objective
		table.Say("%v", stop)
	case stop != Running:
		table.Say("%v: %s", stop, stop.Advice())
	}
	res := (&Optimizer{o}).Result()
	if o.config.Names != nil && !o.config.Front && !math.IsNaN(res.F) {
		table.Point(res.X, o.config.Name, o.config.Format)
	}
	if o.course.Noisy {
		table.Say("the objective gave different values at one point, so the result is an estimate of its mean: %.8g ± %.2g", res.F, res.StdErr)
	}
	if o.states.Frontier.Repeat.Noisy {
		table.Say("the objective gave different values at one point, so the front is made of lucky ones: average within the objective")
	}
	table.Name("without effect on the result", res.NoEffect, o.config.Name)
	table.Name("ran away", res.Runaway, o.config.Name)
}

// An Evaluation is one call of the objective. Its slices are the receiver's.
type Evaluation struct {
	// ID is that of the trial. It comes again if the search tries again, after an error
	// that ended a Run or a value that a crash kept from its checkpoint.
	ID int
	X  []float64
	F  float64 // NaN after an error

	// Objectives holds all values in a search by package pareto, and is empty after an error.
	// F is then the first, or NaN if any is.
	Objectives []float64

	Seed  uint64   // under [WithCommonSeeds]
	Names []string // of the variables, or nil without [WithNames]

	// Labels says what the entries of X stand for in a search by package tune: the choice for a
	// position in a list, such as "adam", and "" for a plain number. It is nil without any list.
	Labels []string

	// Constraints holds the values that were told, then those of [WithConstraints], then
	// those of [WithEqualities]. It is empty after an error.
	Constraints []float64
	Infeasible  bool // under constraints, they were not all met

	// Duration is that of the call, or of its whole batch. Where the caller evaluates, it runs
	// from the handing out of the point, and is zero if that was before a restore.
	Duration time.Duration
	Err      error
}

// WithRecord calls record with each evaluation as it arrives, one at a time, and before it is
// saved. record must not use the optimizer. Several such options add up.
func WithRecord(record func(Evaluation)) Option {
	return func(c *config) {
		if record != nil {
			c.records = append(c.records, record)
		}
	}
}

// startClock notes when the caller got the point of a request, if there are records to keep.
func (s *session) startClock(id int) {
	if s.handedOut != nil {
		s.handedOut[id] = time.Now()
	}
}

func (o *optimizer) announce(q *ledger.Request, call *workers.Call) {
	s := &o.session
	e := Evaluation{
		ID: q.ID, Seed: q.Seed, F: call.Value, Infeasible: q.Infeasible || call.Err != nil && o.config.IsConstrained(),
		Duration: call.Duration, Err: call.Err,
	}
	if began, known := s.handedOut[q.ID]; known {
		e.Duration = cmp.Or(e.Duration, time.Since(began))
		delete(s.handedOut, q.ID)
	}
	for _, record := range o.config.records {
		e.X, e.Constraints, e.Names = o.trial(q).X, call.Reading.Plain(), slices.Clone(o.config.Names)
		e.Objectives, e.Labels = slices.Clone(call.Reading.Objectives), o.config.LabelsOf(e.X)
		record(e)
	}
}
