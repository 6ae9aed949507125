package jump

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/random"
)

// surveyAfter is the number of sweeps for which variables move alone. Until then
// single moves pay better than knowing the links would.
const surveyAfter = 10

// Links finds for each variable one other that it interacts with, by bisection
// (Sun, Kirley and Halgamuge 2018, "A Recursive Decomposition Method for Large
// Scale Continuous Optimization"). A variable interacts with a set if moving both
// does not change the cost by the sum of what each does alone.
type Links struct {
	Partner []int // of each variable; itself while none is known

	Surveyed     int // variables whose search has ended, over all passes
	Candidates   Span
	Tested       Span
	Tests, Apart int // all tests, and those that found no interaction
}

// A Span is the variables From, ..., To-1.
type Span struct{ From, To int }

// testSize is the number of points in a test.
const testSize = 3

// passes is how often a variable without a partner is surveyed. A plateau can hide
// an interaction.
const passes = 3

func newLinks(n int) Links {
	l := Links{Partner: make([]int, n), Candidates: Span{0, n}}
	for k := range l.Partner {
		l.Partner[k] = k
	}
	return l
}

func (l *Links) subject() int { return l.Surveyed % len(l.Partner) }

// isLoose reports whether many variables have been found not to interact. Where
// all do, as in a rotated problem, a jump from a local optimum has little hope.
func (l *Links) isLoose() bool { return 4*l.Apart > l.Tests }

// partnerOf returns the variable to move along with k: mostly its partner, but now
// and then any other, since it may have more.
func (l *Links) partnerOf(k int, rng *random.Generator) int {
	if l.Partner[k] != k && rng.Uniform() < 0.9 {
		return l.Partner[k]
	}
	return rng.Below(len(l.Partner))
}

// survey returns the three points of the next test, if any is left: base with the
// subject moved, with half of its candidates moved, and with both.
func (l *Links) survey(base []float64, redraw func(x []float64, k int), rng *random.Generator) [][]float64 {
	if l.Surveyed >= passes*len(l.Partner) {
		return nil
	}
	l.Tested = l.Candidates
	switch middle := (l.Tested.From + l.Tested.To) / 2; {
	case middle == l.Tested.From:
	case rng.Uniform() < 0.5:
		l.Tested.To = middle
	default:
		l.Tested.From = middle
	}
	one, others := slices.Clone(base), slices.Clone(base)
	redraw(one, l.subject())
	for k := l.Tested.From; k < l.Tested.To; k++ {
		if k != l.subject() {
			redraw(others, k)
		}
	}
	both := slices.Clone(others)
	for i, x := range one {
		if x != base[i] {
			both[i] = x
		}
	}
	return [][]float64{one, others, both}
}

// narrow takes the costs of the test.
func (l *Links) narrow(base float64, costs []float64) {
	one, others, both := costs[0], costs[1], costs[2]
	rounding := 1e-11 * max(math.Abs(base), math.Abs(one), math.Abs(others))
	interact := math.Abs((both-others)-(one-base)) > rounding
	l.Tests++
	if !interact {
		l.Apart++
	}
	switch k := l.subject(); {
	case l.Tested == l.Candidates: // only one is left
		if interact {
			l.Partner[k], l.Partner[l.Tested.From] = l.Tested.From, k
		}
		l.advance()
	case interact:
		l.Candidates = l.Tested
	case l.Tested.From == l.Candidates.From:
		l.Candidates.From = l.Tested.To
	default:
		l.Candidates.To = l.Tested.From
	}
}

// advance turns to the next variable that has no partner.
func (l *Links) advance() {
	n := len(l.Partner)
	l.Candidates = Span{0, n}
	l.Surveyed++
	for l.Surveyed < passes*n && l.Partner[l.subject()] != l.subject() {
		l.Surveyed++
	}
}
