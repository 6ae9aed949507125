package tune_test

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/tune"
)

type small struct {
	X      float64 `tune:"-2..2"`
	N      int     `tune:"1..8"`
	Solver string  `tune:"sgd|adam|lion"`
}

var smallStart = small{-1, 1, "sgd"}

// bowl is zero at {1, 5, "adam"}.
func bowl(_ context.Context, c small) (float64, error) {
	return (c.X-1)*(c.X-1) + float64((c.N-5)*(c.N-5)) + map[string]float64{"sgd": 1, "lion": 2}[c.Solver], nil
}

func hill(ctx context.Context, c small) (float64, error) {
	value, err := bowl(ctx, c)
	return -value, err
}

// capped adds the constraint X ≤ 0.5 to f.
func capped(f func(context.Context, small) (float64, error)) func(context.Context, small) (float64, []float64, error) {
	return func(ctx context.Context, c small) (float64, []float64, error) {
		value, err := f(ctx, c)
		return value, []float64{c.X - 0.5}, err
	}
}

func TestEachFormFindsItsOptimum(t *testing.T) {
	ctx, options := t.Context(), []cmaes.Option{cmaes.WithSeed(1), cmaes.WithMaxEvaluations(80)}
	check := func(x, f float64) func(small, cmaes.Result, error) {
		return func(best small, res cmaes.Result, err error) {
			t.Helper()
			if err != nil || best.N != 5 || best.Solver != "adam" || math.Abs(best.X-x) > 0.05 || math.Abs(res.F-f) > 0.05 {
				t.Errorf("got %+v, %v, %v", best, res.F, err)
			}
		}
	}
	check(1, 0)(tune.Minimize(ctx, smallStart, bowl, options...))
	check(1, 0)(tune.Maximize(ctx, smallStart, hill, options...))
	check(0.5, 0.25)(tune.MinimizeConstrained(ctx, smallStart, capped(bowl), options...))
	check(0.5, -0.25)(tune.MaximizeConstrained(ctx, smallStart, capped(hill), options...))
}

func TestTheStartAndTheResultAreExact(t *testing.T) {
	for name, options := range map[string][]cmaes.Option{
		"default": nil,
		"classic": {cmaes.WithClassic()},
		"weights": {cmaes.WithWeights([]float64{2, 1})},
		"async":   {cmaes.WithAsync(), cmaes.WithWorkers(4)},
	} {
		t.Run(name, func(t *testing.T) {
			codec, values := codecOf(t, someOfEverything), sync.Map{}
			f := func(_ context.Context, c everything) (float64, error) {
				_, err := codec.Encode(c) // all is as the tags allow
				value := c.Real*c.Real + c.Rate + float64(c.Single+c.Tenths) + c.Timeout.Seconds()
				values.Store(c, value)
				return value, err
			}
			best, res, err := tune.Minimize(t.Context(), someOfEverything, f, append(options, cmaes.WithSeed(1), cmaes.WithMaxEvaluations(30))...)
			if value, _ := values.Load(best); err != nil || value != res.F {
				t.Errorf("%+v gave %v, not %v; %v", best, value, res.F, err)
			}
			if _, ok := values.Load(someOfEverything); !ok {
				t.Error("the start was not evaluated")
			}
		})
	}
}

func TestAStartThatIsOnAStepOnlyToRoundingIsKept(t *testing.T) {
	type stepped struct {
		X float64 `tune:"0..1,step=0.1"`
		Y float32 `tune:"0..1,step=1/3"`
		Z float64 `tune:"0..6.28319,step=0.785398,periodic"`
	}
	start := stepped{math.Nextafter(0.3, 1), 1, math.Pi}
	best, res, err := tune.Minimize(t.Context(), start, func(_ context.Context, c stepped) (float64, error) {
		return math.Abs(c.X-start.X) + float64(start.Y-c.Y) + math.Abs(c.Z-start.Z), nil
	}, cmaes.WithSeed(1))
	if best != start || res.F != 0 || err != nil {
		t.Errorf("got %v, %v, %v", best, res.F, err)
	}
}

func TestProgressShowsTheFieldsValues(t *testing.T) {
	var out strings.Builder
	_, _, err := tune.Minimize(t.Context(), start, loss, cmaes.WithProgress(&out), cmaes.WithMaxEvaluations(1))
	if want := `Rate = 0.1, Layers = 1, Solver = "sgd", Timeout = 1s, Cache = false`; err != nil || !strings.Contains(out.String(), want) {
		t.Errorf("got %v, and\n%s", err, &out)
	}
}

func TestDefaultsGiveWayToNoise(t *testing.T) {
	if _, _, err := tune.Minimize(t.Context(), smallStart, bowl, cmaes.WithSeed(1), cmaes.WithNoise(), cmaes.WithMaxEvaluations(100)); err != nil {
		t.Error(err)
	}
}

