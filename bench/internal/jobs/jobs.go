// Package jobs runs independent trials on all cores, and shows how far they are.
package jobs

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// Run calls job for 0, ..., count-1, and returns the first error.
func Run(count int, job func(i int) error) error {
	var (
		group errgroup.Group
		mu    sync.Mutex
		done  int
		shown = time.Now()
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error {
			err := job(i)
			mu.Lock()
			defer mu.Unlock()
			done++
			if time.Since(shown) > 5*time.Second {
				shown = time.Now()
				fmt.Fprintf(os.Stderr, "%d of %d runs\n", done, count)
			}
			return err
		})
	}
	return group.Wait()
}
