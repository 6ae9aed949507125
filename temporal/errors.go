package temporal

import (
	"errors"
	"fmt"
)

// Match these with [errors.Is]. None of them harms the search, which can go on once
// the cause is mended.
var (
	// ErrInvalidArgument means that an argument or option has an impossible value.
	ErrInvalidArgument = errors.New("temporal: invalid argument")

	// ErrTooLarge means that a point has more than [MaxVariables] variables.
	ErrTooLarge = errors.New("temporal: a point is too large for a payload")

	// ErrUnreachable means that the server did not answer.
	ErrUnreachable = errors.New("temporal: the server cannot be reached")

	// ErrNoWorker means that no live worker has shown up on the task queue.
	ErrNoWorker = errors.New("temporal: no worker serves the task queue")

	// ErrNotRegistered means that a worker on the task queue lacks the objective.
	ErrNotRegistered = errors.New("temporal: the objective is not registered")

	// ErrCodec means that the driver or a worker cannot decode what another wrote:
	// their data converters or payload codecs differ.
	ErrCodec = errors.New("temporal: a payload cannot be decoded; the driver and all workers need the same codec")

	// ErrBadValue means that a worker returned something other than a number.
	ErrBadValue = errors.New("temporal: the objective did not return a number")

	// ErrInterrupted means that someone else cancelled or terminated a workflow.
	ErrInterrupted = errors.New("temporal: the batch was stopped from outside")
)

func wrap(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}

// catchRefusal, when deferred, makes an error of the panic with which the SDK
// refuses an argument, such as a name that is taken or a client of another make.
func catchRefusal(err *error) {
	if refusal := recover(); refusal != nil {
		*err = wrap(ErrInvalidArgument, "%v", refusal)
	}
}
