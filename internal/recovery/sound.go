package recovery

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/stop"
)

func (r *Recovery) IsSound(v *part.View) bool {
	g, s, c := &r.Glance, &r.Scan, &r.Champion
	points := slices.DeleteFunc([][]float64{g.X, s.X, s.Origin, c.X}, func(x []float64) bool { return x == nil })
	coordinates := slices.Concat(g.Queue, g.Faint)
	for _, pair := range s.Queue {
		coordinates = append(coordinates, pair[:]...)
	}
	n := v.Space.Dimension()
	hasSteps := func(x, steps []float64) bool { return x == nil || len(steps) == n && num.AllFinite(steps) }
	switch {
	case !num.AreBelow(int(Closed)+1, int(r.Phase)) || !num.AreBelow(int(stop.Infeasible)+1, int(r.Verdict), int(c.Reason)):
		return false
	case r.Phase == Glancing && g.X == nil, r.Phase == Scanning && v.Space.IsAllDiscrete(), (s.X == nil) != (s.Origin == nil):
		return false
	case !num.AreBelow(math.MaxInt32, r.Attempts, r.Turn) || !num.AreBelow(n, coordinates...):
		return false
	}
	return v.Space.Variables.CheckPoints("", points) == nil && hasSteps(s.X, s.Steps) && hasSteps(c.X, c.Steps) &&
		num.AreBelow(len(v.Space.X0), slices.Concat(g.NoEffect, c.NoEffect, c.Endless, c.Far, s.Endless)...)
}
