package integration

import (
	"context"
	"os"
	"testing"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/cmaes/cmaes/temporal"
	"github.com/cmaes/cmaes/temporal/integration/internal/cluster"
)

// startWorker runs a worker in this process. Each of its calls notes "held" and
// waits for the event that x[0] indexes, or for the end of its context.
func (r *rig) startWorker(options client.Options, events ...string) worker.Worker {
	r.Helper()
	c, err := client.Dial(options)
	r.must(err)
	r.Cleanup(c.Close)
	w := worker.New(c, r.queue, worker.Options{DisableWorkflowWorker: true})
	r.must(temporal.Register(w, cluster.Objective, func(ctx context.Context, x []float64) (float64, error) {
		r.journal.note("held")
		return x[0], r.journal.await(ctx, events[int(x[0])])
	}))
	r.must(w.Start())
	r.Cleanup(w.Stop)
	return w
}

// startPoints has the points 0, 1 and so on evaluated in the background, with one
// attempt each. It returns a function that waits for their values.
func (r *rig) startPoints(count int, options ...temporal.Option) (wait func()) {
	points := make([][]float64, count)
	for i := range points {
		points[i] = []float64{float64(i)}
	}
	var values []float64
	done := make(chan error, 1)
	go func() {
		var err error
		values, err = temporal.Run(r.ctx, oneBatch{"points", points}, r.client, r.queue, cluster.Objective,
			append(options, temporal.WithAttempts(1))...)
		done <- err
	}()
	return func() {
		r.Helper()
		r.must(<-done)
		for i, v := range values {
			if v != float64(i) {
				r.Errorf("point %d has the value %v", i, v)
			}
		}
	}
}

func TestGracefulStopsCostNoAttempt(t *testing.T) {
	r := newRig(t)
	wait := r.startPoints(1)
	for stops := range 3 {
		w := r.startWorker(cluster.ClientOptions(server.Address), "never")
		r.must(r.journal.awaitCount(r.ctx, "held", stops+1))
		w.Stop()
	}
	r.spawn(role{})
	wait()
}

// The process ends as soon as Stop returns, and its objective never answers.
func TestGracefulExitCostsNoAttempt(t *testing.T) {
	r := newRig(t)
	leaving := r.spawn(role{HoldAfter: 1, Deaf: true})
	wait := r.startPoints(2, temporal.WithHeartbeatTimeout(2*briefly))
	r.await("held")
	r.must(leaving.Process.Signal(os.Interrupt))
	r.must(leaving.Wait())
	r.spawn(role{})
	wait()
}

// The outage covers the last fifth of the default timeout, for which the SDK would
// save its heartbeat. One point ends as it begins, and one after it.
func TestOutageCostsNoAttempt(t *testing.T) {
	r := newRig(t)
	cable := new(cable)
	r.startWorker(cable.options(), "cut", "release")
	wait := r.startPoints(2)
	r.must(r.journal.awaitCount(r.ctx, "held", 2))
	time.Sleep(15500 * time.Millisecond)
	cable.cut()
	r.journal.note("cut")
	time.Sleep(6 * time.Second)
	cable.mend()
	time.Sleep(2 * time.Second)
	r.journal.note("release")
	wait()
	if calls := r.journal.count("held"); calls != 2 {
		t.Errorf("%d calls for 2 points", calls)
	}
}
