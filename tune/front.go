package tune

import (
	"context"
	"slices"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/pareto"
)

// A Front holds the structs that trade several objectives against each other:
// no struct that was tried beats one of them in all objectives.
type Front[T any] struct {
	Points []Point[T]    // in the order of Result.Front
	Result pareto.Result // the search, with each struct as a vector

	codec *Codec[T]
}

// A Point is a struct, and the values that the objective returned for it.
type Point[T any] struct {
	Config T
	F      []float64
}

// MinimizeFront searches for the trade-off between the values of f, beginning with start, as
// [pareto.Optimizer.Run] does. [pareto.WithMaximized] names those that should be high. An error
// comes with the front so far. The defaults of [Minimize] do not apply.
func MinimizeFront[T any](ctx context.Context, start T, f func(context.Context, T) ([]float64, error), options ...cmaes.Option) (Front[T], error) {
	if f == nil {
		return Front[T]{}, errNilObjective
	}
	codec, opt, err := openFront(start, options)
	if err != nil {
		return Front[T]{}, err
	}
	res, err := opt.Run(ctx, func(ctx context.Context, x []float64) ([]float64, error) {
		return f(ctx, codec.decode(x))
	})
	return codec.front(res), err
}

// MinimizeFrontConstrained is like [MinimizeFront] for an objective that also measures
// constraints. A struct is feasible if each of their values is at most zero.
func MinimizeFrontConstrained[T any](ctx context.Context, start T, f func(context.Context, T) (values, constraints []float64, err error), options ...cmaes.Option) (Front[T], error) {
	if f == nil {
		return Front[T]{}, errNilObjective
	}
	codec, opt, err := openFront(start, append(slices.Clip(options), cmaes.WithToldConstraints()))
	if err != nil {
		return Front[T]{}, err
	}
	res, err := opt.RunConstrained(ctx, func(ctx context.Context, x []float64) ([]float64, []float64, error) {
		return f(ctx, codec.decode(x))
	})
	return codec.front(res), err
}

func openFront[T any](start T, options []cmaes.Option) (*Codec[T], *pareto.Optimizer, error) {
	codec, err := NewCodec(start)
	if err != nil {
		return nil, nil, err
	}
	all, err := codec.allOptions(options)
	if err != nil {
		return nil, nil, err
	}
	opt, err := pareto.New(codec.x0, startShare, all...)
	return codec, opt, err
}

// Knee is as [pareto.Result.Knee].
func (f Front[T]) Knee() (Point[T], bool) {
	knee, ok := f.Result.Knee()
	if !ok {
		return Point[T]{}, false
	}
	return f.codec.points(knee)[0], true
}

// Spread is as [pareto.Result.Spread].
func (f Front[T]) Spread(k int) []Point[T] { return f.codec.points(f.Result.Spread(k)...) }

func (c *Codec[T]) front(res pareto.Result) Front[T] {
	return Front[T]{c.points(res.Front...), res, c}
}

func (c *Codec[T]) points(of ...pareto.Point) (points []Point[T]) {
	for _, p := range of {
		points = append(points, Point[T]{c.decode(p.X), slices.Clone(p.F)})
	}
	return points
}
