package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/optimize"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/fit"
	"github.com/cmaes/cmaes/gonumopt"
	"github.com/cmaes/cmaes/history"
	"github.com/cmaes/cmaes/pareto"
	"github.com/cmaes/cmaes/tune"
)

type (
	objective = func([]float64) float64
	options   = []cmaes.Option
)

// A driver makes one search through some interface, and calls f once for each evaluation. The
// first option is the seed.
type driver func(f objective, x0 []float64, all options) error

const sigma0 = 2

// drivers are the interfaces that take any options.
var drivers = map[string]driver{
	"Minimize": minimize, "Ask/Tell": askTell, "Ask/TellOne": askTellOne, "Next/Report": nextReport,
	"Run": run, "RunBatch": runBatch, "gonumopt": throughGonum,
}

func minimize(f objective, x0 []float64, all options) error {
	_, err := cmaes.Minimize(f, x0, sigma0, all...)
	return err
}

func unseeded(f objective, x0 []float64, all options) error { return minimize(f, x0, all[1:]) }

// onlyNew calls f once, so its figure is New's time in evaluations.
func onlyNew(f objective, x0 []float64, all options) error {
	f(x0)
	_, err := cmaes.New(x0, sigma0, all...)
	return err
}

// stepping returns the driver that repeats a step until the search is done.
func stepping(step func(*cmaes.Optimizer, objective) error) driver {
	return func(f objective, x0 []float64, all options) error {
		o, err := cmaes.New(x0, sigma0, all...)
		for err == nil && !o.Done() {
			err = step(o, f)
		}
		return err
	}
}

var (
	askTell = stepping(func(o *cmaes.Optimizer, f objective) error { return o.Tell(valuesAt(o.Ask(), f)) })

	askTellOne = stepping(func(o *cmaes.Optimizer, f objective) error {
		for i, x := range o.Ask() {
			if err := o.TellOne(i, f(x)); err != nil {
				return err
			}
		}
		return nil
	})

	nextReport = stepping(func(o *cmaes.Optimizer, f objective) error {
		trial, ok := o.Next()
		if !ok {
			return nil // known points have ended the search
		}
		return o.Report(trial.ID, f(trial.X))
	})
)

func valuesAt(points [][]float64, f objective) []float64 {
	values := make([]float64, len(points))
	for i, x := range points {
		values[i] = f(x)
	}
	return values
}

// running returns the driver that calls a Run method, with a context that could end.
func running(method func(context.Context, *cmaes.Optimizer, objective) (cmaes.Result, error)) driver {
	return func(f objective, x0 []float64, all options) error {
		o, err := cmaes.New(x0, sigma0, all...)
		if err != nil {
			return err
		}
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		_, err = method(ctx, o, f)
		return err
	}
}

var (
	run = running(func(ctx context.Context, o *cmaes.Optimizer, f objective) (cmaes.Result, error) {
		return o.Run(ctx, func(_ context.Context, x []float64) (float64, error) { return f(x), nil })
	})

	runBatch = running(func(ctx context.Context, o *cmaes.Optimizer, f objective) (cmaes.Result, error) {
		return o.RunBatch(ctx, func(_ context.Context, points [][]float64) ([]float64, error) { return valuesAt(points, f), nil })
	})

	runConstrained = running(func(ctx context.Context, o *cmaes.Optimizer, f objective) (cmaes.Result, error) {
		return o.RunConstrained(ctx, func(_ context.Context, x []float64) (float64, []float64, error) {
			return f(x), firstAboveOne(x), nil
		})
	})
)

func throughGonum(f objective, x0 []float64, all options) error {
	_, err := optimize.Minimize(optimize.Problem{Func: f}, x0, nil, &gonumopt.Method{InitStepSize: sigma0, Options: all})
	return err
}

type knobs struct {
	X []float64 `tune:"-5..5"`
}

func tuning(f objective, x0 []float64, all options) error {
	_, _, err := tune.Minimize(context.Background(), knobs{x0}, func(_ context.Context, k knobs) (float64, error) { return f(k.X), nil }, all...)
	return err
}

// decoding makes a struct of each point, as package tune does, but without its surrogate.
func decoding(f objective, x0 []float64, all options) error {
	codec, err := tune.NewCodec(knobs{x0})
	if err != nil {
		return err
	}
	var failure error
	err = minimize(func(x []float64) float64 {
		k, err := codec.Decode(x)
		if err != nil {
			failure = err
			return 0
		}
		return f(k.X)
	}, x0, all)
	return errors.Join(err, failure)
}

// fitting fits Rosenbrock's 2n - 2 residuals, whose small cost counts as the library's.
func fitting(f objective, x0 []float64, all options) error {
	_, err := fit.LeastSquares(func(x []float64) []float64 {
		f(x)
		residuals := make([]float64, 0, 2*len(x))
		for j, next := range x[1:] {
			residuals = append(residuals, 10*(next-x[j]*x[j]), 1-x[j])
		}
		return residuals
	}, x0, all...)
	return err
}

// front sets f against the squared distances from points on the first axes.
func front(objectives int) driver {
	return func(f objective, x0 []float64, all options) error {
		_, err := pareto.Minimize(func(x []float64) []float64 {
			values, square := filled(objectives, f(x)), 0.0
			for _, v := range x {
				square += v * v
			}
			for k := range values[1:] {
				values[k+1] = square - 2*x[k] + 1
			}
			return values
		}, x0, sigma0, all...)
		return err
	}
}

func logging(f objective, x0 []float64, all options) error {
	return withFile(func(path string) error {
		calls, err := history.OpenLog(path)
		if err != nil {
			return err
		}
		err = minimize(f, x0, append(all, cmaes.WithRecord(calls.Record)))
		return errors.Join(err, calls.Close())
	})
}

// withFile calls use with the path of a file that does not exist, and removes it afterwards.
func withFile(use func(path string) error) error {
	dir, err := os.MkdirTemp("", "wide")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return use(filepath.Join(dir, "file"))
}
