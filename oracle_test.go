package cmaes

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/stop"
)

// An oracle is the default update, written for the reader rather than the processor. No
// paper describes that update as a whole, so this is its reference: it must share no code
// with the strategy, and a deliberate change of a formula is made in both.
//
// The samples are mean + sigma·d∘(a·z), and updates collect in m until they are folded into a.
type oracle struct {
	n, mu                            int
	full                             bool
	w                                []float64 // by rank; they sum to 1 over the parents, -1 over the rest
	muEff, muEffNeg, muEffStep       float64
	repulsion, cSigma, dSigma, sigma float64
	cLength                          float64
	shape, diagonal                  oracleRates
	pSigma, pC, pD                   oraclePath
	d                                []float64
	a, m                             *mat.Dense
	gap, cycle, generation           int
	axisRatio, volume                float64 // of a, at the last decomposition

	reached map[string]bool // the special cases that have come up
}

type oracleRates struct{ c1, cMu, cc, cStep, negative float64 }

type oraclePath struct {
	p        *mat.VecDense
	variance float64
}

func (p *oraclePath) advance(z mat.Vector, c, muEff, h float64) {
	p.p.ScaleVec(1-c, p.p)
	p.p.AddScaledVec(p.p, h*math.Sqrt(c*(2-c)*muEff), z)
	p.variance = (1-c)*(1-c)*p.variance + h*c*(2-c)
}

func newOracle(dimension, population int, full bool) *oracle {
	o := &oracle{
		n: dimension, mu: population / 2, full: full, sigma: 1, axisRatio: 1, volume: 1,
		d: slices.Repeat([]float64{1}, dimension), a: eye(dimension), m: eye(dimension), reached: map[string]bool{},
	}
	for _, p := range []*oraclePath{&o.pSigma, &o.pC, &o.pD} {
		p.p = mat.NewVecDense(dimension, nil)
	}
	n, lambda := float64(dimension), float64(population)

	for rank := range population {
		o.w = append(o.w, math.Log((lambda+1)/2)-math.Log(float64(rank+1)))
	}
	good, bad := o.w[:o.mu], o.w[o.mu:]
	floats.Scale(1/floats.Sum(good), good)
	floats.Scale(-1/floats.Sum(bad), bad)
	o.muEff, o.muEffNeg = 1/floats.Dot(good, good), 1/floats.Dot(bad, bad)

	usual := min(1, (4+math.Floor(3*math.Log(n)))/lambda)
	pairs := max(0, min(lambda-n, math.Floor(lambda/2)))
	wide := n / (n + 1.5*lambda)
	haste := max(wide, usual*min(1, 9*wide*wide))
	o.repulsion = 0.9 * haste
	o.muEffStep = 1 / stepVariance(o.meanWeights(), pairs)
	o.cSigma = min(1, (1.15+1.4*wide*wide)*(o.muEff+2)/(n+o.muEff+5))
	o.dSigma = (1 - 0.55*haste) * (1 + o.cSigma + 2*max(0, math.Sqrt((o.muEff-1)/(n+1))-1))
	if pairs > 0 {
		o.cLength = 0.2 * usual * usual
	}

	learner := func(free, pace1, paceMu, paceC float64) (r oracleRates) {
		size := min(1, lambda/6) * math.Pow(usual, 1.0/3)
		c1 := 1 / (2*(free/n+1)*math.Pow(n+1, 0.75) + o.muEff/2)
		r.c1 = size * pace1 * c1
		r.cMu = min(1-r.c1, size*paceMu*c1*(o.muEff+1/o.muEff-2+0.5*lambda/(lambda+5)))
		r.cc = min(1, paceC*math.Sqrt(o.muEff*c1))
		r.negative = min(1+r.c1/r.cMu, 1+2*o.muEffNeg/(o.muEff+2))
		return r
	}
	if !full {
		o.diagonal = learner(n, 1.5, 1.5, 1)
		return o
	}
	o.diagonal = learner(n, 0.7, 1, 1)
	o.shape = learner(n*(n+1)/2, min(max(1.3, 2.7*haste*math.Sqrt(30/max(n, 30))), 0.3*lambda), 2*(1+0.8*min(1, pairs/n)*usual), 1.5)
	o.shape.cStep = 0.9 * o.shape.c1
	o.shape.negative *= 1 - 4.5/max(n, 15)
	o.gap = max(1, int(1.8*usual+0.45/(math.Sqrt(n)*(o.shape.c1+o.shape.cMu-o.shape.cStep))))
	o.cycle = max(40, int(4*math.Sqrt(n)))
	return o
}

