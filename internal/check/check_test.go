package check_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/check"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
	"github.com/cmaes/cmaes/internal/testfn"
)

func boxed(ranges ...float64) *settings.Settings {
	s := settings.Default(make([]float64, len(ranges)), 0.1)
	s.Lower, s.Upper = floats.ScaleTo(make([]float64, len(ranges)), -1, ranges), ranges
	return &s
}

func TestOverlooked(t *testing.T) {
	for name, c := range map[string]struct {
		ranges []float64
		want   []int
	}{
		"all narrow": {[]float64{1, 10}, nil},
		"all wide":   {[]float64{1e9, 1e10}, nil},
		"two wide":   {[]float64{1e9, 1, 1e12}, []int{0, 2}},
		"unbounded":  {[]float64{1, math.Inf(1)}, nil},
	} {
		if got := check.Overlooked(space.New(&boxed(c.ranges...).Variables)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestProbesReopenOnlyOnASlope(t *testing.T) {
	for _, slope := range []float64{-1e-9, 0, 1e-9} {
		v, p := parttest.New(t, boxed(1, 1e9), 6), check.Prober{State: new(check.State)}
		p.Review(v.View)
		if p.Holds(v.View) {
			t.Fatal("a probe is due before the run has ended")
		}
		v.SetEnded(stop.ValueTolerance, 1)
		p.Review(v.View)
		points := p.Propose(v.View, nil).Points
		step := points[1][1]
		if step < 1e5 || !slices.EqualFunc(points, [][]float64{{0, -step}, {0, step}}, slices.Equal) {
			t.Fatalf("probed %v, want long steps to either side in the wide variable", points)
		}
		advice := p.Receive(v.View, points, v.Evaluate(func(x []float64) float64 { return 1 + slope*x[1] }, points...))
		if p.Holds(v.View) || (advice != nil) != (slope != 0) {
			t.Fatalf("slope %v: advice %+v, with %v left to probe", slope, advice, p.Unprobed)
		}
		if advice == nil {
			continue
		}
		if m := advice.Moves[0]; !advice.Reopen || m.K != 1 || math.Abs(m.Factor*v.Distribution.Deviation(1)/step-1) > 1e-9 {
			t.Errorf("slope %v: advice %+v, want to go on with a deviation of %v", slope, advice, step)
		}
	}
}

func integers() *settings.Settings {
	s := settings.Default([]float64{0, 0, 0, 0, 0}, 1)
	s.Integers = []int{0, 1, 2, 3, 4}
	return &s
}

func TestEveryNeighbourIsTriedOnceAfterConvergence(t *testing.T) {
	const lambda = 4
	for reason, want := range map[stop.Reason]int{stop.StepTolerance: 10, stop.Stagnation: 0} {
		v, n := parttest.New(t, integers(), lambda), check.Neighbours{State: new(check.State)}
		v.SetEnded(reason, 0)
		n.Review(v.View)
		tried := map[[5]float64]bool{}
		for n.Holds(v.View) {
			points := n.Propose(v.View, nil).Points
			if len(points) == 0 || len(points) > lambda {
				t.Fatalf("a round has %d points, want 1 to %d", len(points), lambda)
			}
			for _, x := range points {
				if floats.Norm(x, 1) != 1 || tried[[5]float64(x)] {
					t.Fatalf("%v is not a new neighbour", x)
				}
				tried[[5]float64(x)] = true
			}
			advice := n.Receive(v.View, points, v.Evaluate(testfn.Sphere, points...))
			if advice != nil {
				t.Errorf("worse neighbours gave the advice %+v", advice)
			}
		}
		if len(tried) != want {
			t.Errorf("reason %v: tried %d neighbours, want %d", reason, len(tried), want)
		}
	}
}

func TestRunGoesOnFromTheBestNeighbour(t *testing.T) {
	v, n := parttest.New(t, integers(), 10), check.Neighbours{State: new(check.State)}
	v.SetEnded(stop.StepTolerance, 0)
	n.Review(v.View)
	points := n.Propose(v.View, nil).Points
	advice := n.Receive(v.View, points, v.Evaluate(func(x []float64) float64 { return 2*x[3] - x[1] }, points...))
	if advice == nil || !advice.Reopen {
		t.Fatalf("advice %+v, want to reopen", advice)
	}
	mean := slices.Clone(v.Distribution.Mean)
	for _, m := range advice.Moves {
		mean[m.K] = m.Mean
	}
	if want := []float64{0, 0, 0, -1, 0}; !slices.Equal(mean, want) {
		t.Errorf("the mean moves to %v, want %v", mean, want)
	}
}
