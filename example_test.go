package cmaes_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/cmaes/cmaes"
)

func ExampleMinimize() {
	rosenbrock := func(x []float64) float64 {
		a, b := x[1]-x[0]*x[0], 1-x[0]
		return 100*a*a + b*b
	}
	res, err := cmaes.Minimize(rosenbrock, []float64{-1, 2}, 0.5, cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6f %v\n", res.X, res.Stop.Converged())
	// Output: [1.000000 1.000000] true
}

func ExampleMaximize() {
	// The largest open box that can be folded from a sheet of 30 by 30.
	volume := func(x []float64) float64 { return x[0] * (30 - 2*x[0]) * (30 - 2*x[0]) }
	res, err := cmaes.Maximize(volume, []float64{1}, 3,
		cmaes.WithBounds([]float64{0}, []float64{15}), cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("height %.3f, volume %.1f\n", res.X[0], res.F)
	// Output: height 5.000, volume 2000.0
}

func ExampleOptimizer() {
	opt, err := cmaes.New([]float64{0, 0}, 1, cmaes.WithSeed(1), cmaes.WithTarget(1e-10))
	if err != nil {
		log.Fatal(err)
	}
	for !opt.Done() {
		points := opt.Ask()
		values := make([]float64, len(points))
		for i, x := range points {
			values[i] = math.Abs(x[0]-3) + math.Abs(x[1]+2)
		}
		if err := opt.Tell(values); err != nil {
			log.Fatal(err)
		}
	}
	res := opt.Result()
	fmt.Printf("%.4f %v\n", res.X, res.Stop)
	// Output: [3.0000 -2.0000] target reached
}

func ExampleOptimizer_Next() {
	simulate := func(x []float64) float64 { return math.Abs(x[0]-3) + math.Abs(x[1]+2) }
	opt, err := cmaes.New([]float64{0, 0}, 1, cmaes.WithAsync(), cmaes.WithWorkers(8), cmaes.WithTarget(1e-3))
	if err != nil {
		log.Fatal(err)
	}
	type result struct {
		id    int
		value float64
	}
	results := make(chan result, 8)
	for !opt.Done() {
		for trial, ok := opt.Next(); ok; trial, ok = opt.Next() {
			go func() { results <- result{trial.ID, simulate(trial.X)} }()
		}
		r := <-results
		if err := opt.Report(r.id, r.value); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%.2f\n", opt.Result().X)
	// Output: [3.00 -2.00]
}

func ExampleOptimizer_Run() {
	// The simulation has no answer for a negative x[0].
	simulate := func(_ context.Context, x []float64) (float64, error) {
		if x[0] < 0 {
			return 0, errors.New("the solver failed")
		}
		return math.Abs(x[0]-3) + math.Abs(x[1]+2), nil
	}
	opt, err := cmaes.New([]float64{1, 1}, 1, cmaes.WithTarget(1e-3),
		cmaes.WithAsync(), cmaes.WithWorkers(4),
		cmaes.WithCallTimeLimit(time.Minute), cmaes.WithContinueOnError())
	if err != nil {
		log.Fatal(err)
	}
	res, err := opt.Run(context.Background(), simulate)
	fmt.Printf("%.2f %v\n", res.X, err)
	// Output: [3.00 -2.00] <nil>
}

func ExampleOptimizer_Params() {
	opt, err := cmaes.New(make([]float64, 10), 1, cmaes.WithClassic())
	if err != nil {
		log.Fatal(err)
	}
	p := opt.Params()
	fmt.Printf("λ = %d, μ = %d, c1 = %.5f, cμ = %.5f\n", p.Lambda, p.Mu, p.C1, p.CMu)
	// Output: λ = 10, μ = 5, c1 = 0.01528, cμ = 0.02015
}

func ExampleWithConstraints() {
	// The can of least surface that holds a litre.
	surface := func(x []float64) float64 { return 2 * math.Pi * x[0] * (x[0] + x[1]) }
	shortfall := func(x []float64) []float64 { return []float64{1000 - math.Pi*x[0]*x[0]*x[1]} }
	res, err := cmaes.Minimize(surface, []float64{3, 3}, 2, cmaes.WithConstraints(shortfall),
		cmaes.WithBounds([]float64{1, 1}, []float64{30, 30}), cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("radius %.2f cm, height %.2f cm\n", res.X[0], res.X[1])
	// Output: radius 5.42 cm, height 10.84 cm
}

func ExampleWithEqualities() {
	// The mix of three independent assets with the least variance.
	variance := func(w []float64) float64 { return w[0]*w[0] + 2*w[1]*w[1] + 2*w[2]*w[2] }
	excess := func(w []float64) []float64 { return []float64{w[0] + w[1] + w[2] - 1} }
	res, err := cmaes.Minimize(variance, make([]float64, 3), 0.3, cmaes.WithEqualities(excess, 1e-9), cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", res.X)
	// Output: [0.500 0.250 0.250]
}

func ExampleWithLinearConstraints() {
	// Three shares sum to one, and the first is at most 0.4.
	variance := func(w []float64) float64 { return w[0]*w[0] + 2*w[1]*w[1] + 2*w[2]*w[2] }
	rows := [][]float64{{1, 1, 1}, {1, 0, 0}}
	lower, upper := []float64{1, math.Inf(-1)}, []float64{1, 0.4}
	res, err := cmaes.Minimize(variance, make([]float64, 3), 0.3, cmaes.WithLinearConstraints(rows, lower, upper), cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", res.X)
	// Output: [0.400 0.300 0.300]
}

func ExampleWithNoise() {
	rng := rand.New(rand.NewPCG(1, 2))
	measure := func(x []float64) float64 { return 7 + (x[0]-3)*(x[0]-3) + (x[1]+2)*(x[1]+2) + rng.NormFloat64() }
	res, err := cmaes.Minimize(measure, []float64{0, 0}, 1, cmaes.WithNoise(), cmaes.WithMaxEvaluations(50_000), cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f gives %.0f, with a standard error below 0.1: %t\n", res.X, res.F, res.StdErr < 0.1)
	// Output: [3 -2] gives 7, with a standard error below 0.1: true
}

// A shop orders x[0] units for a day of uncertain demand, buys at 1 and sells at 2.
func ExampleWithCommonSeeds() {
	profit := func(x []float64, rng *rand.Rand) float64 { return 2*min(x[0], 100+10*rng.NormFloat64()) - x[0] }
	opt, err := cmaes.New([]float64{50}, 20, cmaes.WithMaximize(), cmaes.WithCommonSeeds(), cmaes.WithMaxEvaluations(5000), cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	res, err := opt.Run(context.Background(), func(ctx context.Context, x []float64) (float64, error) {
		return profit(x, rand.New(rand.NewPCG(cmaes.Seed(ctx), 0))), nil
	})
	fmt.Println(math.Abs(res.X[0]-100) < 5, res.Noisy, err)
	// Output: true true <nil>
}

func ExampleWithSurrogate() {
	simulate := func(x []float64) float64 { return math.Cosh(x[0]+x[1]-1) + 10*(x[0]-x[1])*(x[0]-x[1]) }
	res, err := cmaes.Minimize(simulate, []float64{2, -1}, 1, cmaes.WithSurrogate(), cmaes.WithMaxEvaluations(100), cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", res.X)
	// Output: [0.500 0.500]
}

func Example_kindsOfVariables() {
	prices := []float64{2, 0, 1} // of three materials
	cost := func(x []float64) float64 {
		layers, rate, angle, material := x[0], x[1], x[2], int(x[3])
		return math.Abs(layers-4) + math.Pow(math.Log(rate/0.002), 2) - math.Cos((angle-350)*math.Pi/180) + prices[material]
	}
	res, err := cmaes.Minimize(cost, []float64{1, 0.1, 20, 0}, 1,
		cmaes.WithBounds([]float64{1, 1e-5, 0, 0}, []float64{8, 1, 360, 2}),
		cmaes.WithScales([]float64{2, 2, 90, 1}),
		cmaes.WithIntegers(0), cmaes.WithLogScale(1), cmaes.WithPeriodic(2), cmaes.WithCategories(3),
		cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3g\n", res.X)
	// Output: [4 0.002 350 1]
}

func ExampleWithRestarts() {
	// Rastrigin's function has a local minimum near every point of whole numbers.
	rastrigin := func(x []float64) (sum float64) {
		for _, v := range x {
			sum += (v-1)*(v-1) + 10*(1-math.Cos(2*math.Pi*v))
		}
		return sum
	}
	res, err := cmaes.Minimize(rastrigin, []float64{-4, 4, -4}, 3,
		cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithMaxEvaluations(50_000), cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f %v\n", res.X, res.Stop)
	// Output: [1.000 1.000 1.000] evaluation budget spent
}

func ExampleWithCheckpoint() {
	dir, err := os.MkdirTemp("", "search")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "search.ckpt")
	f := func(x []float64) float64 { return (x[0]-3)*(x[0]-3) + 100*(x[1]+2)*(x[1]+2) }

	// Each round stands for one start of the program.
	for _, budget := range []int{50, 100, 100} {
		res, err := cmaes.Minimize(f, []float64{0, 0}, 1, cmaes.WithCheckpoint(path), cmaes.WithMaxEvaluations(budget))
		if err != nil && !errors.Is(err, cmaes.ErrFinished) {
			log.Fatal(err)
		}
		fmt.Printf("%d evaluations, resumed: %t, already finished: %t\n", res.Evaluations, res.Resumed, err != nil)
	}
	// Output:
	// 50 evaluations, resumed: false, already finished: false
	// 100 evaluations, resumed: true, already finished: false
	// 100 evaluations, resumed: true, already finished: true
}
