package frontier

import (
	"math"

	"github.com/cmaes/cmaes/internal/front"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/stop"
)

// A Watch compares the front with an earlier one, to see whether it has settled.
type Watch struct {
	Earlier [][]float64 // its costs
	At      int         // the requests made by then
	Verdict stop.Reason
}

const (
	// Without a budget or a time limit, a front has settled if it advances by less than so
	// many units while the search grows by half.
	settled = 1e-4
	// A search is first looked at after so many evaluations for each variable.
	firstLook = 300
)

// judge gives the verdict, if it is time for a look.
func (e *Explorer) judge(v *part.View) {
	w, requests := &e.Watch, v.Totals.NextID
	if requests < max(w.At+w.At/2, w.At+firstLook*(v.Space.Dimension()+len(v.Space.Categories))) {
		return
	}
	if w.Earlier != nil {
		w.Verdict = e.verdict()
	}
	w.Earlier, w.At = nil, requests
	for _, p := range e.Archive.Points {
		w.Earlier = append(w.Earlier, p.F)
	}
}

func (e *Explorer) verdict() stop.Reason {
	now, before := e.terrain(), terrain{units: e.Units}
	for _, f := range e.Watch.Earlier {
		before.points = append(before.points, front.Point{F: f})
	}
	// Once the archive thins itself, each front has points that the other lacks.
	advance := now.lead(before) - before.lead(now)
	switch {
	case e.hasRunAway():
		return stop.Diverged
	case !e.settings.IsLimited() && e.Repeat.Noisy && advance < e.Repeat.Size:
		return stop.Stagnation // luck alone would go on moving the front for ever
	case e.settings.IsLimited() || len(now.points) == 1:
		if math.Abs(advance) > e.settings.TolValue && !e.hasShrunk() {
			return stop.Running
		}
	case advance > max(settled, e.settings.TolValue) && !e.hasShrunk():
		return stop.Running
	}
	return stop.ValueTolerance
}

// lead returns the mean margin of some of the points over another front.
func (t terrain) lead(other terrain) float64 {
	const most = 500
	sum, count := 0.0, min(most, len(t.points))
	for i := range count {
		sum += max(0, other.margin(t.points[i*len(t.points)/count].F))
	}
	return sum / float64(count)
}

// hasShrunk reports whether the front has several points that are all but the same. That is the
// end where the objectives do not conflict, for in its own units such a front advances forever.
func (e *Explorer) hasShrunk() bool {
	points := e.Archive.Points
	return len(points) > 1 && e.reach(points[0].X) <= e.settings.TolStep
}

// hasRunAway reports whether the front reaches so far from x0 that it seems to have no end.
func (e *Explorer) hasRunAway() bool { return e.reach(e.home.X0) > 1e12 }

// reach returns the furthest that a variable of the front is from x, in initial deviations.
func (e *Explorer) reach(x []float64) (reach float64) {
	centre := e.home.Encoded(x)
	for _, p := range e.Archive.Points {
		for k, g := range e.home.Encoded(p.X) {
			reach = max(reach, math.Abs(g-centre[k])/e.home.Unit[k])
		}
	}
	return reach
}
