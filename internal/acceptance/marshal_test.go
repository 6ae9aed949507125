package acceptance_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

func mustMarshal(t testing.TB, o *cmaes.Optimizer) []byte {
	t.Helper()
	data, err := o.MarshalBinary()
	wantError(t, err, nil)
	return data
}

// savedSearches are searches that between them use every saved field.
var savedSearches = map[string][]cmaes.Option{
	"classic": {cmaes.WithClassic(), cmaes.WithWeights([]float64{3, 1}), cmaes.WithInitialCovariance([][]float64{{1, 0.5, 0}, {0.5, 1, 0}, {0, 0, 2}})},
	"mixed": {
		cmaes.WithKey("8 bytes!"), box(3, -5, 5), cmaes.WithIntegers(0), cmaes.WithSteps([]float64{0, 0.1, 0}),
		cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithInitialPoints(slices.Repeat([][]float64{{1, 1, 1}}, 9)...),
	},
	"diagonal":      {cmaes.WithCovariance(cmaes.Diagonal), cmaes.WithWarmStart([][]float64{{1, 2, 3}}, []float64{1})},
	"lowrank":       {cmaes.WithCovariance(cmaes.LowRank)},
	"limitedmemory": {cmaes.WithCovariance(cmaes.LimitedMemory)},
	"surrogate":     {cmaes.WithSurrogate(), cmaes.WithRestarts(cmaes.IPOP)},
	"jumps":         {cmaes.WithLongJumps(), box(3, -5, 5), cmaes.WithIntegers(2)},
	"noisy":         {cmaes.WithNoise(), cmaes.WithRestarts(cmaes.IPOP)},
	"constrained": {
		cmaes.WithConstraints(func(x []float64) []float64 { return []float64{x[0] + x[1], x[2] - 1} }),
		cmaes.WithEqualities(func(x []float64) []float64 { return []float64{x[0] - x[2]} }, 1e-3),
	},
	"modelled constraints": {cmaes.WithSurrogate(), cmaes.WithConstraints(halfSpace), cmaes.WithEqualities(func(x []float64) []float64 { return []float64{x[0] - x[2]} }, 1e-3)},
	"probed":               {cmaes.WithBounds([]float64{-5, 3, -1e9}, []float64{5, 3, 1e9})},
}

func newSavedSearch(t testing.TB, name string) *cmaes.Optimizer {
	t.Helper()
	return mustNew(t, filled(3, 3), 2, append(slices.Clip(savedSearches[name]), cmaes.WithSeed(1), cmaes.WithMaxEvaluations(2500))...)
}

// wantRestoresAnywhere keeps replacing a twin of o by its own restored copy, and checks that
// the two never part.
func wantRestoresAnywhere(t testing.TB, o *cmaes.Optimizer, f objective, options ...cmaes.Option) {
	t.Helper()
	restored := func(o *cmaes.Optimizer) *cmaes.Optimizer {
		o, err := cmaes.Restore(mustMarshal(t, o), options...)
		wantError(t, err, nil)
		return o
	}
	twin := restored(o)
	// A restore costs as much as hundreds of rounds, so they take turns: before, and in mid-batch.
	// Only every fourth turn is taken while the batches keep their size, unless the test is long.
	size, changed := 0, 0
	isDue := func(round, turn int) bool {
		return round%3 == turn && (*long || round-changed < 3 || round%12 == turn)
	}
	for round := 0; !o.Done(); round++ {
		if isDue(round, 0) {
			twin = restored(twin)
		}
		points := o.Ask()
		if len(points) != size {
			size, changed = len(points), round
		}
		twinPoints := twin.Ask()
		if !slices.EqualFunc(twinPoints, points, slices.Equal) {
			t.Fatalf("the copy parted after %d evaluations", o.Result().Evaluations)
		}
		values := evaluate(f, points)
		wantError(t, o.Tell(values), nil)
		wantError(t, twin.TellOne(len(values)-1, values[len(values)-1]), nil)
		if isDue(round, 1) {
			twin = restored(twin)
		}
		if len(values) > 1 {
			wantError(t, twin.Tell(values), nil)
		}
	}
	wantSame(t, twin.Result(), o.Result())
}

func TestRestoredSearchesGoOnBitForBit(t *testing.T) {
	t.Parallel()
	for name := range savedSearches {
		t.Run(name, func(t *testing.T) {
			calls := 0
			wantRestoresAnywhere(t, newSavedSearch(t, name), func(x []float64) float64 {
				calls++
				if calls < 20 {
					return math.NaN()
				}
				if name == "noisy" {
					return rastrigin(x) + math.Sin(float64(calls*calls))
				}
				return rastrigin(x)
			}, savedSearches[name]...)
		})
	}
}

func TestUnmarshalIntoAZeroOptimizer(t *testing.T) {
	o := newSavedSearch(t, "mixed")
	step(t, o, sphere)
	var twin cmaes.Optimizer
	wantError(t, twin.UnmarshalBinary(mustMarshal(t, o)), nil)
	wantSame(t, finish(t, &twin, sphere), finish(t, o, sphere))
	wantError(t, twin.UnmarshalBinary(mustMarshal(t, newSavedSearch(t, "constrained"))), cmaes.ErrInvalidArgument)
}

func TestRestoreAttachesWhatIsNotData(t *testing.T) {
	o := mustNew(t, filled(3, 1), 1, cmaes.WithSource(rand.NewPCG(1, 2)), cmaes.WithMaxEvaluations(50))
	finish(t, o, sphere)
	data := mustMarshal(t, o)
	wantError(t, new(cmaes.Optimizer).UnmarshalBinary(data), cmaes.ErrInvalidArgument)
	_, err := cmaes.Restore(data, cmaes.WithSource(rand.NewChaCha8([32]byte{})))
	wantError(t, err, cmaes.ErrMismatch)
	_, err = cmaes.Restore(data, cmaes.WithSource(new(rand.PCG)), cmaes.WithClassic())
	wantError(t, err, cmaes.ErrMismatch)

	observed := 0
	restored, err := cmaes.Restore(data, cmaes.WithSource(new(rand.PCG)), cmaes.WithMaxEvaluations(200),
		cmaes.WithObserver(func(cmaes.Generation) bool {
			observed++
			return false
		}))
	wantError(t, err, nil)
	want := minimize(t, sphere, filled(3, 1), 1, cmaes.WithSource(rand.NewPCG(1, 2)), cmaes.WithMaxEvaluations(200))
	wantSame(t, finish(t, restored, sphere), want)
	if observed == 0 {
		t.Error("the observer was not attached")
	}
}
