package suite

import "gonum.org/v1/gonum/floats"

// A wall is a convex constraint on the offset z from the optimum.
type wall struct {
	normal []float64 // points outwards at the optimum, and has length one
	bend   shape     // nil if the wall is flat
	gap    float64   // zero if the optimum touches the wall
	unit   float64   // scales the value, and leaves the wall where it is
}

func (w wall) at(z []float64) float64 {
	value := floats.Dot(w.normal, z) - w.gap
	if w.bend != nil {
		value += w.bend(z)
	}
	return w.unit * value
}

// touchingWall passes through the optimum, and leaves room around the point inside.
// So however many there are, the feasible set has an interior.
func (d draw) touchingWall(inside []float64, curved bool) wall {
	w := wall{normal: d.normalAgainst(inside, d.uniform(0.1, 0.8)), unit: 1}
	if curved {
		w.bend = d.bend(inside, -floats.Dot(w.normal, inside)*d.uniform(0.1, 0.9))
	}
	return w
}

// distantWall leaves room around both the optimum and the point inside.
func (d draw) distantWall(inside []float64, curved bool) wall {
	w := wall{normal: d.direction(len(inside)), unit: 1}
	if curved {
		w.bend = d.bend(inside, d.decades(-1, 0))
	}
	w.gap = max(0, w.at(inside)) + d.decades(-2, 0.5)
	return w
}

// equalityWall passes through both the optimum and the point inside.
func (d draw) equalityWall(inside []float64, curved bool) wall {
	w := wall{normal: d.normalAgainst(inside, 0), unit: d.decades(-1, 1)}
	if curved {
		w.normal = d.normalAgainst(inside, d.uniform(0.05, 0.3))
		w.bend = d.bend(inside, -floats.Dot(w.normal, inside))
	}
	return w
}

// normalAgainst returns a random direction that leans away from v, by an angle with
// the given tangent from the plane across v.
func (d draw) normalAgainst(v []float64, tangent float64) []float64 {
	normal := d.direction(len(v))
	floats.AddScaled(normal, -floats.Dot(normal, v)/floats.Dot(v, v), v)
	floats.AddScaled(normal, -tangent*floats.Norm(normal, 2)/floats.Norm(v, 2), v)
	floats.Scale(1/floats.Norm(normal, 2), normal)
	return normal
}

// bend returns a strictly convex shape that has the given height at z.
func (d draw) bend(z []float64, height float64) shape {
	var s shape
	switch d.IntN(3) {
	case 0:
		s = sphere
	case 1:
		s = quadratic(d.vector(len(z), 0.02, 1))
	default:
		s = logCosh
	}
	return s.times(height / s(z))
}

// measure returns the values of the walls around centre, or nil if there are none.
func measure(walls []wall, centre []float64) func(x []float64) []float64 {
	if len(walls) == 0 {
		return nil
	}
	return func(x []float64) []float64 {
		z := floats.SubTo(make([]float64, len(x)), x, centre)
		values := make([]float64, len(walls))
		for i, w := range walls {
			values[i] = w.at(z)
		}
		return values
	}
}
