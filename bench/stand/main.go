// Stand scores the library on the Hilly, Forest and Megacity landscapes: the mean
// of a function over 5, 25 and 500 pairs of variables, with 10,000 evaluations.
//
//	go run ./stand
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/bench/internal/jobs"
	"github.com/cmaes/cmaes/bench/internal/lists"
)

// A setting is one row of the table.
type setting struct {
	name             string
	jumps, disguised bool
}

var settings = []setting{
	{"WithLongJumps", true, false},
	{"shuffled, mirrored", true, true},
	{"without the option", false, false},
}

func main() {
	sizes := lists.Flag("n", "10,50,1000", "even numbers of variables")
	seeds := lists.Flag("seeds", "1-10", "seeds of the runs in a cell; tune on others")
	rows := lists.Flag("rows", "1-3", "rows of the table")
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

// run returns the best value of one run.
func (s setting) run(l *landscape, n int, seed uint64) (float64, error) {
	// Coordinate i of the landscape is sign[i] times variable place[i].
	rng := rand.New(rand.NewPCG(seed, uint64(n)))
	place, sign := rng.Perm(n), slices.Repeat([]float64{1}, n)
	if !s.disguised {
		slices.Sort(place)
	}
	x0, lower, upper, ranges := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for i, j := range place {
		lower[j], upper[j] = l.lower[i%2], l.upper[i%2]
		if s.disguised && rng.IntN(2) == 0 {
			sign[i], lower[j], upper[j] = -1, -upper[j], -lower[j]
		}
		ranges[j] = upper[j] - lower[j]
		x0[j] = lower[j] + rng.Float64()*ranges[j]
	}
	options := []cmaes.Option{
		cmaes.WithSeed(seed), cmaes.WithBounds(lower, upper), cmaes.WithScales(ranges),
		cmaes.WithMaxEvaluations(10_000), cmaes.WithRestarts(cmaes.BIPOP),
	}
	if s.jumps {
		options = append(options, cmaes.WithLongJumps())
	}
	res, err := cmaes.Maximize(func(x []float64) (sum float64) {
		for i := 0; i+1 < n; i += 2 {
			sum += l.value(sign[i]*x[place[i]], sign[i+1]*x[place[i+1]])
		}
		return sum / float64(n/2)
	}, x0, 0.3, options...)
	return res.F, err
}
