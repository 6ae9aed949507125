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
	Trend  float64   // a fading average of bowlness
	Over   bool      // the centre is known
}

// The constants are empirical, from BBOB instances 6 and up. Widths are relative to the caller's.
const (
	// Smooth bowls give a bowlness of about 0.8, and bowls that are rough at every scale 0.6.
	clearTrend, faintTrend, noTrend = 0.45, 0.22, 0.1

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
	s.Trend += 0.2 * (bowlness(v.Population) - s.Trend)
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

// bowlness returns the correlation between the samples' ranks and their squared distances from the mean.
func bowlness(p *cma.Population) float64 {
	lambda := float64(p.Lambda())
	mean := floats.Sum(p.Norm2) / lambda
	var product, squares float64
	for rank, row := range p.Order {
		excess := p.Norm2[row] - mean
		product += float64(rank) * excess
		squares += excess * excess
	}
	if !num.IsPositive(squares) {
		return 0
	}
	return product / math.Sqrt(squares*lambda*(lambda*lambda-1)/12)
}

// width returns the root mean square of a run's deviations, relative to the caller's.
func width(v *part.View) float64 {
	sum := 0.0
	for k, unit := range v.Home.Unit {
		deviation := v.Distribution.Deviation(k) / unit
		sum += deviation * deviation
	}
	return math.Sqrt(sum / float64(len(v.Home.Unit)))
}
