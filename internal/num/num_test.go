package num

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
)

const seed = 1

var inf, nan = math.Inf(1), math.NaN()

func TestFiniteAndPositive(t *testing.T) {
	for _, c := range []struct {
		x                float64
		finite, positive bool
	}{
		{0, true, false},
		{math.SmallestNonzeroFloat64, true, true},
		{math.MaxFloat64, true, true},
		{-math.MaxFloat64, true, false},
		{inf, false, false},
		{-inf, false, false},
		{nan, false, false},
	} {
		got := [...]bool{IsFinite(c.x), AllFinite([]float64{1, c.x}), IsPositive(c.x)}
		if want := [...]bool{c.finite, c.finite, c.positive}; got != want {
			t.Errorf("IsFinite, AllFinite and IsPositive of %v are %v, want %v", c.x, got, want)
		}
	}
}

func TestSizeChecks(t *testing.T) {
	if !HaveLength(2, Ones(2), Ones(2)) || HaveLength(2, Ones(2), Ones(3)) || HaveLength(2, nil) {
		t.Error("HaveLength must accept the exact length only")
	}
	if !AreBelow(3, 0, 2) || AreBelow(3, 0, 3) || AreBelow(3, -1) {
		t.Error("AreBelow must accept 0 to n-1 only")
	}
}

func TestCloneAllIsDeepAndNeverNil(t *testing.T) {
	points := [][]float64{{1, 2}}
	clones := CloneAll(points)
	points[0][0] = 9
	if !slices.Equal(clones[0], []float64{1, 2}) || CloneAll(nil) == nil {
		t.Errorf("got %v and %#v", clones, CloneAll(nil))
	}
}

func TestRoundSmallRoundsToEven(t *testing.T) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for range 2000 {
		x := math.Ldexp(2*rng.Float64()-1, -rng.IntN(53)) * SmallRange
		for _, x := range []float64{x, math.Floor(x) + 0.5} {
			if got, want := RoundSmall(x), math.RoundToEven(x); got != want {
				t.Fatalf("%v is rounded to %v, want %v", x, got, want)
			}
		}
	}
}

func TestAFailureCostsMostInEitherDirection(t *testing.T) {
	got := []float64{Cost(1, 2), Cost(-1, 2), Cost(1, nan), Cost(-1, nan), Cost(-1, inf)}
	if want := []float64{2, -2, inf, inf, -inf}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRankIsAStableSort(t *testing.T) {
	rng, values := rand.New(rand.NewPCG(seed, 0)), []float64{-inf, -1, math.Copysign(0, -1), 0, 1, 2, inf}
	// The sizes span both of Rank's methods.
	for n := range 130 {
		costs, want := make([]float64, n), make([]int, n)
		for i := range costs {
			costs[i], want[i] = values[rng.IntN(len(values))], i
		}
		sort.SliceStable(want, func(a, b int) bool { return costs[want[a]] < costs[want[b]] })
		if got := Ranked(costs); !slices.Equal(got, want) {
			t.Fatalf("%v is ranked %v, want %v", costs, got, want)
		}
	}
}
