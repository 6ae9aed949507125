package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/eigen"
	"github.com/cmaes/cmaes/internal/linear"
	"github.com/cmaes/cmaes/internal/num"
)

// A bowl is a negative log-likelihood around its minimum, to be measured by differences.
type bowl struct {
	rise    func(x []float64) float64 // above the minimum; NaN where there is no value
	x       []float64
	region  region
	held    []int        // the parameters on a bound
	normals [][]float64  // of the active linear constraints
	walls   []linear.Row // the other linear constraints, and the bounds

	depth      float64 // the second difference to aim at
	leastDepth float64 // that is far above rounding
}

// flatShare is the part of a bowl's depth that is put down to rounding.
const flatShare = 1e-5

func newBowl(r *Result, rows []linear.Row, rise func([]float64) float64) bowl {
	b := bowl{rise: rise, x: r.X, region: r.region, held: r.AtBound, leastDepth: 1e7 * num.Epsilon * math.Abs(r.F)}
	for _, row := range rows {
		if slack(row, b.x) <= cancelled*absDot(row.A, b.region.sizes) {
			b.normals = append(b.normals, row.A)
		} else {
			b.walls = append(b.walls, row)
		}
	}
	for _, j := range b.region.free(b.held...) {
		unit := replaced(make([]float64, len(b.x)), j, 1)
		b.walls = append(b.walls, linear.Row{A: unit, Lower: b.region.lower[j], Upper: b.region.upper[j]})
	}
	return b
}

func slack(row linear.Row, x []float64) float64 {
	value := floats.Dot(row.A, x)
	return min(value-row.Lower, row.Upper-value)
}

// second returns the second difference along d.
func (b bowl) second(d []float64) float64 {
	return b.rise(moved(b.x, 1, d)) + b.rise(moved(b.x, -1, d))
}

// room returns how many times d can be taken either way. The Hessian needs four times that.
func (b bowl) room(d []float64) float64 {
	room := math.Inf(1)
	for _, wall := range b.walls {
		if slope := math.Abs(floats.Dot(wall.A, d)); slope > 0 {
			room = min(room, slack(wall, b.x)/slope)
		}
	}
	return room / 5
}

// stretch scales d until its second difference is about the depth, by a factor of at most limit.
// It returns that difference, or NaN if the points without a value are too near for one.
func (b bowl) stretch(d []float64, limit float64) (second float64) {
	const steps, leap = 30, 100
	limit = min(limit, b.room(d))
	short, long, t, hasFailed := 0.0, math.Inf(1), min(1, limit), false
	for range steps {
		difference := b.second(scaled(t, d))
		ratio := math.Abs(difference) / b.depth
		hasFailed = hasFailed || !num.IsFinite(ratio)
		if ratio <= 10 {
			short, second = t, difference
		} else {
			long = t
		}
		if 0.1 <= ratio && ratio <= 10 || short == limit || long < 2*short {
			break
		}
		// The power that suits a parabola would swing for ever on a quartic.
		t = min(t*min(max(math.Pow(ratio, -0.4), 1.0/leap), leap), limit)
		if !(short < t && t < long) {
			t = max(math.Sqrt(short*long), long/leap)
		}
	}
	if short == 0 || hasFailed && short < 1 && math.Abs(second) < 0.01*b.depth {
		return math.NaN()
	}
	if hasFailed {
		short /= 4 // the Hessian reaches that much further
	}
	floats.Scale(short, d)
	return second
}

// hessian returns the second derivatives in units of the steps, each taken t times.
func (b bowl) hessian(steps directions, t float64) *mat.SymDense {
	h := mat.NewSymDense(len(steps), nil)
	for i, d := range steps {
		h.SetSym(i, i, b.second(scaled(t, d))/(t*t))
		for j, e := range steps[:i] {
			both := b.second(scaled(t, moved(d, 1, e))) / (t * t)
			h.SetSym(i, j, (both-h.At(i, i)-h.At(j, j))/2)
		}
	}
	return h
}

// principal returns the eigenvalues of h, and its eigenvectors as sums of the steps.
func principal(h *mat.SymDense, steps directions) (values []float64, axes directions, ok bool) {
	values, vectors := eigen.Decompose(h)
	if values == nil {
		return nil, nil, false
	}
	for k := range steps {
		axes = append(axes, steps.combine(vectors, k))
	}
	return values, axes, true
}

// curvatures returns the principal ones in units of their own errors. It extrapolates from two
// lengths of the steps (Richardson), whose disagreement is the error.
func (b bowl) curvatures(steps directions) (values []float64, axes directions, ok bool) {
	near, far := b.hessian(steps, 1), b.hessian(steps, 2)
	h, errs := mat.NewSymDense(len(steps), nil), b.errorsOf(near, far)
	var unitSteps directions
	for i, d := range steps {
		unitSteps = append(unitSteps, scaled(1/math.Sqrt(errs[i]), d))
		for j := range i + 1 {
			h.SetSym(i, j, (4*near.At(i, j)-far.At(i, j))/3/math.Sqrt(errs[i]*errs[j]))
		}
	}
	return principal(h, unitSteps)
}

// errorsOf returns an error for each step, such that the geometric mean of two covers the disagreement
// on their entry. The weaker step takes the blame, for it is the long one.
func (b bowl) errorsOf(near, far *mat.SymDense) []float64 {
	const leastShare = 1e-3
	own := make([]float64, near.SymmetricDim())
	for i := range own {
		own[i] = math.Abs(far.At(i, i)-near.At(i, i)) + leastShare*math.Abs(near.At(i, i)) + flatShare*b.depth
	}
	errs := slices.Clone(own)
	for i := range own {
		for j := range own {
			if near.At(i, i)/own[i] < near.At(j, j)/own[j] {
				errs[i] = max(errs[i], squared(far.At(i, j)-near.At(i, j))/own[j])
			}
		}
	}
	return errs
}
