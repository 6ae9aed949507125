// Package workers calls the objective, on one goroutine or on several.
package workers

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync"
)

// Together calls work on n goroutines, and waits for them all. The first error, panic or
// Goexit cancels the context of the others, and then resurfaces in the caller.
func Together(ctx context.Context, n int, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var g group
	g.done.Add(n)
	for range n {
		go g.run(ctx, cancel, work)
	}
	g.done.Wait()
	if g.raise != nil {
		g.raise()
	}
	return g.err
}

type group struct {
	done sync.WaitGroup

	mu    sync.Mutex
	err   error
	raise func() // repeats a panic or a Goexit
}

func (g *group) run(ctx context.Context, cancel func(), work func(context.Context) error) {
	defer g.done.Done()
	var err error
	raise := runtime.Goexit // unless work returns or panics
	defer func() {
		value := recover()
		if value != nil {
			raise = repanic(value, debug.Stack())
		}
		if err != nil || raise != nil {
			g.fail(err, raise)
			cancel()
		}
	}()
	err = work(ctx)
	raise = nil
}

// repanic returns a function that panics with a worker's value. That interrupts a first
// panic with the worker's stack, so a crash prints both, and recover returns the value.
func repanic(value any, stack []byte) func() {
	return func() {
		defer func() { panic(value) }()
		panic("cmaes: on a worker, in " + string(stack))
	}
}

func (g *group) fail(err error, raise func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.err == nil {
		g.err = err
	}
	if g.raise == nil {
		g.raise = raise
	}
}
