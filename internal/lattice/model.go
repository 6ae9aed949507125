package lattice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
)

// pair returns the axes j < k of the pair with index i = k(k-1)/2 + j.
func pair(i int) (j, k int) {
	k = int((1 + math.Sqrt(float64(1+8*i))) / 2)
	return i - k*(k-1)/2, k
}

// sides returns the number of probes for a pair. Once a model has failed, the cost is known to
// be no quadratic, and a second probe takes out much of the error.
func (s *State) sides() int { return 1 + num.Count(s.Skews > 0) }

func (s *State) pairPoint(i int) []float64 {
	j, k := pair(i / s.sides())
	x := slices.Clone(s.Centre)
	s.Axes[j].shift(x, s.Axes[j].offsets(s.Centre)[0])
	s.Axes[k].shift(x, s.Axes[k].offsets(s.Centre)[i%s.sides()])
	return x
}

// readPairs completes the model, and plans the trials.
func (s *State) readPairs(v *part.View) Stage {
	n := len(s.Axes)
	s.Hessian = make([]float64, n*n)
	for i, cost := range s.Costs[:s.sides()*n*(n-1)/2] {
		// Nocedal and Wright 2006, "Numerical Optimization", (8.21).
		j, k := pair(i / s.sides())
		a, b, side := &s.Axes[j], &s.Axes[k], i%s.sides()
		h := (cost - s.Cost - a.Rises[0] - b.Rises[side]) / s.Rise / (a.offsets(s.Centre)[0] * b.offsets(s.Centre)[side])
		if !num.IsFinite(h) {
			h, s.Doubt = 0, true
		}
		s.Hessian[j*n+k] += h / float64(s.sides())
		s.Hessian[k*n+j] = s.Hessian[j*n+k]
	}
	for k, a := range s.Axes {
		_, s.Hessian[k*n+k] = s.parabola(a, s.Centre)
	}
	m := s.fit(s.Centre, s.Axes, true, 0)
	s.Misled = m.bent
	s.Doubt = s.Doubt || m.bent || len(m.free) < n
	s.Trials, s.Pending = s.trials(v, m), s.continuous()
	return s.nextTrial(v)
}

// parabola returns the derivatives at x of the one through the axis's probes. Through two
// values any parabola will do, and it is the one that is level at x.
func (s *State) parabola(a Axis, x []float64) (slope, curve float64) {
	t := a.offsets(x)
	near, far := a.Rises[0]/s.Rise/t[0], a.Rises[1]/s.Rise/t[1]
	if t[0] == t[1] {
		return 0, 2 * near / t[0]
	}
	curve = 2 * (near - far) / (t[0] - t[1])
	return near - curve*t[0]/2, curve
}

// A model says that the steps u on the free axes change the cost by gᵀu + ½·uᵀHu, which is
// ½‖Ru - y‖² - ½‖y‖² for H = RᵀR and Rᵀy = -g. The continuous axes come first, so the last
// rows of R and y are what is left when those are at their best.
type model struct {
	free       []int
	continuous int // how many of them are
	r          *mat.TriDense
	y          []float64
	bent       bool // to make it convex
}

// fit returns the model at x from the axes probed there. It holds those still that failed,
// and continuous ones that have no minimum within their bounds. damping is the least share by
// which the curvatures are raised.
func (s *State) fit(x []float64, probed []Axis, withDiscrete bool, damping float64) model {
	n := len(probed)
	var m model
	var discrete []int
	slopes, curves, stretch := make([]float64, n), make([]float64, n), num.Ones(n)
	for k, a := range probed {
		slopes[k], curves[k] = s.parabola(a, x)
		down, up := a.room(x)
		switch newton := -slopes[k] / curves[k]; {
		case !num.IsFinite(curves[k]) || a.effect() == 0:
		case a.Discrete && withDiscrete:
			discrete = append(discrete, k)
		case !a.Discrete && curves[k] > 0 && (newton > down || down < -1) && (newton < up || up > 1):
			m.free = append(m.free, k)
			// Away from the centre the curvatures are new, and the correlations are kept.
			if ratio := curves[k] / s.Hessian[k*n+k]; num.IsPositive(ratio) {
				stretch[k] = math.Sqrt(ratio)
			}
		}
	}
	m.continuous, m.free = len(m.free), append(m.free, discrete...)
	if len(m.free) == 0 {
		return m
	}
	h := mat.NewSymDense(len(m.free), nil)
	for i, k := range m.free {
		for l, j := range m.free[:i] {
			h.SetSym(l, i, s.Hessian[j*n+k]*stretch[j]*stretch[k])
		}
	}
	m.y = make([]float64, len(m.free))
	// A ridge grows until H is convex (Nocedal and Wright, Algorithm 3.3). It comes first to
	// axes of two values, where u² = ±u and the slope can make up for it exactly.
	for _, bent := range [...]bool{damping > 0, true} {
		for ridge := damping; ridge < 1e4; ridge = max(4*ridge, 1e-9) {
			for i, k := range m.free {
				extra := ridge * max(math.Abs(curves[k]), fineness*fineness)
				m.y[i] = -slopes[k]
				if t := probed[k].offsets(x); t[0] == t[1] {
					m.y[i] += extra * t[0] / 2
				} else if !bent {
					extra = 0
				}
				h.SetSym(i, i, curves[k]+extra)
			}
			var cholesky mat.Cholesky
			convex := cholesky.Factorize(h)
			if convex {
				m.r, m.bent = new(mat.TriDense), bent
				cholesky.UTo(m.r)
				blas64.Trsv(blas.Trans, m.r.RawTriangular(), blas64.Vector{N: len(m.y), Inc: 1, Data: m.y})
				return m
			}
		}
	}
	return model{}
}

// follow returns where the discrete steps z lead from x, with the continuous variables at
// their best, and the change of cost that the model predicts.
func (s *State) follow(m model, x, z []float64) (to []float64, change float64) {
	u := append(make([]float64, m.continuous), z...)
	for i := len(u) - 1; i >= 0; i-- {
		row := m.r.RawTriangular().Data[i*len(u):][:len(u)]
		if i < m.continuous {
			u[i] = (m.y[i] - floats.Dot(row[i+1:], u[i+1:])) / row[i]
		}
		ru := floats.Dot(row[i:], u[i:])
		change += ru * (ru/2 - m.y[i])
	}
	to = slices.Clone(x)
	for i, k := range m.free {
		s.Axes[k].shift(to, u[i])
	}
	return to, change * s.Rise
}

// onGrid returns the problem that is left for the discrete axes.
func (s *State) onGrid(m model) *problem {
	c := m.continuous
	p := &problem{y: m.y[c:]}
	for i, k := range m.free[c:] {
		down, up := s.Axes[k].room(s.Centre)
		p.lower, p.upper = append(p.lower, down), append(p.upper, up)
		p.columns = append(p.columns, mat.Col(nil, c+i, m.r)[c:])
	}
	return p
}
