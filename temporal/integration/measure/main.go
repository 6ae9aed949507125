// Measure prints what a batch costs on Temporal, and what more workers gain, as a
// Markdown table. It starts a server and the workers itself.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/temporal"
	"github.com/cmaes/cmaes/temporal/integration/internal/cluster"
)

const (
	population = 16
	sleep      = 250 * time.Millisecond
)

// A sleeper is a worker with one slot.
type sleeper struct{ Address, TaskQueue string }

// serve sleeps for as many seconds as the first variable says, so that the same
// workers do for every cost.
func (s sleeper) serve() error {
	return cluster.Serve(cluster.ClientOptions(s.Address), s.TaskQueue, 1, func(_ context.Context, x []float64) (float64, error) {
		time.Sleep(time.Duration(x[0] * float64(time.Second)))
		return x[1] * x[1], nil
	})
}

func main() {
	cluster.Play(sleeper.serve)
	if err := printTable(); err != nil {
		log.Fatal(err)
	}
}

func printTable() error {
	server, err := cluster.StartServer()
	if err != nil {
		return err
	}
	defer server.Stop()
	fmt.Printf("| Workers | Batch at no cost | Batch at %d ms a point | Overhead per batch | Speed-up | Pays from |\n", sleep.Milliseconds())
	fmt.Println("|--:|--:|--:|--:|--:|--:|")
	const taskQueue = "measure"
	var alone time.Duration
	for workers := 1; workers <= population; workers++ {
		process, err := cluster.Spawn(sleeper{server.Address, taskQueue})
		if err != nil {
			return err
		}
		defer cluster.Kill(process)
		if population%workers != 0 {
			continue
		}
		free, err := timeBatch(server, taskQueue, 0, 7)
		if err != nil {
			return err
		}
		busy, err := timeBatch(server, taskQueue, sleep, min(max(3, workers+1), 7))
		if err != nil {
			return err
		}
		turns := time.Duration(population / workers)
		overhead, paysFrom := busy-turns*sleep, "never"
		if workers == 1 {
			alone = busy
		} else {
			// At this cost, the turns that are saved make up for the overhead.
			paysFrom = fmt.Sprintf("%d ms", (max(overhead, free) / (population - turns)).Milliseconds())
		}
		fmt.Printf("| %d | %d ms | %d ms | %d ms | %.1f | %s |\n",
			workers, free.Milliseconds(), busy.Milliseconds(), overhead.Milliseconds(), float64(alone)/float64(busy), paysFrom)
	}
	return nil
}

// timeBatch returns the median time of some batches. An untimed one comes first,
// for it holds x0 as well, and meets workers that are still starting.
func timeBatch(server *cluster.Server, taskQueue string, cost time.Duration, batches int) (time.Duration, error) {
	var times []time.Duration
	var last time.Time
	opt, err := cmaes.New([]float64{cost.Seconds(), 1}, 1,
		cmaes.WithSeed(1), cmaes.WithPopulation(population),
		cmaes.WithBounds([]float64{cost.Seconds(), -10}, []float64{cost.Seconds(), 10}),
		cmaes.WithObserver(func(g cmaes.Generation) bool {
			if g.Number > 1 {
				times = append(times, time.Since(last))
			}
			last = time.Now()
			return len(times) == batches
		}))
	if err != nil {
		return 0, err
	}
	if _, err := temporal.Run(context.Background(), opt, server.Client, taskQueue, cluster.Objective); err != nil {
		return 0, err
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}
