package acceptance_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes"
)

// withEach runs test under each model and method that a kind of variable must work with.
func withEach(t *testing.T, test func(t *testing.T, options ...cmaes.Option)) {
	t.Helper()
	for name, options := range map[string][]cmaes.Option{
		"default":   nil,
		"classic":   {cmaes.WithClassic()},
		"diagonal":  {cmaes.WithCovariance(cmaes.Diagonal)},
		"low rank":  {cmaes.WithCovariance(cmaes.LowRank)},
		"limited":   {cmaes.WithCovariance(cmaes.LimitedMemory)},
		"surrogate": {cmaes.WithSurrogate()},
		"jumps":     {cmaes.WithLongJumps()},
		"async":     {cmaes.WithAsync()},
	} {
		t.Run(name, func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) { test(t, append(options, seed)...) })
		})
	}
}

func logDistance(to ...float64) objective {
	return func(x []float64) (sum float64) {
		for j := range x {
			sum += math.Pow(math.Log(x[j]/to[j]), 2)
		}
		return sum
	}
}

func TestLogScaleCrossesOrdersOfMagnitude(t *testing.T) {
	withEach(t, func(t *testing.T, options ...cmaes.Option) {
		res := minimize(t, logDistance(1e-9, 3e7, 2), filled(3, 1), 1, append(options, cmaes.WithLogScale(0, 1), cmaes.WithLogScale(2))...)
		wantSolved(t, res, 1e-15, 6000)
	})
}

func TestLogScaleIsASearchOfTheLogarithms(t *testing.T) {
	plain := mustNew(t, []float64{0, 0}, 0.5, cmaes.WithSeed(1))
	scaled := mustNew(t, []float64{100, 1e-3}, 0.5, cmaes.WithSeed(1), cmaes.WithLogScale(0, 1))
	wantNear(t, scaled.StdDevs(), []float64{50, 5e-4}, 1e-12)
	for range 20 {
		logs := step(t, plain, sphereAt(1))
		for i, x := range step(t, scaled, logDistance(100*math.E, 1e-3*math.E)) {
			wantNear(t, []float64{math.Log(x[0] / 100), math.Log(x[1] / 1e-3)}, logs[i], 1e-9)
		}
	}
}

func TestLogScaleKeepsToBoundsGridsAndRows(t *testing.T) {
	withEach(t, func(t *testing.T, options ...cmaes.Option) {
		f := logDistance(2, 31337, 0.35, 1e-9)
		res := minimize(t, f, []float64{900, 3, 5, 1}, 2, append(options, cmaes.WithLogScale(span(0, 4)...), cmaes.WithIntegers(0, 1),
			cmaes.WithSteps([]float64{0, 0, 0.05, 0}), cmaes.WithBounds([]float64{0, 1, 0, 1e-5}, []float64{1000, 1e6, 10, 1}))...)
		wantConverged(t, res)
		wantNear(t, res.X, []float64{2, 31337, 0.35, 1e-5}, 1e-9)
	})
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		entropy := func(x []float64) float64 {
			if slices.Min(x) <= 0 || math.Abs(x[0]+x[1]+x[2]-1) > 1e-12 {
				t.Fatalf("the objective was given %v", x)
			}
			return -(1e-4*math.Log(x[0]) + 0.2*math.Log(x[1]) + 0.7999*math.Log(x[2]))
		}
		sum := cmaes.WithLinearConstraints([][]float64{filled(3, 1)}, []float64{1}, []float64{1})
		wantNear(t, minimize(t, entropy, filled(3, 0.3), 1, seed, cmaes.WithLogScale(0, 1, 2), sum).X, []float64{1e-4, 0.2, 0.7999}, 1e-5)
	})
}

func TestPeriodicVariablesPassThroughTheirBounds(t *testing.T) {
	withEach(t, func(t *testing.T, options ...cmaes.Option) {
		f := func(x []float64) float64 {
			if x[0] < 0 || x[0] >= 2*math.Pi || x[1] < 0 || x[1] > 23 || x[1] != math.Round(x[1]) || x[2] < -180 || x[2] >= 180 {
				t.Errorf("the objective was given %v", x)
			}
			return 4 - math.Cos(x[0]-5.9) - math.Cos((x[1]-22)*math.Pi/12) - math.Cos((x[2]-180)*math.Pi/180)
		}
		res := minimize(t, f, []float64{0.5, 2, 100}, 0.5, append(options, cmaes.WithPeriodic(0, 1, 2), cmaes.WithIntegers(1),
			cmaes.WithScales([]float64{1, 4, 60}), cmaes.WithBounds([]float64{0, 0, -180}, []float64{2 * math.Pi, 24, 180}))...)
		wantSolved(t, res, 1+1e-10, 6000)
		wantNear(t, res.X[:2], []float64{5.9, 22}, 1e-4)
		f(res.Mean)
	})
}

