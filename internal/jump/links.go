package jump

import (
	"cmp"
	"slices"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/random"
)

const (
	// surveyAfter is the number of sweeps for which variables move alone. Until then
	// single moves pay better than knowing the links would.
	surveyAfter = 8
	// mostHunts is the number of hunts that a round serves.
	mostHunts = 4
)

// Links finds for each variable one other that it interacts with. A variable interacts with
// others if they can change which of two of its values is the better. Once they have, bisection
// finds one that did.
type Links struct {
	Partner []int // of each variable, the latest found; itself while none is known
	Hunts   []Hunt
	Turns   uint // that the variables have had, one after another, to begin a hunt
	Found   int  // hunts that have ended with a partner

	Further, Alone int // hunts that have shown a variable to have a second link, and that have not
}

// A Hunt looks for a partner of variable K, by comparing two of its values in several contexts:
// points that give the other variables.
type Hunt struct {
	K        int
	Known    int // its partner so far, which is the same in all contexts
	Values   [2]float64
	From, To []float64 // the first two contexts

	// Once the values are known to compare differently in those two, Order is how they do in From.
	// It holds with the variables below Low taken from To, but not with those below High.
	Order     int
	Low, High int
}

func (h *Hunt) isNew() bool { return h.High == 0 }

func (h *Hunt) middle() int { return (h.Low + h.High) / 2 }

// size returns the number of points in its next step.
func (h *Hunt) size() int { return 2 + 2*num.Count(h.isNew()) }

func newLinks(n int) Links {
	l := Links{Partner: make([]int, n)}
	for k := range l.Partner {
		l.Partner[k] = k
	}
	return l
}

// isLoose reports whether the variables seem to interact with few others. Where
// all do, as in a rotated problem, a jump from a local optimum has little hope.
func (l *Links) isLoose() bool { return 10*l.Further <= l.Alone }

// survey returns the points of the next step of each hunt.
func (j *jumper) survey(rng *random.Generator) (points [][]float64) {
	for range mostHunts - len(j.Hunts) {
		k, ok := j.nextSubject(rng)
		if ok {
			j.Hunts = append(j.Hunts, j.newHunt(k, rng))
		}
	}
	for _, h := range j.Hunts {
		for _, context := range j.contexts(&h) {
			for _, value := range h.Values {
				x := slices.Clone(context)
				x[j.variables[h.K].Index] = value
				points = append(points, x)
			}
		}
	}
	return points
}

// nextSubject returns a variable to hunt for, if it is time. Hunts grow rare as they fail,
// but never end, since a weak link seldom shows.
func (l *Links) nextSubject(rng *random.Generator) (k int, ok bool) {
	n := len(l.Partner)
	allowed := 3*n/2 + 8*min(l.Found, n)
	if rng.Uniform()*float64(l.Turns) > float64(allowed) {
		return 0, false
	}
	k = int(l.Turns % uint(n))
	l.Turns++
	return k, l.Partner[k] == k || rng.Uniform()*float64(l.Alone) < float64(1+l.Further)
}

func (l *Links) surveySize() (points int) {
	for _, h := range l.Hunts {
		points += h.size()
	}
	return points
}

// newHunt mostly draws values and contexts from the whole reach, which shows links that act
// far from the base. A stride from the base is all but a tie, which a weak link can tip.
func (j *jumper) newHunt(k int, rng *random.Generator) Hunt {
	h := Hunt{K: k, Known: j.Partner[k], To: j.scattered(rng)}
	own, known := j.variables[k].Index, j.variables[h.Known].Index
	if rng.Uniform() < 0.2 {
		h.From = j.apply(Move{K: k, L: k}, rng)
		h.Values = [2]float64{h.From[own], j.Base[own]}
	} else {
		h.From = j.scattered(rng)
		h.Values = [2]float64{h.From[own], h.To[own]}
	}
	h.To[known] = h.From[known]
	return h
}

// scattered returns a point anywhere in reach of the base.
func (j *jumper) scattered(rng *random.Generator) []float64 {
	x := slices.Clone(j.Base)
	for _, v := range j.variables {
		x[v.Index] = v.across(x[v.Index], rng.Uniform())
	}
	return x
}

// contexts returns those of a hunt's next step.
func (j *jumper) contexts(h *Hunt) [][]float64 {
	if h.isNew() {
		return [][]float64{h.From, h.To}
	}
	x := slices.Clone(h.From)
	for _, v := range j.variables[:h.middle()] {
		x[v.Index] = h.To[v.Index]
	}
	return [][]float64{x}
}

// narrow takes the costs of a survey.
func (l *Links) narrow(costs []float64) {
	open := l.Hunts[:0]
	for _, h := range l.Hunts {
		size := h.size()
		goesOn := l.step(&h, costs[:size])
		if goesOn {
			open = append(open, h)
		}
		costs = costs[size:]
	}
	l.Hunts = open
}

// step takes the costs of one hunt.
func (l *Links) step(h *Hunt, costs []float64) (goesOn bool) {
	order := cmp.Compare(costs[0], costs[1])
	switch {
	case h.isNew():
		linked := num.AllFinite(costs) && order != cmp.Compare(costs[2], costs[3])
		if h.Known != h.K {
			l.Further += num.Count(linked)
			l.Alone += num.Count(!linked)
		}
		if !linked {
			return false
		}
		h.Order, h.High = order, len(l.Partner)
	case order == h.Order:
		h.Low = h.middle()
	default:
		h.High = h.middle()
	}
	if h.High > h.Low+1 {
		return l.Partner[h.K] == h.Known // unless another hunt has found one
	}
	l.Partner[h.K], l.Partner[h.Low] = h.Low, h.K
	l.Found++
	return false
}

// fits reports whether restored links are those of n free variables, in points of a size.
func (l *Links) fits(n, size int) bool {
	isUnsound := func(h Hunt) bool {
		return !num.AreBelow(n, h.K, h.Known, h.Low) || !num.AreBelow(n+1, h.High, h.High-h.Low) || !num.HaveLength(size, h.From, h.To)
	}
	return len(l.Partner) == n && num.AreBelow(n, l.Partner...) && !slices.ContainsFunc(l.Hunts, isUnsound)
}
