package cmaes

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cmaes/cmaes/internal/checkpoint"
	"github.com/cmaes/cmaes/internal/inject"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/restart"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
)

// An Optimizer is a search that the caller drives: [Optimizer.Ask] for points,
// evaluate them anywhere, and [Optimizer.Tell] their values, until
// [Optimizer.Done]. It is not safe for concurrent use. The zero value serves only
// to call [Optimizer.UnmarshalBinary] on.
type Optimizer struct{ *optimizer }

// The state lies behind a pointer because its pieces point at each other, and
// UnmarshalBinary must replace them all at once.
type optimizer struct {
	config   *config
	settings settings.Settings // those of config, and any noise that has been found
	seed     uint64
	id       [2]uint64 // drawn by the first call of BatchID
	rng      *random.Generator
	ledger   *ledger.Ledger
	course   part.Course

	schedule schedule
	cursor   int // where in the batch Next looks first

	// The present run.
	space    *space.Space
	strategy *strategy
	monitor  stop.Monitor
	sampled  bool  // a generation is waiting for its costs
	rows     []int // scratch

	// The parts, what they remember, and what they see.
	seams
	queue  inject.Queue
	states checkpoint.Parts
	view   part.View
	latest part.Answer    // scratch
	heard  ledger.Reading // scratch

	session session
}

// New returns an optimizer that starts at x0. sigma0 is the initial standard
// deviation of the search: about a quarter of the distance within which the
// optimum is expected.
func New(x0 []float64, sigma0 float64, options ...Option) (*Optimizer, error) {
	c, err := configure(settings.Default(x0, sigma0), options)
	if err != nil {
		return nil, err
	}
	if err := c.CheckPopulation(); err != nil {
		return nil, err
	}
	c.X0 = slices.Clone(x0)
	seed := rand.Uint64()
	if c.seed != nil {
		seed = *c.seed
	}
	o := assemble(c, &checkpoint.File{Seed: seed})
	from, err := restart.First(&c.Settings, o.space)
	if err != nil {
		return nil, err
	}
	o.launch(from, c.ModelFor(o.space.Dimension()))
	for _, x := range slices.Concat(c.InitialPoints, restart.Repeats(&c.Settings)) {
		o.queue.Add(&o.view, x)
	}
	return o.attach(nil)
}

// assemble builds an optimizer that lacks only its run, from a state that may be zero.
func assemble(c *config, state *checkpoint.File) *optimizer {
	sp := space.New(&c.Variables)
	o := &optimizer{config: c, space: sp, seed: state.Seed, id: state.ID, rng: random.Seeded(state.Seed), course: state.Course, states: state.Parts}
	if c.OwnSource {
		o.seed, o.rng = 0, random.From(c.source)
	}
	books := state.Ledger
	samples := func(dst []float64, stride, from, to int) { o.strategy.Points(dst, stride, from, to, o.space) }
	o.ledger = ledger.New(&books, sp, c.Sign(), c.Budget.Or(math.MaxInt), samples)
	o.view = part.View{Home: sp, Space: sp, Records: &o.monitor.Records, Limits: &o.monitor.Limits, Totals: &o.ledger.Totals, Course: &o.course}
	o.queue.State = &o.states.Queue
	o.wire()
	return o
}

// launch begins a run.
func (o *optimizer) launch(from part.Start, model settings.Model) {
	o.install(newStrategy(from, model, &o.config.Settings), stop.NewRecords(from.Start))
	o.course.Began, o.course.FirstID = o.ledger.Evaluations, o.ledger.NextID
	for _, p := range o.parts {
		o.follow(p.Begin(&o.view))
	}
}

// install makes a strategy, with the records of its monitor, the present run.
func (o *optimizer) install(s *strategy, records stop.Records) {
	o.space, o.view.Space = s.space, s.space
	o.ledger.SetSpace(s.space)
	o.strategy, o.monitor = s, stop.NewMonitor(records, s.lambda, o.space, &o.settings)
	o.view.Distribution, o.view.Population = &s.Distribution, &s.Population
	o.rows = make([]int, 0, s.lambda)
}

// follow carries out a part's advice.
func (o *optimizer) follow(a *part.Advice) {
	if a != nil {
		o.apply(a)
	}
}

func (o *optimizer) apply(a *part.Advice) {
	if a.Noisy {
		o.turnNoisy()
	}
	if a.Archive > 0 {
		o.ledger.Archive.Capacity = max(o.ledger.Archive.Capacity, a.Archive)
	}
	if a.Population > 0 && a.Population != o.strategy.lambda {
		o.install(o.strategy.resized(a.Population, &o.config.Settings), o.monitor.Records)
	}
	s := o.strategy
	if a.Rescale > 0 {
		s.Sigma *= a.Rescale
	}
	stretched := s.move(a.Moves)
	if stretched || a.Rescale > 0 {
		s.limitDeviations()
	}
	if a.Labels != nil {
		o.states.Category.RestAt(s.space, a.Labels)
		o.relabel(a.Labels)
	}
	if a.Likeliest != nil {
		o.relabel(a.Likeliest)
	}
	if a.Inject != nil {
		o.queue.Add(&o.view, a.Inject)
	}
	for row, values := range a.Expected {
		s.Outcomes[row].Expect(values)
	}
	copy(s.ExtraCosts, a.ExtraCosts)
	if a.Weights != nil {
		s.advised = a.Weights
	}
	if a.Shift != nil {
		o.monitor.Shift(*a.Shift)
	}
	if a.Settle != nil {
		o.monitor.Settle(*a.Settle)
	}
	if a.Rival != nil {
		o.monitor.Rival = *a.Rival
	}
	if a.Reopen {
		o.monitor.Reopen(s.Generation)
	}
	if a.End != stop.Running {
		o.monitor.Reason = a.End
	}
	if a.Show != nil {
		o.course.Generations++
		o.course.Shows++
		o.watch(a.Show)
	}
}

// relabel gives the mean other labels.
func (o *optimizer) relabel(labels []int) {
	o.space = o.space.Relabelled(labels)
	o.strategy.space, o.view.Space = o.space, o.space
}
