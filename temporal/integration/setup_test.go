package integration

import (
	"context"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"github.com/cmaes/cmaes/temporal"
	"github.com/cmaes/cmaes/temporal/integration/internal/cluster"
)

func TestObjectiveNotRegistered(t *testing.T) {
	r := newRig(t)
	r.spawn(role{})
	opt := r.search()
	// The second run meets the first one's verdict, and must ask for its own.
	for range 2 {
		res, err := temporal.Run(r.ctx, opt, r.client, r.queue, "misspelt", temporal.WithAttempts(1))
		r.wantError(err, temporal.ErrNotRegistered)
		if !strings.Contains(err.Error(), "misspelt") || res.Evaluations != 0 {
			t.Errorf("%d evaluations, and the error %v", res.Evaluations, err)
		}
	}
	r.finish(opt)
}

func TestNoWorker(t *testing.T) {
	r := newRig(t)
	opt := r.search()
	r.wantError(r.start(r.ctx, opt, temporal.WithPatience(2*briefly))(), temporal.ErrNoWorker)
	r.spawn(role{})
	r.finish(opt)
	r.wantEvaluations(budget)
}

func TestJavaWorkerLacksTheObjective(t *testing.T) {
	r := newRig(t)
	java := worker.New(r.client, r.queue, worker.Options{DisableWorkflowWorker: true})
	java.RegisterActivityWithOptions(func(context.Context) error {
		return sdk.NewApplicationError(`Activity Type "objective" is not registered with a worker. Known types are: other`,
			"java.lang.IllegalArgumentException")
	}, activity.RegisterOptions{Name: cluster.Objective})
	r.must(java.Start())
	defer java.Stop()
	opt := r.search()
	r.wantError(r.start(r.ctx, opt)(), temporal.ErrNotRegistered)
	java.Stop()
	r.spawn(role{})
	r.finish(opt)
}

func TestOnlyWorkerDiedBeforeTheRun(t *testing.T) {
	r := newRig(t)
	dead := r.spawn(role{})
	r.wantValues([][]float64{{1}}, []float64{1}) // The server lists the worker.
	cluster.Kill(dead)
	opt := r.search()
	r.wantError(r.start(r.ctx, opt, temporal.WithPatience(2*briefly))(), temporal.ErrNoWorker)
	r.spawn(role{})
	r.finish(opt)
}

func TestWorkerDiedWithItsDriver(t *testing.T) {
	r := newRig(t)
	dead := r.spawn(role{HoldAfter: midBatch})
	driver := r.spawn(role{Driver: true})
	r.await("held")
	cluster.Kill(driver)
	cluster.Kill(dead)
	r.wantError(r.start(r.ctx, r.resume(), temporal.WithPatience(2*briefly))(), temporal.ErrNoWorker)
}

// Such a worker has stopped polling, just like a dead one.
func TestWorkerIsBusyWithAnotherSearch(t *testing.T) {
	r := newRig(t)
	r.spawn(role{HoldAfter: midBatch})
	waitForFirst := r.start(r.ctx, r.search())
	r.awaitListing(r.heldWorkflow())
	waitForSecond := r.start(r.ctx, r.search(), temporal.WithPatience(2*briefly))
	time.Sleep(3 * briefly)
	r.journal.note("release")
	r.must(waitForFirst())
	r.must(waitForSecond())
}

// awaitListing waits out the lag of the server's list, which on a busy machine can
// exceed a test's short patience.
func (r *rig) awaitListing(id string) {
	r.Helper()
	for {
		listed, err := r.client.CountWorkflow(r.ctx, &workflowservice.CountWorkflowExecutionsRequest{Query: "WorkflowId = '" + id + "'"})
		r.must(err)
		if listed.GetCount() > 0 {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func TestSlowEvaluationOutlastsTheTimeouts(t *testing.T) {
	r := newRig(t)
	r.spawn(role{HoldAfter: 1})
	r.wantValues([][]float64{{1}}, []float64{1}) // The worker is up.
	opt := r.search()
	const timeout = 3 * briefly
	wait := r.start(r.ctx, opt, temporal.WithPatience(2*briefly), temporal.WithHeartbeatTimeout(timeout), temporal.WithAttempts(1))
	r.await("held")
	time.Sleep(timeout + briefly/2)
	r.journal.note("release")
	r.must(wait())
	r.wantLocalResult(opt)
}

func TestServerUnreachableAtTheStart(t *testing.T) {
	r := newRig(t)
	r.useCable().cut()
	r.wantError(r.start(r.ctx, r.search(), temporal.WithPatience(time.Second))(), temporal.ErrUnreachable)
}

func TestServerLostInABatch(t *testing.T) {
	r := newRig(t)
	r.spawn(role{HoldAfter: midBatch})
	r.wantValues([][]float64{{1}}, []float64{1}) // The worker is up.
	cable, opt := r.useCable(), r.search()
	wait := r.start(r.ctx, opt, temporal.WithPatience(2*briefly))
	r.await("held")
	cable.cut()
	r.wantError(wait(), temporal.ErrUnreachable)

	r.client = server.Client
	r.journal.note("release")
	r.finish(opt)
	r.wantEvaluations(1 + budget)
}
