package acceptance_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cmaes/cmaes"
)

func mustRead(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	wantError(t, err, nil)
	return data
}

func TestRunningAgainGoesOn(t *testing.T) {
	path, calls := filepath.Join(t.TempDir(), "run"), 0
	var out strings.Builder
	run := func(budget int) (cmaes.Result, error) {
		return cmaes.Minimize(func(x []float64) float64 {
			calls++
			return rosenbrock(x)
		}, filled(4, 0), 1,
			cmaes.WithCheckpoint(path), cmaes.WithMaxEvaluations(budget), cmaes.WithProgress(&out))
	}
	first, err := run(100)
	if err != nil || first.Resumed {
		t.Fatalf("got %+v, %v", first, err)
	}
	saved := mustRead(t, path)
	for _, budget := range []int{100, 50} {
		again, err := run(budget)
		wantError(t, err, cmaes.ErrFinished)
		if calls != 100 || !again.Resumed || again.F != first.F || !bytes.Equal(mustRead(t, path), saved) {
			t.Fatalf("after %d calls: %+v", calls, again)
		}
	}

	got, err := run(300)
	wantError(t, err, nil)
	want := minimize(t, rosenbrock, filled(4, 0), 1, cmaes.WithSeed(first.Seed), cmaes.WithMaxEvaluations(300))
	want.Resumed = true
	wantSame(t, got, want)
	if calls != 300 || !strings.Contains(out.String(), "resumed from "+path+" after 100") {
		t.Errorf("%d calls, and printed:\n%s", calls, &out)
	}
}

func TestAFileThatDoesNotFitIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	base := []cmaes.Option{cmaes.WithCheckpoint(path), cmaes.WithSeed(1), cmaes.WithKey("a"), cmaes.WithMaxEvaluations(50)}
	minimize(t, sphere, filled(3, 1), 1, base...)
	good := mustRead(t, path)
	refuse := func(data []byte, kind error, mention string, n int, options ...cmaes.Option) {
		t.Helper()
		wantError(t, os.WriteFile(path, data, 0o600), nil)
		_, err := cmaes.New(filled(n, 1), 1, slices.Concat(base, options)...)
		if !errors.Is(err, kind) || !strings.Contains(err.Error(), mention) || !bytes.Equal(mustRead(t, path), data) {
			t.Fatalf("got error %v, want %q about %s", err, kind, mention)
		}
	}
	refuse(good, cmaes.ErrMismatch, "3 variables", 4)
	for mention, option := range map[string]cmaes.Option{
		"key": cmaes.WithKey("b"), "seed": cmaes.WithSeed(2), "bounds": box(3, 0, 2), "maximizing": cmaes.WithMaximize(),
		"integers": cmaes.WithIntegers(0), "population": cmaes.WithPopulation(9), "target": cmaes.WithTarget(0),
	} {
		refuse(good, cmaes.ErrMismatch, mention, 3, option)
	}
	for at := 12; at < len(good); at += 37 {
		flipped := slices.Clone(good)
		flipped[at] ^= 4
		refuse(flipped, cmaes.ErrDamaged, path, 3)
		refuse(good[:at-12], cmaes.ErrDamaged, path, 3)
	}
	newer := slices.Clone(good)
	newer[8]++
	refuse(newer, cmaes.ErrNewerFormat, "version", 3)
}

func TestAPathThatCannotBeWritten(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "folder")
	checkpoint := cmaes.WithCheckpoint(filepath.Join(dir, "run"))
	_, err := cmaes.Minimize(func([]float64) float64 { panic("called") }, filled(2, 1), 1, checkpoint)
	wantError(t, err, os.ErrNotExist)

	wantError(t, os.Mkdir(dir, 0o700), nil)
	o := mustNew(t, filled(2, 1), 1, checkpoint)
	res, err := o.Run(t.Context(), func(_ context.Context, x []float64) (float64, error) { return sphere(x), os.RemoveAll(dir) })
	wantError(t, err, os.ErrNotExist)
	if res.Stop != cmaes.StopCheckpointError || math.IsNaN(res.F) {
		t.Errorf("got %+v", res)
	}
}

func TestAnInterruptedRunIsSaved(t *testing.T) {
	checkpoint, calls := cmaes.WithCheckpoint(filepath.Join(t.TempDir(), "run")), 0
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	want, err := mustNew(t, filled(2, 1), 1, checkpoint).Run(ctx, func(_ context.Context, x []float64) (float64, error) {
		calls++
		if calls == 22 {
			cancel()
		}
		return sphere(x), nil
	})
	wantError(t, err, context.Canceled)
	wantStop(t, want, cmaes.StopCancelled)
	want.Stop, want.Resumed = cmaes.Running, true
	wantSame(t, mustNew(t, filled(2, 1), 1, checkpoint).Result(), want)
}

const childVariable = "CMAES_TEST_CHILD_CHECKPOINT"

func killableSearch(f objective, options ...cmaes.Option) (cmaes.Result, error) {
	return cmaes.Minimize(f, filled(4, 3), 2, append(options, cmaes.WithSeed(1), box(4, -5, 5), cmaes.WithIntegers(0),
		cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithMaxEvaluations(20_000), cmaes.WithWorkers(3))...)
}

func TestKilledProcessesEndLikeAnUndisturbedOne(t *testing.T) {
	if path := os.Getenv(childVariable); path != "" {
		fmt.Println("started")
		_, err := killableSearch(func(x []float64) float64 {
			time.Sleep(100 * time.Microsecond)
			return rastrigin(x)
		}, cmaes.WithCheckpoint(path))
		t.Fatalf("the child was not killed: %v", err)
	}
	if testing.Short() {
		t.Skip("starts 50 processes")
	}
	path, rng := filepath.Join(t.TempDir(), "run"), rand.New(rand.NewPCG(1, 2))
	for range 50 {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), childVariable+"="+path)
		stdout, err := child.StdoutPipe()
		wantError(t, errors.Join(err, child.Start()), nil)
		_, err = stdout.Read(make([]byte, 1))
		wantError(t, err, nil)
		time.Sleep(time.Duration(rng.IntN(40_000)) * time.Microsecond)
		wantError(t, child.Process.Kill(), nil)
		_ = child.Wait() // it reports the kill
	}
	saved, err := cmaes.Restore(mustRead(t, path))
	wantError(t, err, nil)
	if saved.Result().Evaluations == 0 {
		t.Fatal("the children saved no progress")
	}
	got, err := killableSearch(rastrigin, cmaes.WithCheckpoint(path))
	wantError(t, err, nil)
	want, _ := killableSearch(rastrigin)
	want.Resumed = true
	wantSame(t, got, want)
}

func TestBatchIDsBelongToOneSearch(t *testing.T) {
	saved := cmaes.WithCheckpoint(filepath.Join(t.TempDir(), "run"))
	id := func(o *cmaes.Optimizer) string {
		id, err := o.BatchID()
		wantError(t, err, nil)
		return id
	}
	o := mustNew(t, filled(2, 1), 1, cmaes.WithSeed(1), saved)
	first := id(o)
	resumed := id(mustNew(t, filled(2, 1), 1, saved))
	if resumed != first {
		t.Errorf("the resumed search is at %s, want %s", resumed, first)
	}
	twin := id(mustNew(t, filled(2, 1), 1, cmaes.WithSeed(1)))
	if twin == first {
		t.Errorf("another search is at %s too", twin)
	}
	step(t, o, sphere)
	if id(o) == first {
		t.Errorf("the next batch is %s again", first)
	}
}

func TestRestoreGoesOnFromTheFurtherState(t *testing.T) {
	after := func(steps int, options ...cmaes.Option) *cmaes.Optimizer {
		o := mustNew(t, filled(3, 0), 1, options...)
		for range steps {
			step(t, o, rosenbrock)
		}
		return o
	}
	source := func() cmaes.Option { return cmaes.WithSource(rand.NewPCG(1, 2)) }
	for _, c := range []struct{ inData, inFile int }{{20, 10}, {10, 20}, {10, 10}} {
		path := filepath.Join(t.TempDir(), "run")
		wantError(t, os.WriteFile(path, mustMarshal(t, after(c.inFile, source())), 0o666), nil)
		o, err := cmaes.Restore(mustMarshal(t, after(c.inData, source())), source(), cmaes.WithCheckpoint(path))
		wantError(t, err, nil)
		want := after(max(c.inData, c.inFile), source())
		wantSame(t, step(t, o, rosenbrock), step(t, want, rosenbrock))
		wantSame(t, o.Ask(), want.Ask())
	}

	path := filepath.Join(t.TempDir(), "other")
	after(1, cmaes.WithCheckpoint(path))
	_, err := cmaes.Restore(mustMarshal(t, after(20)), cmaes.WithCheckpoint(path))
	wantError(t, err, cmaes.ErrMismatch)
}

func TestFinishedSearchKeepsItsError(t *testing.T) {
	options := []cmaes.Option{
		cmaes.WithCheckpoint(filepath.Join(t.TempDir(), "run")), cmaes.WithSeed(1), cmaes.WithMaxEvaluations(50),
		cmaes.WithConstraints(func(x []float64) []float64 { return []float64{1 + sphere(x)} }),
	}
	_, err := cmaes.Minimize(sphere, filled(3, 1), 1, options...)
	wantError(t, err, cmaes.ErrInfeasible)
	_, err = cmaes.Minimize(sphere, filled(3, 1), 1, options...)
	wantError(t, err, cmaes.ErrInfeasible)
	wantError(t, err, cmaes.ErrFinished)
}
