package v1

import (
	"math"
	"time"
)

// Go makes the calls in a composite literal from left to right. So the order of the
// lines in this file is the layout, and none may move.

// Read decodes what lies between a checkpoint's 12-byte header and its 4-byte
// checksum. The result shares no memory with body, and takes at most a few times as
// much. Read checks only what it needs to find its way: the state may be inconsistent.
func Read(body []byte) (*File, error) {
	r := &reader{data: body}
	f := &File{Config: r.config()}
	c := &f.Config
	if !r.check(c.fitsX0(), "the bounds, steps or integers do not fit x0") {
		return nil, r.err
	}
	f.Free, f.Discrete = c.countVariables()
	f.Model = c.modelFor(f.Free)
	r.check(f.Model >= full && f.Model <= limitedMemory, "the covariance model is unknown")

	f.Seed = r.word()
	f.Generator = r.blob()
	f.ID = [2]uint64{r.word(), r.word()}
	f.Evaluations = r.count()
	f.Generations = r.count()
	f.Best = r.best(len(c.X0))
	f.Schedule = r.schedule()
	f.Injected = r.vectors()
	// If every variable is fixed there is one idle coordinate.
	f.Search = r.search(c, f.Model, max(1, f.Free))
	if c.mayJump() && f.Free > 0 {
		f.Jumps = r.jumps(len(c.X0), f.Free)
	}
	if c.Noisy {
		f.Noise = r.noise()
	}
	if c.isConstrained() {
		f.Constraints = r.constraints()
	}
	f.Round = r.round()
	if !r.check(len(r.data) == 0, "there is data after the end") {
		return nil, r.err
	}
	return f, nil
}

func (r *reader) config() Config {
	return Config{
		Key:             r.blob(),
		X0:              r.vector(),
		Sigma0:          r.float(),
		Lower:           optional(r, r.vector),
		Upper:           optional(r, r.vector),
		Scales:          optional(r, r.vector),
		Integers:        r.counts(),
		Steps:           optional(r, r.vector),
		Maximize:        r.flag(),
		Target:          optional(r, r.float),
		TolValue:        r.float(),
		TolStep:         r.float(),
		OwnSource:       r.flag(),
		Restarts:        optional(r, r.count),
		RestartPoints:   r.vectors(),
		InitialPoints:   r.vectors(),
		Covariance:      optional(r, r.vectors),
		WarmPoints:      optional(r, r.vectors),
		WarmValues:      r.vector(),
		HasInequalities: r.flag(),
		HasEqualities:   r.flag(),
		Tolerance:       r.float(),
		ToldConstraints: r.flag(),
		Noisy:           r.flag(),
		Classic:         r.flag(),
		Surrogate:       r.flag(),
		LongJumps:       r.flag(),
		Model:           optional(r, r.count),
		Lambda:          optional(r, r.count),
		Mu:              optional(r, r.count),
		Weights:         optional(r, r.vector),
		C1:              optional(r, r.float),
		CMu:             optional(r, r.float),
		CC:              optional(r, r.float),
		CSigma:          optional(r, r.float),
		DSigma:          optional(r, r.float),
		Budget:          optional(r, r.count),
		TimeLimit:       optional(r, func() time.Duration { return time.Duration(r.word()) }),
		Workers:         r.count(),
	}
}

func (r *reader) best(variables int) Best {
	return Best{X: r.floats(variables), Cost: r.float(), Reach: r.float(), Explored: r.flag()}
}

func (r *reader) schedule() Schedule {
	return Schedule{
		Restarts:   r.count(),
		Large:      r.count(),
		SpentLarge: r.count(),
		SpentSmall: r.count(),
		Began:      r.count(),
		Small:      r.flag(),
		End:        r.vector(),
		BestStop:   r.count(),
	}
}

func (r *reader) search(c *Config, model, n int) Search {
	s := Search{
		From:      Start{Lambda: r.count(), Generations: r.count(), Sigma: r.float(), Mean: r.vector()},
		Stop:      r.count(),
		Blind:     r.count(),
		Unchecked: r.count(),
		Suspects:  r.counts(),
		Monitor:   r.monitor(),
		Strategy:  r.strategy(n),
	}
	switch model {
	case full:
		s.Full = r.full(n)
	case lowRank:
		s.Stretch = r.stretch(n)
		s.LowRank = &LowRank{Waited: r.count(), Rank: r.count()}
	case limitedMemory:
		s.Stretch = r.stretch(n)
		s.LimitedMemory = r.limitedMemory(n)
	}
	lambda := s.From.Lambda
	s.Sampled = r.flag()
	s.Given = r.vectors()
	s.Costs = r.floats(lambda)
	s.Norm2 = r.floats(lambda)
	s.Z = r.matrix(lambda, n)
	if model != diagonal {
		s.Y = r.matrix(lambda, n)
	}
	switch {
	case c.Surrogate:
		s.Screen = r.screen(lambda)
	case c.isConstrained():
		s.Lagrangian = r.lagrangian()
	}
	return s
}

