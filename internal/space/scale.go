package space

import (
	"math"
	"slices"
)

// Scales give a run other steps than the caller's, by search coordinate.
type Scales struct {
	Unit []float64 // the initial deviations

	// Where Base is not zero, the variable is searched by factors: x = Base·exp(g), and
	// Unit is that of g. Only a continuous variable may be, and Base must be within its
	// bounds. Nil is all zeros.
	Base []float64
}

// Rescaled returns the space with other scales. It keeps the deviations within range.
func (s *Space) Rescaled(to Scales) *Space {
	if s.IsPoint() || slices.Equal(to.Unit, s.Unit) && slices.Equal(to.Base, s.Base) {
		return s
	}
	return build(s.Variables, to.Base, func(_, k int) float64 { return max(to.Unit[k], 1/deviationRange) })
}

// Admits reports whether Rescaled may be called with the base.
func (s *Space) Admits(base []float64) bool {
	if base != nil && len(base) != len(s.Free) {
		return false
	}
	for k, b := range base {
		lower, upper := s.Variables.Bounds(s.Free[k])
		if b != 0 && !(s.IsContinuous(k) && CanScale(b, lower, upper)) {
			return false
		}
	}
	return true
}

// CanScale reports whether a variable with these bounds can be searched by factors of base.
func CanScale(base, lower, upper float64) bool {
	low, high := logBounds(base, lower, upper)
	return base != 0 && !math.IsInf(base, 0) && low <= 0 && high >= 0 && low < high
}

// logBounds returns the bounds of g for x = base·exp(g).
func logBounds(base, lower, upper float64) (low, high float64) {
	if base < 0 {
		lower, upper = upper, lower
	}
	return math.Log(max(0, lower/base)), math.Log(upper / base)
}

// A variable that is searched by factors stays within 1e50 of its base, and its steps
// within a tenth of that in g. On a plateau it would soon overflow otherwise.
const mostLog = 115

// variable returns the value of coordinate k for a g that is within its bounds.
func (s *Space) variable(k int, g float64) float64 {
	if s.Base == nil || s.Base[k] == 0 {
		return g
	}
	return s.Clipped(s.Free[k], s.Base[k]*math.Exp(min(max(g, -mostLog), mostLog)))
}

// coordinate is the inverse of variable. A value of the wrong sign counts as next to zero.
func (s *Space) coordinate(k int, x float64) float64 {
	if s.Base == nil || s.Base[k] == 0 {
		return x
	}
	return math.Log(min(max(x/s.Base[k], math.SmallestNonzeroFloat64), math.MaxFloat64))
}

// Value returns what Decode makes of a continuous coordinate.
func (s *Space) Value(k int, g float64) float64 { return s.variable(k, s.Box.bent(k, g)) }

// Slope returns by how much the variable changes with coordinate k at g, apart from any bend.
func (s *Space) Slope(k int, g float64) float64 {
	if s.Base == nil || s.Base[k] == 0 {
		return 1
	}
	return s.Value(k, g)
}
