package shape

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

const (
	seed         = 1
	dim, samples = 9, 5
	rate         = 0.05
)

var (
	size     = Size{N: dim, Lambda: samples, Mu: samples, Axes: 4}
	builders = map[string]func(u *Update) Shape{
		"identity":       func(*Update) Shape { return Identity(dim) },
		"full":           func(u *Update) Shape { return NewFull(nil, u, FullSchedule{Gap: 2, Cycle: 3}, newSolver) },
		"classic":        func(u *Update) Shape { return NewFull(nil, u, FullSchedule{Classic: true, Gap: 2}, newSolver) },
		"low rank":       func(*Update) Shape { return NewLowRank(size, func(int) {}, newSolver) },
		"limited memory": func(*Update) Shape { return NewLimitedMemory(size, rate, newSolver) },
	}
)

func newSolver(int) Solver {
	return func(roots []float64, c *kernel.Matrix) bool {
		var e mat.EigenSym
		ok := e.Factorize(mat.NewSymDense(c.Rows, dense(c).RawMatrix().Data), true)
		if !ok {
			return false
		}
		var vectors mat.Dense
		e.VectorsTo(&vectors)
		values := e.Values(nil)
		for k, value := range values {
			roots[k] = math.Sqrt(max(value, values[len(values)-1]/MaxCondition))
			mat.Col(c.Row(k), k, &vectors)
		}
		return true
	}
}

func dense(m *kernel.Matrix) *mat.Dense {
	return mat.NewDense(m.Rows, m.Cols, slices.Concat(m.RowViews()...))
}

// A learner is a shape with what a strategy would keep for it.
type learner struct {
	Shape
	Update
}

func newLearner(name string) *learner {
	y := kernel.NewMatrix(samples, dim)
	l := &learner{Update: Update{
		Z: kernel.NewMatrix(samples+1, dim), Y: &y, V: slices.Repeat([]float64{rate}, samples+1), Decay: 0.7,
		Growth: num.Ones(dim), D: num.Ones(dim), PSigma: make([]float64, dim), PD: make([]float64, dim),
	}}
	l.PC = l.Z.Row(samples)
	l.Shape = builders[name](&l.Update)
	return l
}

// draw fills the samples and the path.
func (l *learner) draw(rng *rand.Rand) {
	for _, row := range l.Z.RowViews() {
		for j := range row {
			row[j] = rng.NormFloat64()
		}
	}
	z := l.Z.Slice(0, samples)
	l.Color(l.Y, &z)
}

func (l *learner) learn(rng *rand.Rand) {
	l.draw(rng)
	l.Adapt(&l.Update)
}

// root returns A.
func (l *learner) root() *mat.Dense {
	eye, root := kernel.NewMatrix(dim, dim), kernel.NewMatrix(dim, dim)
	eye.SetIdentity()
	l.Color(&root, &eye)
	return mat.DenseCopyOf(dense(&root).T())
}

// factor returns diag(D)·A, which a decomposition's move of scale leaves a root of the same matrix.
func (l *learner) factor() *mat.Dense {
	var f mat.Dense
	f.Mul(mat.NewDiagDense(dim, l.D), l.root())
	return &f
}

func (l *learner) covariance() *mat.SymDense {
	var c mat.SymDense
	c.SymOuterK(1, l.factor())
	return &c
}

// step returns the step that a whitened vector stands for.
func (l *learner) step(z []float64) *mat.VecDense {
	var y mat.VecDense
	y.MulVec(l.factor(), mat.NewVecDense(dim, z))
	return &y
}

// addLessons adds Σ V[i]·y·yᵀ to c.
func (l *learner) addLessons(c *mat.SymDense) {
	for i, v := range l.V {
		c.SymRankOne(c, v, l.step(l.Z.Row(i)))
	}
}

func wantClose(t *testing.T, name string, got, want mat.Matrix) {
	t.Helper()
	var difference mat.Dense
	difference.Sub(got, want)
	if !(mat.Norm(&difference, 2) <= 1e-8*mat.Norm(want, 2)) {
		t.Fatalf("%s: got\n%v\nwant\n%v", name, mat.Formatted(got), mat.Formatted(want))
	}
}

func forEachShape(t *testing.T, test func(t *testing.T, name string, rng *rand.Rand)) {
	for name := range builders {
		t.Run(name, func(t *testing.T) { test(t, name, rand.New(rand.NewPCG(seed, 0))) })
	}
}

func TestWhitenInvertsColor(t *testing.T) {
	forEachShape(t, func(t *testing.T, name string, rng *rand.Rand) {
		l, z := newLearner(name), make([]float64, dim)
		for range 25 {
			l.draw(rng)
			all, drawn := kernel.NewMatrix(samples, dim), l.Z.Slice(0, samples)
			l.WhitenAll(&all, l.Y)
			wantClose(t, "Z", dense(&all), dense(&drawn))
			for i := range samples {
				l.Whiten(z, l.Y.Row(i))
				wantClose(t, "z", mat.NewVecDense(dim, z), mat.NewVecDense(dim, l.Z.Row(i)))
			}
			l.Adapt(&l.Update)
		}
	})
}

