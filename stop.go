package cmaes

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/stop"
)

// Stop is the reason why a search ended.
type Stop int

// The reasons. Only [StopTarget], [StopValueTolerance] and [StopStepTolerance]
// count as convergence.
const (
	Running            Stop = iota // the search has not ended
	StopTarget                     // a value was as good as the target
	StopValueTolerance             // the values have settled
	StopStepTolerance              // the points have settled
	StopBudget                     // the evaluations are used up
	StopFlat                       // the objective gave the same value all around
	StopStagnation                 // the search no longer improves, but no optimum could be confirmed
	StopDiverged                   // a variable ran away, with no optimum in sight
	StopUnbounded                  // the objective returned the best infinity
	StopNoFiniteValue              // every evaluation failed
	StopInfeasible                 // no point met the constraints

	// These come from the caller's side, and the search can go on after them.
	StopTimeLimit       // the time limit passed
	StopObserver        // the observer asked to stop
	StopCancelled       // the context ended
	StopObjectiveError  // the objective returned an error
	StopCheckpointError // the checkpoint could not be saved
)

var stops = [...]struct{ name, advice string }{
	Running:             {"running", "the search has not ended"},
	StopTarget:          {"target reached", "set a more demanding target to go further"},
	StopValueTolerance:  {"converged in value", localAdvice},
	StopStepTolerance:   {"converged in position", localAdvice},
	StopBudget:          {"evaluation budget spent", "if the best value was still improving, raise WithMaxEvaluations"},
	StopFlat:            {"flat objective", "nearby points all have the same value; if better ones exist, try a larger sigma0, another x0 or WithRestarts"},
	StopStagnation:      {"stagnated", "no optimum could be confirmed; give a noisy objective a budget; otherwise try the default algorithm with the Full covariance model if you chose another, or WithRestarts and a budget"},
	StopDiverged:        {"diverged", "the best values lie far out along the variables in Result.Runaway; check the objective's sign and x0, or add WithBounds"},
	StopUnbounded:       {"unbounded objective", "the objective returned the best infinity; if that marks a failure, return NaN"},
	StopNoFiniteValue:   {"no finite value", "every evaluation failed; start from an x0 at which the objective works"},
	StopInfeasible:      {"no feasible point", "check that the constraints can be met together; try a feasible x0 or WithRestarts"},
	StopTimeLimit:       {"time limit reached", "run again to go on, or raise WithTimeLimit"},
	StopObserver:        {"stopped by the observer", "run again to go on"},
	StopCancelled:       {"cancelled", "run again to go on"},
	StopObjectiveError:  {"objective error", "mend the cause and run again, or pass over such points with WithContinueOnError"},
	StopCheckpointError: {"checkpoint not saved", "mend the cause that the error names, and run again"},
}

const localAdvice = "this optimum may be a local one; to look for better, try WithRestarts or a larger population"

func (s Stop) isKnown() bool { return s >= 0 && int(s) < len(stops) }

// String returns the reason in a few words.
func (s Stop) String() string {
	if !s.isKnown() {
		return "Stop(" + strconv.Itoa(int(s)) + ")"
	}
	return stops[s].name
}

// Advice says what to try next.
func (s Stop) Advice() string {
	if !s.isKnown() {
		return ""
	}
	return stops[s].advice
}

// Converged reports whether the search reached its target or settled on an
// optimum, which may be a local one.
func (s Stop) Converged() bool { return stop.Reason(s).Converged() }

// Done reports whether the search has ended. [Result.Stop] says why. A search
// whose [Optimizer.Run] was cancelled or met an error has not ended, nor has one that
// could not be saved.
func (o *Optimizer) Done() bool { return o.optimizer == nil || o.done() }

func (o *optimizer) done() bool {
	return o.verdict() != Running || o.session.halt != Running && !o.session.isPaused()
}

// stop returns why the search has ended or paused, or Running.
func (o *optimizer) stop() Stop {
	switch s := &o.session; {
	case s.unsaved != nil:
		return StopCheckpointError
	case s.err != nil:
		return s.halt
	}
	return cmp.Or(o.verdict(), o.session.halt)
}

