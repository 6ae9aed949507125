package checkpoint

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/cmaes/cmaes/internal/check"
	"github.com/cmaes/cmaes/internal/checkpoint/v1"
	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/constraint"
	"github.com/cmaes/cmaes/internal/inject"
	"github.com/cmaes/cmaes/internal/jump"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/noise"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/recovery"
	"github.com/cmaes/cmaes/internal/restart"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/shape"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
	"github.com/cmaes/cmaes/internal/surrogate"
)

// migrate puts the fields of a version 1 file in their present places. It only moves
// data, and calls nothing that a later release could tune.
func migrate(old *v1.File) (*File, error) {
	f := &File{
		Settings: migrateSettings(&old.Config), Seed: old.Seed, Generator: old.Generator, ID: old.ID,
		Course: part.Course{Generations: old.Generations, Restarts: old.Schedule.Restarts, Began: old.Schedule.Began},
		Run:    migrateRun(old), Parts: migrateParts(old),
	}
	if old.Free == 0 {
		// The one point there is ended the search by being evaluated.
		f.Parts.Queue.Points = nil
		if old.Generations > 0 {
			f.Run.Records.Reason, f.Parts.Noise.Estimation.Final = stop.StepTolerance, true
		}
	}
	var err error
	f.Ledger, err = migrateLedger(old)
	// No check for noise is overdue, or a finished search would begin again.
	f.Parts.Noise.Detection = noise.Detection{Latest: max(1, f.Ledger.Evaluations), Checked: settings.Some(f.Ledger.Best.Cost)}
	return f, err
}

func migrateSettings(c *v1.Config) settings.Settings {
	type number = settings.Optional[float64]
	type whole = settings.Optional[int]
	return settings.Settings{
		Key: string(c.Key),
		Variables: space.Variables{
			X0: c.X0, Sigma0: c.Sigma0, Lower: c.Lower.Value, Upper: c.Upper.Value,
			Scales: c.Scales.Value, Integers: c.Integers, Steps: c.Steps.Value,
		},
		Maximize: c.Maximize, Target: number(c.Target), TolValue: c.TolValue, TolStep: c.TolStep, OwnSource: c.OwnSource,
		Restarts:      settings.Optional[settings.Rule]{Value: settings.Rule(c.Restarts.Value), Set: c.Restarts.Set},
		RestartPoints: c.RestartPoints, InitialPoints: c.InitialPoints,
		Covariance: c.Covariance.Value, WarmPoints: c.WarmPoints.Value, WarmValues: c.WarmValues,
		Inequalities: num.Count(c.HasInequalities), Tolerances: slices.Repeat([]float64{c.Tolerance}, num.Count(c.HasEqualities)), ToldConstraints: c.ToldConstraints,
		Noise: c.Noisy, Surrogate: c.Surrogate, LongJumps: c.LongJumps,
		Tuning: settings.Tuning{
			Classic: c.Classic, Model: settings.Optional[settings.Model]{Value: settings.Model(c.Model.Value), Set: c.Model.Set},
			Lambda: whole(c.Lambda), Mu: whole(c.Mu), Weights: c.Weights.Value,
			C1: number(c.C1), CMu: number(c.CMu), CC: number(c.CC), CSigma: number(c.CSigma), DSigma: number(c.DSigma),
		},
		Budget: whole(c.Budget), TimeLimit: settings.Optional[time.Duration](c.TimeLimit), Workers: c.Workers,
	}
}

