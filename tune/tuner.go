package tune

import (
	"context"

	"github.com/cmaes/cmaes"
)

// A Tuner is a search that the caller drives: take a struct from [Tuner.Next], evaluate it
// anywhere, and [Tuner.Report] its value, until [Tuner.Done]. Make one with [New] or [Restore].
// It is not safe for concurrent use.
type Tuner[T any] struct {
	codec Codec[T]
	opt   cmaes.Optimizer
}

// A Trial is a struct that needs a value.
type Trial[T any] struct {
	ID     int // never used twice in a search, and the same after a restore
	Config T
	Seed   uint64 // for the simulation under [cmaes.WithCommonSeeds]
}

// Next is as [cmaes.Optimizer.Next]. It returns false if the search is done, or needs reports first.
func (t *Tuner[T]) Next() (trial Trial[T], ok bool) {
	next, ok := t.opt.Next()
	if !ok {
		return trial, false
	}
	return t.trial(next), true
}

func (t *Tuner[T]) trial(of cmaes.Trial) Trial[T] {
	return Trial[T]{of.ID, t.codec.decode(of.X), of.Seed}
}

// Trials returns those that have been handed out, in this process or before a restore, and
// still lack a value. Next does not give them again.
func (t *Tuner[T]) Trials() (trials []Trial[T]) {
	for _, out := range t.opt.Trials() {
		trials = append(trials, t.trial(out))
	}
	return trials
}

// Report takes the value of a trial, in any order and at any later time. NaN marks a failed
// evaluation. Under [cmaes.WithToldConstraints] the constraint values follow.
func (t *Tuner[T]) Report(id int, value float64, constraints ...float64) error {
	return t.opt.Report(id, value, constraints...)
}

// ReportError is as [cmaes.Optimizer.ReportError].
func (t *Tuner[T]) ReportError(id int, cause error) error { return t.opt.ReportError(id, cause) }

// Inject adds structs that may be good, as [cmaes.Optimizer.Inject] does. Only their tagged fields count.
func (t *Tuner[T]) Inject(configs ...T) error {
	var points [][]float64
	for _, config := range configs {
		x, err := t.codec.Encode(config)
		if err != nil {
			return err
		}
		points = append(points, x)
	}
	return t.opt.Inject(points...)
}

// Done reports whether the search has ended.
func (t *Tuner[T]) Done() bool { return t.opt.Done() }

// Err returns why the search failed or was interrupted, or nil.
func (t *Tuner[T]) Err() error { return t.opt.Err() }

// Best returns the best struct so far, which at first is the start, and the result that it belongs to.
func (t *Tuner[T]) Best() (T, cmaes.Result) {
	res := t.opt.Result()
	return t.codec.decode(res.X), res
}

// Run evaluates f until the search is done, as [Minimize] does. After an error it can be called again.
func (t *Tuner[T]) Run(ctx context.Context, f func(context.Context, T) (float64, error)) (T, cmaes.Result, error) {
	if f == nil {
		return t.outcome(noResult, errNilObjective)
	}
	return t.outcome(t.opt.Run(ctx, func(ctx context.Context, x []float64) (float64, error) {
		return f(ctx, t.codec.decode(x))
	}))
}

// RunConstrained is like [Tuner.Run] under [cmaes.WithToldConstraints].
func (t *Tuner[T]) RunConstrained(ctx context.Context, f func(context.Context, T) (value float64, constraints []float64, err error)) (T, cmaes.Result, error) {
	if f == nil {
		return t.outcome(noResult, errNilObjective)
	}
	return t.outcome(t.opt.RunConstrained(ctx, func(ctx context.Context, x []float64) (float64, []float64, error) {
		return f(ctx, t.codec.decode(x))
	}))
}

func (t *Tuner[T]) outcome(res cmaes.Result, err error) (T, cmaes.Result, error) {
	if res.X == nil { // the call was refused
		res = t.opt.Result()
	}
	return t.codec.decode(res.X), res, err
}

// MarshalBinary returns the state of the search, for [Restore].
func (t *Tuner[T]) MarshalBinary() ([]byte, error) { return t.opt.MarshalBinary() }

// Optimizer returns the search itself, for what takes a [cmaes.Optimizer], such as package temporal.
func (t *Tuner[T]) Optimizer() *cmaes.Optimizer { return &t.opt }
