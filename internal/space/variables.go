package space

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/linear"
	"github.com/cmaes/cmaes/internal/num"
)

// Variables are the caller's variables as the options describe them. A nil slice
// stands for an option that was not given. The tags name the fields in errors.
type Variables struct {
	X0       []float64 `name:"x0"`
	Sigma0   float64   `name:"sigma0"`
	Lower    []float64 `name:"the lower bounds"`
	Upper    []float64 `name:"the upper bounds"`
	Scales   []float64 `name:"the scales"`
	Integers []int     `name:"the integers"`
	Steps    []float64 `name:"the steps"`

	LogScale   []int    `name:"the log scales"`
	Periodic   []int    `name:"the periodic variables"`
	Categories []int    `name:"the categories"`
	Names      []string `name:"the names"`
	kinds      []Kind   // by variable, which Check finds; nil if all are plain

	Linear []linear.Row   `name:"the linear constraints"`
	system *linear.System // their solution, which Check finds
}

// OpenSide is the advice for a side that was left out. That is not taken as open, since a
// slice that was forgotten looks the same.
const OpenSide = "to leave a side open, fill it with math.Inf"

// Initial deviations stay within this factor of one, which leaves a run room
// to grow and shrink them without overflow.
const deviationRange = 1e200

// Bounds returns the limits of variable j inside the search.
func (v *Variables) Bounds(j int) (lower, upper float64) {
	lower, upper = v.Range(j)
	switch {
	case v.Kind(j) == Logarithmic:
		return max(lower, leastPositive), upper
	case v.wraps(j):
		return math.Inf(-1), math.Inf(1)
	}
	return lower, upper
}

// Range returns the bounds that the caller has given variable j.
func (v *Variables) Range(j int) (lower, upper float64) {
	if v.Lower == nil {
		return math.Inf(-1), math.Inf(1)
	}
	return v.Lower[j], v.Upper[j]
}

// deviation returns the initial standard deviation asked for variable j, or for its logarithm.
func (v *Variables) deviation(j int) float64 {
	if v.Scales == nil {
		return v.Sigma0
	}
	return v.Sigma0 * v.Scales[j]
}

// isFree reports whether variable j, with the grid g or none, gets a search coordinate.
func (v *Variables) isFree(j int, g *Grid) bool {
	lower, upper := v.Bounds(j)
	return lower < upper && (g == nil || g.First < g.Last) && !v.isDependent(j) && v.Kind(j) != Categorical
}

// Dimension returns the number of search coordinates, without building the space.
func (v *Variables) Dimension() (n int) {
	grids := v.grids()
	for j := range v.X0 {
		n += num.Count(v.isFree(j, grids[j]))
	}
	return max(1, n)
}

