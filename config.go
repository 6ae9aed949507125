package cmaes

import (
	"io"
	"math/rand/v2"
	"slices"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
)

// config is what the caller asked for: the settings, and what is not data.
type config struct {
	settings.Settings
	part.Port
	seed        *uint64
	source      rand.Source
	checkpoint  *string
	progress    *io.Writer
	constraints ledger.Constraints
	observers   []func(Generation) bool
	records     []func(Evaluation)
	refusal     error // of an option whose arguments cannot even be kept
}

// configure applies the options to some settings, and checks the outcome.
func configure(base settings.Settings, options []Option) (*config, error) {
	c := &config{Settings: base}
	indices := [...]*[]int{&c.Integers, &c.LogScale, &c.Periodic, &c.Categories}
	for _, list := range indices {
		*list = slices.Clone(*list)
	}
	c.Linear, c.Names = nil, nil // those that are given again replace the saved ones
	for i, option := range options {
		if option == nil {
			return nil, fault.Invalid("option %d is nil", i)
		}
		option(c)
	}
	if c.refusal != nil {
		return nil, c.refusal
	}
	if c.Linear == nil {
		c.Linear = base.Linear
	}
	if c.Names == nil {
		c.Names = base.Names
	}
	for _, list := range indices {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	g := &c.constraints
	g.Told = c.ToldConstraints
	isNil := func(f func([]float64) []float64) bool { return f == nil }
	if slices.ContainsFunc(g.Inequalities, isNil) || len(g.Inequalities) < c.Inequalities {
		return nil, fault.Invalid("the constraints g are nil, or WithConstraints was not given again")
	}
	if slices.ContainsFunc(g.Equalities, isNil) || len(g.Equalities) < len(c.Tolerances) {
		return nil, fault.Invalid("the equalities h are nil, or WithEqualities was not given again")
	}
	c.Inequalities, c.Tolerances = len(g.Inequalities), g.Tolerances
	if err := c.Check(); err != nil {
		return nil, err
	}
	switch _, savable := c.source.(stateful); {
	case c.Maximized != nil && !c.Front:
		return nil, fault.Invalid("pareto.WithMaximized has no meaning for a single objective; use WithMaximize")
	case c.OwnSource && c.source == nil:
		return nil, fault.Invalid("the source is nil, or WithSource was not given again")
	case c.OwnSource && c.checkpoint != nil && !savable:
		return nil, fault.Invalid("WithCheckpoint needs a source that has MarshalBinary and UnmarshalBinary")
	case c.checkpoint != nil && *c.checkpoint == "":
		return nil, fault.Invalid("the checkpoint path is empty")
	case c.progress != nil && *c.progress == nil:
		return nil, fault.Invalid("the progress writer is nil")
	case c.OwnSource && c.seed != nil:
		return nil, fault.Invalid("WithSeed cannot be combined with WithSource; seed the source itself")
	}
	return c, nil
}

// checkTelling checks that constraint values come exactly if they were promised.
func (c *config) checkTelling(told bool) error {
	switch {
	case told && !c.ToldConstraints && !c.Open:
		return fault.Invalid("constraint values can be told only under WithToldConstraints")
	case !told && c.ToldConstraints:
		return fault.Invalid("WithToldConstraints needs the constraint values, through Report, TellConstrained, TellOneConstrained or RunConstrained")
	}
	return nil
}