func TestWidthsAreTheLengthsOfTheRows(t *testing.T) {
	forEachShape(t, func(t *testing.T, name string, rng *rand.Rand) {
		l := newLearner(name)
		for range 25 {
			l.learn(rng)
			a, want := l.root(), mat.NewVecDense(dim, nil)
			for j := range dim {
				want.SetVec(j, floats.Norm(a.RawRowView(j), 2))
			}
			wantClose(t, "widths", mat.NewVecDense(dim, l.Widths()), want)
		}
	})
}

func TestARestoredShapeGoesOnAlike(t *testing.T) {
	forEachShape(t, func(t *testing.T, name string, rng *rand.Rand) {
		// Every age is tried, since the schedules are part of the state.
		for age := range 25 {
			original, restored := newLearner(name), newLearner(name)
			for range age {
				original.learn(rng)
			}
			fits := restored.Restore(original.State())
			if !fits {
				t.Fatalf("age %d: the state was refused", age)
			}
			next := rng.Uint64()
			for generation := range uint64(8) {
				same := mat.Equal(restored.root(), original.root()) && restored.Damping() == original.Damping() &&
					slices.Equal(restored.Widths(), original.Widths()) && slices.Equal(restored.Spectrum(), original.Spectrum())
				if !same {
					t.Fatalf("age %d: the shapes differ after %d more generations", age, generation)
				}
				original.learn(rand.New(rand.NewPCG(next, generation)))
				restored.learn(rand.New(rand.NewPCG(next, generation)))
			}
		}
	})
}

func TestRestoreRefusesAStateOfAnotherSize(t *testing.T) {
	for _, name := range []string{"full", "classic", "low rank", "limited memory"} {
		state := newLearner(name).State()
		state.Full.Widths, state.Axes.Widths = num.Ones(dim+1), num.Ones(dim+1)
		fits := newLearner(name).Restore(state)
		if fits {
			t.Errorf("%s: the state was accepted", name)
		}
	}
}

func TestFullLearnsTheCovarianceAndKeepsThePath(t *testing.T) {
	for _, name := range []string{"full", "classic"} {
		l, rng := newLearner(name), rand.New(rand.NewPCG(seed, 0))
		want := l.covariance()
		for generation := range 20 {
			l.draw(rng)
			want.ScaleSym(l.Decay, want)
			l.addLessons(want)
			path := l.step(l.PC)
			l.Adapt(&l.Update)
			wantClose(t, name+" path", l.step(l.PC), path)
			if folded := generation%2 == 1; folded {
				wantClose(t, name+" covariance", l.covariance(), want)
			}
		}
	}
}

func TestFullLosesAtMostThreeQuartersOfAVariance(t *testing.T) {
	l := newLearner("full")
	l.Decay, l.V[0], l.Z.Row(0)[0] = 1, -5, 1
	l.Adapt(&l.Update)
	l.Adapt(&l.Update)
	if variance := l.covariance().At(0, 0); !(variance >= 0.25 && variance <= 0.4) {
		t.Errorf("the variance is %v, want a little over 1/4", variance)
	}
}

func TestLowRankKeepsTheLongestAxisOfTheFullUpdate(t *testing.T) {
	l, rng := newLearner("low rank"), rand.New(rand.NewPCG(seed, 0))
	for range 5 {
		l.draw(rng)
		full := l.covariance()
		full.ScaleSym(l.Decay, full)
		l.addLessons(full)
		var e mat.EigenSym
		ok := e.Factorize(full, true)
		if !ok {
			t.Fatal("no eigendecomposition")
		}
		var vectors mat.Dense
		e.VectorsTo(&vectors)
		values := e.Values(nil)
		others := floats.Sum(values[:dim-1]) / (dim - 1)
		want := newLearner("identity").covariance()
		want.SymRankOne(want, values[dim-1]/others-1, vectors.ColView(dim-1))

		path := l.step(l.PC)
		l.Adapt(&l.Update)
		wantClose(t, "covariance", l.covariance(), want)
		wantClose(t, "path", l.step(l.PC), path)
	}
}

func TestLimitedMemoryMakesRankOneUpdates(t *testing.T) {
	l, rng := newLearner("limited memory"), rand.New(rand.NewPCG(seed, 0))
	want, identityShare := l.covariance(), 1.0
	for range size.Axes {
		for range l.Shape.(*limitedMemory).interval - 1 {
			l.learn(rng)
		}
		l.draw(rng)
		path := l.step(l.PC)
		identityShare *= 1 - rate
		want.SymRankOne(want, rate/identityShare, path)
		l.Adapt(&l.Update)
		wantClose(t, "covariance", l.covariance(), want)
		wantClose(t, "path", l.step(l.PC), path)
	}
}
