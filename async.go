package cmaes

import (
	"slices"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/flight"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/part"
)

// WithAsync waits for no batch: a free worker gets a point at once, and a value counts
// whenever it arrives. Use it where calls take long and differ in length. [WithWorkers] says
// how many points are out, and the population grows to suit them. The result depends on the
// order in which values arrive.
func WithAsync() Option {
	return func(c *config) { c.Async = true }
}

// IsAsync reports whether the search is under [WithAsync].
func (o *Optimizer) IsAsync() bool { return o.optimizer != nil && o.config.Async }

// stream is the schedule that makes a request whenever one is wanted.
type stream struct {
	*optimizer
	flight flight.Flight
}

func (s stream) fill() {
	for added := true; added && s.ledger.Missing() < s.config.Workers; {
		added = s.request(s.ledger.Missing() == 0) != nil
	}
}

func (s stream) next(taken func(*ledger.Request) bool) *ledger.Request {
	l, out := s.ledger, 0
	var spare *ledger.Request
	for i := range l.Round.Requests {
		switch q := &l.Round.Requests[i]; {
		case q.Told:
		case taken(q):
			out++
		case spare == nil:
			spare = q
		}
	}
	switch {
	case out >= l.Remaining() || s.isFull(out):
		return nil
	case spare != nil:
		return spare
	}
	return s.request(l.Missing() == 0)
}

// isFull reports whether so many trials out leave no worker free. Those that seem lost take none.
func (s stream) isFull(out int) bool {
	most := s.config.MostOut
	return out >= most && out-s.flight.Lost(&s.view, s.session.firstID) >= most
}

// request adds a request to the ledger and returns it, or nil if there is none to make now.
func (s stream) request(evenIfDone bool) *ledger.Request {
	l, f := s.ledger, s.flight
	for known := 0; s.mayDraw(known); known++ {
		left, done := l.Remaining()-l.Missing(), s.done()
		if left <= 0 || done && !evenIfDone {
			return nil
		}
		s.consult()
		s.feed()
		if len(f.Stock) == 0 {
			s.restock()
		}
		p := f.Take(left)
		if p == nil {
			return nil
		}
		q := s.send(p, done)
		if q != nil {
			return q
		}
	}
	return nil
}

// mayDraw reports whether to go on after so many draws of points that are known or out. Such
// points of a grid move the search on without a call, but must not run far ahead of the calls.
func (s stream) mayDraw(known int) bool {
	const generations = 20
	lambda, missing := s.strategy.lambda, s.ledger.Missing()
	return missing == 0 || known < generations*lambda && len(s.flight.Out) < generations*(lambda+missing)
}

// send makes the request for a point, or returns nil if it needs no call.
func (s stream) send(p *flight.Point, evenIfKnown bool) *ledger.Request {
	l, f := s.ledger, s.flight
	s.outdate()
	if twin := l.Twin(p.X); twin != nil {
		f.Send(p, twin.ID)
		return nil
	}
	l.Round.Source = flight.Name
	l.RequestPoints([][]float64{p.X})
	q := &l.Round.Requests[len(l.Round.Requests)-1]
	f.Send(p, q.ID)
	if s.config.CommonSeeds {
		s.seedRequest(q, p.Group(s.course.Generations))
	}
	if p.Role == flight.Asked && p.Place == 0 && f.Round.Check {
		l.AllowCheck(q)
	}
	if !evenIfKnown {
		l.Recall(q)
	}
	if !q.Told {
		return q
	}
	f.Land(q.ID, l.Outcome(q))
	l.Prune()
	s.catchUp()
	s.checkClock()
	return nil
}

// consult does what is due between generations: a new run, or a source's round.
func (s stream) consult() {
	f := s.flight
	if f.IsAsking() || f.Consulted && !s.isRunOver() {
		return
	}
	s.relaunch()
	s.view.Promised = s.ledger.Missing()
	source, proposal := s.proposal()
	if proposal != nil && proposal.Alone {
		return
	}
	if proposal != nil {
		f.Ask(source, proposal)
	}
	f.Consulted = true
}

// feed stocks a point of the first feeder that has one, unless others than samples wait.
func (s stream) feed() {
	f := s.flight
	s.view.Queued = len(s.queue.Points)
	for _, feeder := range s.feeders {
		if len(f.Stock) > 0 && f.Stock[0].Role != flight.Sample {
			return
		}
		x := feeder.Feed(&s.view, s.rng)
		if x != nil {
			f.Stock = slices.Insert(f.Stock, 0, flight.Point{Role: flight.Fed, X: x, Reach: part.FeedReach})
		}
	}
}

