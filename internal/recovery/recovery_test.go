package recovery

import (
	"math"
	"slices"
	"testing"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/stop"
)

type objective = func([]float64) float64

func square(y float64) float64 { return y * y }

// collapsed returns a recovery, and a run that has collapsed at x0 after a long descent.
func collapsed(t *testing.T, f objective, x0 ...float64) (*Recovery, parttest.View) {
	t.Helper()
	s := settings.Default(x0, 1)
	v := parttest.New(t, &s, 6)
	cost := v.Evaluate(f, x0)[0]
	v.SetSigma(1e-7)
	v.SetEnded(stop.ValueTolerance, cost)
	v.Records.First, v.Records.LastGap = cost+10, 1e-14
	return &Recovery{State: new(State), Settings: &s, Doubts: func() bool { return false }}, v
}

// drive evaluates what the recovery proposes, until it has moved on from the phase.
func drive(t *testing.T, r *Recovery, v parttest.View, f objective, phase Phase, seed uint64) {
	t.Helper()
	rng := random.Seeded(seed)
	for round := 0; r.Phase <= phase; round++ {
		points := r.Propose(v.View, rng).Points
		costs := v.Evaluate(f, points...)
		v.Outcomes = nil
		for _, cost := range costs {
			v.Outcomes = append(v.Outcomes, cma.Outcome{Evaluated: true, Cost: cost})
		}
		r.Receive(v.View, points, costs)
		if !r.IsSound(v.View) || round > 100 {
			t.Fatalf("round %d left %+v", round, r.State)
		}
	}
}

func TestGlanceGivesTheSigns(t *testing.T) {
	// Each case is the term of the last variable, as a function of its offset from the point.
	for name, c := range map[string]struct {
		term     func(float64) float64
		signs    Signs
		noEffect []int
	}{
		"bowl":     {term: square},
		"kink":     {term: math.Abs, signs: Kinked},
		"slope":    {term: func(y float64) float64 { return square(y - 0.1) }, signs: Sloping},
		"unused":   {term: func(float64) float64 { return 0 }, signs: Idle, noEffect: []int{2}},
		"one side": {term: func(y float64) float64 { return square(max(y, 0)) }, signs: Idle, noEffect: []int{2}},
		"failure":  {term: func(y float64) float64 { return square(y) + 0*math.Sqrt(y) }, signs: Walled},
	} {
		t.Run(name, func(t *testing.T) {
			f := func(x []float64) float64 { return 1 + square(x[0]-1) + square(x[1]-2) + c.term(x[2]-3) }
			r, v := collapsed(t, f, 1, 2, 3)
			drive(t, r, v, f, Glancing, 1)
			if got := r.Champion; got.Signs != c.signs || !slices.Equal(got.NoEffect, c.noEffect) {
				t.Errorf("signs %b and no effect of %v, want %b and %v", got.Signs, got.NoEffect, c.signs, c.noEffect)
			}
			if converged := r.Phase == Closed && r.Verdict.Converged(); converged != (c.signs == 0) {
				t.Errorf("phase %d with the verdict %v", r.Phase, r.Verdict)
			}
		})
	}
}

func TestAFallThatEndsFarOutMustHaveSettled(t *testing.T) {
	const far = 1e9
	f := func(x []float64) float64 { return square(x[0]-far) - far }
	for gap, unresolved := range map[float64]bool{1e-4: false, 100: true} {
		r, v := collapsed(t, f, 1)
		v.Distribution.Mean[0] = far
		v.SetEnded(stop.StepTolerance, v.Evaluate(f, []float64{far})[0])
		r.Height, v.Records.First, v.Records.LastGap = 1, 1e30, gap
		drive(t, r, v, f, Glancing, 1)
		if signs := r.Champion.Signs; signs.has(Unresolved) != unresolved {
			t.Errorf("signs %b at a gap of %v", signs, gap)
		}
	}
}

func TestGlanceAtABowlIsCheap(t *testing.T) {
	f := func(x []float64) float64 { return square(x[0]-1) + square(x[1]-2) + square(x[2]-3) }
	r, v := collapsed(t, f, 1, 2, 3)
	before := v.Totals.Evaluations
	drive(t, r, v, f, Glancing, 1)
	if got := v.Totals.Evaluations - before; got != 1+3*3 {
		t.Errorf("%d evaluations, want one and three for each variable", got)
	}
}

func TestNoiseIsNotConvergence(t *testing.T) {
	drift := 0.0
	f := func(x []float64) float64 {
		drift += 1e-3
		return drift + square(x[0]-1) + square(x[1]-2)
	}
	r, v := collapsed(t, f, 1, 2)
	drive(t, r, v, f, Glancing, 1)
	if r.Phase != Closed || r.Verdict != stop.Stagnation {
		t.Errorf("phase %d with the verdict %v", r.Phase, r.Verdict)
	}
}

func TestChanceFailureIsNotNoise(t *testing.T) {
	for _, failure := range []float64{math.NaN(), math.MaxFloat64} {
		r, v := collapsed(t, func([]float64) float64 { return 1 }, 1, 2)
		drive(t, r, v, func([]float64) float64 { return failure }, Glancing, 1)
		if r.Phase == Closed {
			t.Errorf("%g gave the verdict %v, want an attempt", failure, r.Verdict)
		}
	}
}

func TestLargestNumberIsNoOptimum(t *testing.T) {
	f := func(x []float64) float64 { return square(x[0]-1) - math.Log(x[1]) }
	r, v := collapsed(t, f, 1, 2)
	end := []float64{1, math.MaxFloat64}
	copy(v.Distribution.Mean, end)
	v.SetEnded(stop.ValueTolerance, v.Evaluate(f, end)[0])
	drive(t, r, v, f, Glancing, 1)
	if runaway := r.Champion.runaway(); r.Verdict != stop.Diverged || !slices.Equal(runaway, []int{1}) {
		t.Errorf("the verdict is %v, and %v ran away", r.Verdict, runaway)
	}
}

func TestScanFindsTheOrderOfMagnitude(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		for _, rate := range []float64{1e3, 1e9, 1e16} {
			// At a rate of one the decay is long over, so the rate has no effect.
			f := func(x []float64) float64 { return square(x[0]-2) + square(math.Exp(-x[1]*rate)-1/math.E) }
			r, v := collapsed(t, f, 2, 1)
			drive(t, r, v, f, Scanning, seed)
			if !r.Follows(v.View) {
				t.Fatalf("phase %d, want an attempt", r.Phase)
			}
			start := r.Next(v.View, random.Seeded(seed))
			x := start.Space.Decoded(start.Origin)
			if math.Abs(x[0]-2) > 0.5 || !(math.Abs(math.Log10(x[1]*rate)) < 0.5) || start.Space.Base == nil {
				t.Errorf("the attempt begins at %v by factors of %v, want (2, %g)", x, start.Space.Base, 1/rate)
			}
		}
	})
}
