package tune

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cmaes/cmaes"
)

// New returns a tuner that begins with start. Under [cmaes.WithCheckpoint] it goes on from the
// file, unless the tags, the start's tagged fields or the options have changed: that gives
// [cmaes.ErrMismatch].
func New[T any](start T, options ...cmaes.Option) (*Tuner[T], error) {
	return open(start, options, cmaes.New)
}

// Restore returns the tuner that [Tuner.MarshalBinary] saved. Give it the start and the options
// that [New] had; the budget, the time limits and the workers may differ.
func Restore[T any](data []byte, start T, options ...cmaes.Option) (*Tuner[T], error) {
	return open(start, options, func(_ []float64, _ float64, all ...cmaes.Option) (*cmaes.Optimizer, error) {
		return cmaes.Restore(data, all...)
	})
}

type constructor func(x0 []float64, sigma0 float64, options ...cmaes.Option) (*cmaes.Optimizer, error)

func open[T any](start T, options []cmaes.Option, construct constructor) (*Tuner[T], error) {
	codec, err := NewCodec(start)
	if err != nil {
		return nil, err
	}
	all, err := codec.allOptions(options)
	if err != nil {
		return nil, err
	}
	asked := readOptions(options)
	try := func(restart bool) (*cmaes.Optimizer, error) {
		return construct(codec.x0, startShare, append(asked.defaults(len(codec.x0), restart), all...)...)
	}
	opt, err := try(asked.limited)
	if errors.Is(err, cmaes.ErrMismatch) && strings.Contains(err.Error(), "the restart rule") {
		// A limit may come or go between processes, but a saved search keeps its rule.
		opt, err = try(!asked.limited)
	}
	switch {
	case errors.Is(err, cmaes.ErrMismatch):
		return nil, fmt.Errorf("%w; in package tune, x0 is the start, and the key includes the fields' names, types and choices", err)
	case err != nil:
		return nil, err
	}
	return &Tuner[T]{*codec, *opt}, nil
}

// surrogateLimit is the most variables for which the surrogate is worth its time.
const surrogateLimit = 100

// defaults returns the options that go before the caller's.
func (a asked) defaults(n int, restart bool) (options []cmaes.Option) {
	if a.takesSurrogate && n <= surrogateLimit {
		options = append(options, cmaes.WithSurrogate())
	}
	if a.takesRestarts && restart {
		options = append(options, cmaes.WithRestarts(cmaes.BIPOP))
	}
	return options
}
