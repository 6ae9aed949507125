package num

import (
	"cmp"
	"math"
	"slices"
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
	if len(costs) > 64 {
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(costs[a], costs[b]), a-b) })
		return
	}
	// Counting is quadratic, but has no branch to mispredict.
	for i, c := range costs {
		place := 0
		for _, earlier := range costs[:i] {
			place += Count(earlier <= c)
		}
		for _, later := range costs[i+1:] {
			place += Count(later < c)
		}
		order[place] = i
	}
}

// Ranked is like Rank, with a new slice.
func Ranked(costs []float64) []int {
	order := make([]int, len(costs))
	Rank(order, costs)
	return order
}