// Check returns the first fault of the variables, and solves their linear constraints.
func (v *Variables) Check() error {
	switch {
	case len(v.X0) == 0:
		return fault.Invalid("x0 is empty")
	case !num.IsPositive(v.Sigma0):
		return fault.Invalid("sigma0 is %v, but must be positive and finite", v.Sigma0)
	case (v.Lower == nil) != (v.Upper == nil):
		return fault.Invalid("the bounds have only one side")
	case v.Lower != nil && (len(v.Lower) == 0 || len(v.Upper) == 0):
		return fault.Invalid("x0 has length %d, but lower has length %d and upper has length %d; %s", len(v.X0), len(v.Lower), len(v.Upper), OpenSide)
	}
	err := cmp.Or(v.checkLength("lower", v.Lower), v.checkLength("upper", v.Upper), v.checkLength("scales", v.Scales), v.checkLength("steps", v.Steps), v.checkNames())
	if err == nil {
		err = v.findKinds()
	}
	for j := 0; j < len(v.X0) && err == nil; j++ {
		err = cmp.Or(v.checkVariable(j), v.checkKind(j))
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(v.checkPoint("x0", v.X0), v.checkGrids()); err != nil {
		return err
	}
	return v.solveLinear()
}

func (v *Variables) checkLength(name string, x []float64) error {
	if x != nil && len(x) != len(v.X0) {
		return fault.Invalid("%s has length %d, but x0 has length %d", name, len(x), len(v.X0))
	}
	return nil
}

func (v *Variables) checkVariable(j int) error {
	switch lower, upper := v.Range(j); {
	case math.IsNaN(lower):
		return v.invalid(j, "lower[%d] is NaN", j)
	case math.IsNaN(upper):
		return v.invalid(j, "upper[%d] is NaN", j)
	case lower > upper:
		return v.invalid(j, "lower[%d] = %v is above upper[%d] = %v", j, lower, j, upper)
	case lower == upper && v.deviation(j) == 0, v.Kind(j) == Categorical:
		// Scales are often the widths of the box.
		return nil
	case v.Scales != nil && !num.IsPositive(v.Scales[j]):
		return v.invalid(j, "scales[%d] is %v, but must be positive and finite", j, v.Scales[j])
	}
	// Between two bounds, any deviation may be meant as a share of the range.
	lower, upper := v.Range(j)
	if std := v.deviation(j); std < 1/deviationRange || std > deviationRange && !(num.IsFinite(lower) && num.IsFinite(upper)) {
		return v.invalid(j, "sigma0 gives variable %d the deviation %v, outside [%v, %v]", j, std, 1/deviationRange, deviationRange)
	}
	return nil
}

func (v *Variables) checkPoint(name string, x []float64) error {
	if len(x) != len(v.X0) {
		return fault.Invalid("%s has length %d, but x0 has length %d", name, len(x), len(v.X0))
	}
	for j, value := range x {
		if !num.IsFinite(value) {
			return v.invalid(j, "%s[%d] is %v, but must be finite", name, j, value)
		}
		if v.Kind(j) == Logarithmic && value <= 0 {
			return v.invalid(j, "%s[%d] is %v, but must be positive on a log scale", name, j, value)
		}
		if lower, upper := v.Bounds(j); value < lower || value > upper {
			return v.invalid(j, "%s[%d] = %v is outside its bounds [%v, %v]", name, j, value, lower, upper)
		}
	}
	return nil
}

// CheckPoints checks that each point is finite and inside the bounds.
func (v *Variables) CheckPoints(name string, points [][]float64) error {
	for i, x := range points {
		if err := v.checkPoint(fmt.Sprintf("%s[%d]", name, i), x); err != nil {
			return err
		}
	}
	return nil
}

func (v *Variables) checkGrids() error {
	for j, step := range v.Steps {
		if step != 0 && !(step >= 1/deviationRange && step <= deviationRange) {
			return v.invalid(j, "steps[%d] is %v, but must be 0 or in [%v, %v]", j, step, 1/deviationRange, deviationRange)
		}
	}
	for i, j := range v.Integers {
		if j < 0 || j >= len(v.X0) {
			return fault.Invalid("integers[%d] is the index %d, but x0 has length %d", i, j, len(v.X0))
		}
		if lower, _ := v.Range(j); v.Steps != nil && v.Steps[j] > 0 && !(isWhole(v.Steps[j]) && isWhole(lower)) {
			return v.invalid(j, "variable %d is an integer, but steps[%d] = %v from %v gives fractions", j, j, v.Steps[j], lower)
		}
	}
	grids := v.grids()
	for j := range v.X0 {
		g := grids[j]
		switch lower, upper := v.Range(j); {
		case g == nil:
		case v.wraps(j) && !g.fits(lower, upper):
			return v.invalid(j, "variable %d is periodic, but its steps of %v do not lead from lower[%d] = %v to upper[%d] = %v", j, g.Spacing(), j, lower, j, upper)
		case g.First > g.Last:
			return v.invalid(j, "variable %d takes whole numbers or steps, but there is none between lower[%d] = %v and upper[%d] = %v", j, j, lower, j, upper)
		case !(math.Abs(g.Index(v.X0[j])) < exactRange):
			return v.invalid(j, "x0[%d] = %v is more than 2^53 steps from the start of its grid", j, v.X0[j])
		}
	}
	return nil
}

func isWhole(x float64) bool { return x == math.Round(x) }

// grids returns the grids of the variables that have one.
func (v *Variables) grids() map[int]*Grid {
	grids := make(map[int]*Grid, len(v.Integers))
	for _, j := range slices.Concat(v.Integers, v.Categories) {
		grids[j] = integerGrid(v.Bounds(j))
	}
	for j, step := range v.Steps {
		if step > 0 && v.Kind(j) != Categorical {
			origin, _ := v.Range(j)
			lower, upper := v.Bounds(j)
			grids[j] = steppedGrid(origin, lower, upper, step)
		}
	}
	return grids
}
