package acceptance_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes"
)

// A polytope is a set of linear constraints.
type polytope struct {
	a            [][]float64
	lower, upper []float64
}

func (p *polytope) add(row []float64, lower, upper float64) {
	p.a, p.lower, p.upper = append(p.a, row), append(p.lower, lower), append(p.upper, upper)
}

func (p *polytope) option() cmaes.Option { return cmaes.WithLinearConstraints(p.a, p.lower, p.upper) }

// broken returns a row that x breaks by more than rounding, or -1.
func (p *polytope) broken(x []float64) int {
	for i, row := range p.a {
		tolerance := 1e-12 * floats.Norm(row, 1) * (floats.Norm(x, inf) + 1e-3)
		if sum := floats.Dot(row, x); !(sum >= p.lower[i]-tolerance && sum <= p.upper[i]+tolerance) {
			return i
		}
	}
	return -1
}

// guarded returns f, which fails the test at any point outside.
func (p *polytope) guarded(t testing.TB, f objective) objective {
	return func(x []float64) float64 {
		if i := p.broken(x); i >= 0 {
			t.Fatalf("%v gives row %d the value %v, outside [%v, %v]", x, i, floats.Dot(p.a[i], x), p.lower[i], p.upper[i])
		}
		return f(x)
	}
}

// A program is a convex problem whose least value is one, by the KKT conditions.
type program struct {
	n, equalities, active, idle int
	bounded                     int     // variables that end on a bound
	condition                   float64 // of the rotated Hessian; zero for a linear objective
}

func (p program) draw(seed uint64) (f objective, rows *polytope, bounds cmaes.Option) {
	rng := rand.New(rand.NewPCG(seed, 14))
	normal := func() []float64 {
		x := make([]float64, p.n)
		for j := range x {
			x[j] = rng.NormFloat64()
		}
		return x
	}
	optimum, gradient, inwards := normal(), filled(p.n, 0), normal()
	lower, upper := filled(p.n, -inf), filled(p.n, inf)
	for j := range p.bounded {
		optimum[j], inwards[j] = -math.Abs(optimum[j]), math.Abs(inwards[j])
		lower[j], gradient[j] = optimum[j], 0.5+rng.Float64()
	}
	rows = new(polytope)
	for i := range p.equalities + p.active + p.idle {
		row := normal()
		if floats.Dot(row, inwards) > 0 {
			floats.Scale(-1, row)
		}
		switch at := floats.Dot(row, optimum); {
		case i < p.equalities:
			rows.add(row, at, at)
		case i < p.equalities+p.active:
			rows.add(row, -inf, at)
		default:
			rows.add(row, -inf, at+(0.1+rng.Float64())*floats.Norm(row, 2))
			continue
		}
		floats.AddScaled(gradient, -(0.5+rng.Float64())/floats.Norm(row, 2), row)
	}
	var axes [][]float64
	for range p.n {
		axis := normal()
		for _, other := range axes {
			floats.AddScaled(axis, -floats.Dot(axis, other), other)
		}
		axes = append(axes, floats.ScaleTo(axis, 1/floats.Norm(axis, 2), axis))
	}
	f = func(x []float64) float64 {
		d := floats.SubTo(make([]float64, p.n), x, optimum)
		sum := 1 + floats.Dot(gradient, d)
		for i := 0; i < p.n && p.condition > 0; i++ {
			sum += math.Pow(p.condition, float64(i)/float64(p.n-1)) * math.Pow(floats.Dot(axes[i], d), 2)
		}
		return sum
	}
	return f, rows, cmaes.WithBounds(lower, upper)
}

// simplex returns weights that sum to one, with an objective whose least value is 1/Σ(1/i).
func simplex(n int) (f objective, least float64, rows *polytope) {
	rows = new(polytope)
	rows.add(filled(n, 1), 1, 1)
	for i := range n {
		least += 1 / float64(i+1)
	}
	return func(w []float64) (sum float64) {
		for i, v := range w {
			sum += float64(i+1) * v * v
		}
		return sum
	}, 1 / least, rows
}

