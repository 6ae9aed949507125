package cmaes

import (
	"encoding"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/cmaes/cmaes/internal/checkpoint"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/progress"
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
	return o.marshal()
}

func (o *optimizer) marshal() (data []byte, err error) {
	s := o.strategy
	f := checkpoint.File{
		Settings: o.config.Settings, Seed: o.seed, ID: o.id, Course: o.course, Ledger: o.ledger.Snapshot(), Parts: o.states,
		Run: checkpoint.Run{Strategy: s.learned(), Records: o.monitor.Records, Scores: s.Scores, Sampled: o.sampled},
	}
	if o.sampled {
		f.Run.Z, f.Run.Norm2 = s.Z.RowViews(), s.Norm2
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
	return f.Encode()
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
// limit and the workers; any other change is refused with [ErrMismatch]. If the
// checkpoint file holds the same search, and is no further behind, the search goes
// on from the file instead, and [Result.Resumed] says so.
func Restore(data []byte, options ...Option) (*Optimizer, error) {
	o, err := unmarshal(data, func(saved settings.Settings) (*config, error) { return configure(saved, options) })
	if err != nil {
		return nil, err
	}
	return o.attach(data)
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
	if c.seed != nil && *c.seed != f.Seed {
		return nil, errOtherSeed(f.Seed, *c.seed)
	}
	o, err := assemble(c, f)
	if err != nil {
		return nil, fault.New(ErrDamaged, "%v", err)
	}
	sound := o.restoreRun(&f.Run)
	if !sound {
		return nil, fault.New(ErrDamaged, "its state does not fit its settings")
	}
	if err := o.restoreSource(f.Generator); err != nil {
		return nil, err
	}
	o.trimBatch()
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
	s, sound := restoreStrategy(&r.Strategy, r.Lambda(), o.space, &o.config.Tuning)
	if !sound {
		return false
	}
	o.install(s, r.Records)
	s.Reset(&s.Parameters)
	s.Scores, o.sampled = r.Scores, r.Sampled
	if r.Sampled {
		copy(s.Norm2, r.Norm2)
		sound = s.Z.SetRows(r.Z)
		sound = sound && (s.model == settings.Diagonal || s.Y.SetRows(r.Y))
	}
	sound = sound && o.ledger.Resume(s.lambda)
	isOwned := o.ledger.IsComplete() || o.ledger.Round.Source == "" || slices.ContainsFunc(o.sources, o.ownsRound)
	return sound && isOwned && !slices.ContainsFunc(o.parts, func(p part.Part) bool { return !p.IsSound(&o.view) })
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

// attach readies an optimizer for this process: a new one, or one restored from origin.
// The search in a checkpoint file takes its place, unless that is behind it.
func (o *optimizer) attach(origin []byte) (_ *Optimizer, err error) {
	c := o.config
	if c.checkpoint != nil {
		o, err = o.openCheckpoint(*c.checkpoint, origin)
	}
	if err != nil {
		return nil, err
	}
	s := &o.session
	s.begin(c)
	if c.progress != nil {
		s.progress = progress.New(*c.progress, progress.Columns{Restarts: c.Restarts.Set, Budget: c.Budget.Value}, o.ledger.Evaluations)
		if s.resumed {
			s.progress.Say("resumed from %s after %d evaluations", *c.checkpoint, o.ledger.Evaluations)
		}
	}
	return &Optimizer{o}, nil
}

func (o *optimizer) openCheckpoint(path string, origin []byte) (*optimizer, error) {
	saver, data, err := checkpoint.Open(path)
	if err != nil {
		return nil, err
	}
	if data != nil {
		o, err = o.resume(data, origin)
	}
	if err != nil {
		return nil, fmt.Errorf("%w (in %s)", err, saver.Path())
	}
	o.session.saver = saver
	if !o.session.finished {
		// A path that cannot be written must fail now, not after hours.
		err = saver.Save(o.marshal)
	}
	saver.StartClock()
	return o, err
}

// resume returns the further of two states of one search, so that no evaluation is lost:
// that in a checkpoint file's data, and o, which is new or comes from origin.
func (o *optimizer) resume(data, origin []byte) (*optimizer, error) {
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

func (o *optimizer) saveIfDue() {
	if s := o.session.saver; s != nil && s.IsDue() {
		o.save()
	}
}

// save halts the search if it fails: evaluations that cannot be kept should not
// be paid for.
func (o *optimizer) save() {
	s := &o.session
	err := s.saver.Save(o.marshal)
	if err != nil && s.halt != StopCheckpointError {
		s.halt, s.err = StopCheckpointError, errors.Join(s.err, err)
	}
}

// BatchID names the present point of this search, for a system that evaluates
// batches elsewhere and remembers their values. The name changes with every
// evaluation told. A search resumed from its checkpoint gives the same names again;
// no other search does, whatever its seed.
//
// The first call draws the search's identity and saves the checkpoint, if there
// is one. That is the only call that can fail.
func (o *Optimizer) BatchID() (string, error) {
	if o.optimizer == nil {
		return "", errZeroOptimizer
	}
	if o.id == [2]uint64{} {
		o.id = [2]uint64{rand.Uint64(), rand.Uint64()}
		if saver := o.session.saver; saver != nil {
			if err := saver.Save(o.marshal); err != nil {
				o.id = [2]uint64{}
				return "", err
			}
		}
	}
	return fmt.Sprintf("%016x%016x-%d", o.id[0], o.id[1], o.ledger.Evaluations), nil
}
