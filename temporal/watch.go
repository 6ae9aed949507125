package temporal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
)

// A watch tells a slow workflow from one that cannot end, because the server is gone
// or the task queue is one that nobody serves. Once a worker has been seen, the
// queue is the right one, and waiting for workers is what it is for.
//
// The server lists a poller for five minutes after its death, so only a poll or a
// heartbeat that is newer than those at the first look shows a live worker.
type watch struct {
	*driver
	workflowID string

	looked bool
	first  time.Time // the newest sign at the first look, by the server's clock
}

func (w *watch) interval() time.Duration {
	if w.sawWorker.Load() {
		return w.patience / 2
	}
	return min(w.patience/2, time.Second)
}

func (w *watch) check(ctx context.Context) error {
	sign, isHeld, err := w.lastHeartbeat(ctx, w.workflowID)
	if err != nil || w.sawWorker.Load() {
		return err
	}
	poll, err := w.lastPoll(ctx)
	if err != nil {
		return err
	}
	sign = later(sign, poll)
	switch {
	case !w.looked:
		w.looked, w.first = true, sign
		return nil
	case sign.After(w.first):
		w.sawWorker.Store(true)
		return nil
	case isHeld, time.Since(w.opened) < w.patience:
		// If the worker that holds a point is dead, the heartbeat timeout will tell.
		return nil
	}
	isBusy, err := w.servesOthers(ctx)
	if err != nil || isBusy {
		return err
	}
	return wrap(ErrNoWorker, "none has shown a sign of life on %q within %v", w.job.TaskQueue, w.patience)
}

// servesOthers reports whether a worker holds a point of any batch on the task
// queue. A worker whose slots are all taken does not poll.
func (d *driver) servesOthers(ctx context.Context) (bool, error) {
	var running *workflowservice.ListWorkflowExecutionsResponse
	err := d.call(ctx, "listing workflows", func(ctx context.Context) (err error) {
		running, err = d.client.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{
			Query: fmt.Sprintf("TaskQueue = %q AND ExecutionStatus = 'Running'", d.workflowQueue()),
		})
		return err
	})
	// A server that refuses the list leaves it empty.
	if errors.Is(err, ErrUnreachable) {
		return false, err
	}
	for _, other := range running.GetExecutions() {
		_, isHeld, err := d.lastHeartbeat(ctx, other.GetExecution().GetWorkflowId())
		if isHeld || errors.Is(err, ErrUnreachable) {
			return isHeld, err
		}
	}
	return false, nil
}

// lastHeartbeat looks at a workflow's attempts, and also tells whether a worker holds one.
func (d *driver) lastHeartbeat(ctx context.Context, id string) (last time.Time, isHeld bool, err error) {
	err = d.call(ctx, "checking on workflow "+id, func(ctx context.Context) error {
		state, err := d.client.DescribeWorkflowExecution(ctx, id, "")
		for _, a := range state.GetPendingActivities() {
			last = later(last, a.GetLastHeartbeatTime().AsTime())
			isHeld = isHeld || a.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED
		}
		return err
	})
	return last, isHeld, err
}

// lastPoll returns when a worker last asked the task queue for work.
func (d *driver) lastPoll(ctx context.Context) (last time.Time, err error) {
	err = d.call(ctx, "looking for workers", func(ctx context.Context) error {
		queue, err := d.client.DescribeTaskQueue(ctx, d.job.TaskQueue, enums.TASK_QUEUE_TYPE_ACTIVITY)
		for _, poller := range queue.GetPollers() {
			last = later(last, poller.GetLastAccessTime().AsTime())
		}
		return err
	})
	return last, err
}

// later also skips the epoch, which is what a missing timestamp reads as.
func later(a, b time.Time) time.Time {
	if b.Unix() > 0 && b.After(a) {
		return b
	}
	return a
}