func TestLinearOptimaAreFoundOnFacesAndVertices(t *testing.T) {
	for name, p := range map[string]program{
		"inside":               {n: 6, idle: 12, condition: 100},
		"face":                 {n: 6, active: 3, idle: 6, condition: 1},
		"ill-conditioned face": {n: 6, active: 3, idle: 6, condition: 1e6},
		"vertex":               {n: 6, active: 6, idle: 6},
		"degenerate vertex":    {n: 6, active: 15},
		"vertex on bounds":     {n: 6, active: 3, bounded: 3},
		"all kinds":            {n: 8, equalities: 2, active: 2, idle: 4, bounded: 2, condition: 100},
	} {
		t.Run(name, func(t *testing.T) {
			overSeedNumbers(t, func(t *testing.T, seed uint64) {
				f, rows, bounds := p.draw(seed)
				res := minimize(t, rows.guarded(t, f), filled(p.n, 0), 1, bounds, rows.option(), cmaes.WithSeed(seed))
				wantConverged(t, res)
				if math.Abs(res.F-1) > 1e-9 || res.Evaluations > 30_000 || res.NoEffect != nil {
					t.Errorf("got %+v, want the value 1", res)
				}
			})
		})
	}
}

func TestLinearConstraintsHoldUnderEveryMethod(t *testing.T) {
	for name, option := range map[string]cmaes.Option{
		"diagonal": cmaes.WithCovariance(cmaes.Diagonal), "low rank": cmaes.WithCovariance(cmaes.LowRank),
		"limited memory": cmaes.WithCovariance(cmaes.LimitedMemory), "classic": cmaes.WithClassic(),
		"surrogate": cmaes.WithSurrogate(), "jumps": cmaes.WithLongJumps(), "restarts": cmaes.WithRestarts(cmaes.BIPOP),
		"constraints": cmaes.WithConstraints(func(x []float64) []float64 { return []float64{sphere(x) - 1000} }),
		"noise":       cmaes.WithNoise(), "initial points": cmaes.WithInitialPoints(filled(6, 50)),
	} {
		t.Run(name, func(t *testing.T) {
			f, rows, bounds := program{n: 6, equalities: 1, active: 2, idle: 3, bounded: 1, condition: 3}.draw(1)
			f = rows.guarded(t, f)
			watch := cmaes.WithObserver(func(g cmaes.Generation) bool {
				points, _ := g.Population()
				evaluate(f, append(points, g.Mean()))
				return false
			})
			res, err := cmaes.Minimize(f, filled(6, 0), 1, bounds, rows.option(), option, watch, cmaes.WithSeed(1), cmaes.WithMaxEvaluations(8000))
			if err != nil || f(res.X) > 1+1e-6 {
				t.Errorf("got %+v and %v, want the value 1", res, err)
			}
		})
	}
}

func TestEqualitiesLeaveFewerVariablesHoweverTheyAreStated(t *testing.T) {
	f, least, stated := simplex(5)
	var repeated, implied polytope
	repeated.add(filled(5, 1), 1, 1)
	repeated.add(filled(5, 0.1), 0.1, 0.1)
	repeated.add(filled(5, -3), -4, 0)
	repeated.add(filled(5, 0), 0, 0)
	implied.add(filled(5, 1), -inf, 1)
	implied.add(filled(5, 0.3), 0.3, inf)
	for _, rows := range []*polytope{stated, &repeated, &implied} {
		o := mustNew(t, filled(5, 1), 0.1, box(5, 0, 1), rows.option(), cmaes.WithSeed(1))
		wantNear(t, o.Ask()[0], filled(5, 0.2), 1e-14)
		wantNear(t, o.StdDevs(), filled(5, 0.1*math.Sqrt(0.8)), 1e-12)
		for i, row := range o.Covariance() {
			want := filled(5, -0.002)
			want[i] = 0.008
			wantNear(t, row, want, 1e-12)
		}
		res := finish(t, o, rows.guarded(t, f))
		wantConverged(t, res)
		wantNear(t, []float64{res.F}, []float64{least}, 1e-11)
	}
}

func TestLinearConstraintsCanLeaveOnePoint(t *testing.T) {
	var rows polytope
	rows.add([]float64{1, 1, 1}, 5, inf)
	res := minimize(t, sphere, []float64{0, 0, 1}, 1, rows.option(), cmaes.WithBounds([]float64{0, 0, 1}, []float64{2, 2, 1}))
	wantNear(t, res.X, []float64{2, 2, 1}, 1e-14)
	wantSolved(t, res, 9.001, 2)
}