func migrateRun(old *v1.File) Run {
	s, m, d := &old.Search, &old.Search.Monitor, &old.Search.Strategy
	r := Run{
		Strategy: Strategy{
			Model: settings.Model(old.Model), Shape: migrateShape(s),
			Distribution: cma.Parameters{
				Mean: d.Mean, Unit: d.Unit, Sigma: d.Sigma, D: d.D, Generation: d.Generation,
				Step: d.Step, Narrowest: d.Narrowest, Widest: d.Widest,
			},
			PSigma: cma.Path(d.PSigma), PC: cma.Path(d.PC), PD: cma.Path(d.PD),
		},
		Records: stop.Records{
			Reason: stop.Reason(s.Stop),
			Start:  stop.Start{Origin: s.From.Mean, Generations: s.From.Generations, Rival: m.Rival, Earlier: stop.Reason(old.Schedule.BestStop)},
			First:  m.First, Best: m.Best, Median: m.Median, LastBest: m.LastBest, LastRecord: m.LastRecord,
			RecordRate: m.RecordRate, LastGap: m.LastGap, Flats: m.Flats, Failures: s.Blind, Settled: stop.Band(m.Settled),
		},
		Scores:  cma.Scores{Given: s.Given, Costs: s.Costs, Outcomes: make([]cma.Outcome, len(s.Costs))},
		Sampled: s.Sampled, Z: s.Z, Y: s.Y, Norm2: s.Norm2,
	}
	if s.Screen != nil {
		for row, evaluated := range s.Screen.Evaluated {
			r.Scores.Outcomes[row] = cma.Outcome{Evaluated: evaluated, Cost: s.Costs[row]}
		}
	}
	return r
}

func migrateShape(s *v1.Search) (state shape.State) {
	if f := s.Full; f != nil {
		state.Full = shape.FullState{Factor: f.Factor, Waited: f.Waited, Folds: f.Folds, Axes: f.Axes, Widths: f.Width, Volume: f.Volume, Lag: f.Lag}
		for i, row := range f.Pending {
			state.Full.Pending = append(state.Full.Pending, row[i:])
		}
	}
	if a := s.Stretch; a != nil {
		state.Axes = shape.AxesState{U: a.U, Excess: a.Excess, Widths: a.Width}
	}
	if r := s.LowRank; r != nil {
		state.LowRank = shape.LowRankState{Rank: r.Rank, Waited: r.Waited}
	}
	if m := s.LimitedMemory; m != nil {
		state.LimitedMemory = shape.LimitedMemoryState{Paths: m.Paths, Stored: m.Stored, Generation: m.Generation}
	}
	return state
}

func migrateLedger(old *v1.File) (l ledger.State, err error) {
	l.Evaluations, l.Best = old.Evaluations, ledger.Best{X: old.Best.X, Cost: old.Best.Cost, Reach: old.Best.Reach, Explored: old.Best.Explored}
	if c := old.Constraints; c != nil {
		counts := c.Counts.Value
		l.Counts = ledger.Counts{Known: c.Counts.Set, Told: counts[0], Inequalities: counts[1], Equalities: counts[2]}
		l.Nearest = ledger.Nearest{X: c.Nearest, Value: c.Value, Violation: c.Violation, Units: c.Units}
	}
	if s := old.Search.Screen; s != nil {
		if len(s.Model.Points) != len(s.Model.Costs) {
			return l, errors.New("the surrogate's points and costs differ in number")
		}
		l.Archive.Capacity = 500 // the most that version 1 kept
		for i, g := range s.Model.Points {
			l.Archive.Samples = append(l.Archive.Samples, ledger.Entry{ID: i, G: g, Cost: s.Model.Costs[i]})
		}
	}
	l.NextID = max(old.Evaluations, len(l.Archive.Samples))
	l.Round, err = migrateRound(old, l.NextID)
	l.NextID += len(l.Round.Requests)
	return l, err
}

func migrateRound(old *v1.File, firstID int) (ledger.Round, error) {
	const ranking, jumping, assessing = 0, 2, 4
	sources := []string{"", "probes", "jumps", "neighbours", "noise estimate"}
	from := &old.Round
	if from.Purpose < 0 || from.Purpose >= len(sources) || len(from.Points) > len(from.Requests) {
		return ledger.Round{}, errors.New("the pending points do not fit the search")
	}
	r := ledger.Round{Batch: from.Batch, Source: sources[from.Purpose], Reach: old.Search.Strategy.Widest, Partial: from.Purpose == assessing}
	switch {
	case from.Purpose == jumping:
		r.Reach = 0.1
	case from.Purpose == ranking && old.Free == 0:
		r.Source = "only point"
	}
	for i, q := range from.Requests {
		request := ledger.Request{ID: firstID + i, Row: q.Row, Told: q.Told, Infeasible: q.Infeasible, Value: q.Value}
		if i < len(from.Points) {
			request.X = from.Points[i]
		}
		if i < len(from.Readings) {
			request.Constraints = from.Readings[i].Values
		}
		r.Requests = append(r.Requests, request)
	}
	return r, nil
}

