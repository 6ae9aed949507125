package temporal

import (
	"context"
	"errors"
	"strings"
	"testing"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
)

func TestBadArgumentsAreRefused(t *testing.T) {
	// Neither may be called: any call of their nil methods panics.
	type optimizer struct{ Optimizer[int] }
	type server struct{ client.Client }
	run := func(opt Optimizer[int], c client.Client, queue, objective string, options ...Option) error {
		_, err := Run(t.Context(), opt, c, queue, objective, options...)
		return err
	}
	with := func(option Option) error { return run(optimizer{}, server{}, "q", "f", option) }

	// The client never connects, for the worker is never started.
	c, err := client.NewLazyClient(client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	w := worker.New(c, "q", worker.Options{})
	f := func(context.Context, []float64) (float64, error) { return 0, nil }
	if err := Register(w, "taken", f); err != nil {
		t.Fatal(err)
	}

	for want, err := range map[string]error{
		"optimizer is nil":     run(nil, server{}, "q", "f"),
		"client is nil":        run(optimizer{}, nil, "q", "f"),
		"task queue":           run(optimizer{}, server{}, "", "f"),
		"objective":            run(optimizer{}, server{}, "q", strings.Repeat("f", maxName+1)),
		"option 0":             with(nil),
		"WithAttempts":         with(WithAttempts(0)),
		"WithTimeout":          with(WithTimeout(30)),
		"WithHeartbeatTimeout": with(WithHeartbeatTimeout(0)),
		"WithPatience":         with(WithPatience(-1)),
		"worker is nil":        Register(nil, "f", f),
		"f is nil":             Register(w, "f", nil),
		"name":                 Register(w, "", f),
		"taken":                Register(w, "taken", f),
	} {
		if !errors.Is(err, ErrInvalidArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("want an invalid argument that mentions %q, got %v", want, err)
		}
	}
}

type finished struct{ Optimizer[int] }

func (finished) Result() int { return 7 }

func TestARefusalComesWithTheResultSoFar(t *testing.T) {
	got, err := Run[int](t.Context(), finished{}, nil, "q", "f")
	if got != 7 || !errors.Is(err, ErrInvalidArgument) {
		t.Errorf("got %v and %v", got, err)
	}
}
