package front

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// onSphere returns costs on the unit sphere, or up to depth behind it.
func onSphere(rng *rand.Rand, m int, depth float64) []float64 {
	f := make([]float64, m)
	for j := range f {
		f[j] = math.Abs(rng.NormFloat64())
	}
	floats.Scale((1+depth*rng.Float64())/floats.Norm(f, 2), f)
	return f
}

// onGrid returns whole costs below 5, which tie often.
func onGrid(rng *rand.Rand, count, m int) [][]float64 {
	costs := make([][]float64, count)
	for i := range costs {
		for _, v := range onSphere(rng, m, 0.2) {
			costs[i] = append(costs[i], math.Floor(4*v))
		}
	}
	return costs
}

func isDominated(f []float64, costs [][]float64) bool {
	return slices.ContainsFunc(costs, func(g []float64) bool { return NoWorse(g, f) && !slices.Equal(g, f) })
}

func TestHypervolumeCountsTheCoveredCells(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for m := 1; m <= 5; m++ {
		for count := range 25 {
			costs, want := onGrid(rng, count, m), 0.0
			for code := range 1 << (2 * m) {
				middle := make([]float64, m)
				for j := range middle {
					middle[j] = float64(code>>(2*j)&3) + 0.5
				}
				if isDominated(middle, costs) {
					want++
				}
			}
			if got := Hypervolume(costs, slices.Repeat([]float64{4}, m)); got != want {
				t.Fatalf("%v: got %v, want %v", costs, got, want)
			}
		}
	}
}

func TestArchiveHoldsExactlyTheNonDominated(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for m := 1; m <= 5; m++ {
		var a Archive
		costs := onGrid(rng, 200, m)
		for _, f := range costs {
			a.Add(f[:1], f)
		}
		want := slices.DeleteFunc(slices.Clone(costs), func(f []float64) bool { return isDominated(f, costs) })
		slices.SortFunc(want, slices.Compare)
		want = slices.CompactFunc(want, slices.Equal)
		if !slices.EqualFunc(a.Points, want, func(p Point, f []float64) bool { return slices.Equal(p.F, f) }) {
			t.Errorf("got %v, want %v", a.Points, want)
		}
		if a.Add(nil, slices.Repeat([]float64{math.NaN()}, m)) || !a.IsSound(1, m) || a.IsSound(2, m) || a.IsSound(1, m+1) {
			t.Errorf("%d objectives: wrong about what is sound", m)
		}
	}
}

func TestContributionsFollowTheExactOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for m, least := range []float64{2: 0.999999, 3: 0.9, 4: 0.85, 5: 0.8}[2:] {
		var a Archive
		for range 50 {
			a.Add(nil, onSphere(rng, m+2, 0))
		}
		rows, reference := Normalized(a.Points), slices.Repeat([]float64{Reference}, m+2)
		whole := Hypervolume(rows, reference)
		var got, want []float64
		volumes, _ := contributions(Normalized(a.Points))
		for i, v := range volumes {
			if !math.IsInf(v, 1) {
				got = append(got, math.Log(v))
				want = append(want, math.Log(whole-Hypervolume(slices.Delete(slices.Clone(rows), i, i+1), reference)))
			}
		}
		r, bias := stat.Correlation(got, want, nil), stat.Mean(got, nil)-stat.Mean(want, nil)
		if r < least || math.Abs(bias) > 0.5 {
			t.Errorf("%d objectives: correlation %v, bias %v", m+2, r, bias)
		}
	}
}

func TestThinningLetsNoDominatedPointIn(t *testing.T) {
	for m, count := range map[int]int{2: 30000, 3: 6000} {
		rng := rand.New(rand.NewPCG(4, 4))
		var a Archive
		var all []Point
		for range count {
			f := onSphere(rng, m, 1e-4)
			a.Add(nil, f)
			all = include(all, f)
		}
		if len(a.Dropped) == 0 || len(a.Points) < MaxSize/2 || !a.IsSound(0, m) {
			t.Fatalf("%d objectives: %d points, %d dropped", m, len(a.Points), len(a.Dropped))
		}
		for _, p := range a.Points {
			if _, found := slices.BinarySearchFunc(all, p.F, byCosts); !found {
				t.Fatalf("%v is dominated", p.F)
			}
		}
		for _, i := range Extremes(Normalized(all)) {
			if !covers(a.Points, all[i].F) {
				t.Errorf("the extreme %v is lost", all[i].F)
			}
		}
	}
}

func TestCoarseningForgetsNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for m := 2; m <= 5; m++ {
		var fine Archive
		for range 401 {
			fine.Add(nil, onSphere(rng, m, 0))
		}
		coarse := Archive{Dropped: coarsened(fine.Points)}
		if len(coarse.Dropped) > 301 || !coarse.IsSound(0, m) {
			t.Errorf("%d objectives: %d points are left", m, len(coarse.Dropped))
		}
		for _, p := range fine.Points {
			if coarse.Add(nil, p.F) {
				t.Fatalf("%v is forgotten", p.F)
			}
		}
	}
}

func TestSavingAndRescalingChangeNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	a, scaled := new(Archive), new(Archive)
	for i := range 15000 {
		f := onSphere(rng, 2, 0)
		if a.Add(f, f) != scaled.Add(f, []float64{f[0] * 1024, f[1] / 64}) {
			t.Fatalf("point %d is kept by only one", i)
		}
		if i%6000 == 0 {
			var file bytes.Buffer
			if err := gob.NewEncoder(&file).Encode(a); err != nil {
				t.Fatal(err)
			}
			a = new(Archive)
			if err := gob.NewDecoder(&file).Decode(a); err != nil {
				t.Fatal(err)
			}
		}
	}
	want, _ := contributions(Normalized(a.Points))
	got, _ := contributions(Normalized(scaled.Points))
	if !slices.Equal(got, want) {
		t.Error("the contributions differ")
	}
}

func BenchmarkAdd(b *testing.B) {
	for _, m := range []int{2, 3, 5} {
		b.Run(fmt.Sprint(m), func(b *testing.B) {
			rng := rand.New(rand.NewPCG(6, 6))
			var a Archive
			for b.Loop() {
				f := onSphere(rng, m, 0)
				a.Add(f, f)
			}
		})
	}
}
