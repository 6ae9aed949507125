// Package settings holds what the caller's options say, as far as that is data: it is
// checked once, never changed, and saved in checkpoints.
package settings

import (
	"bytes"
	"encoding/gob"
	"math"
	"reflect"
	"time"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/space"
)

// Optional is a number that may have been left out. A slice that was is nil.
type Optional[T ~int | ~int64 | ~float64] struct {
	Value T
	Set   bool
}

// Some returns a value that is set.
func Some[T ~int | ~int64 | ~float64](value T) Optional[T] { return Optional[T]{value, true} }

// Or returns the value, or fallback if it is not set.
func (o Optional[T]) Or(fallback T) T {
	if o.Set {
		return o.Value
	}
	return fallback
}

// A Model is a form of the covariance matrix.
type Model int

// The models, numbered as in package cmaes.
const (
	Full Model = iota + 1
	Diagonal
	LowRank
	LimitedMemory
)

// A Rule says how a search restarts.
type Rule int

// The rules, numbered as in package cmaes.
const (
	IPOP Rule = iota + 1
	BIPOP
)

// Settings are the options of a search. The fields with a name make it the search that
// it is; the others may change when it is resumed.
type Settings struct {
	Key string `name:"its key"`
	space.Variables
	Maximize  bool              `name:"maximizing or minimizing"`
	Target    Optional[float64] `name:"the target"`
	TolValue  float64           `name:"the value tolerance"`
	TolStep   float64           `name:"the step tolerance"`
	OwnSource bool              `name:"the use of WithSource"`

	Restarts      Optional[Rule] `name:"the restart rule"`
	RestartPoints [][]float64    `name:"the restart points"`
	InitialPoints [][]float64    `name:"the initial points"`
	Covariance    [][]float64    `name:"the initial covariance"`
	WarmPoints    [][]float64    `name:"the warm start's points"`
	WarmValues    []float64      `name:"the warm start's values"`
	WarmRepeats   int            `name:"the use of history.WarmStart"` // of its best points, to evaluate again

	Inequalities    int       `name:"the number of WithConstraints options"`
	Tolerances      []float64 `name:"the WithEqualities options or their tolerances"`
	ToldConstraints bool      `name:"the use of WithToldConstraints"`
	Noise           bool      `name:"the use of WithNoise"`
	CommonSeeds     bool      `name:"the use of WithCommonSeeds"`
	Surrogate       bool      `name:"the use of WithSurrogate"`
	LongJumps       bool      `name:"the use of WithLongJumps"`
	Async           bool      `name:"the use of WithAsync"`
	Fit             bool      `name:"being a fit by package fit"`
	Front           bool      `name:"being a search by package pareto"`
	Maximized       []int     `name:"the maximized objectives"`
	Tuning

	Budget        Optional[int]
	TimeLimit     Optional[time.Duration]
	CallTimeLimit Optional[time.Duration]
	Tolerant      bool // of the objective's errors
	Workers       int
	MostOut       int // the trials that Next hands out under Async
}

// Tuning overrides the parameters that would be derived from n.
type Tuning struct {
	Classic bool              `name:"the use of WithClassic"`
	Model   Optional[Model]   `name:"the covariance model"`
	Lambda  Optional[int]     `name:"the population"`
	Mu      Optional[int]     `name:"the parents"`
	Weights []float64         `name:"the weights"`
	C1      Optional[float64] `name:"c1"`
	CMu     Optional[float64] `name:"cMu"`
	CC      Optional[float64] `name:"cc"`
	CSigma  Optional[float64] `name:"cSigma"`
	DSigma  Optional[float64] `name:"the damping"`

	crowd int // the population that would keep all workers of use, which Check finds
}

// Default returns the settings of a search without options. Only a loop that takes all trials
// that it can get comes as far as its MostOut.
func Default(x0 []float64, sigma0 float64) Settings {
	return Settings{Variables: space.Variables{X0: x0, Sigma0: sigma0}, TolValue: 1e-12, TolStep: 1e-11, Workers: 1, MostOut: 1000}
}

