package sqp

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/space"
)

func TestHessianStaysPositiveAndFitsItsStep(t *testing.T) {
	const n = 5
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		m, s, y := Model{Hessian: newRows(n, n)}, make([]float64, n), make([]float64, n)
		for i := range n {
			m.Hessian[i][i], s[i], y[i] = 0.5+rng.Float64(), rng.NormFloat64(), 3*rng.NormFloat64()
		}
		isUndamped, want := floats.Dot(s, y) > 0.3*floats.Dot(s, s), append([]float64{}, y...)
		m.learn(s, y)
		hessian := mat.NewSymDense(n, nil)
		for i, row := range m.Hessian {
			copy(hessian.RawSymmetric().Data[i*n:], row)
			if got := floats.Dot(row, s); isUndamped && math.Abs(got-want[i]) > 1e-10 {
				t.Fatalf("slope %d changes by %v, want %v", i, got, want[i])
			}
		}
		definite := new(mat.Cholesky).Factorize(hessian)
		if !definite {
			t.Fatalf("%v is not positive definite", m.Hessian)
		}
	}
}

// descend runs a descent from x0 to its end.
func descend(t *testing.T, v space.Variables, b Bundle, f func([]float64) cma.Outcome) (d Descent, converged bool, evaluations int) {
	t.Helper()
	v.Sigma0 = 1
	sp := space.New(&v)
	d = Descent{Stage: probing, X: v.X0, Careful: true, Scales: num.Ones(len(v.X0)), Coordinates: sp.Free, Line: Line{Radius: 4}, Bundle: b}
	for d.Stage != idle {
		points := d.points(sp)
		if err := v.CheckPoints("probe", points); err != nil {
			t.Fatal(err)
		}
		var outcomes []cma.Outcome
		for _, x := range points {
			outcomes = append(outcomes, f(x))
		}
		converged, evaluations = d.receive(sp, points, outcomes), evaluations+len(points)
	}
	return d, converged, evaluations
}

func outcome(cost float64, constraints ...float64) cma.Outcome {
	return cma.Outcome{Cost: cost, Constraints: constraints}
}

func TestDescentEndsAtAFeasibleOptimum(t *testing.T) {
	for name, c := range map[string]struct {
		variables space.Variables
		f         func(x []float64) cma.Outcome
		want      []float64
	}{
		"on a circle": {
			space.Variables{X0: []float64{3, 0.5}},
			func(x []float64) cma.Outcome { return outcome(3*x[0]+4*x[1], floats.Dot(x, x)-25) },
			[]float64{-3, -4},
		},
		"at a bound and a constraint given twice": {
			space.Variables{X0: []float64{0, 0}, Lower: []float64{0, -9}, Upper: []float64{1, 9}},
			func(x []float64) cma.Outcome { return outcome(floats.Dot(x, x), 5-x[0]-x[1], 5-x[0]-x[1]) },
			[]float64{1, 4},
		},
		"inside, along a curved valley": {
			space.Variables{X0: []float64{-1.2, 1}},
			func(x []float64) cma.Outcome {
				a, b := x[1]-x[0]*x[0], 1-x[0]
				return outcome(100*a*a+b*b+1, floats.Dot(x, x)-4)
			},
			[]float64{1, 1},
		},
	} {
		d, converged, evaluations := descend(t, c.variables, Bundle{}, c.f)
		if !converged || !d.isFeasible() || !floats.EqualApprox(d.X, c.want, 1e-5) || evaluations > 300 {
			t.Errorf("%s: at %v after %d evaluations, converged %v; want %v", name, d.X, evaluations, converged, c.want)
		}
	}
}

func TestDescentGivesUpWithoutAnOptimum(t *testing.T) {
	for name, f := range map[string]func(x []float64) cma.Outcome{
		"no feasible point": func(x []float64) cma.Outcome { return outcome(x[0], 1+floats.Dot(x, x)) },
		"no value":          func([]float64) cma.Outcome { return outcome(math.Inf(1), -1) },
		"yes or no":         func(x []float64) cma.Outcome { return outcome(x[0], math.Copysign(1, -x[0])) },
	} {
		d, converged, evaluations := descend(t, space.Variables{X0: []float64{2, 1}}, Bundle{}, f)
		if converged || evaluations > 1000 {
			t.Errorf("%s: at %v after %d evaluations, converged %v", name, d.X, evaluations, converged)
		}
	}
}

func TestCutsFindTheCornerOfAKinkedConstraint(t *testing.T) {
	v := space.Variables{X0: []float64{0.3, -1, 2, 0.7, -0.2}}
	f := func(x []float64) cma.Outcome { return outcome(floats.Sum(x), -3-floats.Min(x)) }
	d, _, evaluations := descend(t, v, Bundle{InUse: true}, f)
	if math.Abs(floats.Sum(d.X)+15) > 1e-7 || floats.Min(d.X) < -3-1e-9 || evaluations > 400 {
		t.Errorf("at %v after %d evaluations, want -3 throughout", d.X, evaluations)
	}
}
