// Package inject brings the caller's own points into a search: x0, and injected ones.
package inject

import (
	"slices"

	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/stop"
)

var (
	_, _ part.Source = Only{}, new(Queue)
	_, _ part.Joiner = X0{}, new(Queue)
)

// X0 has x0 evaluated beside the first generation, so that the result is never worse.
type X0 struct{ part.Base }

func (X0) Join(v *part.View) (given, extra [][]float64) {
	if v.Generations > v.Shows {
		return nil, nil
	}
	return nil, [][]float64{v.Space.X0}
}

// Only takes the place of the generations where every variable is fixed.
type Only struct{ part.BaseSource }

func (Only) Name() string { return "only point" }

func (Only) Propose(v *part.View, _ *random.Generator) *part.Proposal {
	return &part.Proposal{Points: [][]float64{v.Space.X0}}
}

func (Only) Receive(*part.View, [][]float64, []float64) *part.Advice {
	return &part.Advice{End: stop.StepTolerance}
}

// State is the state of a queue.
type State struct{ Points [][]float64 }

// A Queue hands injected points to the generations, up to half of each.
type Queue struct {
	part.BaseSource
	*State
}

func (*Queue) Name() string { return "injections" }

// Add queues a point that is within the bounds.
func (q *Queue) Add(v *part.View, x []float64) {
	if v.Space.IsFixed() {
		return
	}
	x = slices.Clone(x)
	v.Space.Unwrap(x, v.Space.Decoded(v.Distribution.Mean))
	q.Points = append(q.Points, v.Space.Snapped(x))
}

func (q *Queue) Join(v *part.View) (given, extra [][]float64) {
	size := min(len(q.Points), v.Population.Lambda()/2)
	given, q.Points = q.Points[:size], q.Points[size:]
	return given, nil
}

func (q *Queue) Holds(v *part.View) bool { return len(q.Points) > 0 || len(v.Population.Given) > 0 }

func (q *Queue) IsSound(v *part.View) bool { return v.Space.Variables.CheckPoints("", q.Points) == nil }