func (r *reader) monitor() Monitor {
	var m Monitor
	m.Rival = r.float()
	m.First = r.float()
	m.Best = r.float()
	m.Median = r.float()
	m.RecordRate = r.float()
	m.LastGap = r.float()
	m.Settled.Low = r.float()
	m.Settled.High = r.float()
	m.LastRecord = r.count()
	m.LastBest = r.count()
	m.Flats = r.count()
	m.Settled.Generations = r.count()
	return m
}

func (r *reader) strategy(n int) Strategy {
	var s Strategy
	s.Generation = r.count()
	s.Sigma = r.float()
	s.PSigma.Variance = r.float()
	s.PC.Variance = r.float()
	s.PD.Variance = r.float()
	s.Narrowest = r.float()
	s.Widest = r.float()
	s.Mean = r.floats(n)
	s.Unit = r.floats(n)
	s.D = r.floats(n)
	s.Step = r.floats(n)
	s.PSigma.P = r.floats(n)
	s.PC.P = r.floats(n)
	s.PD.P = r.floats(n)
	return s
}

func (r *reader) full(n int) *Full {
	return &Full{
		Waited:  r.count(),
		Folds:   r.count(),
		Volume:  r.float(),
		Lag:     r.float(),
		Axes:    r.floats(n),
		Width:   r.floats(n),
		Factor:  r.matrix(n, n),
		Pending: r.triangle(n),
	}
}

func (r *reader) stretch(n int) *Stretch {
	axes := r.count()
	return &Stretch{Excess: r.floats(axes), Width: r.floats(n), U: r.matrix(axes, n)}
}

func (r *reader) limitedMemory(n int) *LimitedMemory {
	m := &LimitedMemory{Generation: r.count(), Stored: r.counts()}
	m.Paths = r.matrix(len(m.Stored), n)
	return m
}

func (r *reader) screen(lambda int) *Screen {
	return &Screen{
		Evaluated: repeat(r, lambda, 1, r.flag),
		Modelled:  r.flag(),
		Agreement: r.float(),
		Model:     Surrogate{Points: r.vectors(), Costs: r.vector(), Roughness: r.float(), Smoothing: r.flag()},
	}
}

func (r *reader) lagrangian() *Lagrangian {
	return &Lagrangian{
		Terms:   list(r, 6, r.term),
		Centre:  r.vector(),
		Unit:    r.float(),
		Level:   r.float(),
		Unseen:  r.count(),
		Claimed: r.count(),
	}
}

func (r *reader) term() Term {
	return Term{Unit: r.float(), Gamma: r.float(), Omega: r.float(), Margin: r.float(), Spread: r.float(), Met: r.flag()}
}

func (r *reader) jumps(variables, free int) *Jumps {
	return &Jumps{
		Odds:       r.float(),
		Owed:       r.float(),
		Best:       r.float(),
		Rate:       r.float(),
		Idle:       r.count(),
		Barren:     r.count(),
		Ahead:      r.flag(),
		Base:       r.floats(variables),
		Phase:      r.floats(free),
		Gain:       r.floats(moveKinds),
		Tries:      r.floats(moveKinds),
		BaseCost:   r.float(),
		Merged:     r.flag(),
		Sweeps:     r.count(),
		Surveyed:   r.count(),
		Tests:      r.count(),
		Apart:      r.count(),
		Queue:      r.counts(),
		Moves:      list(r, 3, r.move),
		Partner:    repeat(r, free, 1, r.count),
		Candidates: Span{From: r.count(), To: r.count()},
		Tested:     Span{From: r.count(), To: r.count()},
	}
}

func (r *reader) move() Move {
	return Move{Kind: r.count(), K: r.count(), L: r.count()}
}

func (r *reader) noise() *Noise {
	return &Noise{
		Least:         r.count(),
		Change:        r.count(),
		Loudness:      r.float(),
		Success:       r.float(),
		Ties:          r.float(),
		Blindness:     r.float(),
		Reach:         r.float(),
		Weight:        r.float(),
		Levels:        r.vector(),
		Average:       r.vector(),
		Latest:        r.estimate(),
		Champion:      r.estimate(),
		Assessed:      r.count(),
		ChampionLeads: r.flag(),
		Hopeful:       r.flag(),
		Closing:       r.flag(),
		Final:         r.flag(),
	}
}

func (r *reader) estimate() Estimate {
	return Estimate{X: r.vector(), Thorough: r.flag(), Mean: r.float(), StdErr: r.float(), Median: r.float()}
}

func (r *reader) constraints() *Constraints {
	return &Constraints{
		// Unlike an option, the counts are written even when they are not set.
		Counts:    Optional[[3]int]{Set: r.flag(), Value: [3]int{r.count(), r.count(), r.count()}},
		Nearest:   r.vector(),
		Units:     r.vector(),
		Value:     r.float(),
		Violation: r.float(),
	}
}

func (r *reader) round() Round {
	return Round{
		Purpose:  r.count(),
		Points:   r.vectors(),
		Requests: list(r, 4, r.request),
		Readings: list(r, 4, r.reading),
		Batch:    r.counts(),
	}
}

func (r *reader) request() Request {
	return Request{Row: r.between(-1, math.MaxInt), Value: r.float(), Told: r.flag(), Infeasible: r.flag()}
}

func (r *reader) reading() Reading {
	return Reading{Values: r.vector(), Told: r.count(), Equalities: r.count(), Failed: r.flag()}
}
