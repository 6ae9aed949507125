package pareto

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/frontier"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/workers"
)

// An Optimizer is a search for a front that the caller drives. Its methods are those of a
// [cmaes.Optimizer], with several values for each point. It is not safe for concurrent use.
type Optimizer struct {
	inner    cmaes.Optimizer
	explorer *frontier.Explorer
	settings *settings.Settings
}

// New returns an optimizer that starts at x0; see [Minimize].
func New(x0 []float64, sigma0 float64, options ...cmaes.Option) (*Optimizer, error) {
	return build(options, func(options ...cmaes.Option) (*cmaes.Optimizer, error) { return cmaes.New(x0, sigma0, options...) })
}

// Restore returns the optimizer saved by [Optimizer.MarshalBinary] or [cmaes.WithCheckpoint],
// as [cmaes.Restore] does.
func Restore(data []byte, options ...cmaes.Option) (*Optimizer, error) {
	return build(options, func(options ...cmaes.Option) (*cmaes.Optimizer, error) { return cmaes.Restore(data, options...) })
}

func build(options []cmaes.Option, construct func(...cmaes.Option) (*cmaes.Optimizer, error)) (*Optimizer, error) {
	if err := checkMeaning(settings.Of(options)); err != nil {
		return nil, err
	}
	o := new(Optimizer)
	var port *part.Port
	link := part.Option[cmaes.Option](func(s *settings.Settings, p *part.Port) {
		s.Front, p.Open, o.settings, port = true, true, s, p
	})
	inner, err := construct(append(slices.Clip(options), link)...)
	if err != nil {
		return nil, err
	}
	o.inner, o.explorer = *inner, part.Only[*frontier.Listener](port.Parts)[0].Explorer
	return o, nil
}

// MarshalBinary returns the optimizer's whole state, for [Restore].
func (o *Optimizer) MarshalBinary() ([]byte, error) { return o.inner.MarshalBinary() }

// Ask returns the points that need values now, and the same ones until they are told.
func (o *Optimizer) Ask() [][]float64 { return o.inner.Ask() }

// Tell takes the values of the points from [Optimizer.Ask], in the same order. A NaN marks a
// failed evaluation. After an error nothing has changed, except that with
// [cmaes.ErrNotSaved] the values have been taken.
func (o *Optimizer) Tell(values [][]float64) error {
	return o.TellConstrained(values, make([][]float64, len(values)))
}

// TellConstrained is like [Optimizer.Tell] under [cmaes.WithToldConstraints].
func (o *Optimizer) TellConstrained(values, constraints [][]float64) error {
	if len(constraints) != len(values) {
		return fault.Invalid("constraints has length %d, but values has length %d", len(constraints), len(values))
	}
	packer, err := o.newPacker()
	counts, told := make([]float64, len(values)), make([][]float64, len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		counts[i], told[i], err = packer.pack(values[i], constraints[i])
	}
	if err != nil {
		return err
	}
	return o.inner.TellConstrained(counts, told)
}

// Next hands out one point, whose values go to [Optimizer.Report]. It returns false if the
// search is done, or needs reports first.
func (o *Optimizer) Next() (trial cmaes.Trial, ok bool) { return o.inner.Next() }

// Trials returns those that have been handed out, and still lack their values.
func (o *Optimizer) Trials() []cmaes.Trial { return o.inner.Trials() }

// Report takes the values of a trial, in any order and at any later time. Under
// [cmaes.WithToldConstraints] the constraint values follow, unless it failed.
func (o *Optimizer) Report(id int, values []float64, constraints ...float64) error {
	packer, err := o.newPacker()
	if err != nil {
		return err
	}
	count, told, err := packer.pack(values, constraints)
	if err != nil {
		return err
	}
	return o.inner.Report(id, count, told...)
}

// ReportError is like [Optimizer.Report] for an evaluation that failed.
func (o *Optimizer) ReportError(id int, cause error) error { return o.inner.ReportError(id, cause) }

// Done reports whether the search has ended. [Result.Stop] says why.
func (o *Optimizer) Done() bool { return o.inner.Done() }

// Err returns why the search failed or was interrupted, or nil.
func (o *Optimizer) Err() error { return o.inner.Err() }

// Run evaluates f until the search is done, as [cmaes.Optimizer.Run] does. A wrong number of
// values is a fault of the program, and ends it even under [cmaes.WithContinueOnError].
func (o *Optimizer) Run(ctx context.Context, f func(ctx context.Context, x []float64) ([]float64, error)) (Result, error) {
	if f == nil {
		return Result{}, errNilObjective
	}
	return o.RunConstrained(ctx, func(ctx context.Context, x []float64) ([]float64, []float64, error) {
		values, err := f(ctx, x)
		return values, nil, err
	})
}

// RunConstrained is like [Optimizer.Run] under [cmaes.WithToldConstraints], for an objective
// that returns the constraint values too.
func (o *Optimizer) RunConstrained(ctx context.Context, f func(ctx context.Context, x []float64) (values, constraints []float64, err error)) (Result, error) {
	packer, err := o.newPacker()
	switch {
	case err != nil:
		return Result{}, err
	case f == nil:
		return Result{}, errNilObjective
	}
	_, err = o.inner.RunConstrained(ctx, func(ctx context.Context, x []float64) (float64, []float64, error) {
		values, constraints, err := f(ctx, x)
		if err != nil {
			return 0, nil, err
		}
		count, told, err := packer.pack(values, constraints)
		if err != nil {
			return 0, nil, workers.Misuse{Err: err}
		}
		return count, told, nil
	})
	return o.Result(), err
}

// A packer checks the numbers of values of several calls, which may be concurrent.
type packer struct {
	settings   *settings.Settings
	objectives atomic.Int64 // zero until a call has succeeded
}

func (o *Optimizer) newPacker() (*packer, error) {
	if o.explorer == nil {
		return nil, fault.Invalid("the optimizer was not made by New or Restore")
	}
	p := &packer{settings: o.settings}
	p.objectives.Store(int64(o.explorer.Objectives))
	return p, nil
}

// pack puts a call's values in the form that package cmaes takes.
func (p *packer) pack(values, constraints []float64) (count float64, told []float64, err error) {
	count, told = ledger.Pack(values, constraints)
	return count, told, p.check(values, constraints)
}

// check lets a call that has failed give any number of values.
func (p *packer) check(values, constraints []float64) error {
	m, maximized := len(values), p.settings.Maximized
	switch {
	case len(constraints) > 0 && !p.settings.ToldConstraints:
		return fault.Invalid("constraint values can be told only under WithToldConstraints")
	case slices.ContainsFunc(values, math.IsNaN):
		return nil
	case len(constraints) == 0 && p.settings.ToldConstraints:
		return fault.Invalid("WithToldConstraints needs the constraint values, through Report, TellConstrained or RunConstrained")
	case m < 2:
		return fault.Invalid("a front needs at least 2 values for each point, not %d; to mark a failed call, give a NaN", m)
	case len(maximized) > 0 && slices.Max(maximized) >= m:
		return fault.Invalid("WithMaximized names objective %d, but there are %d, counted from 0", slices.Max(maximized), m)
	}
	p.objectives.CompareAndSwap(0, int64(m))
	if earlier := p.objectives.Load(); earlier != int64(m) {
		return fault.Invalid("there are %d values for one point, but %d for an earlier one", m, earlier)
	}
	return nil
}
