package front

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The effort of an estimate: enough to rank the contributions roughly as the
// exact ones do for up to five objectives, which a test checks.
const (
	rayCount      = 64
	neighborCount = 32
)

// contributions returns the volume that each normalized row alone covers up to [Reference], and
// the row that comes closest to dominating it. The best row of each objective has +Inf. The
// volumes are exact for two objectives, and estimates for more.
func contributions(rows [][]float64) (volumes []float64, closest []int) {
	volumes, closest = make([]float64, len(rows)), make([]int, len(rows))
	switch {
	case len(rows) < 2:
	case len(rows[0]) == 2:
		rectangles(rows, volumes, closest)
	default:
		estimates(rows, volumes, closest)
	}
	for _, i := range Extremes(rows) {
		volumes[i] = math.Inf(1)
	}
	return volumes, closest
}

// rectangles measures the inner steps of a staircase in two objectives.
func rectangles(rows [][]float64, volumes []float64, closest []int) {
	last := len(rows) - 1
	for i := 1; i < last; i++ {
		width, height := rows[i+1][0]-rows[i][0], rows[i-1][1]-rows[i][1]
		volumes[i], closest[i] = width*height, i+1
		if height < width {
			closest[i] = i - 1
		}
	}
	volumes[0], volumes[last] = math.Inf(1), math.Inf(1)
}

// estimates integrates in polar form: all that a point alone covers can be seen
// from it, so the volume follows from how far rays get before they meet what a
// neighbor covers. With directions uniform on the simplex, it is the mean of
// length^m / m!.
func estimates(rows [][]float64, volumes []float64, closest []int) {
	m := len(rows[0])
	rays := slownesses(m)
	weight := 1 / (rayCount * math.Gamma(float64(m+1)))
	for i, row := range rows {
		near := neighbors(rows, i)
		closest[i] = near[0].index
		for _, slowness := range rays {
			volumes[i] += weight * math.Pow(rayLength(row, slowness, rows, near), float64(m))
		}
	}
}

// A neighbor is a row, and by how much it misses dominating another.
type neighbor struct {
	index int
	gap   float64
}

// neighbors returns the rows that come closest to dominating row i, in order.
// It looks outward from i, since rows close in the order tighten the limit soonest.
func neighbors(rows [][]float64, i int) []neighbor {
	near := make([]neighbor, 0, neighborCount+1)
	limit := math.Inf(1)
	consider := func(k int) {
		if gap := shortfall(rows[k], rows[i]); gap < limit {
			near, limit = admit(near, neighbor{k, gap})
		}
	}
	for step := 1; step <= max(i, len(rows)-1-i); step++ {
		if step <= i {
			consider(i - step)
		}
		if k := i + step; k < len(rows) && rows[k][0]-rows[i][0] < limit {
			consider(k)
		}
	}
	return near
}

// admit adds n to the sorted neighbors, and returns the gap that the next must beat.
func admit(near []neighbor, n neighbor) (_ []neighbor, limit float64) {
	at := len(near)
	near = append(near, n)
	for ; at > 0 && near[at-1].gap > n.gap; at-- {
		near[at] = near[at-1]
	}
	near[at] = n
	if len(near) < neighborCount {
		return near, math.Inf(1)
	}
	return near[:neighborCount], near[neighborCount-1].gap
}

// shortfall returns the most by which g is worse than f. Numbers above zero are
// in the order of their bits, and comparing those takes no branch.
func shortfall(g, f []float64) float64 {
	var bits int64
	for j, v := range g {
		bits = max(bits, int64(math.Float64bits(v-f[j])))
	}
	return math.Float64frombits(uint64(bits))
}

// rayLength returns how far a ray from f gets before it is covered by a
// neighbor or passes the reference.
func rayLength(f, slowness []float64, rows [][]float64, near []neighbor) float64 {
	length := math.Inf(1)
	for j, v := range f {
		length = min(length, (Reference-v)*slowness[j])
	}
	for _, n := range near {
		if n.gap >= length {
			break // No slowness is below 1.
		}
		entry := 0.0
		for j, v := range f {
			entry = max(entry, (rows[n.index][j]-v)*slowness[j])
		}
		length = min(length, entry)
	}
	return length
}

// slownesses returns the reciprocals of directions that are spread evenly over
// the simplex. They come from an additive sequence whose steps are the powers
// of 1/φ, where φ^(m+1) = φ + 1: the golden ratio's kin in m dimensions.
func slownesses(m int) [][]float64 {
	phi := 2.0
	for range 40 {
		phi = math.Pow(1+phi, 1/float64(m+1))
	}
	rays := make([][]float64, rayCount)
	for k := range rays {
		ray := make([]float64, m)
		for j := range ray {
			_, u := math.Modf(0.5 + float64(k+1)*math.Pow(phi, -float64(j+1)))
			ray[j] = -math.Log(u)
		}
		sum := floats.Sum(ray)
		for j, v := range ray {
			ray[j] = sum / v
		}
		rays[k] = ray
	}
	return rays
}
