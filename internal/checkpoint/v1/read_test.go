package v1_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	v1 "github.com/cmaes/cmaes/internal/checkpoint/v1"
)

func TestReadAgreesWithTheRecord(t *testing.T) {
	overFixtures(t, func(t *testing.T, f *fixture) {
		file, err := v1.Read(f.body())
		must(t, err)
		wantEqual(t, "Seed", file.Seed, f.Result.Seed)
		wantEqual(t, "Evaluations", file.Evaluations, f.Result.Evaluations)
		wantEqual(t, "Generations", file.Generations, f.Result.Generations)
		wantEqual(t, "Restarts", file.Schedule.Restarts, f.Result.Restarts)
		wantEqual(t, "Lambda", file.Search.From.Lambda, f.Lambda)
		wantEqual(t, "Sigma", file.Search.Strategy.Sigma*file.Config.Sigma0, float64(f.Sigma))
		wantClose(t, "X0", file.Config.X0, f.X0, nil, 0)

		models := map[string]int{"": 1, "Full": 1, "Diagonal": 2, "LowRank": 3, "LimitedMemory": 4}
		wantEqual(t, "Model", file.Model, models[f.Options.Model])
		wantEqual(t, "the absence of Y", file.Search.Y == nil, f.Options.Model == "Diagonal")
		wantEqual(t, "the presence of Noise", file.Noise != nil, f.Options.Noise)
		wantEqual(t, "the presence of Screen", file.Search.Screen != nil, f.Options.Surrogate)

		free, discrete := 0, 0
		for j, std := range f.StdDevs {
			if std == 0 {
				continue
			}
			free++
			if slices.Contains(f.Options.Integers, j) || f.Options.Steps != nil && f.Options.Steps[j] > 0 {
				discrete++
			}
		}
		wantEqual(t, "Free", file.Free, free)
		wantEqual(t, "Discrete", file.Discrete, discrete)

		var pending []int
		for i, request := range file.Round.Batch {
			if !file.Round.Requests[request].Told {
				pending = append(pending, i)
			}
		}
		wantEqual(t, "Pending", fmt.Sprint(pending), fmt.Sprint(f.Pending))

		id := ""
		if file.ID != [2]uint64{} {
			id = fmt.Sprintf("%016x%016x-%d", file.ID[0], file.ID[1], file.Evaluations)
		}
		wantEqual(t, "BatchID", id, f.BatchID)
	})
}

func TestReadRefusesAnyOtherLength(t *testing.T) {
	overFixtures(t, func(t *testing.T, f *fixture) {
		size := len(f.body())
		padded := slices.Concat(f.body(), make([]byte, 8))
		for length := range len(padded) + 1 {
			_, err := v1.Read(padded[:length])
			if (err == nil) != (length == size) {
				t.Fatalf("%d bytes of %d gave the error %v", length, size, err)
			}
		}
	})
}

// Any word may be a length, so each in turn claims more than there is.
func TestReadDoesNotBelieveLengths(t *testing.T) {
	overFixtures(t, func(t *testing.T, f *fixture) {
		size := len(f.body())
		body := make([]byte, size)
		// The words after the key and the generator's state need not be aligned.
		file, err := v1.Read(f.body())
		must(t, err)
		key, generator := len(file.Config.Key), len(file.Generator)
		for _, first := range slices.Compact([]int{0, key % 8, (key + generator) % 8}) {
			for _, length := range []uint64{1 << 24, 1 << 61, math.MaxInt64, math.MaxUint64} {
				before := allocated()
				for at := first; at+8 <= size; at += 8 {
					copy(body, f.body())
					binary.LittleEndian.PutUint64(body[at:], length)
					_, _ = v1.Read(body)
				}
				each := int(allocated()-before) / (size / 8)
				if each > 4*size {
					t.Fatalf("a length of %d made Read allocate %d bytes for %d", length, each, size)
				}
			}
		}
	})
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

func FuzzRead(f *testing.F) {
	for _, fixture := range loadFixtures(f) {
		f.Add(fixture.body())
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		file, err := v1.Read(body)
		if (file == nil) == (err == nil) {
			t.Fatalf("got the file %v and the error %v", file, err)
		}
		if err == nil {
			wantEqual(t, "the length of the mean", len(file.Search.Strategy.Mean), max(1, file.Free))
			wantEqual(t, "the rows of Z", len(file.Search.Z), file.Search.From.Lambda)
		}
	})
}
