package temporal

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
)

// brief is the time within which an outage is about as likely to begin during one
// more heartbeat as during the evaluation.
const brief = 20 * time.Millisecond

// keepAlive sends heartbeats for an activity until stop is called.
//
// The SDK tries to deliver a result for ten seconds only, pauses included. So stop
// waits until the server can be reached, or until the attempt must have timed out.
func keepAlive(ctx context.Context) (stop func()) {
	began := time.Now()
	beating, cancel := context.WithCancel(ctx)
	go beatUntilDone(beating)
	return func() {
		cancel()
		if time.Since(began) > brief && ctx.Err() == nil {
			beat(ctx)
		}
	}
}

func beatUntilDone(ctx context.Context) {
	// A timeout of zero, from another caller's workflow, gives a channel that never fires.
	beats := time.Tick(min(activity.GetInfo(ctx).HeartbeatTimeout/10, 2*time.Second))
	for {
		select {
		case <-ctx.Done():
			return
		case <-beats:
			beat(ctx)
		}
	}
}

// beat tells the server that the worker lives, and learns of a cancellation in
// return. It asks the client, because the SDK holds an activity's own heartbeats
// back until a fifth of the timeout is left, which a short outage uses up.
func beat(ctx context.Context) {
	info := activity.GetInfo(ctx)
	if info.WorkflowType == nil || info.WorkflowType.Name != workflowName {
		// The caller may be the SDK's test environment, which has no real client.
		activity.RecordHeartbeat(ctx)
		return
	}
	limited, cancel := context.WithTimeout(ctx, info.HeartbeatTimeout)
	defer cancel()
	err := persist(limited, "sending a heartbeat", func(ctx context.Context) error {
		// Short calls keep the pauses between the SDK's own retries short.
		ctx, cancel := context.WithTimeout(ctx, max(info.HeartbeatTimeout/4, time.Second))
		defer cancel()
		return activity.GetClient(ctx).RecordActivityHeartbeat(ctx, info.TaskToken)
	})
	if err != nil && !errors.Is(err, ErrUnreachable) && ctx.Err() == nil {
		// The SDK gets the same answer, and ends the activity's context if that is called for.
		activity.RecordHeartbeat(ctx)
	}
}
