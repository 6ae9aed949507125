package distance

import (
	"math"
	"testing"

	"github.com/cmaes/cmaes/internal/linear"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
)

// halfPlane returns a view of x[0] ≤ 0 with a population around x[0] = mean, and its costs.
func halfPlane(t *testing.T, mean float64) (v parttest.View, costs []float64) {
	s := settings.Default([]float64{mean, 0}, 1)
	s.Linear = []linear.Row{{A: []float64{1, 0}, Lower: math.Inf(-1)}}
	v = parttest.New(t, &s, 40)
	for _, row := range v.Sample(random.Seeded(1)) {
		costs = append(costs, v.Point(row)[1])
	}
	return v, costs
}

func TestOnlySamplesOutsidePayAndByTheirSquaredDistance(t *testing.T) {
	v, costs := halfPlane(t, 0)
	p, g := Penalty{State: new(State)}, make([]float64, 2)
	p.Score(v.View, costs)
	for row, cost := range costs {
		v.Population.Sample(g, row)
		if want := g[1] + p.Factor*max(g[0], 0)*max(g[0], 0); !(p.Factor > 0) || math.Abs(cost-want) > 1e-12*(1+p.Factor) {
			t.Errorf("%v costs %v under the factor %v, want %v", g, cost, p.Factor, want)
		}
	}
}

func TestTheFactorHoldsTheMeanSomewhatOutside(t *testing.T) {
	for mean, rises := range map[float64]bool{1: false, 20: true} {
		v, costs := halfPlane(t, mean)
		p := Penalty{State: &State{Factor: 0.01}}
		p.Score(v.View, costs)
		if rose := p.Factor > 0.01; rose != rises {
			t.Errorf("around %v the factor became %v", mean, p.Factor)
		}
	}
}

func TestARunBeginsInside(t *testing.T) {
	v, _ := halfPlane(t, 10)
	if a := (Penalty{State: new(State)}).Begin(v.View); a == nil || a.Moves[0].Mean != 0 {
		t.Errorf("got %+v, want a move to zero", a)
	}
}