func migrateParts(old *v1.File) Parts {
	s, schedule := &old.Search, &old.Schedule
	p := Parts{
		Check: check.State{Unprobed: s.Suspects, Unchecked: s.Unchecked},
		Queue: inject.State{Points: old.Injected},
		Restart: restart.State{
			Large: schedule.Large, SpentLarge: schedule.SpentLarge, SpentSmall: schedule.SpentSmall,
			Small: schedule.Small, Began: schedule.Began, End: schedule.End,
		},
	}
	if s.Stop != 0 && len(s.Suspects) == 0 && s.Unchecked == 0 {
		p.Recovery.Phase = recovery.Closed // a search that had finished stays so
	}
	if m := s.Screen; m != nil {
		p.Surrogate = surrogate.State{
			Smoothness: surrogate.Smoothness{Roughness: m.Model.Roughness, Smoothing: m.Model.Smoothing},
			Agreement:  m.Agreement, Modelled: m.Modelled, Predicted: slices.Clone(s.Costs),
		}
	}
	if l := s.Lagrangian; l != nil {
		p.Constraint = constraint.State{Unit: l.Unit, Centre: l.Centre, Level: l.Level, Unseen: l.Unseen, Claimed: l.Claimed}
		p.SQP.Wait = math.MaxInt32 // the run goes on as it began, and a descent follows its end
		for _, t := range l.Terms {
			p.Constraint.Terms = append(p.Constraint.Terms, constraint.Term{
				Unit: t.Unit, Gamma: t.Gamma, Omega: t.Omega, Margin: t.Margin, Spread: t.Spread, Met: t.Met,
			})
		}
	}
	if old.Jumps != nil {
		p.Jump = migrateJumps(old.Jumps)
	}
	if old.Noise != nil {
		p.Noise = migrateNoise(old.Noise, old.Generations == 0)
	}
	return p
}

// migrateJumps keeps the jumps' share and their links. The moves start afresh, and a pending
// round counts only for its best point.
func migrateJumps(j *v1.Jumps) jump.State {
	m := jump.Moving{Base: j.Base, BaseCost: math.Inf(1), Gaits: make([]jump.Gait, len(j.Partner)), Links: jump.Links{Partner: j.Partner}}
	return jump.State{Moving: m, Odds: j.Odds, Owed: j.Owed, Best: j.Best, Idle: j.Idle, Barren: j.Barren, Ahead: j.Ahead}
}

func migrateNoise(n *v1.Noise, atStart bool) noise.State {
	estimate := func(e v1.Estimate) noise.Estimate {
		// Version 1 kept no count. These are the fewest values, and its margin for a target.
		count, sureness := 4, 0.0
		if e.Thorough {
			count, sureness = 30, 4
		}
		return noise.Estimate{
			X: e.X, Count: count, Mean: e.Mean, Median: e.Median, Deviation: e.StdErr * math.Sqrt(float64(count)),
			StdErr: e.StdErr, Sureness: sureness,
		}
	}
	task := noise.Assess
	if atStart {
		task = noise.Start
	} else if n.Closing && n.ChampionLeads {
		task = noise.Defend
	}
	return noise.State{
		Damping: noise.Damping{
			Least: n.Least, Loudness: n.Loudness, Success: n.Success, Ties: n.Ties, Blindness: n.Blindness, Reach: n.Reach,
			Levels: n.Levels, Change: noise.Change(n.Change), Average: n.Average, Weight: n.Weight,
		},
		Estimation: noise.Estimation{
			Latest: estimate(n.Latest), Champion: estimate(n.Champion), ChampionLeads: n.ChampionLeads,
			Assessed: n.Assessed, Hopeful: n.Hopeful, Task: task, Closing: n.Closing, Final: n.Final,
			Experience: noise.Experience{Started: !atStart || n.Latest.X != nil},
		},
	}
}