// meanWeights returns the weights, by rank, with which the samples move the mean.
func (o *oracle) meanWeights() []float64 {
	w := slices.Clone(o.w)
	floats.Scale(o.repulsion, w[o.mu:])
	return w
}

// stepVariance returns E|Σw·z|²/n under random selection, where any two ranks are equally
// likely to be the members of a mirrored pair.
func stepVariance(w []float64, pairs float64) (variance float64) {
	chance := pairs / float64(len(w)*(len(w)-1)/2)
	for i := range w {
		variance += w[i] * w[i]
		for j := range i {
			variance -= 2 * chance * w[i] * w[j]
		}
	}
	return variance
}

// update learns from the samples z, best first, and returns the step of the mean.
func (o *oracle) update(z []*mat.VecDense) []float64 {
	zMean := mat.NewVecDense(o.n, nil)
	for rank, w := range o.meanWeights() {
		zMean.AddScaledVec(zMean, w, z[rank])
	}
	var step mat.VecDense
	step.MulVec(o.factor(), zMean)

	h := o.updateSigma(zMean, z)
	o.pD.advance(zMean, o.diagonal.cc, o.muEffStep, h)
	change, damping := o.change(o.diagonal, o.pD, z), o.damping()
	for j := range o.d {
		o.d[j] *= pade(change.At(j, j) / (2 * damping))
	}
	if o.full {
		o.pC.advance(zMean, o.shape.cc, o.muEffStep, h)
		o.updateShape(z, zMean, h)
	}
	return step.RawVector().Data
}

func (o *oracle) updateSigma(zMean mat.Vector, z []*mat.VecDense) (h float64) {
	n := float64(o.n)
	o.pSigma.advance(zMean, o.cSigma, o.muEffStep, 1)
	square, expected := mat.Dot(o.pSigma.p, o.pSigma.p)/n, o.pSigma.variance
	excess := (square - expected) / 2
	if limit := math.Abs(math.Sqrt(square)-math.Sqrt(expected)) + 1/n; excess > limit {
		excess = limit
		o.reached["long path"] = true
	}
	longer := 0.0
	for rank, w := range o.w {
		longer += w * mat.Dot(z[rank], z[rank]) / n
	}
	o.sigma *= pade(min(max((o.cSigma*excess+o.cLength*longer)/o.dSigma, -1), 1))
	if square/expected >= 2+4/(n+1) {
		o.reached["stall"] = true
		return 0
	}
	return 1
}

// lessons returns the rank-one and the active rank-μ term, and the multiple of the identity
// that they come to under random selection.
func (o *oracle) lessons(r oracleRates, path oraclePath, z []*mat.VecDense) (sum *mat.Dense, expected float64) {
	sum = mat.NewDense(o.n, o.n, nil)
	sum.RankOne(sum, r.c1, path.p, path.p)
	expected = r.c1 * path.variance
	for rank, w := range o.w {
		length := 1.0
		if rank >= o.mu {
			w *= r.negative
			length = float64(o.n) / mat.Dot(z[rank], z[rank])
		}
		sum.RankOne(sum, r.cMu*w*length, z[rank], z[rank])
		expected += r.cMu * w
	}
	return sum, expected
}

// change returns by how much the lessons differ from their expectation.
func (o *oracle) change(r oracleRates, path oraclePath, z []*mat.VecDense) *mat.Dense {
	sum, expected := o.lessons(r, path, z)
	return blend(1, sum, -expected, eye(o.n))
}

func (o *oracle) damping() float64 {
	lag := math.Pow(o.volume/relativeVolume(o.a), min(1, 15/float64(o.n)))
	damping := min(max(lag, 1), 1000)*o.axisRatio - 1
	if damping <= 1 {
		return 1
	}
	o.reached["damping"] = true
	return damping
}

