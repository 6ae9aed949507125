package cmaes

import "slices"

// This file has the options that say what the variables are, beside their bounds.

// WithScales starts variable j with the standard deviation sigma0·scales[j].
// Use it when the variables have different units.
func WithScales(scales []float64) Option {
	s := given(scales)
	return func(c *config) { c.Scales = s }
}

// WithIntegers gives the variables at these indices whole values only. With the
// bounds 0 and 1, a variable is binary. Several such options add up.
func WithIntegers(indices ...int) Option {
	indices = slices.Clone(indices)
	return func(c *config) { c.Integers = append(c.Integers, indices...) }
}

// WithSteps gives variable j only the values lower[j] + k·steps[j] for whole k,
// counted from zero where there is no lower bound. A step of zero leaves the
// variable continuous. Decimal steps give the values that a person would type.
func WithSteps(steps []float64) Option {
	s := given(steps)
	return func(c *config) { c.Steps = s }
}

// WithLogScale searches the variables at these indices by factors. They are always positive,
// and sigma0·scale is the deviation of ln x, so 1 reaches from x/7 to 7x. A lower bound of
// zero leaves that side open. They may be integers or have steps, too.
func WithLogScale(indices ...int) Option {
	indices = slices.Clone(indices)
	return func(c *config) { c.LogScale = append(c.LogScale, indices...) }
}

// WithPeriodic makes the two bounds of the variables at these indices the same place, as
// they are for an angle. The search passes through it, and hands out values from the lower
// bound up to but without the upper. So whole hours of the day have the bounds 0 and 24.
func WithPeriodic(indices ...int) Option {
	indices = slices.Clone(indices)
	return func(c *config) { c.Periodic = append(c.Periodic, indices...) }
}

// WithCategories makes the variables at these indices labels without an order: the whole
// numbers within their bounds, up to 10,000 of them. sigma0 and scales do not apply to them.
func WithCategories(indices ...int) Option {
	indices = slices.Clone(indices)
	return func(c *config) { c.Categories = append(c.Categories, indices...) }
}

// WithNames names all variables, in order, for errors, progress, and packages history and
// plots. No two may have the same name, unless that is empty.
func WithNames(names ...string) Option {
	names = slices.Clone(names)
	return func(c *config) { c.Names = append(c.Names, names...) }
}
