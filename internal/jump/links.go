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
	// passes is the number of turns for each variable after which hunts grow rarer. They never
	// end, since a weak link seldom shows.
	passes = 6
)

// Links finds for each variable one other that it interacts with. A variable interacts with
// others if they can change which of two of its values is the better. Once they have, bisection
// finds one that did.
type Links struct {
	Partner []int // of each variable; itself while none is known
	Hunts   []Hunt
	Turns   uint // that the variables have had, one after another, to begin a hunt

	Sole, Shared int // the links that explained a change by themselves, and those that did not
}

// A Hunt looks for a partner of variable K, by comparing two of its values in several contexts:
// points that give the other variables.
type Hunt struct {
	K        int
	Values   [2]float64
	From, To []float64 // the first two contexts

	// Once the values are known to compare differently in those two, Order is how they do in From.
	// It holds with the variables below Low taken from To, but not with those below High.
	Order     int
	Low, High int
}

func (h *Hunt) isNew() bool { return h.High == 0 }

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
func (l *Links) isLoose() bool { return l.Shared <= l.Sole }

// survey returns the points of the next step of each hunt.
func (j *jumper) survey(rng *random.Generator) (points [][]float64) {
	n := len(j.variables)
	for range mostHunts - len(j.Hunts) {
		if rng.Uniform()*float64(j.Turns) > float64(passes*n) {
			continue
		}
		if k := int(j.Turns % uint(n)); j.Partner[k] == k && n > 1 {
			j.Hunts = append(j.Hunts, j.newHunt(k, rng))
		}
		j.Turns++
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

func (l *Links) surveySize() (points int) {
	for _, h := range l.Hunts {
		points += h.size()
	}
	return points
}

// newHunt mostly draws values and contexts from the whole reach, which shows links that act
// far from the base. A stride from the base is all but a tie, which a weak link can tip.
func (j *jumper) newHunt(k int, rng *random.Generator) Hunt {
	index, to := j.variables[k].Index, j.scattered(rng)
	if rng.Uniform() < 0.2 {
		from := j.apply(Move{K: k, L: k}, rng)
		return Hunt{K: k, Values: [2]float64{from[index], j.Base[index]}, From: from, To: to}
	}
	from := j.scattered(rng)
	return Hunt{K: k, Values: [2]float64{from[index], to[index]}, From: from, To: to}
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
	switch {
	case h.isNew():
		return [][]float64{h.From, h.To}
	case h.High > h.Low+1:
		return [][]float64{crossed(h.From, h.To, j.variables[:(h.Low+h.High)/2])}
	}
	// Is the order restored when the partner alone goes back?
	return [][]float64{crossed(h.To, h.From, j.variables[h.Low:h.High])}
}

// crossed returns x with some variables taken from y.
func crossed(x, y []float64, taken []variable) []float64 {
	x = slices.Clone(x)
	for _, v := range taken {
		x[v.Index] = y[v.Index]
	}
	return x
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
	switch middle := (h.Low + h.High) / 2; {
	case h.isNew():
		h.Order, h.High = order, len(l.Partner)
		return num.AllFinite(costs) && order != cmp.Compare(costs[2], costs[3])
	case middle == h.Low:
		l.Partner[h.K], l.Partner[middle] = middle, h.K
		l.Sole += num.Count(order == h.Order)
		l.Shared += num.Count(order != h.Order)
		return false
	case order == h.Order:
		h.Low = middle
	default:
		h.High = middle
	}
	return l.Partner[h.K] == h.K // or another hunt has found it
}

// fits reports whether restored links are those of n free variables, in points of a size.
func (l *Links) fits(n, size int) bool {
	isUnsound := func(h Hunt) bool {
		return !num.AreBelow(n, h.K, h.Low) || !num.AreBelow(n+1, h.High, h.High-h.Low) || !num.HaveLength(size, h.From, h.To)
	}
	return len(l.Partner) == n && num.AreBelow(n, l.Partner...) && !slices.ContainsFunc(l.Hunts, isUnsound)
}
