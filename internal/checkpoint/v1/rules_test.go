package v1

import (
	"math"
	"testing"
)

// A checkpoint with a thousand variables is too large to be a fixture.
func TestDefaultModel(t *testing.T) {
	for _, test := range []struct {
		config     Config
		free, want int
	}{
		{Config{}, 1000, full},
		{Config{}, 1001, lowRank},
		{Config{Classic: true}, 1001, full},
		{Config{Covariance: Optional[[][]float64]{Set: true}}, 1001, full},
		{Config{Model: Optional[int]{Value: diagonal, Set: true}}, 1001, diagonal},
	} {
		if got := test.config.modelFor(test.free); got != test.want {
			t.Errorf("%+v has the model %d, want %d", test, got, test.want)
		}
	}
}

func TestGridsWithOneValue(t *testing.T) {
	for _, test := range []struct {
		lower, upper, step float64
		want               bool
	}{
		{0.1, 0.3, 0.2, true},
		{0.1, 0.29, 0.2, false},
		{2.0 / 3, 1, 1.0 / 3, true},
		{0, 1 - 0x1p-53, 1, true},
		{0, 1 - 1e-14, 1, false},
		{math.Inf(-1), -7, 10, true},
		{7, math.Inf(1), 10, true},
	} {
		if got := hasSecondStep(test.lower, test.upper, test.step); got != test.want {
			t.Errorf("%+v gave %v", test, got)
		}
	}
}
