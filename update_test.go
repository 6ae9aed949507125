package cmaes

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/random"
)

var traceFile = flag.String("tutorial", "testdata/tutorial_trace.json", "reference runs of the tutorial's update")

type tutorialRun struct {
	Name           string
	Lambda, Mu     int
	Mean0, Weights []float64
	Sigma0         float64
	MuEff          float64 `json:"mu_eff"`
	CSigma         float64 `json:"c_sigma"`
	DSigma         float64 `json:"d_sigma"`
	CC             float64 `json:"c_c"`
	C1             float64 `json:"c_1"`
	CMu            float64 `json:"c_mu"`
	Generations    []struct {
		X, C    [][]float64
		F, Mean []float64
		Sigma   float64
		PC      []float64 `json:"p_c"`
		PSigma  []float64 `json:"p_sigma"`
		HSigma  int       `json:"h_sigma"`
	}
}

func wantClose(t *testing.T, name string, got, want []float64) {
	t.Helper()
	if !(floats.Distance(got, want, math.Inf(1)) <= 1e-10*floats.Norm(want, math.Inf(1))) {
		t.Fatalf("%s: got %v, want %v", name, got, want)
	}
}

func TestClassicFollowsTheTutorial(t *testing.T) {
	data, err := os.ReadFile(*traceFile)
	if err != nil {
		t.Fatal(err)
	}
	var runs []tutorialRun
	err = json.Unmarshal(data, &runs)
	if err != nil || len(runs) == 0 {
		t.Fatalf("read %d runs: %v", len(runs), err)
	}
	for _, run := range runs {
		t.Run(run.Name, func(t *testing.T) { replay(t, run) })
	}
}

func replay(t *testing.T, run tutorialRun) {
	o, err := New(run.Mean0, run.Sigma0, WithClassic(), WithPopulation(run.Lambda))
	if err != nil {
		t.Fatal(err)
	}
	p := o.Params()
	wantClose(t, "weights", p.Weights, run.Weights)
	wantClose(t, "parameters",
		[]float64{float64(p.Mu), p.MuEff, p.CSigma, p.DSigma, p.CC, p.C1, p.CMu},
		[]float64{float64(run.Mu), run.MuEff, run.CSigma, run.DSigma, run.CC, run.C1, run.CMu})

	s := o.strategy
	for _, g := range run.Generations {
		a := rootOf(s)
		for i, x := range g.X {
			floats.Div(floats.SubTo(s.Y.Row(i), x, s.Mean), s.Step)
			err := mat.NewVecDense(s.n, s.Z.Row(i)).SolveVec(a, mat.NewVecDense(s.n, s.Y.Row(i)))
			if err != nil {
				t.Fatal(err)
			}
			s.Norm2[i] = floats.Dot(s.Z.Row(i), s.Z.Row(i))
		}
		num.Rank(s.Order, g.F)
		s.update()
		s.limitDeviations()

		c := slices.Concat(o.Covariance()...)
		floats.Scale(1/(o.Sigma()*o.Sigma()), c)
		// The strategy keeps both paths whitened by A = B·D. The tutorial does not whiten
		// p_c, and whitens p_sigma by B·D·Bᵀ.
		var pC, pSigma mat.VecDense
		a = rootOf(s)
		pC.MulVec(a, mat.NewVecDense(s.n, s.pC.P))
		pSigma.DivElemVec(mat.NewVecDense(s.n, s.pSigma.P), mat.NewVecDense(s.n, s.Shape.Spectrum()))
		pSigma.MulVec(a, &pSigma)
		wantClose(t, "mean", o.Mean(), g.Mean)
		wantClose(t, "sigma", []float64{o.Sigma()}, []float64{g.Sigma})
		wantClose(t, "C", c, slices.Concat(g.C...))
		wantClose(t, "p_c", pC.RawVector().Data, g.PC)
		wantClose(t, "p_sigma", pSigma.RawVector().Data, g.PSigma)
		if h := num.Count(s.pC.Variance > 1-1e-9); h != g.HSigma {
			t.Fatalf("h_sigma: got %d, want %d", h, g.HSigma)
		}
	}
}

// rootOf returns a copy of the shape's matrix A.
func rootOf(s *strategy) mat.Matrix {
	root := s.Root()
	return mat.NewDense(s.n, root.Stride, root.Data).Slice(0, s.n, 0, s.n).T()
}

func TestABrokenCovarianceIsRepaired(t *testing.T) {
	for _, damage := range []float64{math.NaN(), math.Inf(1), -1e6} {
		for _, setting := range []Option{WithSeed(1), WithClassic()} {
			o, err := New([]float64{1, 1, 1}, 1, WithSeed(1), WithTarget(1e-10), setting)
			if err != nil {
				t.Fatal(err)
			}
			// The state shares the shape's memory, and each row begins on the diagonal.
			o.strategy.Shape.State().Full.Pending[1][0] = damage
			for !o.Done() {
				for i, x := range o.Ask() {
					err := o.TellOne(i, floats.Dot(x, x))
					if err != nil || floats.HasNaN(x) {
						t.Fatalf("damage %v: point %v, error %v", damage, x, err)
					}
				}
			}
			if res := o.Result(); res.Stop != StopTarget {
				t.Errorf("damage %v: %+v", damage, res)
			}
		}
	}
}

// With equal lengths, integers took half as many evaluations again, and a regression through
// noisy values ended far from the optimum.
func TestLengthsVaryForGridsAndModels(t *testing.T) {
	for name, c := range map[string]struct {
		option Option
		even   bool
	}{"plain": {WithSeed(1), true}, "integers": {WithIntegers(0), false}, "surrogate": {WithSurrogate(), false}} {
		o, err := New(make([]float64, 12), 1, c.option)
		if err != nil {
			t.Fatal(err)
		}
		o.strategy.sample(random.Seeded(1))
		if lengths := o.strategy.Norm2; (floats.Max(lengths) == floats.Min(lengths)) != c.even {
			t.Errorf("%s: the squared lengths are %v", name, lengths)
		}
	}
}
