package fit

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/squares"
	"github.com/cmaes/cmaes/internal/workers"
)

// A solution is the end of a search, with all that the statistics need.
type solution struct {
	cmaes.Result
	squares.Findings
}

// sigma0 is the population's first deviation, in scales.
const sigma0 = 0.5

// solve minimizes the sum of squares. Once the search has begun, an error comes with the
// best solution so far.
func solve(ctx context.Context, residuals func(context.Context, []float64) ([]float64, error), x0 []float64, options []cmaes.Option) (solution, error) {
	asked := settings.Of(options)
	if err := checkMeaning(ctx, asked); err != nil {
		return solution{}, err
	}
	var port *part.Port
	own := []cmaes.Option{part.Option[cmaes.Option](func(s *settings.Settings, p *part.Port) {
		s.Fit, p.Open, port = true, true, p
	})}
	if asked.Scales == nil {
		own = append(own, cmaes.WithScales(scalesOf(x0, asked)))
	}
	opt, err := cmaes.New(x0, sigma0, slices.Concat(options, own)...)
	if err != nil {
		return solution{}, err
	}
	solver := part.Only[*squares.Solver](port.Parts)[0]
	res, err := minimizeSquares(ctx, opt, residuals, solver.Count)
	res.Noisy = res.Noisy || res.StdErr > 0
	return solution{Result: res, Findings: solver.Findings(res.X)}, err
}

func checkMeaning(ctx context.Context, asked *settings.Settings) error {
	switch {
	case ctx == nil:
		return fault.Invalid("the context is nil")
	case asked.Maximize:
		return fault.Invalid("WithMaximize has no meaning for a fit")
	case asked.ToldConstraints:
		return fault.Invalid("WithToldConstraints has no meaning for a fit, whose function gives only residuals; use WithConstraints")
	}
	return nil
}

// scalesOf returns the sizes of x0, as far as they say anything.
func scalesOf(x0 []float64, asked *settings.Settings) []float64 {
	scales := make([]float64, len(x0))
	for j, x := range x0 {
		scales[j] = math.Abs(x)
		if x == 0 && j < min(len(asked.Lower), len(asked.Upper)) {
			scales[j] = min(1, asked.Upper[j]-asked.Lower[j])
		}
		if !num.IsPositive(scales[j]) || slices.Contains(asked.LogScale, j) {
			scales[j] = 1
		}
		scales[j] = min(max(scales[j], 1e-190), 1e190) // the range that package cmaes takes
	}
	return scales
}

// minimizeSquares runs the search. The number of residuals is that of a checkpoint, or zero.
func minimizeSquares(ctx context.Context, opt *cmaes.Optimizer, residuals func(context.Context, []float64) ([]float64, error), known int) (cmaes.Result, error) {
	var count atomic.Int64
	count.Store(int64(known))
	return opt.RunConstrained(ctx, func(ctx context.Context, x []float64) (float64, []float64, error) {
		r, err := residuals(ctx, x)
		if err != nil {
			return 0, nil, err
		}
		sum, err := sumOfSquares(r, &count)
		if err != nil {
			return 0, nil, workers.Misuse{Err: err}
		}
		return sum, slices.Clone(r), nil
	})
}

// sumOfSquares is NaN for a call that has failed, which may then give any number of residuals.
func sumOfSquares(r []float64, count *atomic.Int64) (sum float64, _ error) {
	if len(r) == 0 {
		return 0, fault.Invalid("the function returned no residuals; to mark a failed call, return a NaN among them")
	}
	for _, residual := range r {
		sum += residual * residual
	}
	if math.IsNaN(sum) {
		return sum, nil
	}
	count.CompareAndSwap(0, int64(len(r)))
	if earlier := count.Load(); earlier != int64(len(r)) {
		return 0, fault.Invalid("the function returned %d residuals for one point, but %d for an earlier one", len(r), earlier)
	}
	return sum, nil
}