func TestGivenPointsAreMovedToTheNearestInside(t *testing.T) {
	var rows polytope
	rows.add([]float64{1, 1, 1}, 1, 1)
	rows.add([]float64{1, 0, 0}, -inf, 0.5)
	x0 := []float64{0.1, 0.2, 0.7}
	o := mustNew(t, x0, 1, rows.option())
	wantError(t, o.Inject([]float64{3, 1, 1}), nil)
	points := o.Ask()
	wantSame(t, points[0], x0)
	wantNear(t, points[1], []float64{0.5, 0.25, 0.25}, 1e-14)
}

func TestLinearConstraintsHaveNoUnits(t *testing.T) {
	f, rows, _ := program{n: 4, equalities: 1, active: 2, idle: 2, condition: 10}.draw(1)
	want := minimize(t, f, filled(4, 0), 1, rows.option(), cmaes.WithSeed(1))
	// Powers of two change no rounding.
	scales := []float64{0x1p-40, 1, 0x1p30, 0x1p-5}
	var scaled polytope
	for i, row := range rows.a {
		factor := math.Ldexp(1, 30*i-60)
		row = floats.DivTo(filled(4, 0), row, scales)
		scaled.add(floats.ScaleTo(row, factor, row), factor*rows.lower[i], factor*rows.upper[i])
	}
	g := func(x []float64) float64 { return 0x1p50 * f(floats.DivTo(x, x, scales)) }
	got := minimize(t, g, filled(4, 0), 1, scaled.option(), cmaes.WithScales(scales), cmaes.WithSeed(1))
	if got.Evaluations != want.Evaluations || got.F != 0x1p50*want.F {
		t.Errorf("got %+v in other units, and %+v in the first", got, want)
	}
}

func TestLinearConstraintsAddUpAndAreSaved(t *testing.T) {
	var first, second polytope
	first.add([]float64{1, 0}, 1, inf)
	second.add([]float64{0, 1}, 2, inf)
	data := mustMarshal(t, mustNew(t, []float64{0, 0}, 1, first.option(), second.option(), cmaes.WithSeed(1)))
	o, err := cmaes.Restore(data)
	wantError(t, err, nil)
	wantNear(t, finish(t, o, sphere).X, []float64{1, 2}, 1e-9)
	_, err = cmaes.Restore(data, first.option())
	wantError(t, err, cmaes.ErrMismatch)
}

func TestBadLinearConstraintsAreRefused(t *testing.T) {
	nan, one := math.NaN(), []float64{1}
	for want, option := range map[string]cmaes.Option{
		"have 1 rows, but lower has length 0":          cmaes.WithLinearConstraints([][]float64{{1, 1, 0}}, nil, one),
		"fill it with math.Inf":                        cmaes.WithLinearConstraints([][]float64{{1, 1, 0}}, one, nil),
		"0 has 2 coefficients":                         cmaes.WithLinearConstraints([][]float64{{1, 1}}, one, one),
		"a[0][1] = NaN":                                cmaes.WithLinearConstraints([][]float64{{1, nan, 0}}, one, one),
		"lower = NaN":                                  cmaes.WithLinearConstraints([][]float64{{1, 1, 0}}, []float64{nan}, one),
		"lower = 2 and upper = 1":                      cmaes.WithLinearConstraints([][]float64{{1, 1, 0}}, []float64{2}, one),
		"variable 2, which is discrete":                cmaes.WithLinearConstraints([][]float64{{1, 1, 1}}, one, one),
		"constraints [0 2]":                            cmaes.WithLinearConstraints([][]float64{{1, 1, 0}, {1, 0, 0}, {2, 2, 0}}, []float64{1, -9, 3}, []float64{1, 9, 4}),
		"[0] within the bounds of the variables [0 1]": cmaes.WithLinearConstraints([][]float64{{1, 1, 0}}, []float64{11}, []float64{inf}),
	} {
		_, err := cmaes.New(filled(3, 0), 1, box(3, -5, 5), cmaes.WithIntegers(2), option)
		wantError(t, err, cmaes.ErrInvalidArgument)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %q, want %q in it", err, want)
		}
	}
	const n = 100_000
	for _, rows := range []int{1, n} {
		_, err := cmaes.New(filled(n, 0), 1, cmaes.WithLinearConstraints(slices.Repeat([][]float64{filled(n, 1)}, rows), filled(rows, 0), filled(rows, 1)))
		wantError(t, err, cmaes.ErrTooLarge)
	}
}
