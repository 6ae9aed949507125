package cmaes

import (
	"testing"

	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/part"
)

type dropper struct{}

func (dropper) Hear(_ *part.View, _ []float64, _ *ledger.Request, r *ledger.Reading) {
	r.Residuals = nil
}

func TestWhatAListenerDropsIsNotKeptForTheJournal(t *testing.T) {
	o, err := New([]float64{1, 2}, 1)
	if err != nil {
		t.Fatal(err)
	}
	o.listeners = []part.Listener{dropper{}}
	reading := ledger.Reading{Residuals: []float64{3, 4}}
	o.hear(&ledger.Request{X: []float64{1, 2}, Told: true}, &reading)
	if reading.Residuals != nil {
		t.Errorf("the reading still has %v", reading.Residuals)
	}
}
