package fit_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/fit"
	"github.com/cmaes/cmaes/internal/simulated"
)

func TestErrorsOfALine(t *testing.T) {
	c := points(straight)
	res := mustFit(t, c, []float64{0, 0})
	const student = 3.182446 // for three degrees of freedom
	expect(t, "errors", res.StdErrs, 1e-6, interceptErr, slopeErr)
	expect(t, "interval", ends(res.Intervals[1]), 1e-6, 2-student*slopeErr, 2+student*slopeErr)
	reach := student * math.Hypot(interceptErr, 3*slopeErr)
	expect(t, "band", ends(c.Band(res, 3)), 1e-6, 7-reach, 7+reach)

	c.Errors = slices.Repeat([]float64{2}, 5)
	res = mustFit(t, c, []float64{0, 0})
	expect(t, "known errors", res.StdErrs, 1e-6, 2/math.Sqrt(5), 2/math.Sqrt(10))
	expect(t, "their interval", []float64{res.Intervals[1].Upper}, 1e-6, 2+1.959964*2/math.Sqrt(10))

	c.Relative = true
	expect(t, "relative errors", mustFit(t, c, []float64{0, 0}).StdErrs, 1e-6, interceptErr, slopeErr)
}

func TestUndeterminedInAnyUnits(t *testing.T) {
	for name, c := range map[string]struct {
		slope        func(a, b float64) float64
		errs         []float64
		undetermined []int
	}{
		"product":   {func(a, b float64) float64 { return a * b }, []float64{interceptErr, inf, inf}, []int{1, 2}},
		"ratio":     {func(a, b float64) float64 { return a / b }, []float64{interceptErr, inf, inf}, []int{1, 2}},
		"sum":       {func(a, b float64) float64 { return a + b }, []float64{interceptErr, inf, inf}, []int{1, 2}},
		"no effect": {func(a, _ float64) float64 { return a }, []float64{interceptErr, slopeErr, inf}, []int{2}},
	} {
		for _, unit := range []float64{1, 1e-12, 1e12} {
			curve := points(func(x float64, p []float64) float64 { return p[0] + c.slope(p[1], p[2]/unit)*x })
			for form, problem := range map[string]fitter{"squares": curve, "likelihood": gaussian(curve)} {
				res := mustFit(t, problem, []float64{3, 1, unit})
				expect(t, name+", "+form, res.StdErrs, 1e-3, c.errs...)
				expectIndices(t, name+", "+form, res.Undetermined, c.undetermined...)
			}
		}
	}
}

func TestIllConditionedIsDetermined(t *testing.T) {
	const epoch = 1e5
	c := points(func(x float64, p []float64) float64 { return p[0] + p[1]*(x+epoch) })
	for form, problem := range map[string]fitter{"squares": c, "likelihood": gaussian(c)} {
		expect(t, form, mustFit(t, problem, []float64{-1e5, 1}).StdErrs, 1e-3, epoch*slopeErr, slopeErr)
	}
}

func TestFixedAndBoundParameters(t *testing.T) {
	res := mustFit(t, points(straight), []float64{1, 0}, cmaes.WithBounds([]float64{1, -inf}, []float64{1, inf}))
	expect(t, "errors", res.StdErrs, 1e-6, 0, math.Sqrt(0.1/4/10))
	expectIndices(t, "fixed", res.Fixed, 0)
	expectIndices(t, "on a bound", res.AtBound)

	for form, problem := range map[string]fitter{"squares": points(straight), "likelihood": gaussian(points(straight))} {
		res = mustFit(t, problem, []float64{1, 0}, cmaes.WithBounds([]float64{0, 0}, []float64{9, 1.9}))
		expectIndices(t, form, res.AtBound, 1)
		if res.Undetermined != nil || res.Intervals[1].Upper > 1.9 || !strings.Contains(res.String(), "on a bound") {
			t.Errorf("%s: got\n%v", form, res)
		}
	}
}

func TestAnActiveConstraintTiesErrors(t *testing.T) {
	sum := cmaes.WithLinearConstraints([][]float64{{1, 1}, {2, 2}}, []float64{3, 6}, []float64{3, 6})
	c := points(straight)
	c.Profile = true
	res, want := mustFit(t, c, []float64{0, 3}, sum), math.Sqrt(0.1/4/15)
	expect(t, "covariance", res.Covariance[0], 1e-5, want*want, -want*want)
	expect(t, "profile", ends(res.Intervals[0]), 1e-3, 1-2.776445*want, 1+2.776445*want)
	expect(t, "band", ends(c.Band(res, 3)), 1e-5, 7-2*2.776445*want, 7+2*2.776445*want)
	want = math.Sqrt(0.1 / 3 / 15)
	expect(t, "likelihood", mustFit(t, gaussian(c), []float64{0, 3}, sum).StdErrs, 1e-4, want, want)
}

