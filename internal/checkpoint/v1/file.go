// Package v1 reads checkpoints of format version 1.
//
// Such files must open for ever, so the package is frozen: it imports nothing of
// the library, and keeps its own copy of each rule that the layout depends on.
//
// A point has an entry for each of the caller's variables. Search coordinates leave
// out the fixed ones and have no bounds or grids; n is their number. A cost is a
// value in the sign that is minimized, or +Inf for a failure. Empty lists are nil.
package v1

import "time"

// A File is a saved optimizer.
type File struct {
	Config      Config
	Seed        uint64
	Generator   []byte    // the source's MarshalBinary; nil if it has none
	ID          [2]uint64 // zero until BatchID draws it
	Evaluations int
	Generations int
	Best        Best
	Schedule    Schedule
	Injected    [][]float64 // points waiting for a generation
	Search      Search
	Jumps       *Jumps       // under long jumps, or BIPOP unless classic or noisy; nil if Free is 0
	Noise       *Noise       // nil unless Config.Noisy
	Constraints *Constraints // nil without any
	Round       Round

	// These are not saved, but follow from Config.
	Model    int // the one in effect, numbered as Config.Model
	Free     int // variables that are not fixed; n is max(1, Free)
	Discrete int // free variables that have a grid
}

// Optional is a setting that may have been left out.
type Optional[T any] struct {
	Value T
	Set   bool
}

// Config is what the caller asked for.
type Config struct {
	Key                  []byte
	X0                   []float64
	Sigma0               float64
	Lower, Upper, Scales Optional[[]float64]
	Integers             []int
	Steps                Optional[[]float64]
	Maximize             bool
	Target               Optional[float64]
	TolValue, TolStep    float64
	OwnSource            bool

	Restarts                     Optional[int] // 1 IPOP, 2 BIPOP
	RestartPoints, InitialPoints [][]float64
	Covariance, WarmPoints       Optional[[][]float64]
	WarmValues                   []float64

	HasInequalities, HasEqualities bool
	Tolerance                      float64 // of the equalities
	ToldConstraints                bool

	Noisy, Classic, Surrogate, LongJumps bool

	Model                       Optional[int] // 1 Full, 2 Diagonal, 3 LowRank, 4 LimitedMemory
	Lambda, Mu                  Optional[int]
	Weights                     Optional[[]float64]
	C1, CMu, CC, CSigma, DSigma Optional[float64]

	Budget    Optional[int]
	TimeLimit Optional[time.Duration]
	Workers   int
}

// Best is the best point of all completed batches.
type Best struct {
	X        []float64
	Cost     float64 // +Inf while there is none
	Reach    float64 // the relative deviation of the distribution that found it
	Explored bool    // a run has ended since
}

// A Schedule remembers what the runs so far have been.
type Schedule struct {
	Restarts               int
	Large                  int // restarts with a growing population
	SpentLarge, SpentSmall int // evaluations, by kind of run
	Began                  int // the evaluations made before the present run
	Small                  bool
	End                    []float64 // where the latest run ended, in search coordinates
	BestStop               int       // how the run that found Best ended, numbered as Search.Stop
}

// A Search is the present run.
type Search struct {
	From Start

	// Stop is 0 running, 1 target, 2 value tolerance, 3 step tolerance, 4 budget,
	// 5 flat, 6 stagnation, 7 diverged, 8 unbounded or 9 no finite value.
	Stop      int
	Blind     int   // generations in a row without a finite cost
	Unchecked int   // discrete coordinates whose neighbours must be tried before Stop is believed
	Suspects  []int // coordinates to probe, likewise
	Monitor   Monitor
	Strategy  Strategy

	// The shape. Under Diagonal all four are nil.
	Full          *Full
	Stretch       *Stretch // under both LowRank and LimitedMemory
	LowRank       *LowRank
	LimitedMemory *LimitedMemory

	// The population, in From.Lambda rows.
	Sampled bool        // it is waiting for its costs; otherwise it is the previous one
	Given   [][]float64 // points that take the place of its first rows
	Costs   []float64
	Norm2   []float64   // |z|²
	Z, Y    [][]float64 // Y is nil under Diagonal, where it equals Z

	// The judge. At most one is present.
	Screen     *Screen     // under Config.Surrogate
	Lagrangian *Lagrangian // under constraints
}

// A Start is where a run began, in search coordinates.
type Start struct {
	Lambda      int // the present population, which noise may have changed
	Generations int // a limit on the run's length, or zero
	Sigma       float64
	Mean        []float64
}

// A Monitor holds the records by which a run is judged to be over.
type Monitor struct {
	Rival        float64 // the best cost of earlier runs, or +Inf
	First        float64 // the best cost of the first generation whose costs differed, or NaN
	Best, Median float64 // the lowest so far of a generation's best and median cost
	RecordRate   float64 // the share of recent generations that lowered Median
	LastGap      float64 // the latest nonzero gap between best and median
	LastRecord   int     // the generation that last lowered Best or Median
	LastBest     int     // the generation that last lowered Best
	Flats        int     // flat generations since then
	Settled      Band
}

// A Band holds the costs of consecutive generations.
type Band struct {
	Low, High   float64
	Generations int
}

