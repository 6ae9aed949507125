package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A terrain is the objective over a region.
type terrain struct {
	contours [][]point
	voids    voids
}

// A node is a point of the grid, with its value.
type node struct {
	point
	value float64
}

// survey evaluates f on a grid, and finds its contours by marching squares.
func survey(f func(point) float64, x, y span) terrain {
	const cells = 100
	var grid [cells + 1][cells + 1]node
	var values []float64
	for i := range grid {
		for j := range grid[i] {
			at := point{x.at(float64(i) / cells), y.at(float64(j) / cells)}
			grid[i][j] = node{at, f(at)}
			if isFinite(grid[i][j].value) {
				values = append(values, grid[i][j].value)
			}
		}
	}
	var t terrain
	levels := contourLevels(values)
	for i := range cells {
		for j := range cells {
			cell := [4]node{grid[i][j], grid[i+1][j], grid[i+1][j+1], grid[i][j+1]}
			if slices.ContainsFunc(cell[:], func(n node) bool { return !isFinite(n.value) }) {
				t.voids = t.voids.with(cell[0].point, cell[2].point)
				continue
			}
			for _, level := range levels {
				t.contours = slices.AppendSeq(t.contours, slices.Chunk(crossings(cell, level), 2))
			}
		}
	}
	return t
}

// contourLevels returns quantiles, which suit values of any sign and range. They
// crowd at both ends, since the optimum may be at either.
func contourLevels(values []float64) []float64 {
	if len(values) == 0 {
		return nil
	}
	const bands = 14
	slices.Sort(values)
	var levels []float64
	for k := 1; k < bands; k++ {
		share := (1 - math.Cos(math.Pi*float64(k)/bands)) / 2
		levels = append(levels, values[int(share*float64(len(values)))])
	}
	return slices.Compact(levels)
}

// crossings returns where a level meets the sides of a cell: nowhere, or in pairs.
func crossings(cell [4]node, level float64) []point {
	var points []point
	for k, a := range cell {
		if b := cell[(k+1)%4]; (a.value > level) != (b.value > level) {
			share := (level/2 - a.value/2) / (b.value/2 - a.value/2) // halved against overflow
			if !isFinite(share) {
				share = 0
			}
			points = append(points, point{a.x + share*(b.x-a.x), a.y + share*(b.y-a.y)})
		}
	}
	return points
}

// voids are the boxes, each given by two corners, in which values are not finite.
type voids [][2]point

// with adds a box, as part of the last one if it stands on that.
func (v voids) with(low, high point) voids {
	if last := len(v) - 1; last >= 0 && v[last][1] == (point{high.x, low.y}) {
		v[last][1] = high
		return v
	}
	return append(v, [2]point{low, high})
}

// Plot fills the boxes as one path, which leaves no seams between them.
func (v voids) Plot(c draw.Canvas, p *plot.Plot) {
	var path vg.Path
	for _, box := range v {
		corners := onCanvas(box[:], &c, p)
		path = append(path, vg.Rectangle{Min: corners[0], Max: corners[1]}.Path()...)
	}
	c.SetColor(pale)
	c.Fill(path)
}

func (voids) Thumbnail(c *draw.Canvas) {
	c.SetColor(pale)
	c.Fill(draw.Crop(*c, 0, 0, 3, -3).Path())
}