// verdict returns why the search itself is over, or Running. It is worked out afresh
// each time, since a new budget or an injection can overturn it.
func (o *optimizer) verdict() Stop {
	c, l := o.config, o.ledger
	facts := stop.Facts{
		Unbounded: math.IsInf(l.Best.Cost, -1), HasValue: l.Best.Exists(), Infeasible: l.IsInfeasible() || o.isUnmet(),
		Reached: c.Target.Set && c.MeetsTarget(o.answer(&l.Best).Assured), Spent: l.Remaining() <= 0,
	}
	if o.isRunOver() && o.successor() == nil {
		facts.Last, facts.Standing = o.monitor.Reason, o.answer(&l.Best).Standing
	}
	// Errors at every scale that a run has tried mean a broken objective, and each may cost hours.
	if l.HasOnlyErred() && o.monitor.HasEnded() && len(c.RestartPoints) == 0 {
		facts.Last = o.monitor.Reason
	}
	for _, f := range o.finishers {
		if ending := f.Ending(); ending != stop.Running {
			facts.Last, facts.Standing = ending, ending
		}
	}
	return Stop(stop.Decide(&facts))
}

// isUnmet reports whether noisy constraints have been met only by luck, for all that is known.
func (o *optimizer) isUnmet() bool { return o.config.IsConstrained() && o.answer(&o.ledger.Best).Unmet }

// isRunOver reports whether the run has ended, and no source has more to evaluate.
func (o *optimizer) isRunOver() bool {
	return o.monitor.HasEnded() && !slices.ContainsFunc(o.sources, func(s part.Source) bool { return s.Holds(&o.view) })
}

// successor returns the part that would follow the run with another, or nil.
func (o *optimizer) successor() part.Successor {
	if o.ledger.Memo.IsWornOut(o.ledger.Evaluations) {
		return nil
	}
	for _, s := range o.successors {
		if s.Follows(&o.view) {
			return s
		}
	}
	return nil
}

// Err returns why the search failed or was interrupted, or nil.
func (o *Optimizer) Err() error {
	if o.optimizer == nil {
		return errZeroOptimizer
	}
	if !o.session.finished {
		return o.failure()
	}
	remedy := "delete " + o.session.saver.Path() + " to start afresh"
	if o.stop() == StopBudget {
		remedy = "raise the budget to go on, or " + remedy
	}
	return errors.Join(fault.New(ErrFinished, "it stopped as %q; %s", o.stop(), remedy), o.failure())
}

func (o *optimizer) failure() error {
	switch l, err := o.ledger, o.session.failure(); {
	case err != nil && (l.IsInfeasible() || o.isUnmet()):
		return errors.Join(err, ErrInfeasible)
	case err != nil:
		return err
	case l.IsInfeasible() && o.done() && math.IsNaN(l.Nearest.Value):
		return errors.Join(ErrInfeasible, fault.New(ErrNoFiniteValue, "the objective gave NaN at the least violating point"))
	case l.IsInfeasible() && o.done():
		return o.withCause(fault.New(ErrInfeasible, "each of %d evaluations broke a constraint or failed", l.Evaluations))
	case o.isUnmet() && o.done():
		return o.withCause(fault.New(ErrInfeasible, "%d evaluations did not show any point to meet the noisy constraints on average", l.Evaluations))
	case o.stop() == StopNoFiniteValue:
		return o.withCause(fault.New(ErrNoFiniteValue, "all %d evaluations gave NaN, the worst infinity or an error", l.Evaluations))
	}
	return nil
}

// withCause adds to err the first error of an evaluation, if there has been one.
func (o *optimizer) withCause(err error) error {
	switch {
	case o.ledger.Cause == "":
		return err
	case o.session.cause == nil: // only its text has been restored
		return fmt.Errorf("%w; the first error was: %s", err, o.ledger.Cause)
	}
	return fmt.Errorf("%w; the first error was: %w", err, o.session.cause)
}
