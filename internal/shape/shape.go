// Package shape holds the forms of the covariance matrix: full, low rank, limited
// memory, and none. Each is a linear map A that gives the samples their correlations.
package shape

import (
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// A Shape is the map y = A·z.
type Shape interface {
	// Color sets each row of y to A times that row of z.
	Color(y, z *kernel.Matrix)
	// Whiten is the inverse of Color, for one vector.
	Whiten(z, y []float64)
	// WhitenAll is that for each row.
	WhitenAll(z, y *kernel.Matrix)
	// Adapt learns from one ranked generation.
	Adapt(u *Update)
	// Widths returns the roots of the diagonal of A·Aᵀ.
	Widths() []float64
	// Spectrum estimates the lengths of A's axes, ascending.
	Spectrum() []float64
	// Damping is the factor by which the shape needs the diagonal to learn more slowly.
	Damping() float64
	// State returns what has been learned. It shares the shape's memory.
	State() State
	// Restore takes over a state, and reports whether it fits.
	Restore(s State) bool
}

// An Update is what one generation teaches a shape. In whitened coordinates the
// new covariance is Decay·I + Σ V[i]·Z[i]·Z[i]ᵀ.
type Update struct {
	Z      kernel.Matrix  // the samples, and below them the path p_c and the step of the mean
	Y      *kernel.Matrix // the samples, colored
	V      []float64
	Decay  float64
	Growth []float64 // the factors by which D has just changed, if it learns

	// A shape that changes A re-expresses the paths, which are whitened. It
	// may move any part of its scale into the diagonal D.
	PSigma, PC, PD, D []float64
}

// A Solver replaces the symmetric matrix c by its eigenvectors, one in each row, and
// sets roots to the roots of the eigenvalues, ascending, within MaxCondition.
type Solver func(roots []float64, c *kernel.Matrix) (ok bool)

// MaxCondition is the largest ratio of eigenvalues that double precision
// resolves with a digit or two to spare.
const MaxCondition = 1e14

// A State holds the state of whichever shape is in use.
type State struct {
	Full          FullState
	Axes          AxesState
	LowRank       LowRankState
	LimitedMemory LimitedMemoryState
}

// Identity returns the shape that leaves everything to the diagonal.
func Identity(n int) Shape { return identity(num.Ones(n)) }

type identity []float64

func (identity) Color(y, z *kernel.Matrix)     { copy(y.Data, z.Data) }
func (identity) Whiten(z, y []float64)         { copy(z, y) }
func (identity) WhitenAll(z, y *kernel.Matrix) { copy(z.Data, y.Data) }
func (identity) Adapt(*Update)                 {}
func (i identity) Widths() []float64           { return i }
func (i identity) Spectrum() []float64         { return i }
func (identity) Damping() float64              { return 1 }
func (identity) State() State                  { return State{} }
func (identity) Restore(State) bool            { return true }
