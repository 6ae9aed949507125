package restart

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/stop"
)

// A Survey finds the bottom of a trend that local optima hide.
//
// A run narrows until the ripples drown the trend in its ranks. It then drifts, and falls into
// whichever optimum is near. A survey is held at the width where the trend still shows, and
// averages its means, so that the error falls with all the evaluations and not only with those of
// the last few generations. As long as the trend is clear, it is a run like any other.
type Survey struct {
	Centre []float64 // the average of the means; nil unless the run is a survey
	Scale  float64   // the width at which it is held
	First  float64   // the scale at which the average began
	Held   int       // generations in the average
	Trend  Trend
	Over   bool // the centre is known
}

// The constants are empirical, from BBOB instances 6 and up. Widths are relative to the caller's.
const (
	firstScale     = 0.5
	widestScale    = 1.5
	narrowestScale = 0.01 // further down, a lost trend mostly means a ridge or a plateau

	// fineShare is the width of the run that follows, relative to the survey's scale or the
	// first. It is below that of the ripples; where it is too small, it soon grows.
	fineShare = 0.04
)

// isHolding takes in a generation, and reports whether the survey must be held.
func (s *Survey) isHolding(v *part.View) bool {
	if len(s.Centre) == 0 || s.Scale < narrowestScale {
		return false
	}
	s.Trend.observe(v.Population)
	if s.Trend <= clearTrend {
		return true
	}
	s.Scale = min(s.Scale, width(v))
	if s.Scale < 0.6*s.First { // the trend may have another bottom on this scale
		s.First, s.Held = s.Scale, 0
	}
	return false
}

// hold adds the mean to the average, and keeps the run at its scale until that is good enough.
func (s *Survey) hold(v *part.View) *part.Advice {
	if s.Trend < faintTrend {
		s.Scale = min(1.03*s.Scale, widestScale)
	}
	// Weights that grow with time forget the way there.
	s.Held++
	weight := 2 / float64(s.Held+1)
	floats.Scale(1-weight, s.Centre)
	floats.AddScaled(s.Centre, weight, v.Distribution.Mean)

	length := 24 + 6*len(s.Centre)
	isFutile := s.Trend < noTrend && s.Scale == widestScale
	s.Over = s.Held >= length || isFutile
	if s.Over {
		return &part.Advice{End: stop.Stagnation}
	}
	rescale := s.Scale / width(v)
	return &part.Advice{Rescale: rescale, Moves: s.keepClear(v, rescale)}
}

// keepClear narrows the coordinates that are close to a bound. Beyond it lies the trend's mirror
// image, which would draw the centre there.
func (s *Survey) keepClear(v *part.View, rescale float64) (moves []cma.Move) {
	d, box := v.Distribution, &v.Home.Box
	for k := range box.Len() {
		low, high := box.Mirrors(k)
		room := min(s.Centre[k]-low, high-s.Centre[k])
		allowed := max(room/2.5, 0.3*s.Scale*v.Home.Unit[k])
		if factor := allowed / (rescale * d.Deviation(k)); factor < 1 {
			// Gradually, for the centre may only be passing by.
			moves = append(moves, cma.Move{K: k, Mean: d.Mean[k], Factor: max(factor, 0.75)})
		}
	}
	return moves
}

func (s *Survey) isSound(n int) bool {
	if len(s.Centre) == 0 {
		return !s.Over
	}
	return len(s.Centre) == n && num.AllFinite(s.Centre) && num.IsPositive(s.Scale) && s.Held >= 0
}

// A Narrowing is the run that follows a survey. Where the landscape is rough at every scale, each
// scale has its own choice among optima, and a run that narrows as fast as it can makes it in haste.
type Narrowing struct {
	Width float64 // after the latest generation; zero unless the run is one
	Trend Trend
}

// restrain takes in a generation, and slows the narrowing until the bowl is smooth.
func (w *Narrowing) restrain(v *part.View) *part.Advice {
	w.Trend.observe(v.Population)
	least := w.Width * math.Exp(-0.5/float64(v.Home.Dimension()))
	w.Width = width(v)
	if w.Width >= least || w.Trend >= smoothTrend {
		return nil
	}
	advice := part.Advice{Rescale: least / w.Width}
	w.Width = least
	return &advice
}
