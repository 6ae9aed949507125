package history

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
)

// repeats is how many points are evaluated again: no more than half of the smallest default
// population, so that the first generation takes them all.
const repeats = 2

// WarmStart returns an option that starts a search where earlier evaluations were good, as
// [cmaes.WithWarmStart] does. Only those count that were feasible and had a finite value;
// without any, the search starts as usual. The best two within the new search's bounds are
// evaluated again, for the objective may have changed.
//
// In package tune a choice is found by its label, so a list may change between the searches.
// Evaluations of a choice that is no longer listed do not count.
func WarmStart(evaluations []cmaes.Evaluation) cmaes.Option {
	var good []cmaes.Evaluation
	for _, e := range evaluations {
		if status(e) == statusOK && !math.IsInf(e.F, 0) {
			good = append(good, detached(e))
		}
	}
	return part.Option[cmaes.Option](func(s *settings.Settings, port *part.Port) {
		var points [][]float64
		var values []float64
		for _, e := range good {
			if x, ok := relabelled(e, port.Labels); ok {
				points, values = append(points, x), append(values, e.F)
			}
		}
		if points != nil {
			s.WarmPoints, s.WarmValues, s.WarmRepeats = points, values, repeats
		}
	})
}

// relabelled returns an evaluation's point, with the positions that its labels have in the lists.
func relabelled(e cmaes.Evaluation, lists [][]string) (x []float64, ok bool) {
	x = slices.Clone(e.X)
	for j, list := range lists[:min(len(lists), len(x))] {
		label := labelText(nameAt(e.Labels, j))
		if label == "" || list == nil {
			continue
		}
		isIt := func(listed string) bool { return labelText(listed) == label }
		// Two values of a type may print alike, so the old position goes first.
		if at := x[j]; at >= 0 && at < float64(len(list)) && isIt(list[int(at)]) {
			continue
		}
		at := slices.IndexFunc(list, isIt)
		if at < 0 {
			return nil, false
		}
		x[j] = float64(at)
	}
	return x, true
}

// detached returns an evaluation that shares no slice with e.
func detached(e cmaes.Evaluation) cmaes.Evaluation {
	e.X, e.Objectives, e.Constraints = slices.Clone(e.X), slices.Clone(e.Objectives), slices.Clone(e.Constraints)
	e.Names, e.Labels = slices.Clone(e.Names), slices.Clone(e.Labels)
	return e
}
