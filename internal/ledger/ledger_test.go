package ledger_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/space"
)

// newLedger returns a ledger for one variable, in which the point of a sample is its row.
func newLedger(state ledger.State, sign float64, budget int) *ledger.Ledger {
	sp := space.New(&space.Variables{X0: []float64{-7}, Sigma0: 1})
	return ledger.New(&state, sp, sign, budget, func(dst []float64, stride, from, to int) {
		for row := from; row < to; row++ {
			dst[(row-from)*stride] = float64(row)
		}
	})
}

func open(l *ledger.Ledger, points [][]float64, rows ...int) {
	l.Begin("", 0.5, false)
	l.RequestPoints(points)
	l.RequestRows(rows)
	l.OpenBatch()
}

func tell(l *ledger.Ledger, values ...float64) {
	for i, value := range values {
		l.Record(l.At(i), value)
	}
	l.CloseBatch()
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestIDsNeverRepeat(t *testing.T) {
	l := newLedger(ledger.State{}, 1, math.MaxInt)
	seen := map[int]bool{}
	for round := range 4 {
		open(l, [][]float64{{8}, {9}}, 0, 1)
		for _, q := range l.Round.Requests {
			seen[q.ID] = true
		}
		tell(l, 1, 2, 3, 4)
		if round == 1 {
			l = newLedger(l.Snapshot(), 1, math.MaxInt)
			want(t, "soundness", l.Resume(2), true)
		}
	}
	want(t, "the number of distinct IDs", len(seen), 16)
}

func TestTheBudgetSplitsARound(t *testing.T) {
	l := newLedger(ledger.State{}, 1, 3)
	open(l, nil, 0, 1, 2, 3, 4)
	want(t, "the first batch", l.Round.Batch, []int{0, 1, 2})
	tell(l, 1, 1, 1)
	want(t, "Remaining", l.Remaining(), 0)
	want(t, "IsComplete", l.IsComplete(), false)
	l.OpenBatch()
	want(t, "the size of a batch without a budget", l.Size(), 0)

	l = newLedger(l.Snapshot(), 1, 10)
	want(t, "soundness", l.Resume(5), true)
	l.OpenBatch()
	want(t, "the batch under a larger budget", l.Round.Batch, []int{3, 4})
	tell(l, 1, 1)
	want(t, "IsComplete", l.IsComplete(), true)
	want(t, "Evaluations", l.Evaluations, 5)
}

func TestAnInterruptedBatchKeepsItsValues(t *testing.T) {
	l := newLedger(ledger.State{}, 1, 10)
	open(l, nil, 0, 1, 2)
	l.Record(l.At(1), 5)
	want(t, "Waiting", l.Waiting(), 2)
	l.CloseBatch()
	want(t, "the best cost", l.Best.Cost, 5)
	l.OpenBatch()
	want(t, "the next batch", l.Round.Batch, []int{0, 2})
}

func TestBestIsTheFirstOfTheBest(t *testing.T) {
	for _, sign := range []float64{1, -1} {
		l := newLedger(ledger.State{}, sign, 100)
		want(t, "Exists", l.Best.Exists(), false)
		want(t, "the point before any value", l.Best.X, []float64{-7})
		open(l, nil, 0, 1, 2, 3)
		tell(l, math.NaN(), 3*sign, 2*sign, 2*sign)
		first := ledger.Best{X: []float64{2}, Cost: 2, Reach: 0.5}
		want(t, "Best", l.Best, first)

		open(l, nil, 4, 5)
		l.Record(l.At(1), sign)
		leader, _ := l.Leaders()
		want(t, "the leader of the open batch", leader.X, []float64{5})
		want(t, "Best while the batch is open", l.Best, first)
	}
}

func TestNearestStandsInUntilAPointIsFeasible(t *testing.T) {
	l := newLedger(ledger.State{}, 1, 100)
	evaluate := func(row int, constraints ...float64) {
		open(l, nil, row)
		r := (&ledger.Constraints{Told: true}).Read(nil, 0, constraints)
		want(t, "the error of Admit", l.Admit(r), nil)
		l.RecordReading(l.At(0), r)
		tell(l, float64(row))
	}
	// The plain sum of the excesses would prefer the third.
	evaluate(1, 1000, 1)
	evaluate(2, 500, -1)
	evaluate(3, -1, 2)
	evaluate(4, math.NaN(), -1)
	want(t, "Nearest", l.Nearest, ledger.Nearest{X: []float64{2}, Value: 2, Violation: 0.5, Units: []float64{1000, 1}})
	want(t, "IsInfeasible", l.IsInfeasible(), true)
	evaluate(5, 0, -1)
	want(t, "IsInfeasible", l.IsInfeasible(), false)
	want(t, "the best point", l.Best.X, []float64{5})
}

func TestArchiveStaysEmptyWithoutACapacity(t *testing.T) {
	l := newLedger(ledger.State{}, 1, 100)
	open(l, [][]float64{{9}}, 0, 1)
	tell(l, 1, 2, 3)
	l.Store(l.Round.Requests)
	want(t, "Archive", l.Archive, ledger.Archive{})
}

func TestArchiveKeepsTheLatestDistinctPoints(t *testing.T) {
	points := func(entries []ledger.Entry) (all []float64) {
		for _, e := range entries {
			all = append(all, e.G...)
		}
		return all
	}
	l := newLedger(ledger.State{}, 1, 100)
	l.Archive.Capacity = 3
	open(l, nil, 0, 1, 2, 3)
	tell(l, 1, 4, 2, 3)
	l.Store(l.Round.Requests)
	want(t, "the samples", points(l.Archive.Samples), []float64{3, 2, 0})

	second := l.NextID
	open(l, [][]float64{{7}, {8}, {9}}, 2, 5)
	tell(l, 3, 2, 1, 2, math.NaN())
	l.Store(l.Round.Requests)
	want(t, "the samples", points(l.Archive.Samples), []float64{3, 0, 2})
	want(t, "the others", points(l.Archive.Others), []float64{7, 8, 9})
	want(t, "the samples of the second round", points(l.Archive.Since(second)), []float64{2})
}