func TestFewResidualsAndExactFits(t *testing.T) {
	two := fit.Curve{Model: straight, X: []float64{0, 1}, Y: []float64{1, 3}, Profile: true}
	res := mustFit(t, two, []float64{5, 5})
	expect(t, "none to spare", res.StdErrs, 0, inf, inf)
	expectIndices(t, "none to spare", res.Undetermined)

	two.Errors = []float64{1, 1}
	expect(t, "known errors", mustFit(t, two, []float64{5, 5}).StdErrs, 1e-6, 1, math.Sqrt2)

	one := fit.Curve{Model: straight, X: []float64{1}, Y: []float64{3}}
	expectIndices(t, "too few", mustFit(t, one, []float64{5, 5}).Undetermined, 0, 1)

	for _, robust := range []bool{false, true} {
		exact := fit.Curve{Model: straight, X: []float64{0, 1, 2, 3}, Y: []float64{1, 3, 5, 7}, Robust: robust, Profile: true}
		res = mustFit(t, exact, []float64{5, 5})
		if !(slices.Max(res.StdErrs) < 1e-8) || res.Outliers != nil || !res.Stop.Converged() {
			t.Errorf("exact: got\n%v", res)
		}
	}
}

func TestRobustFitLeavesOutOutliers(t *testing.T) {
	c := fit.Curve{Model: func(x float64, p []float64) float64 { return p[0] * math.Exp(-p[1]*x) }}
	for i := range 30 {
		x := float64(i) / 5
		c.X, c.Y = append(c.X, x), append(c.Y, 10*math.Exp(-x/2)+0.1*math.Sin(17*x*x))
	}
	clean := mustFit(t, c, []float64{1, 1})
	c.Y[4], c.Y[17], c.Y[29], c.Robust = 12, -3, 1e9, true
	res := mustFit(t, c, []float64{1, 1})
	expectIndices(t, "outliers", res.Outliers, 4, 17, 29)
	expect(t, "parameters", res.X, 0.005, clean.X...)
	expect(t, "errors", res.StdErrs, 0.25, clean.StdErrs...)
	expect(t, "residual", res.Residuals[29:], 1e-8, 1e9)
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const fits, mostMisses = 40, 12 // even at a rate of 9%, more are too rare to meet
	for _, form := range simulated.Forms {
		misses := 0
		for seed := range uint64(fits) {
			res, err := form.Fit(seed)
			if err != nil || !res.Intervals[1].Contains(form.Truth[1]) {
				misses++
			}
		}
		if misses > mostMisses {
			t.Errorf("%s: %d of %d intervals miss", form.Name, misses, fits)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	one := []float64{1}
	for name, problem := range map[string]fitter{
		"no residuals":  fit.Squares{},
		"no likelihood": fit.Likelihood{},
		"no model":      fit.Curve{X: one, Y: one},
		"no data":       fit.Curve{Model: straight},
		"short Y":       fit.Curve{Model: straight, X: one},
		"NaN":           fit.Curve{Model: straight, X: one, Y: []float64{math.NaN()}},
		"zero error":    fit.Curve{Model: straight, X: one, Y: one, Errors: []float64{0}},
		"per cent":      fit.Curve{Model: straight, X: one, Y: one, Level: 95},
	} {
		if res, err := problem.Fit(t.Context(), []float64{1, 1}); !errors.Is(err, cmaes.ErrInvalidArgument) || !math.IsNaN(res.F) {
			t.Errorf("%s: got %v and %v", name, res.F, err)
		}
	}
	robust := points(straight)
	robust.Robust = true
	for i, option := range []cmaes.Option{nil, cmaes.WithBounds(one, one), cmaes.WithPeriodic(7), cmaes.WithMaxEvaluations(-1), cmaes.WithMaximize()} {
		for _, problem := range []fitter{robust, gaussian(robust)} {
			if res, err := problem.Fit(t.Context(), []float64{1, 1}, option); !errors.Is(err, cmaes.ErrInvalidArgument) || !math.IsNaN(res.F) {
				t.Errorf("option %d: got %v and %v", i, res.F, err)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	table := mustFit(t, points(straight), []float64{0, 0}, cmaes.WithNames("100%d", "a\tb\n\x1b[2J")).String()
	if !strings.Contains(table, "100%d") || !strings.Contains(table, `"a\tb\n\x1b[2J"`) {
		t.Errorf("got\n%s", table)
	}
}
