package sqp

import (
	"testing"

	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/testfn"
)

func TestAWideRunSettlesCloselyWhenAnyEarlierDescentAgrees(t *testing.T) {
	const sigma = 3
	s := settings.Default([]float64{3, -2}, 1)
	v := parttest.New(t, &s, 6)
	v.SetSigma(sigma)
	solver := Solver{State: &State{Owed: true, Costs: []float64{0, 6}}}
	var advice *part.Advice
	for solver.Holds(v.View) {
		points := solver.Propose(v.View, nil).Points
		advice = solver.Receive(v.View, points, v.Evaluate(testfn.SphereAt(1), points...))
	}
	if advice == nil || !advice.End.Converged() {
		t.Fatalf("got %+v after descents to %v", advice, solver.Costs)
	}
	for _, move := range advice.Moves {
		if deviation := sigma * move.Factor; deviation > 2e-7 {
			t.Errorf("coordinate %d is left with a deviation of %v", move.K, deviation)
		}
	}
}
