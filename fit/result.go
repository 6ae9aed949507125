package fit

import (
	"cmp"
	"math"
	"slices"

	"github.com/cmaes/cmaes"
)

// Result is the outcome of a fit. It prints as a table. Once the search has begun, an
// error comes with the best result so far.
type Result struct {
	X     []float64 // the parameters
	Names []string  // from [cmaes.WithNames], or nil

	// F is the sum of squares at X, or the negative log-likelihood. In a robust fit the
	// squares are weighted, and outliers add nothing.
	F float64

	// StdErrs are the standard errors of X. One is infinite if the parameter is undetermined,
	// or no residual is left to measure the scatter by. It is NaN if it could not be computed,
	// as when the budget ends first. They hold with active constraints taken as equalities.
	StdErrs []float64

	// Covariance has the squares of StdErrs on its diagonal. Beside an infinite one it has zeros.
	Covariance [][]float64

	// Intervals hold each parameter with the probability Level. They come from StdErrs, or
	// from profiles if those were asked for.
	Intervals []Interval
	Level     float64

	// Undetermined lists the parameters that the data do not fix, singly or in combination.
	// AtBound lists those that ended on a bound. Fixed lists those that have equal bounds
	// or are discrete: their errors are zero, and those of the others take them as known.
	Undetermined, AtBound, Fixed []int

	// These four are empty for a likelihood.
	Residuals        []float64 // at X
	Scatter          float64   // the standard deviation of a residual, as the data show it
	DegreesOfFreedom int       // residuals, less outliers and determined parameters
	Outliers         []int     // the residuals that a robust fit left out

	// Better is a point that a profile came upon and that fits better than X, or nil.
	// X is then only a local optimum: fit again from there.
	Better []float64

	Evaluations int        // all calls of the function, for errors and profiles too
	Stop        cmaes.Stop // why the search ended, or what cut the errors or profiles short
	Seed        uint64     // repeats the fit through [cmaes.WithSeed]
	Resumed     bool       // the search went on from a checkpoint file

	spread     spread
	region     region
	reach      float64 // of an interval, in standard errors
	likelihood bool
	profiled   bool
}

// noResult comes with a fit that is refused, or ends before its search.
var noResult = Result{F: math.NaN()}

func newResult(found cmaes.Result, s *stages) Result {
	return Result{
		X: found.X, F: found.F, Seed: found.Seed, Resumed: found.Resumed,
		Names: slices.Clone(s.asked.Names), Fixed: s.region.fixed, region: s.region,
	}
}

// setErrors fills in all that follows from a spread. Its variance has been estimated with
// so many degrees of freedom, which are infinite if it is known.
func (r *Result) setErrors(s spread, freedom, level float64) {
	r.Level = cmp.Or(level, 0.95)
	r.spread, r.reach = s, quantile(r.Level, freedom)
	r.Undetermined = slices.Clone(s.undetermined)
	r.Covariance = s.covariance(len(r.X))
	for j, x := range r.X {
		stdErr := math.Sqrt(r.Covariance[j][j])
		r.StdErrs = append(r.StdErrs, stdErr)
		r.Intervals = append(r.Intervals, r.region.interval(j, x, r.reach*stdErr))
	}
}
