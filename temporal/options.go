package temporal

import (
	"math"
	"time"
)

// An Option changes one setting of [Run].
type Option func(*config)

// WithAttempts sets how often a point is tried before its value is NaN. An error,
// a panic, a timeout and the death of the worker each use up one attempt; a
// worker's graceful stop does not. The default is 3.
func WithAttempts(attempts int) Option {
	return func(c *config) { c.job.Attempts = attempts }
}

// WithTimeout sets how long one attempt may take, not counting its wait for a
// free worker. The default is one hour.
func WithTimeout(timeout time.Duration) Option {
	return func(c *config) { c.job.Timeout = timeout }
}

// WithHeartbeatTimeout sets after how long a silent worker counts as dead. It also
// bounds the time that a cancellation takes to reach the objective. The default is
// 20 seconds.
func WithHeartbeatTimeout(timeout time.Duration) Option {
	return func(c *config) { c.job.HeartbeatTimeout = timeout }
}

// WithPatience sets how long [Run] waits for an answer from the server, and for the
// first sign of a worker, before it returns [ErrUnreachable] or [ErrNoWorker]. The
// default is one minute.
func WithPatience(patience time.Duration) Option {
	return func(c *config) { c.patience = patience }
}

type config struct {
	job      job
	patience time.Duration
}

func newConfig(taskQueue, objective string, options []Option) (config, error) {
	c := config{
		job: job{
			TaskQueue: taskQueue, Objective: objective,
			Attempts: 3, Timeout: time.Hour, HeartbeatTimeout: 20 * time.Second,
		},
		patience: time.Minute,
	}
	for i, option := range options {
		if option == nil {
			return c, wrap(ErrInvalidArgument, "option %d is nil", i)
		}
		option(&c)
	}
	return c, c.check()
}

func (c config) check() error {
	// Anything shorter is a number that lacks its unit.
	const shortest = time.Millisecond
	switch j := c.job; {
	case j.Attempts < 1 || j.Attempts > math.MaxInt32:
		return wrap(ErrInvalidArgument, "WithAttempts(%d): want 1 to %d", j.Attempts, math.MaxInt32)
	case j.Timeout < shortest:
		return wrap(ErrInvalidArgument, "WithTimeout(%v): want at least %v", j.Timeout, shortest)
	case j.HeartbeatTimeout < shortest:
		return wrap(ErrInvalidArgument, "WithHeartbeatTimeout(%v): want at least %v", j.HeartbeatTimeout, shortest)
	case c.patience < shortest:
		return wrap(ErrInvalidArgument, "WithPatience(%v): want at least %v", c.patience, shortest)
	}
	if err := checkName("task queue", c.job.TaskQueue); err != nil {
		return err
	}
	return checkName("objective", c.job.Objective)
}
