package temporal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// shutdownType marks an attempt that its worker's shutdown cut short. The SDKs that
// are built on Temporal's Rust core use the same word, and Java's type contains it.
const shutdownType = "WorkerShutdown"

// shutdowns knows, by the event that started an attempt which timed out, whether
// its worker had been stopped gracefully.
type shutdowns map[int64]bool

// explain reports whether an attempt failed because its worker was stopped gracefully.
func (s *shutdowns) explain(ctx workflow.Context, j job, failed *sdk.ActivityError) bool {
	var e *sdk.ApplicationError
	if errors.As(failed, &e) {
		return strings.Contains(e.Type(), shutdownType)
	}
	if !sdk.IsTimeoutError(failed) {
		return false
	}
	// A worker's Stop does not wait for the answers of the activities that it cuts
	// short, so the process is often gone before they are sent. But it does tell the
	// server that it stops.
	if _, known := (*s)[failed.StartedEventID()]; !known {
		ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{ScheduleToCloseTimeout: time.Minute})
		// Without an answer, the worker counts as dead.
		_ = workflow.ExecuteLocalActivity(ctx, findShutdowns, j.TaskQueue).Get(ctx, s)
	}
	return (*s)[failed.StartedEventID()]
}

// findShutdowns looks into all the timeouts of the calling workflow at once, for one
// worker may have held hundreds of its points.
func findShutdowns(ctx context.Context, taskQueue string) (shutdowns, error) {
	// This allows for a task that was on its way, and for the worker's clock.
	const slack = 2 * time.Second
	stopped := stopTimes(ctx, taskQueue)
	found := shutdowns{}
	starts := map[int64]*history.HistoryEvent{}
	caller := activity.GetInfo(ctx).WorkflowExecution
	events := activity.GetClient(ctx).GetWorkflowHistory(ctx, caller.ID, caller.RunID, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		if err != nil {
			return nil, err
		}
		if event.GetActivityTaskStartedEventAttributes() != nil {
			starts[event.GetEventId()] = event
		}
		if timeout := event.GetActivityTaskTimedOutEventAttributes(); timeout != nil {
			start := starts[timeout.GetStartedEventId()]
			at := stopped[start.GetActivityTaskStartedEventAttributes().GetIdentity()]
			// A worker that stopped before the start merely had the same identity.
			found[timeout.GetStartedEventId()] = at.Add(slack).After(start.GetEventTime().AsTime())
		}
	}
	return found, nil
}

// stopTimes returns when each worker of a task queue last said that it stops. It
// is empty if the server keeps no list of workers, or does not show it.
func stopTimes(ctx context.Context, taskQueue string) map[string]time.Time {
	stopped := map[string]time.Time{}
	request := &workflowservice.ListWorkersRequest{
		Namespace: activity.GetInfo(ctx).Namespace,
		Query:     fmt.Sprintf("TaskQueue = %q", taskQueue),
	}
	for {
		page, err := activity.GetClient(ctx).WorkflowService().ListWorkers(ctx, request)
		if err != nil {
			return stopped
		}
		for _, info := range page.GetWorkersInfo() { //nolint:staticcheck // Its successor lacks the time of the last heartbeat.
			w := info.GetWorkerHeartbeat()
			at := w.GetHeartbeatTime().AsTime()
			isStopping := w.GetStatus() == enums.WORKER_STATUS_SHUTTING_DOWN || w.GetStatus() == enums.WORKER_STATUS_SHUTDOWN
			if isStopping && at.After(stopped[w.GetWorkerIdentity()]) {
				stopped[w.GetWorkerIdentity()] = at
			}
		}
		request.NextPageToken = page.GetNextPageToken()
		if len(request.NextPageToken) == 0 {
			return stopped
		}
	}
}
