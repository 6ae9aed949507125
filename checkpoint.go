package cmaes

import (
	"encoding"
	"fmt"
	"slices"

	"github.com/cmaes/cmaes/internal/checkpoint"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
)

// A stateful source can be saved.
type stateful interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// MarshalBinary returns the optimizer's whole state, at any moment, a part-filled
// batch included. It leaves out functions, writers and the checkpoint's path. A
// source from [WithSource] is saved if it has MarshalBinary and UnmarshalBinary.
func (o *Optimizer) MarshalBinary() ([]byte, error) {
	if o.optimizer == nil {
		return nil, errZeroOptimizer
	}
	f, err := o.snapshot()
	if err != nil {
		return nil, err
	}
	return f.Encode()
}

func (o *optimizer) snapshot() (_ *checkpoint.File, err error) {
	s := o.strategy
	f := checkpoint.File{
		Settings: o.config.Settings, Seed: o.seed, ID: o.id, Course: o.course, Ledger: o.ledger.Snapshot(), Parts: o.states,
		Run: checkpoint.Run{Strategy: s.learned(), Records: o.monitor.Records, Scores: s.Scores, Sampled: o.sampled},
	}
	if o.sampled {
		f.Run.Z, f.Run.Norm2, f.Run.Labels = s.Z.RowViews(), s.Norm2, s.Labels
	}
	if o.sampled && s.model != settings.Diagonal {
		f.Run.Y = s.Y.RowViews()
	}
	if source, ok := o.rng.Source().(stateful); ok {
		f.Generator, err = source.MarshalBinary()
	}
	if err != nil {
		return nil, fmt.Errorf("cmaes: saving the source: %w", err)
	}
	return &f, nil
}

// UnmarshalBinary replaces the optimizer by a saved one, which goes on bit for
// bit as the original would have. It is [Restore] without options.
func (o *Optimizer) UnmarshalBinary(data []byte) error {
	restored, err := Restore(data)
	if err == nil {
		*o = *restored
	}
	return err
}

// Restore returns the optimizer saved by [Optimizer.MarshalBinary] or
// [WithCheckpoint]. The options attach again what is not data: an observer, a
// writer, a checkpoint file, a source. They may also change the budget, the time
// limits, the workers and the going on after errors; any other change is refused with [ErrMismatch]. If the
// checkpoint file holds the same search, and is no further behind, the search goes
// on from the file instead, and [Result.Resumed] says so.
func Restore(data []byte, options ...Option) (*Optimizer, error) {
	o, err := unmarshal(data, func(saved settings.Settings) (*config, error) { return configure(saved, options) })
	if err != nil {
		return nil, err
	}
	return o.attach(data)
}

// openCheckpoint returns the search to go on with, which is saved to path from now on.
func (o *optimizer) openCheckpoint(path string, origin []byte) (*optimizer, error) {
	saver, data, err := checkpoint.Open(path)
	if err != nil {
		return nil, err
	}
	if data != nil {
		o, err = o.further(data, origin)
	}
	if err != nil {
		return nil, fmt.Errorf("%w (in %s)", err, saver.Path())
	}
	s := &o.session
	s.saver = saver
	if s.resumed {
		saver.Adopt()
	}
	if s.finished {
		return o, nil
	}
	// A path that is in use or cannot be written must fail now, not after hours. A file
	// that is up to date stays as it is, so that a look at it disturbs no other process.
	if err := saver.Hold(); err != nil {
		return nil, err
	}
	defer saver.Release()
	return o, o.save()
}

// further returns the further of two states of one search, so that no evaluation is lost:
// that in a checkpoint file's data, and o, which is new or comes from origin.
func (o *optimizer) further(data, origin []byte) (*optimizer, error) {
	same := func(settings.Settings) (*config, error) { return o.config, nil }
	filed, err := unmarshal(data, same)
	switch {
	case err != nil:
		return nil, err
	case origin != nil && filed.seed != o.seed:
		return nil, errOtherSeed(filed.seed, o.seed)
	case filed.ledger.Evaluations < o.ledger.Evaluations:
		return unmarshal(origin, same) // again, for the caller's source now has the file's state
	}
	filed.session.resumed, filed.session.finished = true, filed.done()
	return filed, nil
}

