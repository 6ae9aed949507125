package acceptance_test

import (
	"math"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

func TestRefusedCallsChangeNothing(t *testing.T) {
	o, twin := mustNew(t, filled(3, 1), 1, cmaes.WithSeed(1)), mustNew(t, filled(3, 1), 1, cmaes.WithSeed(1))
	for range 3 {
		wantError(t, o.Tell(make([]float64, 7)), cmaes.ErrNotAsked)
		wantError(t, o.TellOne(0, 1), cmaes.ErrNotAsked)
		points := o.Ask()
		wantSame(t, o.Ask(), points)
		values := evaluate(sphere, points)
		wantError(t, o.Tell(values[1:]), cmaes.ErrInvalidArgument)
		wantError(t, o.TellOne(len(values), 1), cmaes.ErrInvalidArgument)
		wantError(t, o.TellOne(2, values[2]), nil)
		wantError(t, o.TellOne(2, -1), cmaes.ErrNotAsked)
		wantSame(t, o.Ask(), points)
		wantError(t, o.Tell(values), nil)
		step(t, twin, sphere)
		wantSame(t, o.Result(), twin.Result())
	}
}

func TestTellOneInAnyOrder(t *testing.T) {
	stairs := func(x []float64) float64 { return math.Floor(sphere(x)) } // ties must not depend on the order
	o, twin := mustNew(t, filled(3, 4), 1, cmaes.WithSeed(1)), mustNew(t, filled(3, 4), 1, cmaes.WithSeed(1))
	for range 20 {
		for i, x := range slices.Backward(o.Ask()) {
			err := o.TellOne(i, stairs(x))
			if err != nil || o.Result().F > stairs(x) {
				t.Fatalf("told %v, got F = %v and error %v", stairs(x), o.Result().F, err)
			}
		}
		step(t, twin, stairs)
		wantSame(t, o.Result(), twin.Result())
	}
}
