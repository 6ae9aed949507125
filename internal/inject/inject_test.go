package inject_test

import (
	"math"
	"slices"
	"testing"

	"github.com/cmaes/cmaes/internal/inject"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/settings"
)

func TestX0JoinsOnlyTheFirstGeneration(t *testing.T) {
	s := settings.Default([]float64{1.2, 2.2}, 1)
	s.Integers = []int{1}
	v := parttest.New(t, &s, 6)
	given, extra := inject.X0{}.Join(v.View)
	if len(given) != 0 || len(extra) != 1 || !slices.Equal(extra[0], []float64{1.2, 2}) {
		t.Errorf("got %v and %v, want x0 on the grid, beside the samples", given, extra)
	}
	v.Generations = 1
	given, extra = inject.X0{}.Join(v.View)
	if len(given)+len(extra) > 0 {
		t.Errorf("the second generation got %v and %v", given, extra)
	}
}

func TestFixedVariablesTakeOneEvaluation(t *testing.T) {
	s := settings.Default([]float64{1, 2}, 1)
	s.Lower, s.Upper = s.X0, s.X0
	v, q := parttest.New(t, &s, 4), inject.Queue{State: new(inject.State)}
	points := inject.Only{}.Propose(v.View, nil).Points
	if len(points) != 1 || !slices.Equal(points[0], s.X0) {
		t.Errorf("proposed %v, want x0", points)
	}
	advice := inject.Only{}.Receive(v.View, points, []float64{0})
	if !advice.End.Converged() {
		t.Errorf("the run ends with %v, want convergence", advice.End)
	}
	q.Add(v.View, s.X0)
	if q.Holds(v.View) {
		t.Error("the queue waits for a generation that will never come")
	}
}

func TestQueueFillsHalfOfEachGenerationInOrder(t *testing.T) {
	s := settings.Default([]float64{0, 0}, 1)
	s.Integers = []int{1}
	v, q := parttest.New(t, &s, 5), inject.Queue{State: new(inject.State)}
	x := make([]float64, 2) // reused, since the queue must keep copies
	for i := range 5 {
		x[0], x[1] = float64(i)+0.25, float64(i)+0.25
		q.Add(v.View, x)
	}
	for _, want := range [][][]float64{{{0.25, 0}, {1.25, 1}}, {{2.25, 2}, {3.25, 3}}, {{4.25, 4}}, nil} {
		given, extra := q.Join(v.View)
		if len(extra) > 0 || !slices.EqualFunc(given, want, slices.Equal) {
			t.Errorf("got %v and %v, want %v in place of samples", given, extra, want)
		}
		v.Population.Given = given
		if holds := q.Holds(v.View); holds != (want != nil) {
			t.Errorf("Holds is %v while %v await their values", holds, given)
		}
	}
}

func TestRestoredPointsMustFit(t *testing.T) {
	s := settings.Default([]float64{0}, 1)
	s.Lower, s.Upper = []float64{-1}, []float64{1}
	v := parttest.New(t, &s, 4)
	for i, x := range [][]float64{{1}, {2}, {0, 0}, {math.NaN()}} {
		q := inject.Queue{State: &inject.State{Points: [][]float64{x}}}
		if sound := q.IsSound(v.View); sound != (i == 0) {
			t.Errorf("IsSound is %v for %v", sound, x)
		}
	}
}
