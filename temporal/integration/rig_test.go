package integration

import (
	"context"
	"crypto/rand"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/temporal"
	"github.com/cmaes/cmaes/temporal/integration/internal/cluster"
)

// A rig is one test's task queue, journal and processes.
type rig struct {
	*testing.T
	ctx     context.Context // ends a test that hangs
	client  client.Client
	queue   string
	journal journal
}

// turns spreads out the starts of the tests. A server that falls a second behind
// loses tasks that it has marked as started, and each costs its point an attempt.
var turns = time.Tick(300 * time.Millisecond)

func newRig(t *testing.T) *rig {
	t.Parallel()
	<-turns
	return newLoneRig(t)
}

// newLoneRig is for a test that keeps the server too busy for others.
func newLoneRig(t *testing.T) *rig {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return &rig{t, ctx, server.Client, rand.Text(), journal(filepath.Join(t.TempDir(), "journal"))}
}

func (r *rig) must(err error) {
	r.Helper()
	r.wantError(err, nil)
}

func (r *rig) wantError(err, want error) {
	r.Helper()
	if !errors.Is(err, want) {
		r.Fatalf("got the error %v, want %v", err, want)
	}
}

func (r *rig) spawn(as role, variables ...string) *exec.Cmd {
	r.Helper()
	as.Address, as.TaskQueue, as.Journal = server.Address, r.queue, r.journal
	process, err := cluster.Spawn(as, variables...)
	r.must(err)
	r.Cleanup(func() { cluster.Kill(process) })
	return process
}

func (r *rig) await(event string) {
	r.Helper()
	if r.journal.await(r.ctx, event) != nil {
		r.Fatalf("no %q in the journal:\n%v", event, r.journal)
	}
}

// heldWorkflow waits until a worker holds a point, and returns its workflow's ID.
func (r *rig) heldWorkflow() string {
	r.Helper()
	r.await("held")
	_, id, _ := strings.Cut(r.journal.String(), "workflow ")
	id, _, _ = strings.Cut(id, "\n")
	return id
}

func (r *rig) search(options ...cmaes.Option) *cmaes.Optimizer {
	r.Helper()
	opt, err := newSearch(0, options...)
	r.must(err)
	return opt
}

// resume takes over the search of a driver that was spawned and killed.
func (r *rig) resume() *cmaes.Optimizer {
	r.Helper()
	return r.search(r.journal.checkpoint())
}

// connect gives the rig a client of its own.
func (r *rig) connect(options client.Options) {
	r.Helper()
	c, err := client.NewLazyClient(options)
	r.must(err)
	r.Cleanup(c.Close)
	r.client = c
}

// start runs opt in the background, and returns a function that waits for the end.
func (r *rig) start(ctx context.Context, opt *cmaes.Optimizer, options ...temporal.Option) (wait func() error) {
	done := make(chan error, 1)
	go func() {
		_, err := temporal.Run(ctx, opt, r.client, r.queue, cluster.Objective, options...)
		done <- err
	}()
	return func() error { return <-done }
}

// finish runs opt to the end, which must be that of a local run.
func (r *rig) finish(opt *cmaes.Optimizer) {
	r.Helper()
	r.must(r.start(r.ctx, opt)())
	r.wantLocalResult(opt)
}

func (r *rig) localResult() string {
	r.Helper()
	res, err := r.search().Run(r.ctx, objective)
	r.must(err)
	return summary(res)
}

func (r *rig) wantLocalResult(opt *cmaes.Optimizer) {
	r.Helper()
	if got, want := summary(opt.Result()), r.localResult(); got != want {
		r.Errorf("got  %s\nwant %s", got, want)
	}
}

func (r *rig) wantEvaluations(want int) {
	r.Helper()
	if got := r.journal.count("evaluated"); got != want {
		r.Errorf("the workers evaluated %d points, want %d", got, want)
	}
}