// A Strategy samples Mean + Sigma·Unit∘D∘y, where y = A·z and the shape gives A.
type Strategy struct {
	Generation        int
	Sigma             float64 // relative to Config.Sigma0
	Narrowest, Widest float64 // the extremes of the deviations, relative to the initial ones
	Mean              []float64
	Unit              []float64 // the initial deviations; negative where the bounds mirrored a coordinate
	D                 []float64
	Step              []float64 // Sigma·Unit∘D
	PSigma, PC, PD    Path
}

// A Path is a fading sum of the steps of the mean, whitened.
type Path struct {
	P        []float64
	Variance float64 // of an entry of P under random selection
}

// Full is the shape with the covariance A·M·Aᵀ.
type Full struct {
	Waited  int         // generations since M was folded into A
	Folds   int         // folds since the last decomposition
	Volume  float64     // det A over the product of the widths, relative to the last decomposition
	Lag     float64     // by how much the axis ratio may have grown since then
	Axes    []float64   // of the last decomposition, ascending
	Width   []float64   // the roots of the diagonal of A·Aᵀ
	Factor  [][]float64 // Aᵀ
	Pending [][]float64 // the upper triangle of M, in n×n with zeros below the diagonal
}

// A Stretch is the shape with the covariance I + Σ Excess[a]·U[a]·U[a]ᵀ.
type Stretch struct {
	Excess []float64
	Width  []float64   // the roots of that diagonal
	U      [][]float64 // orthonormal axes, longest first
}

// LowRank is what VkD-CMA keeps beside its stretch.
type LowRank struct {
	Waited int // generations since Rank changed
	Rank   int
}

// LimitedMemory is what LM-CMA keeps beside its stretch.
type LimitedMemory struct {
	Generation int
	Stored     []int       // the generation of each path
	Paths      [][]float64 // copies of p_c, oldest first, each times the root of its weight
}

// A Screen ranks the population by a surrogate.
type Screen struct {
	Evaluated []bool // by row
	Modelled  bool   // the costs of the other rows are predictions
	Agreement float64
	Model     Surrogate
}

// A Surrogate holds the data of the model, without its fit.
type Surrogate struct {
	Points    [][]float64 // in search coordinates, oldest first
	Costs     []float64
	Roughness float64
	Smoothing bool // the next roughness to try is a lower one
}

// A Lagrangian ranks the population by its costs plus penalties.
type Lagrangian struct {
	Terms   []Term
	Centre  []float64 // the constraints at the mean
	Unit    float64   // of the penalties
	Level   float64   // the penalty of Centre
	Unseen  int       // generations since a sample was feasible
	Claimed int       // the generation in which the run first seemed to end outside, or zero
}

// A Term is the penalty for one constraint.
type Term struct {
	Unit, Gamma, Omega, Margin, Spread float64
	Met                                bool // the constraint has been violated
}

// Jumps is the state of the long jumps. It numbers the free variables only.
type Jumps struct {
	Odds, Owed, Best, Rate float64
	Idle, Barren           int
	Ahead                  bool // the best point comes from a jump

	Base        []float64 // the point that the moves start from
	Phase       []float64 // by free variable
	Gain, Tries []float64 // by kind of move
	BaseCost    float64
	Merged      bool // Base has not been evaluated

	Sweeps, Surveyed, Tests, Apart int

	Queue              []int
	Moves              []Move
	Partner            []int // by free variable; itself while none is known
	Candidates, Tested Span
}

// A Move changes variable K, and L if that differs.
type Move struct {
	Kind int // 0 to 4 are lengths for one variable, longest first; 5 to 9 those for two
	K, L int
}

// A Span is the variables From, ..., To-1.
type Span struct{ From, To int }

// Noise is the state behind WithNoise.
type Noise struct {
	Least  int // the population that the run began with
	Change int // that is due in the population: 0 stay, 1 double, 2 halve

	Loudness, Success, Ties, Blindness, Reach, Weight float64

	Levels           []float64 // the median costs of the latest generations
	Average          []float64 // of the means, in search coordinates
	Latest, Champion Estimate  // of the present run, and the best of earlier ones
	Assessed         int       // the evaluations made when Latest was renewed

	ChampionLeads, Hopeful, Closing, Final bool
}

// An Estimate is a point and what repeated evaluations say of its cost.
type Estimate struct {
	X                    []float64 // nil for none
	Thorough             bool
	Mean, StdErr, Median float64
}

// Constraints is what is known of them across runs.
type Constraints struct {
	Counts           Optional[[3]int] // of told values, inequalities and equalities
	Nearest          []float64        // the least violating point, while none is feasible
	Units            []float64        // the first excess seen of each constraint
	Value, Violation float64          // at Nearest
}

// A Round is the evaluations that are needed before the next step.
type Round struct {
	Purpose  int         // 0 ranking, 1 probing, 2 jumping, 3 checking, 4 assessing
	Points   [][]float64 // of the first requests, which are outside the population
	Requests []Request
	Readings []Reading // by request, once one is told under constraints
	Batch    []int     // the requests handed out
}

// A Request is one evaluation.
type Request struct {
	Row              int     // in the population, or -1 for outside
	Value            float64 // in the caller's sign
	Told, Infeasible bool
}

// A Reading holds the constraints at one point.
type Reading struct {
	Values           []float64 // those told, the inequalities, and two for each equality
	Told, Equalities int       // how many of Values are of these kinds
	Failed           bool      // the evaluation gave no values
}
