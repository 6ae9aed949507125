package space

import (
	"cmp"
	"fmt"
	"math"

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

	Linear []linear.Row   `name:"the linear constraints"`
	system *linear.System // their solution, which Check finds
}

// Initial deviations stay within this factor of one, which leaves a run room
// to grow and shrink them without overflow.
const deviationRange = 1e200

// Bounds returns the range of variable j.
func (v *Variables) Bounds(j int) (lower, upper float64) {
	if v.Lower == nil {
		return math.Inf(-1), math.Inf(1)
	}
	return v.Lower[j], v.Upper[j]
}

// deviation returns the initial standard deviation asked for variable j.
func (v *Variables) deviation(j int) float64 {
	if v.Scales == nil {
		return v.Sigma0
	}
	return v.Sigma0 * v.Scales[j]
}

// isFree reports whether variable j, with the grid g or none, has more than one value.
func (v *Variables) isFree(j int, g *Grid) bool {
	lower, upper := v.Bounds(j)
	return lower < upper && (g == nil || g.First < g.Last) && !v.isDependent(j)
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
	}
	err := cmp.Or(v.checkLength("lower", v.Lower), v.checkLength("upper", v.Upper), v.checkLength("scales", v.Scales))
	for j := 0; j < len(v.X0) && err == nil; j++ {
		err = v.checkVariable(j)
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
	switch lower, upper := v.Bounds(j); {
	case math.IsNaN(lower):
		return fault.Invalid("lower[%d] is NaN", j)
	case math.IsNaN(upper):
		return fault.Invalid("upper[%d] is NaN", j)
	case lower > upper:
		return fault.Invalid("lower[%d] = %v is above upper[%d] = %v", j, lower, j, upper)
	case lower == upper && v.deviation(j) == 0:
		// Scales are often the widths of the box.
		return nil
	case v.Scales != nil && !num.IsPositive(v.Scales[j]):
		return fault.Invalid("scales[%d] is %v, but must be positive and finite", j, v.Scales[j])
	}
	// Between two bounds, any deviation may be meant as a share of the range.
	lower, upper := v.Bounds(j)
	if std := v.deviation(j); std < 1/deviationRange || std > deviationRange && !(num.IsFinite(lower) && num.IsFinite(upper)) {
		return fault.Invalid("sigma0 gives variable %d the deviation %v, outside [%v, %v]", j, std, 1/deviationRange, deviationRange)
	}
	return nil
}

func (v *Variables) checkPoint(name string, x []float64) error {
	if len(x) != len(v.X0) {
		return fault.Invalid("%s has length %d, but x0 has length %d", name, len(x), len(v.X0))
	}
	for j, value := range x {
		if !num.IsFinite(value) {
			return fault.Invalid("%s[%d] is %v, but must be finite", name, j, value)
		}
		if lower, upper := v.Bounds(j); value < lower || value > upper {
			return fault.Invalid("%s[%d] = %v is outside its bounds [%v, %v]", name, j, value, lower, upper)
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
	if err := v.checkLength("steps", v.Steps); err != nil {
		return err
	}
	for j, step := range v.Steps {
		if step != 0 && !(step >= 1/deviationRange && step <= deviationRange) {
			return fault.Invalid("steps[%d] is %v, but must be 0 or in [%v, %v]", j, step, 1/deviationRange, deviationRange)
		}
	}
	for i, j := range v.Integers {
		if j < 0 || j >= len(v.X0) {
			return fault.Invalid("integers[%d] is the index %d, but x0 has length %d", i, j, len(v.X0))
		}
		if lower, _ := v.Bounds(j); v.Steps != nil && v.Steps[j] > 0 && !(isWhole(v.Steps[j]) && isWhole(lower)) {
			return fault.Invalid("variable %d is an integer, but steps[%d] = %v from %v gives fractions", j, j, v.Steps[j], lower)
		}
	}
	grids := v.grids()
	for j := range v.X0 {
		g := grids[j]
		switch lower, upper := v.Bounds(j); {
		case g == nil:
		case g.First > g.Last:
			return fault.Invalid("variable %d is an integer, but there is none between lower[%d] = %v and upper[%d] = %v", j, j, lower, j, upper)
		case !(math.Abs(g.Index(v.X0[j])) < exactRange):
			return fault.Invalid("x0[%d] = %v is more than 2^53 steps from the start of its grid", j, v.X0[j])
		}
	}
	return nil
}

func isWhole(x float64) bool { return x == math.Round(x) }

// grids returns the grids of the variables that have one.
func (v *Variables) grids() map[int]*Grid {
	grids := make(map[int]*Grid, len(v.Integers))
	for _, j := range v.Integers {
		grids[j] = integerGrid(v.Bounds(j))
	}
	for j, step := range v.Steps {
		if lower, upper := v.Bounds(j); step > 0 {
			grids[j] = steppedGrid(lower, upper, step)
		}
	}
	return grids
}
