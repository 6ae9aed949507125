package temporal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/serviceerror"
)

// call makes one request of the server, with all the patience that the driver has.
func (d *driver) call(ctx context.Context, doing string, request func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, d.patience)
	defer cancel()
	return persist(ctx, doing, request)
}

// persist repeats a request until the server answers or ctx ends. The SDK gives up
// after ten seconds, which is less than a server may need to restart.
func persist(ctx context.Context, doing string, request func(context.Context) error) error {
	const pause = 250 * time.Millisecond
	for {
		err := serverError(doing, request(ctx))
		if !errors.Is(err, ErrUnreachable) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

// serverError explains the error of a request, if there is one.
func serverError(doing string, err error) error {
	var unavailable *serviceerror.Unavailable
	var late *serviceerror.DeadlineExceeded
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrCodec):
		return err
	case errors.As(err, &unavailable), errors.As(err, &late), errors.Is(err, context.DeadlineExceeded):
		return wrap(ErrUnreachable, "%s: %v", doing, err)
	default:
		return fmt.Errorf("temporal: %s: %w", doing, err)
	}
}

// linger returns a context that ends a grace period after ctx does.
func linger(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return lingering, func() {
		stop()
		cancel()
	}
}
