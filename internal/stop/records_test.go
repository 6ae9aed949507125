package stop_test

import (
	"testing"

	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/stop"
)

// A run that trails is ended early, while its costs are too far apart for any other to be clearly better.
func TestARunHasMissedANewRival(t *testing.T) {
	r := stop.Records{Start: stop.Start{Rival: 1}, First: 100, Best: 2, LastGap: 0.01, Settled: stop.Band{Low: 2, High: 2.01}}
	for _, c := range []struct {
		best ledger.Best
		want bool
	}{
		{ledger.Best{Cost: 1}, true},
		{ledger.Best{Cost: 1, Explored: true}, false},
		{ledger.Best{Cost: 0.9}, false},
		{ledger.Best{Cost: -20}, true},
	} {
		if got := r.HasMissed(&c.best); got != c.want {
			t.Errorf("%+v: got %v", c.best, got)
		}
	}
}