// Sign is the factor that turns the caller's values into costs, which are minimized.
func (s *Settings) Sign() float64 {
	if s.Maximize {
		return -1
	}
	return 1
}

// MeetsTarget reports whether there is a target, and a cost is as good.
func (s *Settings) MeetsTarget(cost float64) bool {
	return s.Target.Set && cost <= s.Sign()*s.Target.Value
}

// IsConstrained reports whether evaluations come with constraint values.
func (s *Settings) IsConstrained() bool {
	return s.Inequalities > 0 || len(s.Tolerances) > 0 || s.ToldConstraints
}

// IsLimited reports whether a budget or a time limit will end the search.
func (s *Settings) IsLimited() bool { return s.Budget.Set || s.TimeLimit.Set }

// DefaultPopulation returns the usual λ for n variables (Hansen 2016, table 1).
func DefaultPopulation(n int) int { return 4 + int(3*math.Log(float64(n))) }

// Population returns the first run's λ for n free variables.
func (t *Tuning) Population(n int) int { return t.Lambda.Or(max(DefaultPopulation(n), t.crowd)) }

// PopulationFor returns the least λ that suits so many points being out at once, or zero if the
// caller has had a say. A sample is then two generations late; from four on the update suffers.
func (s *Settings) PopulationFor(out int) int {
	if s.Lambda.Set || s.Mu.Set || s.Weights != nil {
		return 0
	}
	return min(out/2, s.LargestPopulation())
}

// LargestPopulation returns the limit of λ. Only a problem that needs the memory for its
// variables may take the most; in a large population it is more likely a slip.
func (s *Settings) LargestPopulation() int {
	const modest = 256
	most := MaxPopulationEntries / len(s.X0)
	return min(MaxPopulation, max(most/4, min(most, modest)))
}

// defaultFullVariables is the largest n at which Full is the default.
const defaultFullVariables = 1000

// ModelFor returns the model for n free variables.
func (s *Settings) ModelFor(n int) Model {
	if n <= defaultFullVariables || s.Classic || s.Covariance != nil {
		return s.Model.Or(Full)
	}
	return s.Model.Or(LowRank)
}

// Match checks that s describes the search that was saved.
func (s *Settings) Match(saved *Settings) error {
	if len(s.X0) != len(saved.X0) {
		return fault.New(fault.ErrMismatch, "it has %d variables, not %d", len(saved.X0), len(s.X0))
	}
	// Encodings are compared, for in them NaN equals NaN, and an empty slice a nil one.
	encoded := func(of *Settings, field reflect.StructField) []byte {
		var b bytes.Buffer
		_ = gob.NewEncoder(&b).EncodeValue(reflect.ValueOf(of).Elem().FieldByIndex(field.Index)) // plain data cannot fail
		return b.Bytes()
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Settings]()) {
		if name := field.Tag.Get("name"); name != "" && !bytes.Equal(encoded(s, field), encoded(saved, field)) {
			return fault.New(fault.ErrMismatch, "it differs in %s", name)
		}
	}
	return nil
}

// Negligible returns a gain that is not worth an evaluation, at a cost that lies a descent below
// the first. It is well within TolValue, since a model's estimate of what is left may be low.
func (s *Settings) Negligible(cost, descent float64) float64 {
	size := math.Abs(cost)
	return max(4*num.Epsilon*size, 0.03*s.TolValue*min(size, descent), s.TolValue*s.TolValue*descent)
}

// Own returns s. It lets other packages reach the settings within what an option writes to.
func (s *Settings) Own() *Settings { return s }

// Of returns what options say, unchecked. It is generic because what they write to has no name
// outside package cmaes.
func Of[Option ~func(*Config), Config any, Pointer interface {
	*Config
	Own() *Settings
}](options []Option) *Settings {
	c := new(Config)
	for _, option := range options {
		if option != nil { // cmaes.New refuses it
			option(c)
		}
	}
	return Pointer(c).Own()
}
