// Package squares minimizes a sum of squares by a linear model of its residuals, beside the
// population.
//
// A descent, by the Levenberg-Marquardt method, begins at x0. If it ends in a well-determined
// optimum whose residuals look like chance, the search is over. Otherwise further descents
// follow, from scans and from scattered starts. Where they settle nothing the population
// takes over, and descents polish what it finds.
//
// The constants are empirical, from NIST's regressions and internal/suite's fits below seed 1000.
package squares

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/inject"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/stop"
)

// State is the state of a solver. It holds a few times the numbers of a Jacobian.
type State struct {
	Count  int      // of the residuals, once it is known
	Lead   Sample   // the best feasible call
	LeadID int      // its request
	Asked  []Sample // the points that are out for the descent

	Descent  Descent
	Scan     Scan
	Measured Descent // the latest that ended with a Jacobian near the best point
	Campaign
	Verdict stop.Reason // once the search is over
}

// A Solver runs descents, and ends the search when they have settled it.
type Solver struct {
	part.BaseSource
	*State
	settings *settings.Settings
	queue    *inject.State
	view     *part.View
	frame    *frame
}

var (
	_ part.Source   = new(Solver)
	_ part.Listener = new(Solver)
	_ part.Finisher = new(Solver)
)

// New returns a solver for the search that v shows. It takes the initial points from the queue.
func New(state *State, s *settings.Settings, queue *inject.State, v *part.View) *Solver {
	return &Solver{State: state, settings: s, queue: queue, view: v, frame: newFrame(v.Home, s)}
}

func (*Solver) Name() string { return "least squares" }

func (s *Solver) Ending() stop.Reason { return s.Verdict }

// Hear drops the residuals that it does not keep, so that a checkpoint's journal holds no
// population's worth.
func (s *Solver) Hear(_ *part.View, x []float64, q *ledger.Request, r *ledger.Reading) {
	kept := s.keep(q.ID, Sample{X: x, R: r.Residuals, Constraints: q.Constraints, Cost: q.Value, Infeasible: q.Infeasible})
	if !kept {
		r.Residuals = nil
	}
}

// keep takes a call that is the best so far, or that a descent waits for.
func (s *Solver) keep(id int, call Sample) (kept bool) {
	if len(call.R) == 0 || s.Count > 0 && len(call.R) != s.Count || !num.IsFinite(call.Cost) {
		return false
	}
	s.Count = len(call.R)
	// Ties go to the earlier request, as in the ledger, whichever worker is first.
	leads := !call.Infeasible && (s.Lead.hasFailed() || call.Cost < s.Lead.Cost || call.Cost == s.Lead.Cost && id < s.LeadID)
	if leads {
		s.Lead, s.LeadID = call, id
	}
	i := slices.IndexFunc(s.Asked, func(asked Sample) bool { return asked.hasFailed() && slices.Equal(asked.X, call.X) })
	if i >= 0 {
		s.Asked[i] = call
	}
	return leads || i >= 0
}

func (s *Solver) isBusy() bool { return s.Descent.Stage != idle || s.Scan.Points != nil }

func (s *Solver) Holds(v *part.View) bool {
	return s.isBusy() || s.isBehind(v) || s.lacksJacobian(v)
}

func (s *Solver) Propose(v *part.View, rng *random.Generator) *part.Proposal {
	if len(s.frame.index) == 0 || s.Verdict != stop.Running {
		return nil
	}
	switch {
	case s.owesJacobian(v) && (!s.isBusy() || s.Descent.Style != measuring):
		s.Scan = Scan{}
		s.descend(v, v.Totals.Best.X, measuring)
	case !s.isBusy():
		s.choose(v, rng)
	}
	if s.Scan.Points != nil {
		return &part.Proposal{Points: s.Scan.Points, Reach: 1}
	}
	s.Asked = nil
	for _, x := range s.Descent.Points {
		s.Asked = append(s.Asked, Sample{X: x, Cost: math.Inf(1)})
	}
	return &part.Proposal{Points: s.Descent.Points, Reach: part.FeedReach}
}

func (s *Solver) Receive(v *part.View, points [][]float64, costs []float64) *part.Advice {
	if s.Scan.Points != nil {
		s.Starts, s.Scan = append(s.Starts, s.Scan.starts(points, costs)...), Scan{}
		s.decide(v)
		return nil
	}
	d, samples := &s.Descent, s.Asked
	if len(samples) == 0 {
		return nil
	}
	before := d.At.X
	s.Asked = nil
	d.receive(s.frame, samples, s.Noisy || s.settings.Noise)
	var advice part.Advice
	if !d.At.hasFailed() && !d.At.Infeasible && !slices.Equal(before, d.At.X) {
		advice.Show = []part.Shown{{X: slices.Clone(d.At.X), Cost: d.At.Cost}}
	}
	s.curtail(d)
	if d.Stage == idle {
		s.book(v)
		advice.Inject = s.handOver(v)
	}
	return &advice
}

// covers reports whether a descent's last Jacobian holds for a point: one that lies among its
// probes, which on a plateau go far, and is no better than was known then.
func (d *Descent) covers(f *frame, x []float64, cost float64) bool {
	if d.At.X == nil || cost < d.Floor || !f.InSameCell(x, d.At.X) {
		return false
	}
	for i, j := range f.index {
		if math.Abs(x[j]-d.At.X[j]) > 1.1*d.Columns[i].Reach {
			return false
		}
	}
	return true
}

// lacksJacobian reports whether there is a result at which none has been taken or tried.
func (s *Solver) lacksJacobian(v *part.View) bool {
	best := &v.Totals.Best
	isAveraged := s.Measured.Random && s.frame.InSameCell(best.X, s.Measured.At.X) && !s.isBehind(v)
	return len(s.frame.index) > 0 && best.Exists() && !s.Measured.covers(s.frame, best.X, best.Cost) && !isAveraged && s.Tried != settings.Some(best.Cost)
}

// owesJacobian reports whether only that keeps the search from stopping at its target.
func (s *Solver) owesJacobian(v *part.View) bool {
	return s.settings.MeetsTarget(v.Totals.Best.Cost) && s.lacksJacobian(v)
}

// Report gives the mean of fresh calls for a cost that is random, and not the luckiest.
func (s *Solver) Report(v *part.View, a *part.Answer) {
	switch m, best := &s.Measured, &v.Totals.Best; {
	case m.StdErr > 0 && !s.isBehind(v) && s.frame.InSameCell(a.X, m.At.X) || m.StdErr > 0 && s.Verdict != stop.Running:
		a.X, a.Cost, a.StdErr, a.Assured = m.At.X, m.At.Cost, m.StdErr, m.At.Cost+2*m.StdErr
	case s.Verdict != stop.Running:
		a.X, a.Cost, a.StdErr, a.Assured = best.X, best.Cost, 0, best.Cost
	case s.owesJacobian(v) && v.Totals.Remaining() > 0:
		a.Assured = math.NaN()
	}
}
