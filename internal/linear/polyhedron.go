package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/qp"
)

// A Polyhedron holds the points y within the variables' bounds at which Rows[i]·y ≤ Limits[i].
type Polyhedron struct {
	Variables []Variable
	Rows      [][]float64
	Limits    []float64

	// What a projection keeps for the next.
	scale  []float64
	solver qp.Solver
	scaled qp.Polyhedron
	ends   []bound
}

// rounding is the share of the size of its terms by which a row may be exceeded.
const rounding = 32 * num.Epsilon

// terms returns a·y, and the sum of the sizes of its terms.
func terms(a, y []float64) (sum, size float64) {
	for k, v := range y {
		sum += a[k] * v
		size += math.Abs(a[k] * v)
	}
	return sum, size
}

// Units returns the variables' initial deviations.
func (p *Polyhedron) Units() []float64 {
	units := make([]float64, len(p.Variables))
	for k, v := range p.Variables {
		units[k] = v.Unit
	}
	return units
}

// Gather returns the values of the variables in a point of the caller's.
func (p *Polyhedron) Gather(x []float64) []float64 {
	y := make([]float64, len(p.Variables))
	for k, v := range p.Variables {
		y[k] = x[v.Index]
	}
	return y
}

// Scatter is the inverse of Gather.
func (p *Polyhedron) Scatter(x, y []float64) {
	for k, v := range p.Variables {
		x[v.Index] = y[k]
	}
}

// Holds reports whether the rows hold, to rounding, at a y within the bounds.
func (p *Polyhedron) Holds(y []float64) bool { return p.holds(y, rounding) }

func (p *Polyhedron) holds(y []float64, tolerance float64) bool {
	for i, row := range p.Rows {
		if sum := kernel.Dot(row, y); sum <= p.Limits[i] && num.IsFinite(sum) {
			continue
		}
		if sum, size := terms(row, y); !(sum-p.Limits[i] <= tolerance*size) || !num.IsFinite(size) {
			return false
		}
	}
	return true
}

// A bound is sign·y[k] ≤ limit.
type bound struct {
	k           int
	sign, limit float64
}

func (p *Polyhedron) bounds() (bounds []bound) {
	for k, v := range p.Variables {
		bounds = append(bounds, bound{k, 1, v.Upper}, bound{k, -1, -v.Lower})
	}
	return slices.DeleteFunc(bounds, func(b bound) bool { return math.IsInf(b.limit, 1) })
}

// rescale makes p.scaled the rows and the bounds over the coordinates y/scale.
func (p *Polyhedron) rescale(scale []float64) {
	s := &p.scaled
	if p.scale == nil {
		p.ends, s.Rows, s.Limits = p.bounds(), num.CloneAll(p.Rows), slices.Clone(p.Limits)
		for _, b := range p.ends {
			s.Bounds, s.Limits = append(s.Bounds, qp.Bound{K: b.k}), append(s.Limits, b.limit)
		}
	} else if slices.Equal(scale, p.scale) {
		return
	}
	p.scale = append([]float64{}, scale...)
	for i, row := range p.Rows {
		floats.MulTo(s.Rows[i], row, scale)
	}
	for i, b := range p.ends {
		s.Bounds[i].Weight = b.sign * scale[b.k]
	}
	p.solver.Set(len(scale), *s)
}

// inFull returns a copy of the same, with the bounds as the last rows.
func (p *Polyhedron) inFull(scale []float64) (rows [][]float64, limits []float64) {
	p.rescale(scale)
	s := &p.scaled
	for i := range s.Limits {
		rows = append(rows, make([]float64, len(scale)))
		s.Row(rows[i], i)
	}
	return rows, slices.Clone(s.Limits)
}

// nearest returns the point that is nearest to y in the coordinates y/scale. If there is
// none, it returns a conflict among the rows of inFull.
func (p *Polyhedron) nearest(y, scale []float64) (point []float64, conflict []int) {
	if p.Holds(y) {
		return y, nil
	}
	start := floats.DivTo(make([]float64, len(y)), y, scale)
	p.rescale(scale)
	point, multipliers, conflict := p.solver.Nearest(start)
	if point == nil {
		return nil, conflict
	}
	floats.Mul(point, scale)
	for i, b := range p.ends {
		if multipliers[len(p.Rows)+i] > 0 || b.sign*point[b.k] > b.limit {
			point[b.k] = b.sign * b.limit
		}
	}
	return point, nil
}

// Project returns the point of Reduced that is nearest to y, which is within the bounds, in
// the coordinates y/scale. Where rounding or overflow prevent that, it returns another.
func (s *System) Project(y, scale []float64) []float64 {
	p := &s.Reduced
	point, _ := p.nearest(y, scale)
	if point != nil && p.holds(point, 8*rounding) {
		return point
	}
	if point != nil {
		y = point
	}
	point, _ = p.nearest(y, p.Units())
	if point == nil {
		return s.Interior
	}
	return s.retreat(point)
}

// retreat moves y towards the interior until the rows hold.
func (s *System) retreat(y []float64) []float64 {
	for share := num.Epsilon; share < 1; share *= 4 {
		if s.Reduced.holds(y, 8*rounding) {
			return y
		}
		y = slices.Clone(y)
		for k, v := range s.Reduced.Variables {
			y[k] = min(max(y[k]+share*(s.Interior[k]-y[k]), v.Lower), v.Upper)
		}
	}
	return s.Interior
}

// Nearest returns the point that is nearest to y in initial deviations, or y if there is none.
func (p *Polyhedron) Nearest(y []float64) []float64 {
	point, _ := p.nearest(y, p.Units())
	if point == nil {
		return y
	}
	return point
}

// Tangent returns the step that is nearest to the given one in the coordinates y/scale, among
// those that can be taken from y both forwards and backwards. It returns nil if it finds none.
func (p *Polyhedron) Tangent(y, step, scale []float64) []float64 {
	rows, limits := p.inFull(scale)
	at := floats.DivTo(make([]float64, len(y)), y, scale)
	for i, row := range rows {
		limits[i] = max(0, limits[i]-kernel.Dot(row, at))
		rows, limits = append(rows, floats.ScaleTo(make([]float64, len(y)), -1, row)), append(limits, limits[i])
	}
	tangent, _, _ := qp.Nearest(floats.DivTo(at, step, scale), rows, limits)
	if tangent != nil {
		floats.Mul(tangent, scale)
	}
	return tangent
}

// Value returns the variable's value at a point of Reduced. Only rounding can take that
// beyond a bound, so it is clipped.
func (d *Dependent) Value(y []float64) float64 {
	return min(max(d.Offset+kernel.Dot(d.Weights, y), d.Lower, -math.MaxFloat64), d.Upper, math.MaxFloat64)
}
