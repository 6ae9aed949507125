package temporal

import (
	"context"
	"fmt"
	"runtime/debug"

	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
)

// An evaluation is the activity's input. Workers in other languages rely on its form.
type evaluation struct {
	X []number `json:"x"`
}

// Register makes f available on a worker, as the activity called name. All workers
// of one task queue must register the same objectives.
//
// An error or a panic in f is retried, unless the error is or wraps a non-retryable
// application error; NaN is a failed evaluation that is not retried.
// Heartbeats are sent for f. It must return soon after its context ends, for it
// holds one of the worker's slots until then. The number of slots is
// [worker.Options.MaxConcurrentActivityExecutionSize]; set it, or one worker takes
// up to a thousand points at once.
func Register(w worker.ActivityRegistry, name string, f func(ctx context.Context, x []float64) (float64, error)) (err error) {
	switch {
	case w == nil:
		return wrap(ErrInvalidArgument, "the worker is nil")
	case f == nil:
		return wrap(ErrInvalidArgument, "the objective f is nil")
	}
	if err := checkName("objective", name); err != nil {
		return err
	}
	defer catchRefusal(&err)
	w.RegisterActivityWithOptions(objective(f).attempt, activity.RegisterOptions{Name: name})
	return nil
}

type objective func(ctx context.Context, x []float64) (float64, error)

// attempt is the activity.
func (f objective) attempt(ctx context.Context, in evaluation) (number, error) {
	stop := keepAlive(ctx)
	defer stop()
	value, err := f.call(ctx, convert[float64](in.X))
	if err != nil && isStopping(ctx) {
		return 0, sdk.NewApplicationError("the worker was stopped", shutdownType)
	}
	return number(value), err
}

// call recovers from a panic itself, for the SDK would send all of its text.
func (f objective) call(ctx context.Context, x []float64) (value float64, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = panicError(fmt.Sprint(p), string(debug.Stack()))
		}
	}()
	value, err = f(ctx, x)
	if err == nil {
		// What f returns when it is cut short is not the point's value.
		err = ctx.Err()
	}
	return value, shorten(err)
}

func isStopping(ctx context.Context) bool {
	select {
	case <-activity.GetWorkerStopChannel(ctx):
		return true
	default:
		return false
	}
}
