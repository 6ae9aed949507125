package sqp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/qp"
	"github.com/cmaes/cmaes/internal/space"
)

// A Mend brings a trial point back to the curved constraints that it was meant to follow, by
// Broyden's method. Its steps take one evaluation each, where new slopes take one a variable.
// Off the constraints the merit would rest on the multipliers, which are only estimates.
type Mend struct {
	Step  []float64 // the sum of the corrections
	Count int

	// From the latest correction.
	Last   []float64
	Values []float64   // before it
	Slopes [][]float64 // that it was planned with
	Stray  float64
}

// stray returns what a trial's departure from the active constraints is worth in cost, as a
// multiple of what is tolerated.
func (d *Descent) stray(sp *space.Space, values []float64) float64 {
	l, worth := &d.Line, 0.0
	for f, multiplier := range l.Multipliers {
		if multiplier > 0 {
			worth += multiplier * math.Abs(values[f]-d.predicted(f, l.Length))
		}
	}
	return worth / (3*l.Length*l.Gain + 100*d.precision(sp))
}

// mend plans a correction of the trial, and reports whether it has.
func (d *Descent) mend(sp *space.Space, values []float64) (planned bool) {
	m, stray := &d.Line.Mend, d.stray(sp, values)
	if !(stray > 1) || m.Count >= 8 || m.Count > 1 && stray > 0.7*m.Stray {
		return false
	}
	m.learn(d.Model.Slopes, values)
	var rows [][]float64
	var limits []float64
	for f := 1; f < len(values); f++ {
		intended := d.predicted(f, d.Line.Length)
		room := max(0, intended) - values[f]
		if d.Line.Multipliers[f] > 0 {
			room = intended - values[f]
			rows, limits = append(rows, floats.ScaleTo(make([]float64, len(m.Step)), -1, m.Slopes[f])), append(limits, -room+1e-9*math.Abs(room))
		}
		rows, limits = append(rows, m.Slopes[f]), append(limits, room)
	}
	trial := d.Line.trial()
	d.eachKnownLimit(sp, func(row []float64, limit float64) {
		rows, limits = append(rows, slices.Clone(row)), append(limits, max(0, limit-floats.Dot(row, trial)))
	})
	step, _, _ := qp.Nearest(make([]float64, len(trial)), rows, limits)
	if length := floats.Norm(step, 2); !(length > 0 && length < floats.Norm(trial, 2)) {
		return false
	}
	floats.Add(m.Step, step)
	m.Count, m.Last, m.Values, m.Stray = m.Count+1, step, values, stray
	return true
}

// learn makes the slopes agree with what the latest correction did.
func (m *Mend) learn(initial [][]float64, values []float64) {
	if m.Count == 0 {
		m.Slopes = nil
		for _, slope := range initial {
			m.Slopes = append(m.Slopes, slices.Clone(slope))
		}
		return
	}
	for f, slope := range m.Slopes {
		floats.AddScaled(slope, (values[f]-m.Values[f]-floats.Dot(slope, m.Last))/floats.Dot(m.Last, m.Last), m.Last)
	}
}
