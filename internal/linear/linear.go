// Package linear is the geometry of linear constraints: it checks them, solves the
// equalities among them for some of the variables, and moves points into what is left.
package linear

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/num"
)

// A Row is the constraint Lower ≤ A·x ≤ Upper.
type Row struct {
	A            []float64
	Lower, Upper float64
}

// The limits, which package cmaes documents. The algebra is dense.
const (
	MaxEntries   = 1 << 22
	MaxVariables = 2000 // that are in any row
)

// CheckSize refuses a matrix with too many entries.
func CheckSize(entries int) error {
	if entries > MaxEntries {
		return fault.New(fault.ErrTooLarge, "the linear constraints have %d coefficients, and the limit is %d", entries, MaxEntries)
	}
	return nil
}

// Check returns the first fault of rows for n variables, other than a conflict.
func Check(rows []Row, n int) error {
	if err := CheckSize(len(rows) * n); err != nil {
		return err
	}
	for i, r := range rows {
		switch j := slices.IndexFunc(r.A, func(a float64) bool { return !num.IsFinite(a) }); {
		case len(r.A) != n:
			return fault.Invalid("linear constraint %d has %d coefficients, but x0 has length %d", i, len(r.A), n)
		case j >= 0:
			return fault.Invalid("linear constraint %d has the coefficient a[%d][%d] = %v, which must be finite", i, i, j, r.A[j])
		case !(r.Lower <= r.Upper) || math.IsInf(r.Lower, 1) || math.IsInf(r.Upper, -1):
			return fault.Invalid("linear constraint %d has lower = %v and upper = %v, between which there is no number", i, r.Lower, r.Upper)
		}
	}
	return nil
}

// A Variable is one that is in some row, and is not fixed.
type Variable struct {
	Index               int // the caller's
	Lower, Upper, Start float64
	Unit                float64 // its initial deviation
}

// A System is a set of rows, and its solution. It never changes.
type System struct {
	Whole Polyhedron // the rows as they were given
	Start []float64  // the point of Whole that is nearest to the variables' starts

	// What is left once the equalities are solved, be they stated or implied.
	Dependents []Dependent
	Reduced    Polyhedron // the inequalities and the dependents' bounds, over the other variables
	Interior   []float64  // a point well inside Reduced
}

// A Dependent is a variable whose value is Offset + Weights·y, for a point y of Reduced.
type Dependent struct {
	Variable
	Offset  float64
	Weights []float64
}

// Solve returns the system of rows that have passed their Check. x has the values of the
// fixed variables, which are all that are in a row but not among the given ones.
func Solve(rows []Row, variables []Variable, x []float64) (*System, error) {
	if len(variables) > MaxVariables {
		return nil, fault.New(fault.ErrTooLarge, "the linear constraints involve %d variables, and the limit is %d", len(variables), MaxVariables)
	}
	whole, origins := sides(rows, variables, x)
	start := make([]float64, len(variables))
	for k, v := range variables {
		start[k] = v.Start
	}
	start, conflict := whole.nearest(start, whole.Units())
	if start == nil {
		return nil, whole.conflictError(conflict, origins)
	}
	t := newTableau(&whole, start)
	for i := 1; i < len(origins); i++ {
		if r := rows[origins[i]]; origins[i] == origins[i-1] && r.Lower == r.Upper {
			t.solve(i)
		}
	}
	t.solveImplied()
	return t.system(), nil
}

// sides returns the closed sides of the rows as a polyhedron, and the row behind each.
func sides(rows []Row, variables []Variable, x []float64) (p Polyhedron, origins []int) {
	fixed := slices.Clone(x)
	for _, v := range variables {
		fixed[v.Index] = 0
	}
	p.Variables = variables
	for i, r := range rows {
		for _, side := range [...]struct{ sign, limit float64 }{{1, r.Upper}, {-1, -r.Lower}} {
			if math.IsInf(side.limit, 1) {
				continue
			}
			row := make([]float64, len(variables))
			for k, v := range variables {
				row[k] = side.sign * r.A[v.Index]
			}
			constant, size := terms(r.A, fixed)
			limit := side.limit - side.sign*constant
			if math.Abs(limit) <= rounding*size {
				limit = 0 // the fixed variables meet it, as 0.1 + 0.2 does 0.3
			}
			p.Rows, p.Limits, origins = append(p.Rows, row), append(p.Limits, limit), append(origins, i)
		}
	}
	return p, origins
}

// conflictError names what is behind the rows of a conflict.
func (p *Polyhedron) conflictError(conflict, origins []int) error {
	var rows, bounded []int
	for _, i := range conflict {
		if i < len(origins) {
			rows = append(rows, origins[i])
		} else {
			bounded = append(bounded, p.Variables[p.bounds()[i-len(origins)].k].Index)
		}
	}
	rows = slices.Compact(rows)
	switch {
	case len(rows) == 0:
		return fault.Invalid("the linear constraints are too badly scaled to find a point that meets them")
	case len(bounded) > 0:
		return fault.Invalid("no point meets the linear constraints %v within the bounds of the variables %v", rows, bounded)
	}
	return fault.Invalid("no point meets the linear constraints %v", rows)
}
