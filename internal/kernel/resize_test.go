package kernel

import (
	"slices"
	"testing"
)

func TestResizeGivesZerosAndSeldomAllocates(t *testing.T) {
	var m Matrix
	allocations := testing.AllocsPerRun(1, func() {
		m = Matrix{}
		for n := range 150 {
			m.Resize(n, n)
			if !m.is(n, n) || slices.ContainsFunc(m.Data, func(x float64) bool { return x != 0 }) {
				t.Fatalf("n = %d: got %+v", n, m)
			}
			fill(m.Data, 1)
		}
	})
	if allocations > 30 {
		t.Errorf("%v allocations for 150 sizes", allocations)
	}
}
