// Package space translates between the caller's variables and search coordinates.
// Search coordinates have no bounds, no grids and no fixed variables. They have the
// caller's units, unless a run searches by factors. In names, x and j belong to the former, and g and k to the latter.
//
// Checkpoints hold search coordinates, so a change of this map needs a migration.
package space

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/cmaes/cmaes/internal/linear"
	"github.com/cmaes/cmaes/internal/num"
)

// Deviations, relative to the initial ones, stay between these however long a
// finished run is driven.
const (
	MinDeviation = 1e-100
	MaxDeviation = 1e50
)

// A Space is the map for one problem. It never changes, but a run may have one of its
// own, with other scales. If every variable is fixed
// there is one idle coordinate.
type Space struct {
	Variables *Variables
	X0        []float64 // on the grid
	Free      []int     // the variable behind each search coordinate
	Box       Box
	Discrete  []Discrete
	Scales

	// The least and the largest useful deviation of each coordinate, in units.
	Floor, Ceiling []float64

	// The linear constraints that are not equalities: Rows[i]·y ≤ Limits[i], where y holds the
	// caller's values of the Free variables. Their own bounds are not among the rows.
	Rows     [][]float64
	Limits   []float64
	Interior []float64 // a y that is well inside the rows and bounds; nil without rows

	system *linear.System // nil without linear constraints
	tied   []int          // the coordinates that are in it
	metric []float64      // the unit of distance for each of those
}

// A Discrete is a search coordinate with a grid.
type Discrete struct {
	K int
	Grid
}

// New returns the space of variables that have passed their Check.
func New(v *Variables) *Space { return build(v, nil, func(j, _ int) float64 { return v.deviation(j) }) }

func build(v *Variables, base []float64, deviation func(j, k int) float64) *Space {
	s := &Space{Variables: v, X0: slices.Clone(v.X0), Scales: Scales{Base: base}}
	grids := v.grids()
	for j := range v.X0 {
		g := grids[j]
		if g != nil {
			s.X0[j] = g.Nearest(v.X0[j])
		}
		if v.isFree(j, g) {
			s.add(j, g, min(deviation(j, len(s.Free)), deviationRange))
		}
	}
	if s.IsPoint() {
		s.Unit, s.Ceiling = num.Ones(1), num.Ones(1)
	}
	s.setFloors()
	if v.system != nil {
		s.constrain(v.system)
	}
	return s
}

// add gives variable j a search coordinate.
func (s *Space) add(j int, g *Grid, deviation float64) {
	v := s.Variables
	lower, upper := v.Bounds(j)
	byFactors := s.Base != nil && s.Base[len(s.Free)] != 0
	if byFactors {
		lower, upper = logBounds(s.Base[len(s.Free)], lower, upper)
	}
	// A wider distribution would overlap its mirror images and see only noise. The
	// third is pycma's.
	widest := max((upper-lower)/3, math.SmallestNonzeroFloat64)
	if byFactors {
		widest = min(widest, mostLog/10)
	}
	unit := min(deviation, widest)
	bend := unit
	if g != nil {
		// The outer values get cells as wide as the others, and rounding needs
		// no bend.
		lower, upper = g.value(g.First)-g.Spacing()/2, g.value(g.Last)+g.Spacing()/2
		widest = (upper - lower) / 3
		unit = min(max(deviation, g.Spacing()/2), widest)
		bend = 0
		s.Discrete = append(s.Discrete, Discrete{len(s.Free), *g})
	}
	s.Free = append(s.Free, j)
	s.Unit = append(s.Unit, unit)
	s.Ceiling = append(s.Ceiling, min(widest/unit, MaxDeviation))
	if v.Lower != nil {
		s.Box.add(lower, upper, bend)
	}
}

// MutationRate is the chance that a discrete coordinate whose deviation is at its
// floor leaves its cell. The factor is empirical, from the mixed problems in the tests.
func (s *Space) MutationRate() float64 { return 0.3 / float64(s.Dimension()) }

