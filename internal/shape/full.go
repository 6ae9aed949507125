package shape

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// Full is the shape with a full covariance matrix, C = A·M·Aᵀ.
//
// Updates collect in M, in the coordinates whitened by the factor A that the
// samples come from. Every few generations M is folded into A: by an
// eigendecomposition (decompose.go) in the classic setting, and by default through
// A ← A·Uᵀ with M = Uᵀ·U, which gives the same C far more cheaply. It also keeps A
// triangular, which halves the work of sampling.
type Full struct {
	FullSchedule
	solve Solver

	factor  kernel.Matrix // Aᵀ, so that a row z times it is a row y
	upper   bool          // factor is triangular
	pending kernel.Matrix // M, upper triangle
	backlog backlog       // the updates that pending still lacks
	rows    int           // of an update
	waited  int           // generations since the last fold
	folds   int           // folds since the last decomposition
	axes    []float64     // D of the last decomposition, ascending
	width   []float64
	volume  float64 // det A over the product of the widths, relative to the last decomposition
	lag     float64 // by how much the axis ratio may have grown since then

	// Scratch.
	solvable               bool // u holds the Cholesky factor of Aᵀ·A
	inverted               bool // inverse holds that of factor
	u, spare, inverse      kernel.Matrix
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
	Backlog       BacklogState
	Waited, Folds int
	Axes, Widths  []float64
	Volume, Lag   float64
}

// NewFull starts with C = rootᵀ·root, or the identity if root is nil. Only the classic setting
// needs the solver's eigenvectors.
func NewFull(root *kernel.Matrix, u *Update, schedule FullSchedule, solver func(n int) Solver) *Full {
	n := u.Z.Cols
	f := &Full{
		FullSchedule: schedule, solve: solver(n),
		factor: kernel.NewMatrix(n, n), upper: root == nil && !schedule.Classic,
		pending: kernel.NewMatrix(n, n), backlog: newBacklog(&u.Z, schedule.Gap), rows: u.Z.Rows,
		axes: num.Ones(n), width: num.Ones(n), volume: 1, lag: 1,
		u: kernel.NewMatrix(n, n), spare: kernel.NewMatrix(n, n),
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

func (f *Full) Color(y, z *kernel.Matrix) {
	if f.upper {
		kernel.MulByUpper(y, z, &f.factor)
	} else {
		kernel.Mul(y, z, &f.factor, 0)
	}
}

// Whiten solves A·z = y. Few points need it, so A's inverse is not kept up to date.
func (f *Full) Whiten(z, y []float64) {
	copy(z, y)
	solved := true
	if f.upper {
		kernel.SolveLower(z, &f.factor)
	} else {
		solved = f.solveDense(z)
	}
	if !solved || !num.AllFinite(z) {
		clear(z) // too ill-conditioned to tell, so the point teaches nothing
		clear(y)
	}
}

// solveDense replaces y by A⁻¹·y, through the normal equations.
func (f *Full) solveDense(y []float64) (ok bool) {
	if !f.solvable {
		kernel.Dots(&f.spare, &f.factor, &f.factor)
		f.solvable = kernel.Cholesky(&f.u, &f.spare)
	}
	if f.solvable {
		f.project(y, &f.factor)
		kernel.SolveLower(y, &f.u)
		kernel.SolveUpper(y, &f.u)
	}
	return f.solvable
}

func (f *Full) Spectrum() []float64 { return f.axes }

func (f *Full) Widths() []float64 { return f.width }

// Damping grows with the correlations, under which a change of the diagonal would undo
// what the shape has learned (Akimoto and Hansen 2020).
func (f *Full) Damping() float64 { return max(1, f.lag*f.axes[len(f.axes)-1]/f.axes[0]-1) }

func (f *Full) Adapt(u *Update) {
	hasRoom := f.backlog.add(u)
	f.waited++
	isDue := f.waited >= f.Gap
	if isDue || !hasRoom {
		f.backlog.applyTo(&f.pending)
	}
	if !isDue {
		return
	}
	f.waited, f.solvable, f.inverted = 0, false, false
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
	ok := kernel.Cholesky(&f.u, &f.pending)
	if !ok || !f.isMild() && !f.keepsLimit() {
		ok = f.limitShrinkage()
		ok = ok && kernel.Cholesky(&f.u, &f.pending)
	}
	if !ok {
		return // M is not finite: drop it
	}
	if f.upper {
		kernel.MulUppers(&f.spare, &f.u, &f.factor)
	} else {
		kernel.MulUpper(&f.spare, &f.u, &f.factor)
	}
	f.factor.Data, f.spare.Data = f.spare.Data, f.factor.Data
	// This path stands for a step A·p, which must stay what it was. The others are
	// judged only by the size of their entries, and do as well without.
	kernel.SolveLower(u.PC, &f.u)
}

// least is the share of its variance that every direction keeps in a fold. The limit
// keeps C positive definite whatever the negative weights do (Akimoto and Hansen 2020).
const least = 0.25

// isMild is a quick proof that M, whose Cholesky factor is in u, keeps to that limit.
// Each eigenvalue m adds m - 1 - ln m ≥ 0 to tr M - n - ln det M, so where the sum is
// less than the term of the limit, none is beyond it.
func (f *Full) isMild() bool {
	excess, root := 0.0, 1.0
	for at := 0; at < len(f.u.Data); at += f.u.Stride + 1 {
		excess += f.pending.Data[at] - 1
		root *= f.u.Data[at]
	}
	const lnLeast = -2 * math.Ln2
	return math.Abs(excess-2*math.Log(root)) < least-1-lnLeast
}

// keepsLimit is the exact test, for M - least·I has a Cholesky factor just then. It leaves u alone.
func (f *Full) keepsLimit() bool {
	addToDiagonal(&f.pending, -least)
	ok := kernel.Cholesky(&f.spare, &f.pending)
	addToDiagonal(&f.pending, least)
	return ok
}

// limitShrinkage pulls M, which is beyond the limit, towards I until it keeps to it.
func (f *Full) limitShrinkage() (ok bool) {
	const pull, tries = 0.8, 50
	for range tries {
		for i := range f.pending.Rows {
			row := f.pending.Row(i)
			kernel.Axpby(row, 0, row, pull)
		}
		addToDiagonal(&f.pending, 1-pull)
		if f.keepsLimit() {
			return true
		}
	}
	return false
}

func addToDiagonal(m *kernel.Matrix, x float64) {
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
		Factor: f.factor.RowViews(), Pending: pending, Backlog: f.backlog.state(), Waited: f.waited, Folds: f.folds,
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
	fits := f.factor.SetRows(s.Factor) && f.backlog.restore(&s.Backlog, f.rows)
	// A checkpoint of format 1 may have a dense factor, until its next decomposition.
	f.upper = !f.Classic && isUpper(&f.factor)
	// The update divides by the axes, the widths, and by the variances that the factor gives.
	kernel.Moments(f.vector, f.variance, f.ones, f.ones, &f.factor)
	for j, variance := range f.variance {
		fits = fits && num.IsPositive(variance) && num.IsPositive(f.axes[j]) && num.IsPositive(f.width[j])
	}
	return fits && num.IsFinite(f.lag)
}

func isUpper(m *kernel.Matrix) bool {
	for i := range m.Rows {
		if slices.ContainsFunc(m.Row(i)[:i], func(x float64) bool { return x != 0 }) {
			return false
		}
	}
	return true
}
