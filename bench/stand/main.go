// Stand scores the library on the Hilly, Forest and Megacity landscapes: the mean
// of a function over 5, 25 and 500 pairs of variables, with 10,000 evaluations.
//
//	go run ./stand
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/bench/internal/jobs"
	"github.com/cmaes/cmaes/bench/internal/lists"
)

// A setting is one row of the table.
type setting struct {
	name      string
	options   []cmaes.Option
	layout    layout
	transform func(float64) float64 // what the search sees of a value
}

var (
	jumps   = []cmaes.Option{cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithLongJumps()}
	noJumps = []cmaes.Option{cmaes.WithRestarts(cmaes.IPOP)} // BIPOP has jumps of its own
)

var settings = []setting{
	{"WithLongJumps", jumps, plain, same},
	{"exp(3f)", jumps, plain, func(f float64) float64 { return math.Exp(3 * f) }},
	{"exp(100f)", jumps, plain, func(f float64) float64 { return math.Exp(100 * f) }},
	{"-exp(-100f)", jumps, plain, func(f float64) float64 { return -math.Exp(-100 * f) }},
	{"shuffled, mirrored", jumps, shuffled, same},
	{"mixed in fours", jumps, mixed, same},
	{"no jumps", noJumps, plain, same},
	{"no jumps, mixed", noJumps, mixed, same},
}

func same(f float64) float64 { return f }

func main() {
	sizes := lists.Flag("n", "10,50,1000", "even numbers of variables")
	seeds := lists.Flag("seeds", "1-10", "seeds of the runs in a cell; tune on others")
	rows := lists.Flag("rows", fmt.Sprint("1-", len(settings)), "rows of the table")
	flag.Parse()
	fmt.Printf("%-20s", "")
	for _, l := range landscapes {
		fmt.Printf(" %-*s", 6*len(*sizes)+1, fmt.Sprint(l.name, *sizes))
	}
	fmt.Println(" score")
	for i, s := range settings {
		if !slices.Contains(*rows, i+1) {
			continue
		}
		line, score := fmt.Sprintf("%-20s", s.name), 0.0
		for _, l := range landscapes {
			cells := make([]float64, len(*sizes))
			for k, n := range *sizes {
				best := make([]float64, len(*seeds))
				err := jobs.Run(len(best), func(run int) (err error) {
					best[run], err = s.run(&l, n, uint64((*seeds)[run]))
					return err
				})
				if err != nil {
					log.Fatal(err)
				}
				cells[k] = stat.Mean(best, nil)
			}
			line += fmt.Sprintf(" %.3f", cells)
			score += 100 * stat.Mean(cells, nil) / float64(len(landscapes))
		}
		fmt.Printf("%s %.2f\n", line, score)
	}
}

// run returns the best value of one run, without the transformation.
func (s setting) run(l *landscape, n int, seed uint64) (float64, error) {
	rng := rand.New(rand.NewPCG(seed, uint64(n)))
	p := newProblem(l, n, s.layout, rng)
	x0, ranges := make([]float64, n), make([]float64, n)
	for _, j := range p.place {
		ranges[j] = p.upper[j] - p.lower[j]
		x0[j] = p.lower[j] + rng.Float64()*ranges[j]
	}
	options := append(slices.Clip(s.options),
		cmaes.WithSeed(seed), cmaes.WithBounds(p.lower, p.upper), cmaes.WithScales(ranges), cmaes.WithMaxEvaluations(10_000))
	res, err := cmaes.Maximize(func(x []float64) float64 { return s.transform(p.mean(x)) }, x0, 0.3, options...)
	if err != nil {
		return 0, err
	}
	return p.mean(res.X), nil
}
