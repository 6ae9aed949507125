package shape

import (
	"math"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// Full is the shape with a full covariance matrix, C = A·M·Aᵀ.
//
// Updates collect in M, in the coordinates whitened by the factor A that the
// samples come from. Every few generations M is folded into A: by an
// eigendecomposition (decompose.go) in the classic setting, and by default mostly
// through A ← A·Uᵀ with M = Uᵀ·U, which gives the same C far more cheaply.
type Full struct {
	FullSchedule
	solve Solver

	factor  kernel.Matrix // Aᵀ, so that a row z times it is a row y
	pending kernel.Matrix // M, upper triangle
	waited  int           // generations since the last fold
	folds   int           // folds since the last decomposition
	axes    []float64     // D of the last decomposition, ascending
	width   []float64
	volume  float64 // det A over the product of the widths, relative to the last decomposition
	lag     float64 // by how much the axis ratio may have grown since then

	// Scratch.
	solvable               bool // u holds the Cholesky factor of Aᵀ·A
	u, spare, weighted     kernel.Matrix
	ones, vector, variance []float64
}

// A FullSchedule says when a full shape renews its factor.
type FullSchedule struct {
	Classic bool // every fold is a decomposition, which sets A = B·D
	Gap     int  // generations between folds
	Cycle   int  // folds between decompositions
}

// FullState is the state of a full shape.
type FullState struct {
	Factor        [][]float64
	Pending       [][]float64 // each row from the diagonal on
	Waited, Folds int
	Axes, Widths  []float64
	Volume, Lag   float64
}

// NewFull starts with C = rootᵀ·root, or the identity if root is nil.
func NewFull(root *kernel.Matrix, u *Update, schedule FullSchedule, solver func(n int) Solver) *Full {
	n := u.Z.Cols
	f := &Full{
		FullSchedule: schedule, solve: solver(n),
		factor: kernel.NewMatrix(n, n), pending: kernel.NewMatrix(n, n),
		axes: num.Ones(n), width: num.Ones(n), volume: 1, lag: 1,
		u: kernel.NewMatrix(n, n), spare: kernel.NewMatrix(n, n), weighted: kernel.NewMatrix(u.Z.Rows, n),
		ones: num.Ones(n), vector: make([]float64, n), variance: make([]float64, n),
	}
	f.factor.SetIdentity()
	f.pending.SetIdentity()
	if root != nil {
		copy(f.factor.Data, root.Data)
		f.decompose(u)
		f.measure()
	}
	return f
}

// Factor returns Aᵀ, and for how many generations it has not changed.
func (f *Full) Factor() (factor *kernel.Matrix, age int) { return &f.factor, f.waited }

func (f *Full) Color(y, z *kernel.Matrix) { kernel.Mul(y, z, &f.factor, 0) }

// Whiten solves A·z = y by the normal equations. Few points need it, so A's inverse
// is not kept up to date.
func (f *Full) Whiten(z, y []float64) {
	if !f.solvable {
		kernel.Dots(&f.spare, &f.factor, &f.factor)
		f.solvable = kernel.Cholesky(&f.u, &f.spare)
	}
	if !f.solvable {
		clear(z) // too ill-conditioned to tell, so the point teaches nothing
		clear(y)
		return
	}
	copy(z, y)
	f.project(z, &f.factor)
	kernel.SolveLower(z, &f.u)
	kernel.SolveUpper(z, &f.u)
}

func (f *Full) Spectrum() []float64 { return f.axes }

func (f *Full) Widths() []float64 { return f.width }

// Damping grows with the correlations, under which a change of the diagonal would undo
// what the shape has learned (Akimoto and Hansen 2020).
func (f *Full) Damping() float64 { return max(1, f.lag*f.axes[len(f.axes)-1]/f.axes[0]-1) }

func (f *Full) Adapt(u *Update) {
	kernel.AddOuter(&f.pending, u.Decay, &u.Z, u.V, &f.weighted)
	f.waited++
	if f.waited < f.Gap {
		return
	}
	f.waited, f.solvable = 0, false
	if !f.Classic {
		f.fold(u)
		f.folds++
	}
	if f.Classic || f.folds >= f.Cycle {
		f.folds = 0
		f.decompose(u)
	}
	f.pending.SetIdentity()
	f.measure()
}

// fold moves M into A through its Cholesky factor.
func (f *Full) fold(u *Update) {
	ok := f.limitShrinkage()
	ok = ok && kernel.Cholesky(&f.u, &f.pending)
	if !ok {
		return // M is not finite: drop it
	}
	kernel.MulUpper(&f.spare, &f.u, &f.factor)
	f.factor, f.spare = f.spare, f.factor
	// This path stands for a step A·p, which must stay what it was. The others are
	// judged only by the size of their entries, and do as well without.
	kernel.SolveLower(u.PC, &f.u)
}

// limitShrinkage pulls M towards I until no direction loses more than three
// quarters of its variance, which keeps C positive definite whatever the
// negative weights do (Akimoto and Hansen 2020). M - I/4 has a Cholesky factor
// exactly when that holds.
func (f *Full) limitShrinkage() (ok bool) {
	const least, pull, tries = 0.25, 0.8, 50
	if f.pendingChange() < (1-least)*(1-least) {
		return true
	}
	for range tries {
		f.addToDiagonal(-least)
		ok = kernel.Cholesky(&f.u, &f.pending)
		f.addToDiagonal(least)
		if ok {
			break
		}
		for i := range f.pending.Rows {
			row := f.pending.Row(i)
			kernel.Axpby(row, 0, row, pull)
		}
		f.addToDiagonal(1 - pull)
	}
	return ok
}

// pendingChange returns the sum of the squared eigenvalues of M - I, which is
// that of its squared entries.
func (f *Full) pendingChange() (sum float64) {
	for i := range f.pending.Rows {
		row := f.pending.Row(i)
		sum += (row[i]-1)*(row[i]-1) + 2*kernel.Dot(row[i+1:], row[i+1:])
	}
	return sum
}

func (f *Full) addToDiagonal(x float64) {
	m := &f.pending
	for i := range m.Rows {
		m.Data[i*m.Stride+i] += x
	}
}

// measure renews the widths and the lag after a fold, whose triangular factor is
// still in u.
//
// The lag keeps the damping current between decompositions. An axis that has shrunk by
// some factor has taken that factor from the volume. Among many variables chance
// correlations take their share too, so less of the loss counts; the 15 is empirical.
func (f *Full) measure() {
	kernel.Moments(f.vector, f.variance, f.ones, f.ones, &f.factor)
	for j, variance := range f.variance {
		width := math.Sqrt(variance)
		f.volume *= f.u.Row(j)[j] * f.width[j] / width
		f.width[j] = width
	}
	if f.folds == 0 || !num.IsPositive(f.volume) {
		f.volume = 1
	}
	f.lag = min(max(1, math.Pow(1/f.volume, min(1, 15/float64(len(f.axes))))), 1e3)
}

func (f *Full) State() State {
	pending := f.pending.RowViews()
	for i := range pending {
		pending[i] = pending[i][i:]
	}
	return State{Full: FullState{
		Factor: f.factor.RowViews(), Pending: pending, Waited: f.waited, Folds: f.folds,
		Axes: f.axes, Widths: f.width, Volume: f.volume, Lag: f.lag,
	}}
}

func (f *Full) Restore(state State) bool {
	s, n := &state.Full, len(f.axes)
	if len(s.Pending) != n || !num.HaveLength(n, s.Axes, s.Widths) {
		return false
	}
	for i, row := range s.Pending {
		if len(row) != n-i {
			return false
		}
		copy(f.pending.Row(i)[i:], row)
	}
	copy(f.axes, s.Axes)
	copy(f.width, s.Widths)
	f.waited, f.folds, f.volume, f.lag = s.Waited, s.Folds, s.Volume, s.Lag
	fits := f.factor.SetRows(s.Factor)
	// The update divides by the axes, the widths, and by the variances that the factor gives.
	kernel.Moments(f.vector, f.variance, f.ones, f.ones, &f.factor)
	for j, variance := range f.variance {
		fits = fits && num.IsPositive(variance) && num.IsPositive(f.axes[j]) && num.IsPositive(f.width[j])
	}
	return fits && num.IsFinite(f.lag)
}
