package kernel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// shareWork is the least number of multiplications that repays waking a core.
const shareWork = 3 << 20

// compute computes a whole product, on several cores if it is large. They divide
// c among them, never a sum, so the bits do not depend on their number.
func (p *product) compute(rows, cols, depth int, beta float64, s structure) {
	if depth <= blockDepth && max(rows, cols) <= blockCols/2 {
		p.block(span{0, rows}, span{0, cols}, span{0, depth}, beta, s)
		return
	}
	cores := 1
	if shares := float64(rows) * float64(cols) * float64(depth) / shareWork; shares >= 2 {
		cores = int(min(shares, float64(runtime.GOMAXPROCS(0))))
	}
	if cores == 1 {
		p.run(span{0, rows}, span{0, cols}, depth, beta, s)
		return
	}
	share(*p, cores, span{0, rows}, span{0, cols}, depth, beta, s)
}

// share cuts c into pieces, which goroutines claim in turn, so that one that starts
// late just gets fewer. It takes a copy of p to keep the caller's off the heap.
func share(p product, cores int, rows, cols span, depth int, beta float64, s structure) {
	// One wide piece for each core reads b in long runs; several even out a triangle.
	byRows := rows.to >= cols.to
	length, unit, wanted := cols.to, 3*lanes, cores
	if p.upperB {
		wanted = 4 * cores
	}
	if byRows {
		length, unit, wanted = rows.to, stripRows, 4*cores
	}
	size := (length/wanted/unit + 1) * unit
	pieces := (length + size - 1) / size

	var claimed atomic.Int64
	var unfinished sync.WaitGroup
	unfinished.Add(pieces)
	work := func() {
		for {
			piece := int(claimed.Add(1)) - 1
			if piece >= pieces {
				return
			}
			if byRows {
				p.run(rows.part(piece*size, size), cols, depth, beta, s)
			} else {
				p.run(rows, cols.part((pieces-1-piece)*size, size), depth, beta, s) // the deepest first
			}
			unfinished.Done()
		}
	}
	// The caller only waits. The scheduler keeps the newest goroutine for the core
	// that started it, so it would start late if the caller went on working there.
	for range cores {
		go work()
	}
	unfinished.Wait()
}
