package integration

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cmaes/cmaes"
)

// A journal is a file of events, one a line, through which the processes of a test
// wait for each other without guessing at times.
type journal string

// checkpoint is shared by the drivers that share the journal.
func (j journal) checkpoint() cmaes.Option {
	return cmaes.WithCheckpoint(filepath.Join(filepath.Dir(string(j)), "search.ckpt"))
}

func (j journal) note(event string) {
	f, err := os.OpenFile(string(j), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		defer f.Close()
		_, err = f.WriteString(event + "\n")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (j journal) String() string {
	data, _ := os.ReadFile(string(j)) // There is no file before the first event.
	return string(data)
}

func (j journal) count(event string) int { return strings.Count(j.String(), event+"\n") }

func (j journal) await(ctx context.Context, event string) error {
	return j.awaitCount(ctx, event, 1)
}

func (j journal) awaitCount(ctx context.Context, event string, count int) error {
	for j.count(event) < count && ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
	}
	return ctx.Err()
}
