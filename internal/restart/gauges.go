package restart

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
)

// A Trend says how far a run's ranks are those of a bowl about its mean. It is a fading
// average of bowlness.
type Trend float64

// The levels are empirical, from BBOB instances 6 and up. A bowl that is rough at every scale gives about 0.6.
const (
	noTrend     Trend = 0.1
	faintTrend  Trend = 0.22
	clearTrend  Trend = 0.45
	smoothTrend Trend = 0.8
)

func (t *Trend) observe(p *cma.Population) { *t += 0.2 * (Trend(bowlness(p)) - *t) }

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

// apart returns the root mean square of the differences between two places, in units.
func apart(g, h, unit []float64) float64 {
	sum := 0.0
	for k := range g {
		difference := (g[k] - h[k]) / unit[k]
		sum += difference * difference
	}
	return math.Sqrt(sum / float64(len(g)))
}