func TestOnlyALimitBringsRestarts(t *testing.T) {
	for _, test := range []struct {
		option cmaes.Option
		want   bool
	}{{cmaes.WithWorkers(1), false}, {cmaes.WithMaxEvaluations(10), true}, {cmaes.WithTimeLimit(time.Hour), true}} {
		// Restart points are refused without restarts.
		if _, err := tune.New(smallStart, test.option, cmaes.WithRestartPoints([]float64{0, 1, 0})); (err == nil) != test.want {
			t.Errorf("want restarts: %v, got %v", test.want, err)
		}
	}
}

func TestOptionsThatTheTagsDecideAreRefused(t *testing.T) {
	ones := []float64{1, 1, 1}
	for _, option := range []cmaes.Option{
		cmaes.WithBounds(ones, ones), cmaes.WithIntegers(0), cmaes.WithSteps(ones), cmaes.WithLogScale(1),
		cmaes.WithPeriodic(0), cmaes.WithCategories(1), cmaes.WithNames("a", "b", "c"),
	} {
		best, res, err := tune.Minimize(t.Context(), smallStart, bowl, option)
		wantInvalid(t, err, "the struct's tags decide")
		if best != smallStart || !math.IsNaN(res.F) {
			t.Errorf("got %+v", best)
		}
	}
	_, _, err := tune.Minimize(t.Context(), smallStart, bowl, nil)
	wantInvalid(t, err, "nil")
	_, _, err = tune.Minimize(t.Context(), smallStart, nil)
	wantInvalid(t, err, "the objective is nil")
}

func TestAnErrorComesWithTheBestSoFar(t *testing.T) {
	broken := errors.New("broken")
	best, res, err := tune.Minimize(t.Context(), smallStart, func(_ context.Context, c small) (float64, error) {
		if c != smallStart {
			return 0, broken
		}
		return 7, nil
	})
	if best != smallStart || res.F != 7 || !errors.Is(err, broken) {
		t.Errorf("got %+v, %v, %v", best, res.F, err)
	}
}

func TestTrialsOutliveARestore(t *testing.T) {
	options := []cmaes.Option{cmaes.WithSeed(1), cmaes.WithAsync(), cmaes.WithKey("mine"), cmaes.WithMaxEvaluations(30)}
	tuner, err := tune.New(smallStart, options...)
	if err != nil {
		t.Fatal(err)
	}
	first, _ := tuner.Next()
	second, _ := tuner.Next()
	data, _ := tuner.MarshalBinary()
	tuner, err = tune.Restore(data, smallStart, options...)
	if err != nil {
		t.Fatal(err)
	}
	if got := tuner.Trials(); first.Config != smallStart || !slices.Equal(got, []tune.Trial[small]{first, second}) {
		t.Fatalf("%v are out, not %v and %v", got, first, second)
	}
	optimum := small{1, 5, "adam"}
	if err := errors.Join(tuner.ReportError(second.ID, errors.New("lost")), tuner.Inject(optimum)); err != nil {
		t.Fatal(err)
	}
	if best, _, err := tuner.Run(t.Context(), bowl); best != optimum || err != nil || !tuner.Done() || tuner.Err() != nil {
		t.Errorf("got %+v, %v", best, err)
	}
}

func TestACheckpointServesOnlyItsOwnTags(t *testing.T) {
	type (
		reordered struct {
			X      float64 `tune:"-2..2"`
			N      int     `tune:"1..8"`
			Solver string  `tune:"sgd|lion|adam"`
		}
		narrowed struct {
			X      float32 `tune:"-2..2"`
			N      int     `tune:"1..8"`
			Solver string  `tune:"sgd|adam|lion"`
		}
		respaced struct {
			X      float64 `tune:"-2.0 .. 2"`
			N      int     `tune:"1..8"`
			Solver string  `tune:"sgd | adam | lion"`
		}
	)
	file, key := cmaes.WithCheckpoint(filepath.Join(t.TempDir(), "search")), cmaes.WithKey("mine")
	want, _, err := tune.Minimize(t.Context(), smallStart, bowl, file, key, cmaes.WithMaxEvaluations(20))
	if err != nil {
		t.Fatal(err)
	}
	for i, err := range []error{
		errorOf(tune.New(reordered(smallStart), file, key)),
		errorOf(tune.New(narrowed{-1, 1, "sgd"}, file, key)),
		errorOf(tune.New(smallStart, file, cmaes.WithKey("other"))),
	} {
		if !errors.Is(err, cmaes.ErrMismatch) {
			t.Errorf("change %d: got %v", i, err)
		}
	}
	// Without the budget too, though that decided on restarts.
	tuner, err := tune.New(respaced(smallStart), file, key)
	if err != nil {
		t.Fatal(err)
	}
	if best, res := tuner.Best(); small(best) != want || !res.Resumed {
		t.Errorf("got %+v, want %+v", best, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }
