package acceptance_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

var writeGolden = flag.Bool("write-golden", false, "write the golden checkpoints of a new format version")

func mustMarshal(t testing.TB, o *cmaes.Optimizer) []byte {
	t.Helper()
	data, err := o.MarshalBinary()
	wantError(t, err, nil)
	return data
}

// savedSearches are searches that between them use every saved field.
var savedSearches = map[string][]cmaes.Option{
	"classic": {cmaes.WithClassic(), cmaes.WithWeights([]float64{3, 1}), cmaes.WithInitialCovariance([][]float64{{1, 0.5, 0}, {0.5, 1, 0}, {0, 0, 2}})},
	"mixed": {
		cmaes.WithKey("8 bytes!"), box(3, -5, 5), cmaes.WithIntegers(0), cmaes.WithSteps([]float64{0, 0.1, 0}),
		cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithInitialPoints(slices.Repeat([][]float64{{1, 1, 1}}, 9)...),
	},
	"diagonal":      {cmaes.WithCovariance(cmaes.Diagonal), cmaes.WithWarmStart([][]float64{{1, 2, 3}}, []float64{1})},
	"lowrank":       {cmaes.WithCovariance(cmaes.LowRank)},
	"limitedmemory": {cmaes.WithCovariance(cmaes.LimitedMemory)},
	"surrogate":     {cmaes.WithSurrogate(), cmaes.WithRestarts(cmaes.IPOP)},
	"jumps":         {cmaes.WithLongJumps(), box(3, -5, 5), cmaes.WithIntegers(2)},
	"noisy":         {cmaes.WithNoise(), cmaes.WithRestarts(cmaes.IPOP)},
	"constrained": {
		cmaes.WithConstraints(func(x []float64) []float64 { return []float64{x[0] + x[1], x[2] - 1} }),
		cmaes.WithEqualities(func(x []float64) []float64 { return []float64{x[0] - x[2]} }, 1e-3),
	},
	"probed": {cmaes.WithBounds([]float64{-5, 3, -1e9}, []float64{5, 3, 1e9})},
}

func newSavedSearch(t testing.TB, name string) *cmaes.Optimizer {
	t.Helper()
	return mustNew(t, filled(3, 3), 2, append(slices.Clip(savedSearches[name]), cmaes.WithSeed(1), cmaes.WithMaxEvaluations(2500))...)
}

// wantRestoresAnywhere replaces a twin of o by its own restored copy before
// every call, and checks that the two never part.
func wantRestoresAnywhere(t testing.TB, o *cmaes.Optimizer, f objective, options ...cmaes.Option) {
	t.Helper()
	restored := func(o *cmaes.Optimizer) *cmaes.Optimizer {
		o, err := cmaes.Restore(mustMarshal(t, o), options...)
		wantError(t, err, nil)
		return o
	}
	twin := restored(o)
	for !o.Done() {
		twin = restored(twin)
		points := o.Ask()
		if !slices.EqualFunc(twin.Ask(), points, slices.Equal) {
			t.Fatalf("the copy parted after %d evaluations", o.Result().Evaluations)
		}
		values := evaluate(f, points)
		wantError(t, o.Tell(values), nil)
		wantError(t, twin.TellOne(len(values)-1, values[len(values)-1]), nil)
		if twin = restored(twin); len(values) > 1 {
			wantError(t, twin.Tell(values), nil)
		}
	}
	wantSame(t, twin.Result(), o.Result())
}

func TestRestoredSearchesGoOnBitForBit(t *testing.T) {
	for name := range savedSearches {
		t.Run(name, func(t *testing.T) {
			calls := 0
			wantRestoresAnywhere(t, newSavedSearch(t, name), func(x []float64) float64 {
				if calls++; calls < 20 {
					return math.NaN()
				}
				if name == "noisy" {
					return rastrigin(x) + math.Sin(float64(calls*calls))
				}
				return rastrigin(x)
			}, savedSearches[name]...)
		})
	}
}

func TestUnmarshalIntoAZeroOptimizer(t *testing.T) {
	o := newSavedSearch(t, "mixed")
	step(t, o, sphere)
	var twin cmaes.Optimizer
	wantError(t, twin.UnmarshalBinary(mustMarshal(t, o)), nil)
	wantSame(t, finish(t, &twin, sphere), finish(t, o, sphere))
	wantError(t, twin.UnmarshalBinary(mustMarshal(t, newSavedSearch(t, "constrained"))), cmaes.ErrInvalidArgument)
}

