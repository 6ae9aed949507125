package space

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/num"
)

// A Kind says how a variable's values relate to each other.
type Kind uint8

// The kinds. All but a category may have a grid, too.
const (
	Plain       Kind = iota
	Logarithmic      // positive, and searched by factors
	Periodic         // has no bounds inside the search, and is wrapped only for the caller
	Categorical      // has labels, and no search coordinate
)

var kindOptions = [...]string{Logarithmic: "WithLogScale", Periodic: "WithPeriodic", Categorical: "WithCategories"}

// Kind returns that of variable j.
func (v *Variables) Kind(j int) Kind {
	if v.kinds == nil {
		return Plain
	}
	return v.kinds[j]
}

// leastPositive stands in for zero as the lower bound of a logarithmic variable.
const leastPositive = 1e-300

// mostLabels limits a category, each of whose labels is tried before a search ends.
const mostLabels = 10_000

// Name returns what to call variable j, on one line.
func (v *Variables) Name(j int) string {
	if v.Names == nil || v.Names[j] == "" {
		return fmt.Sprintf("x[%d]", j)
	}
	if quoted := strconv.Quote(v.Names[j]); quoted[1:len(quoted)-1] != v.Names[j] {
		return quoted
	}
	return v.Names[j]
}

// invalid returns an error about variable j, with its name if it has one.
func (v *Variables) invalid(j int, format string, args ...any) error {
	if v.Names == nil {
		return fault.Invalid(format, args...)
	}
	return fault.Invalid("%s: %s", v.Name(j), fmt.Sprintf(format, args...))
}

func (v *Variables) checkNames() error {
	if v.Names != nil && len(v.Names) != len(v.X0) {
		return fault.Invalid("there are %d names, but x0 has length %d", len(v.Names), len(v.X0))
	}
	first := make(map[string]int, len(v.Names))
	for j, name := range v.Names {
		if i, taken := first[name]; taken && name != "" {
			return fault.Invalid("variables %d and %d are both named %q", i, j, name)
		}
		first[name] = j
	}
	return nil
}

// findKinds gives each variable its kind.
func (v *Variables) findKinds() error {
	v.kinds = nil
	for kind, indices := range [...][]int{Logarithmic: v.LogScale, Periodic: v.Periodic, Categorical: v.Categories} {
		if len(indices) > 0 && v.kinds == nil {
			v.kinds = make([]Kind, len(v.X0))
		}
		for _, j := range indices {
			switch {
			case j < 0 || j >= len(v.X0):
				return fault.Invalid("%s has the index %d, but x0 has length %d", kindOptions[kind], j, len(v.X0))
			case v.kinds[j] != Plain && v.kinds[j] != Kind(kind):
				return v.invalid(j, "variable %d cannot be in both %s and %s", j, kindOptions[v.kinds[j]], kindOptions[kind])
			}
			v.kinds[j] = Kind(kind)
		}
	}
	return nil
}

// checkKind checks that the bounds and steps of variable j suit its kind.
func (v *Variables) checkKind(j int) error {
	lower, upper := v.Range(j)
	switch kind := v.Kind(j); {
	case kind == Logarithmic && lower < 0 && num.IsFinite(lower):
		return v.invalid(j, "lower[%d] is %v, but a log scale has no negative values", j, lower)
	case kind >= Periodic && !num.IsFinite(upper-lower):
		return v.invalid(j, "variable %d is in %s, and so needs two finite bounds from WithBounds", j, kindOptions[kind])
	case kind == Categorical && math.Floor(upper)-math.Ceil(lower) >= mostLabels:
		return fault.New(fault.ErrTooLarge, "%s has %v labels, and the limit is %d", v.Name(j), math.Floor(upper)-math.Ceil(lower)+1, mostLabels)
	case kind == Categorical && v.Steps != nil && v.Steps[j] != 0 && v.Steps[j] != 1:
		return v.invalid(j, "variable %d is a category, so steps[%d] cannot be %v", j, j, v.Steps[j])
	}
	return nil
}

// wraps reports whether variable j is periodic, and not fixed.
func (v *Variables) wraps(j int) bool { return v.Kind(j) == Periodic && v.Lower[j] < v.Upper[j] }

// HasCycles reports whether some variable is periodic.
func (s *Space) HasCycles() bool { return len(s.cycles) > 0 }

// Wrapped returns x as the caller sees it, which is x itself if nothing is periodic.
func (s *Space) Wrapped(x []float64) []float64 {
	if s.HasCycles() {
		x = slices.Clone(x)
		s.Wrap(x)
	}
	return x
}

// Wrap brings the periodic variables of x within their bounds, in place, as the caller sees them.
func (s *Space) Wrap(x []float64) {
	for i := range s.cycles {
		c := &s.cycles[i]
		value := x[c.j]
		if value < c.lower || value >= c.upper {
			value = c.lower + remainder(value-c.lower, c.upper-c.lower)
		}
		if c.grid != nil {
			value = c.grid.Nearest(value)
		}
		if !(value < c.last) {
			value = c.lower
		}
		x[c.j] = value
	}
}

// remainder returns x less whole periods, from zero to the period. It spares the nearest ones
// math.Mod, which takes as long as all the rest of an evaluation.
func remainder(x, period float64) float64 {
	if math.Abs(x) >= 2*period {
		x = math.Mod(x, period)
	}
	for x < 0 {
		x += period
	}
	if x >= period {
		x -= period
	}
	return x
}

// Unwrap moves the periodic variables of x by whole periods, to the nearest places to centre.
func (s *Space) Unwrap(x, centre []float64) {
	for _, c := range s.cycles {
		period := c.upper - c.lower
		x[c.j] += period * math.Round((centre[c.j]-x[c.j])/period)
	}
}

// A cycle is a periodic variable.
type cycle struct {
	j                  int
	lower, upper, last float64 // values from last on are the lower bound
	grid               *Grid
}

func newCycle(v *Variables, j int, g *Grid) cycle {
	c := cycle{j: j, lower: v.Lower[j], upper: v.Upper[j], last: v.Upper[j], grid: g}
	if g != nil {
		c.last -= g.Spacing() / 2
	}
	return c
}

// A Category is a variable whose labels are the whole numbers from First on.
type Category struct {
	J     int
	First float64
	Count int
}

// Index returns which of the labels x has, counted from zero.
func (c *Category) Index(x []float64) int {
	return min(max(int(math.Round(x[c.J]-c.First)), 0), c.Count-1)
}

// LabelsOf returns the index of each category's label in x, or nil without categories.
func (s *Space) LabelsOf(x []float64) (labels []int) {
	for i := range s.Categories {
		labels = append(labels, s.Categories[i].Index(x))
	}
	return labels
}

// Label gives the categories of x the labels with these indices.
func (s *Space) Label(x []float64, labels []int) {
	for i, label := range labels {
		x[s.Categories[i].J] = s.Categories[i].First + float64(label)
	}
}

// AreLabels reports whether there is a possible index for each category.
func (s *Space) AreLabels(labels []int) bool {
	if len(labels) != len(s.Categories) {
		return false
	}
	for i, label := range labels {
		if !num.AreBelow(s.Categories[i].Count, label) {
			return false
		}
	}
	return true
}

// Relabelled returns the space in which Decode gives these labels.
func (s *Space) Relabelled(labels []int) *Space {
	relabelled := *s
	relabelled.Labels = labels
	return &relabelled
}
