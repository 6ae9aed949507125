package num

import (
	"cmp"
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/kernel"
)

// Cost turns one of the caller's values into a number to minimize. A failed
// evaluation costs +Inf, so costs are never NaN.
func Cost(sign, value float64) float64 {
	if math.IsNaN(value) {
		return math.Inf(1)
	}
	return sign * value
}

// Rank fills order with the indices of costs, lowest cost first. Ties keep
// their order.
func Rank(order []int, costs []float64) {
	const few = 256
	if len(costs) > few {
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(costs[a], costs[b]), a-b) })
		return
	}
	// Counting is quadratic, but has no branch to mispredict.
	var places, ties [few]uint8
	kernel.CountBelow(order, costs)
	for i, below := range order {
		places[uint8(i)] = uint8(below) + ties[uint8(below)]
		ties[uint8(below)]++
	}
	for i, place := range places[:len(order)] {
		order[place] = i
	}
}

// Ranked is like Rank, with a new slice.
func Ranked(costs []float64) []int {
	order := make([]int, len(costs))
	Rank(order, costs)
	return order
}