func TestRestoreAttachesWhatIsNotData(t *testing.T) {
	o := mustNew(t, filled(3, 1), 1, cmaes.WithSource(rand.NewPCG(1, 2)), cmaes.WithMaxEvaluations(50))
	finish(t, o, sphere)
	data := mustMarshal(t, o)
	wantError(t, new(cmaes.Optimizer).UnmarshalBinary(data), cmaes.ErrInvalidArgument)
	_, err := cmaes.Restore(data, cmaes.WithSource(rand.NewChaCha8([32]byte{})))
	wantError(t, err, cmaes.ErrMismatch)
	_, err = cmaes.Restore(data, cmaes.WithSource(new(rand.PCG)), cmaes.WithClassic())
	wantError(t, err, cmaes.ErrMismatch)

	observed := 0
	restored, err := cmaes.Restore(data, cmaes.WithSource(new(rand.PCG)), cmaes.WithMaxEvaluations(200),
		cmaes.WithObserver(func(cmaes.Generation) bool { observed++; return false }))
	wantError(t, err, nil)
	want := minimize(t, sphere, filled(3, 1), 1, cmaes.WithSource(rand.NewPCG(1, 2)), cmaes.WithMaxEvaluations(200))
	if wantSame(t, finish(t, restored, sphere), want); observed == 0 {
		t.Error("the observer was not attached")
	}
}

// A golden file is a search stopped in the middle of a batch. Files of released
// versions are never written again.
func TestGoldenCheckpoints(t *testing.T) {
	for name := range savedSearches {
		path := filepath.Join("..", "..", "testdata", "v1", name+".ckpt")
		if *writeGolden {
			o := newSavedSearch(t, name)
			for range 10 {
				step(t, o, sphere)
			}
			for len(o.Ask()) < 2 {
				step(t, o, sphere)
			}
			wantError(t, o.TellOne(0, sphere(o.Ask()[0])), nil)
			wantError(t, os.WriteFile(path, mustMarshal(t, o), 0o666), nil)
		}
		data := mustRead(t, path)
		o, err := cmaes.Restore(data, savedSearches[name]...)
		wantError(t, err, nil)
		if !bytes.Equal(mustMarshal(t, o), data) || o.Pending()[0] != 1 || o.Result().Seed != 1 {
			t.Errorf("%s did not open whole: %+v", path, o.Result())
		}
		optimum := 0.0
		if name == "probed" {
			optimum = 9
		}
		wantSolved(t, finish(t, o, sphere), optimum+1e-3, 2500)
	}
}

// The checksum is mended, so that the fuzzer's changes reach the decoder.
func FuzzRestore(f *testing.F) {
	for name := range savedSearches {
		data := mustRead(f, filepath.Join("..", "..", "testdata", "v1", name+".ckpt"))
		f.Add(data[:len(data)-4])
	}
	f.Fuzz(restoreAndRun)
}

func restoreAndRun(t *testing.T, body []byte) {
	data := binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
	var o *cmaes.Optimizer
	var err error
	restore := func() {
		if o, err = cmaes.Restore(data, cmaes.WithMaxEvaluations(2000)); errors.Is(err, cmaes.ErrInvalidArgument) {
			o, err = cmaes.Restore(data, append(slices.Clip(savedSearches["constrained"]), cmaes.WithMaxEvaluations(2000))...)
		}
	}
	if allocated := allocatedBy(restore); allocated > 100*uint64(len(data))+1<<17 {
		t.Fatalf("%d bytes of input took %d of memory", len(data), allocated)
	}
	for round := 0; err == nil && round < 25 && !o.Done(); round++ {
		err = o.Tell(evaluate(sphere, o.Ask()))
		o.Result()
	}
}

func TestEveryWordOfACheckpointMayBeWrong(t *testing.T) {
	if testing.Short() {
		t.Skip("restores thousands of checkpoints")
	}
	for name := range savedSearches {
		good := mustRead(t, filepath.Join("..", "..", "testdata", "v1", name+".ckpt"))
		for at := 12; at+12 <= len(good); at += 8 {
			for _, word := range []uint64{0, 1, 1 << 19, math.MaxInt64} {
				body := slices.Clone(good[:len(good)-4])
				binary.LittleEndian.PutUint64(body[at:], word)
				restoreAndRun(t, body)
			}
		}
	}
}
