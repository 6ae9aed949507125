package shape

import (
	"testing"

	"github.com/cmaes/cmaes/internal/kernel"
)

// Where the products fall decides their rounding, so it must follow from the state alone.
func TestABacklogThatWasResizedFillsLikeARestoredOne(t *testing.T) {
	const gap = 6
	update := func(rows int) *Update { return &Update{Z: kernel.NewMatrix(rows, dim), V: make([]float64, rows)} }
	small, large, m := update(14), update(40), kernel.NewMatrix(dim, dim)
	before, resized, fresh := newBacklog(&small.Z, gap), newBacklog(&large.Z, gap), newBacklog(&large.Z, gap)
	for range 3 {
		before.add(small)
	}
	state := before.state()
	resized.restore(&state, large.Z.Rows)
	resized.add(large)
	resized.applyTo(&m)
	if got, want := resized.add(large), fresh.add(large); got != want {
		t.Errorf("it has room: %v, but after a restore: %v", got, want)
	}
}