func (o *oracle) updateShape(z []*mat.VecDense, zMean mat.Vector, h float64) {
	sum, expected := o.lessons(o.shape, o.pC, z)
	sum.RankOne(sum, -h*o.shape.cStep*o.muEffStep, zMean, zMean)
	expected -= h * o.shape.cStep
	o.m = blend(1-expected, o.m, 1, sum)
	o.generation++
	if o.generation%o.gap == 0 {
		o.fold()
	}
	if o.generation%(o.gap*o.cycle) == 0 {
		o.decompose()
	}
}

func (o *oracle) fold() {
	for {
		values := eigenvalues(o.m)
		if values[0] > 0.25 {
			break
		}
		o.m = blend(0.8, o.m, 0.2, eye(o.n))
		o.reached["shrinkage"] = true
	}
	var cholesky mat.Cholesky
	ok := cholesky.Factorize(symmetric(o.m))
	if !ok {
		panic("M is not positive definite")
	}
	var l mat.TriDense
	cholesky.LTo(&l)
	o.a, o.m = product(o.a, &l), eye(o.n)
	o.pC.p.MulVec(inverse(&l), o.pC.p)
}

// decompose makes a the root of the correlation matrix, and measures its axes. The
// distribution stays the same.
func (o *oracle) decompose() {
	widths := rowLengths(o.a)
	floats.Mul(o.d, widths)
	o.a = product(inverse(mat.NewDiagDense(o.n, widths)), o.a)
	variances := eigenvalues(product(o.a, o.a.T()))
	o.axisRatio, o.volume = math.Sqrt(variances[o.n-1]/variances[0]), relativeVolume(o.a)
	o.reached["decomposition"] = true
}

// factor returns sigma·diag(d)·a.
func (o *oracle) factor() *mat.Dense {
	f := product(mat.NewDiagDense(o.n, o.d), o.a)
	f.Scale(o.sigma, f)
	return f
}

func pade(x float64) float64 { return (1 + x/2 + x*x/12) / (1 - x/2 + x*x/12) }

func eye(n int) *mat.Dense {
	return mat.DenseCopyOf(mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)))
}

func product(factors ...mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(factors...)
	return &p
}

// blend returns s·a + t·b.
func blend(s float64, a mat.Matrix, t float64, b mat.Matrix) *mat.Dense {
	var sum mat.Dense
	sum.Apply(func(i, j int, v float64) float64 { return s*v + t*b.At(i, j) }, a)
	return &sum
}

func inverse(a mat.Matrix) *mat.Dense {
	var inv mat.Dense
	if err := inv.Inverse(a); err != nil {
		panic(err)
	}
	return &inv
}

func symmetric(a *mat.Dense) *mat.SymDense {
	return mat.NewSymDense(a.RawMatrix().Rows, mat.DenseCopyOf(a).RawMatrix().Data)
}

// eigenvalues returns them in ascending order.
func eigenvalues(a *mat.Dense) []float64 {
	var e mat.EigenSym
	ok := e.Factorize(symmetric(a), false)
	if !ok {
		panic("no eigendecomposition")
	}
	return e.Values(nil)
}

func rowLengths(a *mat.Dense) (lengths []float64) {
	for i := range a.RawMatrix().Rows {
		lengths = append(lengths, mat.Norm(a.RowView(i), 2))
	}
	return lengths
}

// relativeVolume is one without correlations, and falls as they grow.
func relativeVolume(a *mat.Dense) float64 { return mat.Det(a) / floats.Prod(rowLengths(a)) }