// labelled returns a problem in three reals and three categories of five labels, numbered at random.
func labelled(seed uint64, shift float64) objective {
	rng := rand.New(rand.NewPCG(seed, 3))
	ranks := [][]int{rng.Perm(5), rng.Perm(5), rng.Perm(5)}
	return func(x []float64) (sum float64) {
		for i, rank := range ranks {
			r := float64(rank[int(x[3+i])])
			sum += sphereAt(1+shift*r)(x[i:i+1]) + 0.01*r
		}
		return sum
	}
}

var labelledSpace = []cmaes.Option{cmaes.WithCategories(3, 4, 5), cmaes.WithBounds([]float64{-inf, -inf, -inf, 0, 0, 0}, []float64{inf, inf, inf, 4, 4, 4})}

func TestCategoriesEndOnTheBestLabels(t *testing.T) {
	withEach(t, func(t *testing.T, options ...cmaes.Option) {
		wantSolved(t, minimize(t, labelled(1, 0), filled(6, 3), 2, slices.Concat(options, labelledSpace)...), 1e-12, 6000)
	})
}

func TestLabelsMayMoveTheOptimum(t *testing.T) {
	withEach(t, func(t *testing.T, options ...cmaes.Option) {
		wantSolved(t, minimize(t, labelled(1, 0.5), filled(6, 3), 0.3, slices.Concat(options, labelledSpace)...), 1e-12, 10_000)
	})
}

// The best labels, which are 1, have their optimum furthest from the start.
func TestLabelsMayMoveKinksCellsAndConstraints(t *testing.T) {
	offsets := []float64{1, 4, 2}
	offset := func(x []float64) (a, b, price float64) {
		return x[0] - offsets[int(x[2])], x[1] + offsets[int(x[3])], 0.01 * (8 - offsets[int(x[2])] - offsets[int(x[3])])
	}
	kinks := func(x []float64) float64 {
		a, b, price := offset(x)
		return price + math.Abs(a+b) + 3*math.Abs(a-2*b)
	}
	bowl := func(x []float64) float64 {
		a, b, price := offset(x)
		return price + a*a + b*b
	}
	slope := func(x []float64) float64 {
		a, _, price := offset(x)
		return price + a
	}
	parabola := cmaes.WithConstraints(func(x []float64) []float64 {
		a, b, _ := offset(x)
		return []float64{b*b - a}
	})
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		options := []cmaes.Option{seed, cmaes.WithCategories(2, 3), cmaes.WithBounds([]float64{-9, -9, 0, 0}, []float64{9, 9, 2, 2})}
		wantSolved(t, minimize(t, kinks, filled(4, 0), 0.3, options...), 1e-8, 30_000)
		wantSolved(t, minimize(t, bowl, filled(4, 0), 0.3, append(options, cmaes.WithIntegers(1))...), 1e-12, 10_000)
		res, err := cmaes.Minimize(slope, filled(4, 0), 0.3, append(options, parabola)...)
		wantError(t, err, nil)
		wantSolved(t, res, 1e-8, 30_000)
	})
}

func TestCategoriesAloneAreSearched(t *testing.T) {
	withEach(t, func(t *testing.T, options ...cmaes.Option) {
		f := func(x []float64) float64 { return labelled(2, 0)(append(filled(3, 1), x...)) }
		wantSolved(t, minimize(t, f, filled(3, 0), 1, append(options, cmaes.WithCategories(0, 1, 2), box(3, 0, 4))...), 1e-12, 130)
	})
}

func TestGoodPointsSetTheLabels(t *testing.T) {
	good := []float64{1, 1, 1, 4, 2, 3}
	f := func(x []float64) float64 { return min(1000*floats.Distance(x, good, 1), 100+sphereAt(1)(x)) }
	for name, option := range map[string]cmaes.Option{
		"initial": cmaes.WithInitialPoints(good),
		"warm":    cmaes.WithWarmStart([][]float64{filled(6, 0), good}, []float64{1, 0}),
	} {
		o := mustNew(t, filled(6, 0), 1, append(slices.Clone(labelledSpace), option, cmaes.WithSeed(1))...)
		// An initial point must first be evaluated. A warm start is not, and holds only until a
		// sample with other labels does better.
		if name == "initial" {
			step(t, o, f)
		}
		if mean, doubts := o.Result().Mean[3:], o.StdDevs()[3:]; !slices.Equal(mean, good[3:]) || slices.Max(doubts) > 0.2 {
			t.Errorf("%s: the labels are %v, with the doubts %v", name, mean, doubts)
		}
	}
}

