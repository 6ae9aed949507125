package fit

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/settings"
)

// An objective gives one number, as package cmaes wants.
type objective = func(context.Context, []float64) (float64, error)

// stages are the searches and single calls that make up one fit. They share the caller's
// budget and time limit, and all end at the first error.
type stages struct {
	x0      []float64
	given   []cmaes.Option // the caller's, for the first search
	kept    []cmaes.Option // those that describe the problem, for all that follows
	asked   *settings.Settings
	started time.Time
	region  region // set by the first search
	seed    uint64 // likewise

	evaluations int
	halted      bool       // nothing more may be evaluated
	stop        cmaes.Stop // why, or how the latest search for the optimum ended
	err         error
}

func newStages(x0 []float64, options []cmaes.Option) *stages {
	kept := slices.DeleteFunc(slices.Clone(options), func(o cmaes.Option) bool { return !describesProblem(o) })
	return &stages{x0: slices.Clone(x0), given: options, kept: kept, asked: settings.Of(options), started: time.Now()}
}

// describesProblem reports whether an option says what the parameters are, or how to call
// the function. The others steer, watch or save one search. Periodic parameters are left
// to [stages.later], since one that is held cannot be periodic.
func describesProblem(option cmaes.Option) bool {
	if option == nil {
		return false
	}
	config := reflect.New(reflect.TypeOf(option).In(0).Elem())
	reflect.ValueOf(option).Call([]reflect.Value{config})
	isSet := func(field string) bool { return !config.Elem().FieldByName(field).IsZero() }
	fields := []string{"Variables", "constraints", "Noise", "Workers", "CallTimeLimit", "Tolerant"}
	return slices.ContainsFunc(fields, isSet) && !isSet("Periodic")
}

// limits returns options for what is left of the budget and the time. A positive
// allowance limits the evaluations further.
func (s *stages) limits(allowance int) (options []cmaes.Option) {
	left := s.asked.Budget.Or(math.MaxInt) - s.evaluations
	switch {
	case allowance > 0:
		options = append(options, cmaes.WithMaxEvaluations(min(left, allowance)))
	case s.asked.Budget.Set:
		options = append(options, cmaes.WithMaxEvaluations(left))
	}
	if limit := s.asked.TimeLimit.Value; limit > 0 {
		options = append(options, cmaes.WithTimeLimit(max(limit-time.Since(s.started), 1)))
	}
	return options
}

// first returns the options of the first search. One that would go on until the budget is
// spent gets only half, if there is more to do after it.
func (s *stages) first(hasMore bool) []cmaes.Option {
	allowance := 0
	if hasMore && (s.asked.Restarts.Set || s.asked.Noise) {
		allowance = s.asked.Budget.Value / 2
	}
	return slices.Concat(s.given, s.limits(allowance))
}

// begin takes the outcome of the first search, and reports whether it has a point.
func (s *stages) begin(found cmaes.Result, err error) bool {
	s.evaluations += found.Evaluations
	s.seed, s.stop, s.err = found.Seed, found.Stop, err
	if len(found.X) == 0 {
		return false
	}
	s.region = newRegion(s.asked, s.x0, found.X)
	s.halted = found.Stop == cmaes.StopObserver || err != nil && !errors.Is(err, cmaes.ErrFinished)
	return true
}

// later returns the options of a search from x, in which some parameters stay as they are.
func (s *stages) later(x []float64, allowance int, held ...int) []cmaes.Option {
	options := slices.Concat(s.kept, s.limits(allowance), []cmaes.Option{cmaes.WithSeed(s.seed)})
	held = slices.Concat(held, s.region.fixed)
	for _, j := range s.asked.Periodic {
		if !slices.Contains(held, j) {
			options = append(options, cmaes.WithPeriodic(j))
		}
	}
	if len(held) == 0 {
		return options
	}
	lower, upper := slices.Clone(x), slices.Clone(x)
	for _, j := range s.region.free(held...) {
		lower[j], upper[j] = s.asked.Range(j)
	}
	return append(options, cmaes.WithBounds(lower, upper))
}

// mayGoOn reports whether another evaluation is allowed. If only the budget is against it,
// that becomes the reason why the fit has ended.
func (s *stages) mayGoOn() bool {
	if !s.halted && s.evaluations >= s.asked.Budget.Or(math.MaxInt) {
		s.halted, s.stop = true, cmaes.StopBudget
	}
	return !s.halted
}

// account takes the outcome of a later search, and returns its value. That is NaN if it has
// found no feasible point, which is no reason to end the fit.
func (s *stages) account(found cmaes.Result, err error) float64 {
	s.evaluations += found.Evaluations
	if found.Stop >= cmaes.StopTimeLimit { // the reasons from the caller's side
		s.halted, s.stop, s.err = true, found.Stop, err
	}
	if err != nil {
		return math.NaN()
	}
	return found.F
}

// call evaluates f at one point. It is a search with a budget of one, and so treats time limits,
// errors and constraints as the caller's options say.
func (s *stages) call(ctx context.Context, f objective, x []float64) float64 {
	if !s.mayGoOn() {
		return math.NaN()
	}
	return s.account(minimize(ctx, f, x, s.later(x, 1)))
}

// wrapped returns x with its periodic parameters within their bounds.
func (s *stages) wrapped(x []float64) []float64 {
	x = slices.Clone(x)
	for _, j := range s.asked.Periodic {
		lower, upper := s.asked.Range(j)
		x[j] -= (upper - lower) * math.Floor((x[j]-lower)/(upper-lower))
		if x[j] < lower || x[j] >= upper { // by rounding
			x[j] = lower
		}
	}
	return x
}

// finish completes a result with what all stages have spent and met.
func (s *stages) finish(r Result) (Result, error) {
	r.Evaluations, r.Stop = s.evaluations, s.stop
	return r, s.err
}

// minimize is the search for a function that has no residuals.
func minimize(ctx context.Context, f objective, x0 []float64, options []cmaes.Option) (cmaes.Result, error) {
	opt, err := cmaes.New(x0, sigma0, options...)
	if err != nil {
		return cmaes.Result{}, err
	}
	return opt.Run(ctx, f)
}
