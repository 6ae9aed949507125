package pareto

import (
	"context"
	"slices"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/fault"
)

// A Point is an evaluation: the variables, and exactly what the objectives were there.
type Point struct{ X, F []float64 }

// Result is the outcome of a search, in the caller's variables and signs.
type Result struct {
	// Front holds the feasible points that no other evaluation dominates, sorted by their
	// values, lowest first. Of points with the same values it has one.
	Front []Point

	// Noisy is set if a point that was evaluated again gave other values, or broke a constraint
	// that it had met. Front then holds lucky values, which are better than the means at its points.
	Noisy bool

	Evaluations int        // calls of the objective
	Stop        cmaes.Stop // why the search ended, or Running
	Seed        uint64     // repeats the search through WithSeed
	Maximized   []int      // the objectives of which more is better
	Names       []string   // of the variables, or nil without WithNames
}

var errNilObjective = fault.Invalid("the objective is nil")

// Minimize searches for the front of the two or more values that f returns, starting at x0
// with the standard deviation sigma0: about a quarter of the distance within which the front's
// points are expected. f may keep or overwrite its argument. Where it cannot be evaluated, it
// returns a NaN among its values.
//
// Without a budget or a time limit, the search ends once the front has all but stopped moving.
// Once the search has begun, an error comes with the front so far.
func Minimize(f func(x []float64) []float64, x0 []float64, sigma0 float64, options ...cmaes.Option) (Result, error) {
	if f == nil {
		return Result{}, errNilObjective
	}
	o, err := New(x0, sigma0, options...)
	if err != nil {
		return Result{}, err
	}
	return o.Run(context.Background(), func(_ context.Context, x []float64) ([]float64, error) { return f(x), nil })
}

// Result returns the outcome so far. It may be called at any time.
func (o *Optimizer) Result() Result {
	if o.explorer == nil {
		return Result{}
	}
	inner := o.inner.Result()
	res := Result{Evaluations: inner.Evaluations, Stop: inner.Stop, Seed: inner.Seed, Maximized: slices.Clone(o.settings.Maximized), Names: slices.Clone(o.settings.Names)}
	res.Noisy = o.explorer.Repeat.Noisy
	for _, p := range o.explorer.Front() {
		res.Front = append(res.Front, Point{slices.Clone(p.X), o.explorer.Signed(p.F)})
	}
	slices.SortFunc(res.Front, func(a, b Point) int { return slices.Compare(a.F, b.F) })
	return res
}
