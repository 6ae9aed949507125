package recovery

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
)

// A probe that crosses a linear constraint is moved back onto it, and so would make any
// optimum there look idle or kinked. It can still find a better point. Whether the costs
// form a bowl is left to slides, which are probes along the constraints.

// isBlocked reports whether any of the values of coordinate k takes X outside the linear constraints.
func (g *Glance) isBlocked(v *part.View, k int, values []float64) bool {
	return v.Space.HasRows() && slices.ContainsFunc(values, func(value float64) bool { return v.Space.IsBlocked(g.moved(v, k, value)) })
}

// slides returns those for the probes of coordinate k, if they are blocked and there is a way along.
func (g *Glance) slides(v *part.View, k int, values []float64) (points [][]float64) {
	if !g.isBlocked(v, k, values[:len(nearProbes)]) {
		return nil
	}
	sp := v.Space
	tangent := sp.Tangent(g.X, k, math.Abs(values[1]-values[0])/2)
	if tangent == nil {
		return nil
	}
	for _, probe := range nearProbes {
		x := floats.AddScaledTo(make([]float64, len(g.X)), g.X, probe, tangent)
		for _, j := range sp.Free {
			x[j] = sp.Clipped(j, x[j])
		}
		points = append(points, x)
	}
	return points
}

// examineBlocked reads the near probes of a coordinate that is blocked, and its slides.
func (g *Glance) examineBlocked(v *part.View, probes, slides []cma.Outcome) {
	centre := g.Centre.Cost
	rise, floor := max(math.Abs(probes[0].Cost-centre), math.Abs(probes[1].Cost-centre)), resolution*math.Abs(centre)
	if v.Records.HasNarrowed(1e-6) {
		floor += min(v.Records.LastGap, 1e-3*rise)
	}
	g.Moving = g.Moving || !(rise <= floor)
	for _, o := range slices.Concat(probes, slides) {
		g.Signs |= signIf(Sloping, o.Cost < centre-30*floor && !o.Infeasible) | signIf(Walled, !num.IsFinite(o.Cost))
	}
	if len(slides) > 0 {
		g.Signs |= signsOfRises(slides[0].Cost-centre, slides[1].Cost-centre, slides[2].Cost-centre, floor)
	}
}
