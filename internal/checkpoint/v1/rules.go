package v1

import "math"

// These are the rules by which version 1 chose what to write. They must not follow
// the library's when those change.

const (
	full = iota + 1
	diagonal
	lowRank
	limitedMemory
)

const (
	bipop                = 2
	moveKinds            = 10
	defaultFullVariables = 1000
)

// modelFor returns the model for so many free variables.
func (c *Config) modelFor(free int) int {
	switch {
	case c.Model.Set:
		return c.Model.Value
	case free <= defaultFullVariables || c.Classic || c.Covariance.Set:
		return full
	}
	return lowRank
}

func (c *Config) isConstrained() bool {
	return c.HasInequalities || c.HasEqualities || c.ToldConstraints
}

func (c *Config) mayJump() bool {
	return c.LongJumps || c.Restarts.Value == bipop && !c.Classic && !c.Noisy
}

// fitsX0 reports whether countVariables can index all that it needs.
func (c *Config) fitsX0() bool {
	n := len(c.X0)
	for _, j := range c.Integers {
		if j >= n {
			return false
		}
	}
	return (!c.Lower.Set || len(c.Lower.Value) == n && len(c.Upper.Value) == n) &&
		(!c.Steps.Set || len(c.Steps.Value) == n)
}

// countVariables returns how many variables can take more than one value, and how
// many of those have a grid.
func (c *Config) countVariables() (free, discrete int) {
	integer := make([]bool, len(c.X0))
	for _, j := range c.Integers {
		integer[j] = true
	}
	for j := range c.X0 {
		lower, upper := math.Inf(-1), math.Inf(1)
		if c.Lower.Set {
			lower, upper = c.Lower.Value[j], c.Upper.Value[j]
		}
		varies, hasGrid := lower < upper, true
		switch {
		case c.Steps.Set && c.Steps.Value[j] > 0:
			varies = varies && hasSecondStep(lower, upper, c.Steps.Value[j])
		case integer[j]:
			varies = varies && math.Ceil(lower) < math.Floor(upper)
		default:
			hasGrid = false
		}
		if varies {
			free++
		}
		if varies && hasGrid {
			discrete++
		}
	}
	return free, discrete
}

// hasSecondStep reports whether a stepped grid has more than one value. Rounding
// decides the close cases, so the arithmetic is the writer's, operation for operation.
func hasSecondStep(lower, upper, step float64) bool {
	origin, first, scale := lower, 0.0, 1.0
	if math.IsInf(lower, -1) {
		origin, first = 0, lower
	}
	for digits := range 23 {
		power := math.Pow10(digits)
		o, s := math.Round(origin*power), math.Round(step*power)
		if o/power == origin && s/power == step && max(math.Abs(o), s) < 1e15 {
			origin, step, scale = o, s, power
			break
		}
	}
	const epsilon = 0x1p-52
	last := math.Round((upper*scale - origin) / step)
	value := (origin + float64(last*step)) / scale // the conversion forbids a fused multiply-add
	if value-upper > 4*epsilon*max(math.Abs(upper), math.Abs(origin/scale)) {
		last--
	}
	return first < last
}