func TestKindsOutliveACheckpoint(t *testing.T) {
	options := []cmaes.Option{
		cmaes.WithSeed(1), cmaes.WithLogScale(0, 1), cmaes.WithIntegers(1), cmaes.WithPeriodic(2), cmaes.WithCategories(3, 4, 5), box(6, 0, 4),
		cmaes.WithNames("a", "b", "c"), cmaes.WithNames("d", "e", "f"), cmaes.WithMaxEvaluations(700),
	}
	f, o := labelled(1, 0.1), mustNew(t, filled(6, 3), 1, options...)
	for !o.Done() {
		o.Ask()
		var err error
		o, err = cmaes.Restore(mustMarshal(t, o), options...)
		wantError(t, err, nil)
		step(t, o, f)
	}
	wantSame(t, o.Result(), minimize(t, f, filled(6, 3), 1, options...))
	_, err := cmaes.Restore(mustMarshal(t, o), cmaes.WithPeriodic(2), cmaes.WithNames("a", "b", "c", "d", "e", "g"))
	wantError(t, err, cmaes.ErrMismatch)
}

func TestErrorsAndProgressNameTheVariable(t *testing.T) {
	names := cmaes.WithNames("width", "rate")
	bounds := func(lower, upper float64) cmaes.Option {
		return cmaes.WithBounds([]float64{0, lower}, []float64{1, upper})
	}
	for i, options := range [][]cmaes.Option{
		{bounds(1, 2)},
		{cmaes.WithLogScale(1)},
		{cmaes.WithPeriodic(1)},
		{cmaes.WithCategories(1), bounds(0, inf)},
		{cmaes.WithCategories(1), cmaes.WithPeriodic(1), bounds(0, 3)},
		{cmaes.WithCategories(1), bounds(0, 3), cmaes.WithSteps([]float64{0, 0.5})},
		{cmaes.WithPeriodic(1), bounds(0, 1), cmaes.WithSteps([]float64{0, 0.3})},
		{cmaes.WithPeriodic(1), bounds(0, 1), cmaes.WithLinearConstraints([][]float64{{1, 1}}, []float64{0}, []float64{1})},
		{cmaes.WithScales([]float64{1, -1})},
	} {
		_, err := cmaes.New([]float64{0.5, 0}, 1, append(options, names)...)
		wantError(t, err, cmaes.ErrInvalidArgument)
		if !strings.Contains(fmt.Sprint(err), "rate: ") {
			t.Errorf("case %d: got %v", i, err)
		}
	}
	for _, option := range []cmaes.Option{cmaes.WithNames("a"), cmaes.WithNames("a", "a"), cmaes.WithLogScale(2), cmaes.WithCategories(-1)} {
		_, err := cmaes.New(filled(2, 1), 1, option)
		wantError(t, err, cmaes.ErrInvalidArgument)
	}
	var out strings.Builder
	minimize(t, func(x []float64) float64 { return 1 + sphereAt(2)(x[:1]) }, filled(2, 1), 1, cmaes.WithSeed(1), cmaes.WithNames("width", "a\nb"), cmaes.WithProgress(&out))
	if !strings.Contains(out.String(), "best point: width = ") || !strings.Contains(out.String(), `without effect on the result: "a\nb"`) {
		t.Errorf("got\n%s", out.String())
	}
}

func TestPeriodicStartMayBeManyPeriodsAway(t *testing.T) {
	f := func(x []float64) float64 { return -math.Cos(2 * math.Pi * (x[0] - 0.3)) }
	wantNear(t, minimize(t, f, []float64{1e15}, 0.2, cmaes.WithSeed(1), cmaes.WithPeriodic(0), box(1, 0, 1)).X, []float64{0.3}, 1e-5)
}

func TestZeroOnALogScaleIsRefusedInPlainWords(t *testing.T) {
	_, err := cmaes.New([]float64{1}, 1, cmaes.WithLogScale(0), box(1, 0, 2), cmaes.WithInitialPoints([]float64{0}))
	if !strings.Contains(fmt.Sprint(err), "must be positive on a log scale") {
		t.Errorf("got %v", err)
	}
}
