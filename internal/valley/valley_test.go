package valley

import (
	"math"
	"testing"

	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/settings"
)

// ring is a narrow valley on the unit circle, which descends anticlockwise.
func ring(x []float64) float64 {
	return 1e3*math.Abs(math.Hypot(x[0], x[1])-1) - math.Atan2(x[1], x[0])
}

// crawled returns a follower whose run went along the circle, to the angle for each mark.
func crawled(t *testing.T, angle func(mark float64) float64) (Follower, parttest.View) {
	t.Helper()
	s := settings.Default([]float64{1, 0}, 1)
	f, v := Follower{State: new(State)}, parttest.New(t, &s, 6)
	v.SetSigma(1e-4)
	d := v.Distribution
	for generation := range 60 * spacing {
		d.Generation = v.Limits.Usual + generation
		d.Mean[1], d.Mean[0] = math.Sincos(angle(float64(generation) / spacing))
		f.Review(v.View)
	}
	v.Records.Best = ring(d.Mean)
	return f, v
}

func TestFollowerContinuesACircle(t *testing.T) {
	f, v := crawled(t, func(mark float64) float64 { return mark / 100 })
	points := f.Propose(v.View, nil).Points
	if len(f.Trail) != 40 || len(points) != len(fits)*len(lengths) {
		t.Fatalf("%d marks gave %d points", len(f.Trail), len(points))
	}
	advice := f.Receive(v.View, points, v.Evaluate(ring, points...))
	if advice == nil {
		t.Fatalf("none of %v is better", points)
	}
	// A tangent of this length would miss the circle by 1e-3.
	x, y := advice.Moves[0].Mean, advice.Moves[1].Mean
	if angle, miss := math.Atan2(y, x), math.Abs(math.Hypot(x, y)-1); angle < 0.65 || miss > 1e-4 {
		t.Errorf("the run moves from the angle 0.6 to %g, and %g off the circle", angle, miss)
	}
}

func TestFailedLeapsMoveNothing(t *testing.T) {
	f, v := crawled(t, func(mark float64) float64 { return -mark / 100 })
	points := f.Propose(v.View, nil).Points
	advice := f.Receive(v.View, points, v.Evaluate(ring, points...))
	if advice != nil || f.Misses != 1 || f.Propose(v.View, nil) != nil {
		t.Errorf("leaps uphill gave %+v and %d misses, or no pause", advice, f.Misses)
	}
}

func TestNoLeapWithoutADirection(t *testing.T) {
	for name, angle := range map[string]func(float64) float64{
		"at rest":    func(float64) float64 { return 0 },
		"short":      func(mark float64) float64 { return mark * 1e-5 },
		"to and fro": func(mark float64) float64 { return math.Sin(2*mark) / 10 },
	} {
		f, v := crawled(t, angle)
		points := f.Propose(v.View, nil).Points
		if len(points) > 0 {
			t.Errorf("%s: leaps to %v", name, points)
		}
	}
}
