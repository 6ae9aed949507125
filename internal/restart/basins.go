package restart

import (
	"cmp"
	"slices"

	"github.com/cmaes/cmaes/internal/part"
)

// A Basin is a place where runs have ended.
type Basin struct {
	Place    []float64 // in search coordinates
	Cost     float64
	Radius   float64 // within which a run is taken to be in it
	Repeated bool    // more than one run has ended there
}

// Basins are the best of a search, best first.
type Basins []Basin

// The constants are empirical, from BBOB instances 6 and up.
const (
	mostBasins = 50
	// radiusShare is a basin's radius, relative to its distance from the best other. So the
	// ends of runs that stall along one ridge, or among fine ripples, keep no run away.
	radiusShare = 0.35
	loneRadius  = 1e-3 // while there is no other
	sameShare   = 0.1  // of the radius, within which two ends are one
)

// add books the end of a run, and returns the rank of its basin.
func (b *Basins) add(end Basin, unit []float64) (rank int, isNew bool) {
	same := slices.IndexFunc(*b, func(known Basin) bool { return apart(known.Place, end.Place, unit) < sameShare*known.Radius })
	if same >= 0 {
		if known := (*b)[same]; known.Cost <= end.Cost {
			end = known
		}
		end.Repeated = true
		*b = slices.Delete(*b, same, same+1)
	}
	rank, _ = slices.BinarySearchFunc(*b, end.Cost, func(known Basin, cost float64) int { return cmp.Compare(known.Cost, cost) })
	*b = slices.Insert(*b, rank, end)
	*b = (*b)[:min(len(*b), mostBasins)]
	b.measure(unit)
	return rank, same < 0
}

// measure renews the radii.
func (b Basins) measure(unit []float64) {
	b[0].Radius = loneRadius
	for i := 1; i < len(b); i++ {
		b[i].Radius = radiusShare * apart(b[i].Place, b[0].Place, unit)
		b[0].Radius = b[1].Radius
	}
}

// catching returns the basin at whose bottom a run will end, or nil. It must have caught two runs
// already: where optima lie closer than their radii say, that hardly happens.
func (b Basins) catching(v *part.View) *Basin {
	w := width(v)
	for i := range b {
		known := &b[i]
		if known.Repeated && known.Cost < v.Records.Best && w < known.Radius && apart(known.Place, v.Distribution.Mean, v.Home.Unit) < known.Radius {
			return known
		}
	}
	return nil
}