func TestDefaultFollowsTheOracle(t *testing.T) {
	for _, c := range []struct {
		model     Model
		n, lambda int
		reaches   []string
	}{
		{Full, 1, 4, []string{"decomposition"}},
		{Full, 2, 5, []string{"decomposition", "damping"}},
		{Full, 3, 100, []string{"decomposition", "damping", "shrinkage", "stall", "long path"}},
		{Full, 5, 8, []string{"decomposition", "damping", "stall", "long path"}},
		{Full, 10, 10, []string{"decomposition", "damping", "stall", "long path"}},
		{Full, 21, 30, []string{"decomposition", "damping", "stall", "long path"}},
		{Full, 32, 14, nil},
		{Diagonal, 3, 40, []string{"stall", "long path"}},
		{Diagonal, 12, 11, []string{"stall", "long path"}},
		{Diagonal, 90, 4, nil}, // too few samples to be made orthogonal
	} {
		t.Run(fmt.Sprintf("model=%d,n=%d,lambda=%d", c.model, c.n, c.lambda), func(t *testing.T) {
			// The start is far away, so that σ first has to grow.
			o, err := New(slices.Repeat([]float64{1000}, c.n), 1, WithSeed(1), WithCovariance(c.model), WithPopulation(c.lambda))
			if err != nil {
				t.Fatal(err)
			}
			want, rng := newOracle(c.n, c.lambda, c.model == Full), random.Seeded(1)
			// A decomposition's effect on the paths shows only in the generations after it.
			for generation := range max(50, want.gap*(want.cycle+5)) {
				compareGeneration(t, generation, o.strategy, want, rng)
			}
			for _, name := range c.reaches {
				if !want.reached[name] {
					t.Errorf("the run never met the case %q", name)
				}
			}
		})
	}
}

// tiltedBowl has both unequal scales and correlations to learn.
func tiltedBowl(x []float64) float64 {
	var squares, sum float64
	for j, v := range x {
		v *= float64(1 + j%3)
		squares += v * v
		sum += v
	}
	return squares + 100*sum*sum
}

func compareGeneration(t *testing.T, generation int, s *strategy, o *oracle, rng *random.Generator) {
	t.Helper()
	const tolerance = 1e-9
	s.sample(rng)
	x := make([]float64, s.n)
	for row := range s.Costs {
		s.Sample(x, row)
		s.Costs[row] = tiltedBowl(x)
	}
	num.Rank(s.Order, s.Costs)
	var z []*mat.VecDense
	for _, row := range s.Order {
		z = append(z, mat.NewVecDense(s.n, slices.Clone(s.Z.Row(row))))
	}
	// Nothing else depends on the mean. Summed separately, its early rounding errors
	// would soon dwarf the steps.
	mean := slices.Clone(s.Mean)
	step := o.update(z)
	floats.Add(mean, step)
	s.update()
	s.limitDeviations()

	f := o.factor()
	widths := rowLengths(f)
	if !(floats.Distance(s.Mean, mean, 2) <= tolerance*floats.Norm(widths, 2)+1e-15*floats.Norm(mean, 2)) {
		t.Fatalf("generation %d: the mean is %v, want %v", generation, s.Mean, mean)
	}
	if !(math.Abs(s.Sigma/o.sigma-1) <= tolerance) {
		t.Fatalf("generation %d: sigma is %v, want %v", generation, s.Sigma, o.sigma)
	}
	got, want := s.covariance(), product(f, f.T())
	for i := range s.n {
		for j, c := range got.Row(i) {
			if !(math.Abs(c-want.At(i, j)) <= tolerance*widths[i]*widths[j]) {
				t.Fatalf("generation %d: covariance[%d][%d] is %v, want %v", generation, i, j, c, want.At(i, j))
			}
		}
	}
}

// The public constants reach the internal packages by plain conversion.
func TestConstantsAgreeWithTheInternalOnes(t *testing.T) {
	wantNumbers(t, map[Stop]stop.Reason{
		Running:            stop.Running,
		StopTarget:         stop.Target,
		StopValueTolerance: stop.ValueTolerance,
		StopStepTolerance:  stop.StepTolerance,
		StopBudget:         stop.Budget,
		StopFlat:           stop.Flat,
		StopStagnation:     stop.Stagnation,
		StopDiverged:       stop.Diverged,
		StopUnbounded:      stop.Unbounded,
		StopNoFiniteValue:  stop.NoFiniteValue,
		StopInfeasible:     stop.Infeasible,
	})
	wantNumbers(t, map[Model]settings.Model{
		Full:          settings.Full,
		Diagonal:      settings.Diagonal,
		LowRank:       settings.LowRank,
		LimitedMemory: settings.LimitedMemory,
	})
	wantNumbers(t, map[Restarts]settings.Rule{IPOP: settings.IPOP, BIPOP: settings.BIPOP})
}

func wantNumbers[Public, Internal ~int](t *testing.T, pairs map[Public]Internal) {
	t.Helper()
	for public, internal := range pairs {
		if int(public) != int(internal) {
			t.Errorf("%T %d is %T %d", public, int(public), internal, int(internal))
		}
	}
}