// restock draws a population, and stocks what the rankers select of it.
func (s stream) restock() {
	f, st := s.flight, s.strategy
	s.draw()
	if !f.Joined {
		s.join()
		f.Joined = true
	}
	for i, x := range st.Extra {
		f.Stock = append(f.Stock, flight.Point{Role: flight.Extra, X: x, Reach: st.Widest, Paired: i == len(st.Extra)-1})
	}
	rows := s.selectRows()
	slab := make([]float64, len(rows)*(len(s.space.X0)+2*st.n))
	take := func(n int) (x []float64) {
		x, slab = slab[:n:n], slab[n:]
		return x
	}
	f.MakeRoom(len(rows))
	for _, row := range rows {
		p := flight.Point{Role: flight.Given, X: take(len(s.space.X0)), Reach: st.Widest}
		st.Point(p.X, row, s.space)
		if row >= len(st.Given) {
			p.Role, p.G, p.Z = flight.Sample, take(st.n), take(st.n)
			copy(p.Z, st.Z.Row(row))
			st.Sample(p.G, row)
		}
		f.Stock = append(f.Stock, p)
	}
	st.Given = st.Given[:0]
}

func (s stream) step() (stepped bool) {
	l := s.ledger
	for i := range l.Round.Requests {
		if q := &l.Round.Requests[i]; q.Told {
			s.land(q)
		}
	}
	if l.Waiting() == 0 {
		l.CloseBatch()
	}
	l.Prune()
	s.outdate()
	s.catchUp() // only now, for an observer may save the search
	// Known points may end the search, which a caller with no trial out must learn now.
	if l.Remembers() && l.Missing() == 0 {
		s.request(false)
	}
	return true
}

// land books a request that has its value, unless that has been done.
func (s stream) land(q *ledger.Request) {
	l, f := s.ledger, s.flight
	p := f.Find(q.ID)
	if p == nil {
		return
	}
	booked := []ledger.Request{*q}
	if p.Role <= flight.Given {
		booked[0].Row = 0
	}
	l.Memorize(q)
	l.Compare(booked, p.Reach)
	l.Store(booked)
	f.Arrive(p, l.Outcome(q))
}

// catchUp takes the steps for which enough has landed.
func (s stream) catchUp() {
	f := s.flight
	for len(f.Fed) > 0 {
		p := f.Fed[0]
		f.Fed = f.Fed[1:]
		s.feedBack(p.X, p.Outcome)
	}
	r := f.Answer(&s.view)
	if r != nil {
		s.answerProposal(r.Source, r.Points, r.Outcomes)
	}
	// Those who examine the end of a run need it to hold still.
	for f.IsReady(s.strategy.lambda) && (!s.monitor.HasEnded() || f.Consulted && !f.IsAsking()) {
		s.learn(f.Generation(s.strategy.lambda))
	}
	f.Thin(s.strategy.lambda)
}

// feedBack gives the feeders the outcome of a point that one of them gave.
func (s stream) feedBack(x []float64, outcome cma.Outcome) {
	for _, feeder := range s.feeders {
		s.view.Outcomes = []cma.Outcome{outcome}
		s.follow(feeder.ReceiveFed(&s.view, x, outcome.FeasibleCost()))
	}
}

// learn makes a generation of points that have landed.
func (s stream) learn(points, extras []flight.Point) {
	st := s.strategy
	st.Reset(&st.Parameters)
	for _, p := range extras {
		st.Extra, st.ExtraOutcomes = append(st.Extra, p.X), append(st.ExtraOutcomes, p.Outcome)
	}
	st.ExtraCosts, st.RoundSize = feasibleCosts(st.ExtraOutcomes), len(points)
	st.drawn = make([][]float64, len(points))
	for row := range points {
		p := &points[row]
		st.drawn[row] = p.Z
		st.label(row, p.X)
		st.Outcomes[row], st.Costs[row] = p.Outcome, p.Outcome.Cost
		if p.Role == flight.Given {
			st.Given = append(st.Given, p.X)
		} else {
			st.locate(row, p.G)
		}
	}
	st.Shape.WhitenAll(&st.Z, &st.Y)
	s.rank()
	s.finishGeneration()
	st.drawn = nil
}

func (s stream) withdraw() {
	s.ledger.CloseBatch()
	s.ledger.Prune()
}
