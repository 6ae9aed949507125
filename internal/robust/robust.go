// Package robust has statistics that outliers and failed evaluations do not disturb.
package robust

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/num"
)

// Finite returns a copy of the finite values.
func Finite(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !num.IsFinite(v) })
}

// Sorted returns the finite values, ascending.
func Sorted(values []float64) []float64 {
	finite := Finite(values)
	Sort(finite)
	return finite
}

// Sort sorts finite values. For a population's worth it counts, which has no branch to mispredict.
func Sort(values []float64) {
	const few = 32
	if len(values) > few {
		slices.Sort(values)
		return
	}
	var order [few]int
	var given [few]float64
	count := copy(given[:], values)
	num.Rank(order[:count], given[:count])
	for place, i := range order[:count] {
		values[place] = given[i]
	}
}

// Trimmed returns sorted values without any that are a million times as large as all
// below them, as the numbers are with which people mark a failure.
func Trimmed(sorted []float64) []float64 {
	for i := 1; i < len(sorted); i++ {
		if size := max(-sorted[0], sorted[i-1]); size > 0 && sorted[i]/1e6 > size {
			return sorted[:i]
		}
	}
	return sorted
}

// Spread returns the distance between the quartiles of sorted values, or zero if
// there are none.
func Spread(sorted []float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	quarter := len(sorted) / 4
	return sorted[len(sorted)-1-quarter] - sorted[quarter]
}

// Descent returns by how many standard errors a series falls: the Mann-Kendall
// statistic, with its sign turned.
func Descent(series []float64) float64 {
	sum, size := 0, float64(len(series))
	for i, earlier := range series {
		for _, later := range series[i+1:] {
			if later < earlier {
				sum++
			} else if later > earlier {
				sum--
			}
		}
	}
	return float64(sum) / math.Sqrt(max(1, size*(size-1)*(2*size+5)/18))
}
