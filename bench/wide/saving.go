package main

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/cmaes/cmaes"
)

// saving times the calls of an ask/tell loop that has a checkpoint.
func saving(checkpoint string) {
	const batches = 20
	for _, n := range []int{10, 100, 1000} {
		o, err := cmaes.New(filled(n, 3), 2, cmaes.WithSeed(1), cmaes.WithCheckpoint(checkpoint))
		var asking, telling time.Duration
		for batch := 0; batch < batches && err == nil; batch++ {
			began := time.Now()
			points := o.Ask()
			asking += time.Since(began)
			began = time.Now()
			for i := 0; i < len(points) && err == nil; i++ {
				err = o.TellOne(i, points[i][0])
			}
			telling += time.Since(began)
		}
		if err == nil {
			err = os.Remove(checkpoint)
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("with a checkpoint, n = %d: Ask %.2f ms, TellOne %.2f ms\n", n,
			1e3*asking.Seconds()/batches, 1e3*telling.Seconds()/float64(o.Result().Evaluations))
	}
}
