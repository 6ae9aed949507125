package main

import (
	"fmt"
	"log"
	"time"

	"github.com/cmaes/cmaes"
)

// saving times the calls of an ask/tell loop that has a checkpoint.
func saving() {
	fmt.Println()
	for _, n := range []int{10, 100, 1000} {
		err := withFile(func(path string) error { return timeSaves(n, path) })
		if err != nil {
			log.Fatal(err)
		}
	}
}

func timeSaves(n int, path string) error {
	const batches = 20
	o, err := cmaes.New(filled(n, 3), sigma0, cmaes.WithSeed(1), cmaes.WithCheckpoint(path))
	if err != nil {
		return err
	}
	var asking, telling time.Duration
	for range batches {
		began := time.Now()
		points := o.Ask()
		asking += time.Since(began)
		began = time.Now()
		for i, x := range points {
			if err := o.TellOne(i, x[0]); err != nil {
				return err
			}
		}
		telling += time.Since(began)
	}
	fmt.Printf("with a checkpoint, n = %d: Ask %.2f ms, TellOne %.2f ms\n", n,
		1e3*asking.Seconds()/batches, 1e3*telling.Seconds()/float64(o.Result().Evaluations))
	return nil
}
