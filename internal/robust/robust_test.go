package robust

import (
	"math"
	"slices"
	"testing"
)

func TestFailuresAreLeftOutOfACopy(t *testing.T) {
	values := []float64{3, math.Inf(1), 1, math.NaN(), 2, math.Inf(-1)}
	if got := Sorted(values); !slices.Equal(got, []float64{1, 2, 3}) {
		t.Errorf("Sorted gives %v", got)
	}
	if got := Finite(values); !slices.Equal(got, []float64{3, 1, 2}) {
		t.Errorf("Finite gives %v", got)
	}
	if !math.IsInf(values[1], 1) {
		t.Errorf("the values have changed to %v", values)
	}
}

func TestTrimmed(t *testing.T) {
	for _, c := range []struct {
		sorted []float64
		kept   int
	}{
		{nil, 0},
		{[]float64{1, 2, 1e6}, 3},
		{[]float64{1, 2, 3e6, 4e6}, 2},
		{[]float64{1, 1e5, 1e10}, 3},
		{[]float64{0, 0, 1e30}, 3}, // zeros give no scale
		{[]float64{-1e3, 1, 1e8}, 3},
		{[]float64{-2, -1, math.MaxFloat64}, 2},
	} {
		if got := Trimmed(c.sorted); !slices.Equal(got, c.sorted[:c.kept]) {
			t.Errorf("%v is trimmed to %v, want the first %d", c.sorted, got, c.kept)
		}
	}
}

func TestSpreadIgnoresTheOuterQuarters(t *testing.T) {
	for _, c := range []struct {
		sorted []float64
		want   float64
	}{
		{nil, 0},
		{[]float64{5}, 0},
		{[]float64{1, 4}, 3},
		{[]float64{-1e9, -1e8, 1, 2, 4, 8, 1e8, 1e9}, 7},
	} {
		if got := Spread(c.sorted); got != c.want {
			t.Errorf("the spread of %v is %v, want %v", c.sorted, got, c.want)
		}
	}
}

func TestDescent(t *testing.T) {
	// Five values make ten pairs, and Kendall's S has the variance 5·4·15/18.
	unit := math.Sqrt(18.0 / 300)
	for _, c := range []struct {
		series []float64
		want   float64
	}{
		{nil, 0},
		{[]float64{2, 2, 2}, 0},
		{[]float64{5, 4, 3, 2, 1}, 10 * unit},
		{[]float64{1, 2, 3, 4, 5}, -10 * unit},
		{[]float64{5, 4, 4, 2, 1}, 9 * unit},
		{[]float64{5, math.Inf(1), 3, 2, 1}, 8 * unit},
	} {
		if got := Descent(c.series); !(math.Abs(got-c.want) <= 1e-12) {
			t.Errorf("the descent of %v is %v, want %v", c.series, got, c.want)
		}
	}
}
