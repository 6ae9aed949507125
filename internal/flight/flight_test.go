package flight_test

import (
	"math"
	"slices"
	"testing"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/flight"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/settings"
)

const lambda = 4

func begin(t *testing.T) (flight.Flight, *part.View) {
	t.Helper()
	s := settings.Default([]float64{1}, 1)
	s.Lower, s.Upper = []float64{0}, []float64{20}
	f, v := flight.Flight{State: new(flight.State), Settings: &s}, parttest.New(t, &s, lambda).View
	f.Begin(v)
	return f, v
}

func sample(g float64) *flight.Point {
	return &flight.Point{X: []float64{g}, G: []float64{g}, Z: []float64{0}}
}

func cost(c float64) cma.Outcome { return cma.Outcome{Evaluated: true, Cost: c} }

func TestARoundWaitsForItsPointsUntilTheyAreOverdue(t *testing.T) {
	f, v := begin(t)
	f.Stock = []flight.Point{*sample(5)}
	f.Ask("probes", &part.Proposal{Points: [][]float64{{1}, {2}}})
	for id := range 2 {
		f.Send(f.Take(10), id)
	}
	f.Arrive(f.Find(1), cost(7))
	id := 2
	for ; f.Holds(v); id++ {
		if r := f.Answer(v); r != nil && (id < 30*lambda || !math.IsInf(r.Outcomes[0].Cost, 1) || r.Outcomes[1].Cost != 7) {
			t.Fatalf("got %+v after %d points", r, id)
		}
		f.Send(sample(5), id)
		f.Arrive(f.Find(id), cost(1))
	}
	if late := f.Find(0); late == nil || late.Role != flight.Stray {
		t.Errorf("the late point is %+v", late)
	}
}

func TestBatchesThatDrainStillCountAsACrowd(t *testing.T) {
	const batch = 200
	f, _ := begin(t)
	for first := 0; first < 5*batch; first += batch {
		for id := range batch {
			f.Send(sample(5), first+id)
		}
		for id := range batch {
			f.Arrive(f.Find(first+id), cost(1))
		}
		if f.Delay < batch/2 || f.Delay > batch {
			t.Errorf("the delay is %v after %d points in batches of %d", f.Delay, first+batch, batch)
		}
	}
}

func TestAFedPointThatSharesItsRequestLandsForItsFeeder(t *testing.T) {
	f, _ := begin(t)
	f.Send(sample(5), 0)
	f.Send(&flight.Point{Role: flight.Fed, X: []float64{5}}, 0)
	f.Arrive(f.Find(0), cost(7))
	if len(f.Landed) != 1 || len(f.Fed) != 1 || f.Fed[0].Outcome.Cost != 7 {
		t.Errorf("got the samples %v and the fed points %v", f.Landed, f.Fed)
	}
}

func TestSamplesAreMirroredWithTheDistribution(t *testing.T) {
	f, v := begin(t)
	low, _ := v.Space.Box.Mirrors(0)
	f.Send(sample(low-3), 0)
	v.Distribution.Unit[0] *= -1
	f.Review(v)
	if got := f.Find(0).G[0]; got != low+3 {
		t.Errorf("got %v, want %v", got, low+3)
	}
}

func TestASmallPopulationStandsForAllThatLanded(t *testing.T) {
	f, _ := begin(t)
	for id := range 10 {
		f.Send(sample(0), id)
		f.Land(id, cost(float64(id*7%10)))
	}
	f.Delay = 30
	points, _ := f.Generation(lambda)
	var costs []float64
	for _, p := range points {
		costs = append(costs, p.Outcome.Cost)
	}
	if !slices.Equal(costs, []float64{0, 3, 6, 9}) || len(f.Landed) > 0 {
		t.Errorf("got the costs %v, with %d left", costs, len(f.Landed))
	}
}