// unmarshal builds an optimizer from data. reconfigure turns the saved settings
// into the configuration to go on with.
func unmarshal(data []byte, reconfigure func(saved settings.Settings) (*config, error)) (*optimizer, error) {
	f, err := checkpoint.Decode(data)
	if err != nil {
		return nil, err
	}
	c, err := reconfigure(f.Settings)
	if err != nil {
		return nil, err
	}
	if err := c.Match(&f.Settings); err != nil {
		return nil, err
	}
	if c.Front && !c.Open {
		return nil, fault.New(ErrMismatch, "it is a search by package pareto")
	}
	if c.seed != nil && *c.seed != f.Seed {
		return nil, errOtherSeed(f.Seed, *c.seed)
	}
	o := assemble(c, f)
	sound := o.restoreRun(&f.Run)
	sound = sound && o.replay(f.Journal())
	if !sound {
		return nil, fault.New(ErrDamaged, "its state does not fit its settings")
	}
	if err := o.restoreSource(f.Generator); err != nil {
		return nil, err
	}
	o.keepToBudget()
	return o, nil
}

func errOtherSeed(saved, wanted uint64) error {
	return fault.New(ErrMismatch, "it has the seed %d, not %d", saved, wanted)
}

// restoreRun reports whether the whole state is sound. A checksum catches accidents only;
// this makes sure that whatever passes it cannot make the optimizer panic.
func (o *optimizer) restoreRun(r *checkpoint.Run) (sound bool) {
	if !r.Fits(&o.config.Settings, o.space.Dimension(), o.ledger.State) {
		return false
	}
	s, sound := restoreStrategy(&r.Strategy, r.Lambda(), o.space, &o.config.Settings)
	if !sound {
		return false
	}
	o.install(s, r.Records)
	s.Reset(&s.Parameters)
	s.Scores, o.sampled = r.Scores, r.Sampled
	if r.Sampled {
		copy(s.Norm2, r.Norm2)
		sound = len(r.Labels) == len(s.Labels) && !slices.ContainsFunc(r.Labels, func(labels []int) bool { return !o.space.AreLabels(labels) })
		copy(s.Labels, r.Labels)
		sound = sound && s.Z.SetRows(r.Z)
		sound = sound && (s.model == settings.Diagonal || s.Y.SetRows(r.Y))
	}
	sound = sound && o.ledger.Resume(s.lambda)
	isOwned := o.ledger.IsComplete() || o.ledger.Round.Source == "" || o.source(o.ledger.Round.Source) != nil
	if asker := o.states.Flight.Round.Source; asker != "" {
		isOwned = isOwned && o.source(asker) != nil
	}
	isOwned = isOwned && o.states.Flight.IsBooked(o.ledger.Round.Requests)
	return sound && isOwned && !slices.ContainsFunc(o.parts, func(p part.Part) bool { return !p.IsSound(&o.view) })
}

// replay tells the values of a journal again, and reports whether they were waited for.
func (o *optimizer) replay(journal []checkpoint.Value) (sound bool) {
	for _, v := range journal {
		q := o.ledger.Find(v.ID)
		if q == nil || o.states.Flight.Unit != nil && !v.Out || len(v.Reading.Values) != v.Reading.Counts.Total() {
			return false
		}
		if v.Out {
			q.Out = true
			continue
		}
		if err := o.ledger.Admit(v.Reading); err != nil {
			return false
		}
		o.ledger.Record(q, v.Value)
		q.Erred = v.Erred
		o.ledger.Failed += num.Count(v.Erred)
		if o.config.IsConstrained() {
			o.ledger.RecordReading(q, v.Reading)
		}
		o.hear(q, &v.Reading)
		if o.ledger.Waiting() == 0 {
			o.closeRound()
		}
	}
	return true
}

func (o *optimizer) restoreSource(state []byte) error {
	source, ok := o.rng.Source().(stateful)
	switch {
	case ok != (len(state) > 0):
		return fault.New(ErrMismatch, "the source is not of the kind that was saved")
	case ok:
		if err := source.UnmarshalBinary(state); err != nil {
			return fault.New(ErrMismatch, "the source does not take the saved state: %v", err)
		}
	}
	return nil
}