func (s *Space) setFloors() {
	s.Floor = slices.Repeat([]float64{MinDeviation}, s.Dimension())
	cells := 0.5 / mathext.NormalQuantile(1-s.MutationRate()/2)
	for _, d := range s.Discrete {
		s.Floor[d.K] = max(cells*d.Spacing()/s.Unit[d.K], MinDeviation)
	}
}

// Dimension returns the number of search coordinates.
func (s *Space) Dimension() int { return len(s.Unit) }

// IsPoint reports whether every variable is fixed.
func (s *Space) IsPoint() bool { return len(s.Free) == 0 }

// IsIdentity reports whether search coordinates are the variables as they are.
func (s *Space) IsIdentity() bool {
	return s.Box.Len() == 0 && len(s.Discrete) == 0 && s.Base == nil && len(s.Free) == len(s.X0) && s.system == nil
}

// IsAllDiscrete reports whether no coordinate is continuous.
func (s *Space) IsAllDiscrete() bool { return len(s.Discrete) == s.Dimension() }

// IsContinuous reports whether coordinate k has no grid.
func (s *Space) IsContinuous(k int) bool {
	_, found := slices.BinarySearchFunc(s.Discrete, k, func(d Discrete, k int) int { return d.K - k })
	return !found
}

// HasRange reports whether coordinate k has two bounds that a search could span.
func (s *Space) HasRange(k int) bool { return s.Ceiling[k] < MaxDeviation }

// Decode turns the search coordinates at the front of x into the caller's
// variables, in place.
func (s *Space) Decode(x []float64) {
	s.Box.Bend(x)
	for k := range s.Base {
		x[k] = s.variable(k, x[k])
	}
	for i := range s.Discrete {
		// The usual case of Nearest, which is too large to be inlined.
		d := &s.Discrete[i]
		if k := num.RoundSmall(d.Index(x[d.K])); k > d.First && k < d.Last && math.Abs(k) < num.SmallRange {
			x[d.K] = d.exact(k)
		} else {
			x[d.K] = d.Nearest(x[d.K])
		}
	}
	if len(s.Free) < len(x) {
		s.spread(x)
	}
	if s.system != nil && !s.IsPoint() {
		s.project(x)
	}
}

// spread moves the free variables from the front of x to their places among the others.
func (s *Space) spread(x []float64) {
	for j, k := len(x)-1, len(s.Free)-1; j >= 0; j-- {
		if k >= 0 && s.Free[k] == j {
			x[j] = x[k]
			k--
		} else {
			x[j] = s.X0[j]
		}
	}
}

// Decoded returns the caller's point for the search coordinates g.
func (s *Space) Decoded(g []float64) []float64 {
	x := make([]float64, len(s.X0))
	copy(x, g)
	s.Decode(x)
	return x
}

// Encoded returns search coordinates for the caller's point x, or for the point
// in the box that is closest to it.
func (s *Space) Encoded(x []float64) []float64 {
	g := make([]float64, s.Dimension())
	for k, j := range s.Free {
		g[k] = s.coordinate(k, x[j])
	}
	s.Box.Unbend(g)
	return g
}

// Clipped returns the finite value of variable j that is nearest to x within its bounds.
func (s *Space) Clipped(j int, x float64) float64 {
	lower, upper := s.Variables.Bounds(j)
	return min(max(x, lower, -math.MaxFloat64), upper, math.MaxFloat64)
}

// Snapped returns a copy of x, moved to the nearest grid point within the linear constraints.
func (s *Space) Snapped(x []float64) []float64 {
	y := slices.Clone(s.X0)
	for _, j := range s.Free {
		y[j] = x[j]
	}
	for _, d := range s.Discrete {
		y[s.Free[d.K]] = d.Nearest(y[s.Free[d.K]])
	}
	if s.system == nil {
		return y
	}
	for _, d := range s.system.Dependents {
		y[d.Index] = x[d.Index]
	}
	return s.Inside(y)
}
