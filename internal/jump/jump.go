// Package jump searches by moving one or two variables of the best point at a
// time, over lengths from the whole range down to a tiny part of it.
//
// The idea of mostly tiny and a few huge changes comes from the power-law CMA-ES
// of A. Dik (mql5.com/en/articles/18227). Here the tiny ones are zero, so that
// each value tells whether one move is good. That allows three things: moves that
// succeed in one round are merged, each variable learns the length of its short
// moves, and variables that interact are found and moved together.
//
// Costs are only ever compared, so an increasing transformation of them changes nothing.
//
// The constants are empirical, from bench/stand, the BBOB functions, and sums, products,
// maxima and chains of rugged terms.
package jump

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/random"
)

// A Move changes variable K, and L if that differs.
type Move struct {
	K, L int
	Long bool // to anywhere in reach, and not by a stride
}

// Moving is the state of the moves.
type Moving struct {
	Base     []float64 // the point that the moves start from
	BaseCost float64   // its cost, or if it is merged, that of the best move in it
	Merged   bool      // Base has not been evaluated
	Moves    []Move    // of the present round

	Lucky  []int // the variables whose moves have just succeeded
	Queue  []int // those whose turn has not yet come in this sweep
	Sweeps int
	Gaits  []Gait // by variable
	Links
}

// A Gait is how a variable moves next.
type Gait struct {
	Phase  float64 // where in its reach a long move lands
	Stride float64 // a short move, as a signed share of the reach
}

// A stride begins at firstStride, and does so again when it leaves its limits.
const leastStride, firstStride, mostStride = 1e-3, 0.1, 0.5

// adapt follows a move that was better than the base, or worse, or neither.
func (g *Gait) adapt(long, better, worse bool) {
	switch {
	case long && better:
		g.Stride = math.Copysign(firstStride, g.Stride)
	case better:
		g.Stride *= 1.5
	case worse && !long:
		g.Stride *= -0.6
	}
	if length := math.Abs(g.Stride); length < leastStride || length > mostStride {
		g.Stride = math.Copysign(firstStride, g.Stride)
	}
}

// A jumper proposes rounds of moves, and learns from their costs.
type jumper struct {
	*Moving
	variables []variable
}

// propose returns a round of size moves, and of some other points. best is the best point known.
func (j *jumper) propose(best []float64, bestCost float64, size int, rng *random.Generator) (points [][]float64) {
	if bestCost < j.BaseCost {
		copy(j.Base, best)
		j.BaseCost, j.Merged = bestCost, false
	}
	if j.Merged {
		points = append(points, slices.Clone(j.Base))
	}
	j.Moves = j.Moves[:0]
	for range size {
		m := j.draw(rng)
		j.Moves, points = append(j.Moves, m), append(points, j.apply(m, rng))
	}
	if j.Sweeps > surveyAfter {
		points = append(points, j.survey(rng)...)
	}
	return points
}

// draw returns the next move. A success is followed up by a stride. Otherwise long moves
// grow more frequent once the first sweeps have taken the easy gains.
func (j *jumper) draw(rng *random.Generator) Move {
	if len(j.Lucky) > 0 {
		k := j.Lucky[0]
		j.Lucky = j.Lucky[1:]
		return Move{K: k, L: k}
	}
	k, long := j.nextVariable(rng), 0.6
	if j.Sweeps > surveyAfter {
		long = 0.8
	}
	m := Move{K: k, L: k, Long: rng.Uniform() < long}
	if m.Long && rng.Uniform() < 0.85 {
		m.L = j.Partner[k]
	}
	return m
}

// A win is a move that has beaten the base, and how far it took its variable K.
type win struct {
	Move
	distance float64
}

// learn takes the costs of the round's points. A failure costs +Inf.
func (j *jumper) learn(points [][]float64, costs []float64) (wins []win) {
	if len(points) != num.Count(j.Merged)+len(j.Moves)+j.surveySize() {
		return nil // not the round that was proposed, in an altered or older checkpoint
	}
	if j.Merged {
		j.BaseCost, points, costs = costs[0], points[1:], costs[1:]
	}
	j.Merged = false
	j.narrow(costs[len(j.Moves):])
	if math.IsInf(j.BaseCost, 0) {
		return nil
	}
	for i, m := range j.Moves {
		better, worse := costs[i] < j.BaseCost, costs[i] > j.BaseCost
		for _, k := range m.variables() {
			j.Gaits[k].adapt(m.Long, better, worse)
		}
		if better {
			index := j.variables[m.K].Index
			wins = append(wins, win{m, math.Abs(points[i][index] - j.Base[index])})
		}
	}
	j.merge(points, costs[:len(j.Moves)])
	return wins
}

func (m Move) variables() []int {
	if m.K == m.L {
		return []int{m.K}
	}
	return []int{min(m.K, m.L), max(m.K, m.L)}
}

// merge applies to the base all moves that did no harm, best first, except those
// that would meet. Moves that change nothing let the base wander over a plateau.
func (j *jumper) merge(points [][]float64, costs []float64) {
	from, taken, applied := j.BaseCost, map[int]bool{}, 0
	j.Lucky = nil
	for _, i := range num.Ranked(costs) {
		m := j.Moves[i]
		if costs[i] > from {
			break
		}
		if taken[m.K] || taken[m.L] {
			continue
		}
		for _, k := range m.variables() {
			index := j.variables[k].Index
			j.Base[index], taken[k], taken[j.Partner[k]] = points[i][index], true, true
			if costs[i] < from {
				j.Lucky = append(j.Lucky, k)
			}
		}
		applied++
		j.BaseCost = min(j.BaseCost, costs[i])
	}
	j.Merged = applied > 1
}

// nextVariable goes through the variables in a new order in each sweep.
func (j *jumper) nextVariable(rng *random.Generator) int {
	if len(j.Queue) == 0 {
		for k := range j.variables {
			j.Queue = append(j.Queue, k)
			if j.Sweeps == 0 {
				j.Gaits[k] = Gait{Phase: rng.Uniform(), Stride: math.Copysign(firstStride, rng.Uniform()-0.5)}
			}
		}
		j.Sweeps++
	}
	i, last := rng.Below(len(j.Queue)), len(j.Queue)-1
	k := j.Queue[i]
	j.Queue[i], j.Queue = j.Queue[last], j.Queue[:last]
	return k
}

// phaseSteps spread the phases of one variable, or of two, evenly: they are the inverse of
// the golden ratio, and inverse powers of the plastic number.
var phaseSteps = [...][2]float64{{0.6180339887498949}, {0.7548776662466927, 0.5698402909980532}}

// apply returns the base after a move.
func (j *jumper) apply(m Move, rng *random.Generator) []float64 {
	x, moved := slices.Clone(j.Base), m.variables()
	for i, k := range moved {
		v, g := &j.variables[k], &j.Gaits[k]
		if m.Long {
			_, g.Phase = math.Modf(g.Phase + phaseSteps[len(moved)-1][i])
			x[v.Index] = v.across(x[v.Index], g.Phase)
		} else {
			x[v.Index] = v.land(x[v.Index], v.moved(x[v.Index], (0.5+rng.Uniform())*g.Stride*v.Reach))
		}
	}
	return x
}
