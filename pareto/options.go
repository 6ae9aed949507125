package pareto

import (
	"slices"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
)

// WithMaximized says of which objectives more is better, counted from zero. Several such
// options add up. Only this package takes it.
func WithMaximized(objectives ...int) cmaes.Option {
	objectives = slices.Clone(objectives)
	return part.Option[cmaes.Option](func(s *settings.Settings, _ *part.Port) {
		s.Maximized = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Maximized, objectives))))
	})
}

// checkMeaning refuses the options that have none for a front.
func checkMeaning(s *settings.Settings) error {
	const (
		ownRestarts = "the search restarts by itself"
		oneValue    = "it needs a single objective"
	)
	for _, option := range []struct {
		given     bool
		name, why string
	}{
		{s.Maximize, "WithMaximize", "use pareto.WithMaximized"},
		{s.Target.Set, "WithTarget", oneValue},
		{s.CommonSeeds, "WithCommonSeeds", "lucky values would make up the front; fix the objective's seed"},
		{s.Noise, "WithNoise", "lucky values would make up the front; average within the objective"},
		{s.Restarts.Set, "WithRestarts", ownRestarts},
		{s.RestartPoints != nil, "WithRestartPoints", ownRestarts + "; use WithInitialPoints"},
		{s.LongJumps, "WithLongJumps", ownRestarts},
		{s.Surrogate, "WithSurrogate", oneValue},
		{s.WarmPoints != nil, "WithWarmStart", oneValue + "; use WithInitialPoints"},
	} {
		if option.given {
			return fault.Invalid("%s cannot be used for a front: %s", option.name, option.why)
		}
	}
	if len(s.Maximized) > 0 && s.Maximized[0] < 0 {
		return fault.Invalid("WithMaximized names objective %d, but they are counted from 0", s.Maximized[0])
	}
	return nil
}
