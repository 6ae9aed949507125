package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func (s isa) affine() {
	s.begin("affine")
	s.affineRow(base("dst"), base("base"), base("scale"), base("x"), length("dst"))
	end()
}

func (s isa) affineRows() {
	s.begin("affineRows")
	dst, stride, offset, scale, m := base("dst"), inBytes(Param("stride")), base("base"), base("scale"), loadMatrix("m")
	from, rows := value(Param("from")), value(Param("to"))
	SUBQ(from, rows)
	IMULQ(m.stride, from)
	ADDQ(from, m.data)
	repeat(rows, func() {
		s.affineRow(dst, offset, scale, m.data, m.cols)
		ADDQ(stride, dst)
		ADDQ(m.stride, m.data)
	})
	end()
}

func (s isa) affineRow(dst, offset, scale, x Register, length Op) {
	s.sweep(length, func(c cursor, w width, count int) {
		for v := range width(count) {
			sum := w.load(c.at(offset, v*w))
			w.fma(sum, w.load(c.at(scale, v*w)), c.at(x, v*w))
			w.store(c.at(dst, v*w), sum)
		}
	})
}

// countBelow takes three vectors of x at a time past all of x. It needs one whole vector,
// for those that would reach beyond the end are moved back to overlap the others.
func (s isa) countBelow() {
	s.begin("countBelow")
	const vectors, less = 3, 1
	counts, x, last := base("counts"), base("x"), copyOf(length("x"))
	SUBQ(U8(s.width), last)
	c := newCursor(length("x"))
	c.padded(vectors*s.width, func() {
		var at [vectors]Register
		var own [vectors]VecVirtual
		for v := range at {
			at[v] = GP64()
			LEAQ(Mem{Base: c.index, Disp: v * int(s.width)}, at[v])
			CMPQ(at[v], last)
			CMOVQGT(last, at[v])
			own[v] = s.load(Mem{Base: x, Index: at[v], Scale: 8})
		}
		sums, other := s.zeros(vectors), copyOf(x)
		repeat(length("x"), func() {
			y := s.broadcast(Mem{Base: other})
			for v, sum := range sums {
				minusOne := s.register()
				VCMPPD(U8(less), own[v], y, minusOne)
				VPSUBQ(minusOne, sum, sum)
			}
			ADDQ(U8(8), other)
		})
		for v, sum := range sums {
			s.store(Mem{Base: counts, Index: at[v], Scale: 8}, sum)
		}
	})
	end()
}

func (s isa) axpby() {
	s.begin("axpby")
	x, y := base("x"), base("y")
	a, b := s.broadcast(address(Param("a"))), s.broadcast(address(Param("b")))
	s.sweep(length("y"), func(c cursor, w width, count int) {
		for v := range width(count) {
			sum := w.register()
			w.mul(sum, b, c.at(y, v*w))
			w.fma(sum, a, c.at(x, v*w))
			w.store(c.at(y, v*w), sum)
		}
	})
	end()
}

// dot narrows the sum as the steps narrow, so the tail needs no masks.
func (s isa) dot() {
	s.begin("dot")
	x, y := base("x"), base("y")
	c := newCursor(length("x"))
	sum := s.unrolledDot(c, x, y)
	step := func(w width) func() {
		return func() { w.fma(sum, w.load(c.at(x, 0)), c.at(y, 0)) }
	}
	c.whole(s.width, step(s.width))
	for w := s.width; w > 1; w /= 2 {
		s.fold(sum, w)
		c.once(w/2, step(w/2))
	}
	width(1).store(address(ReturnIndex(0)), sum)
	end()
}

// unrolledDot emits the main loop of a dot product and returns the sums by lane.
func (s isa) unrolledDot(c cursor, x, y Register) VecVirtual {
	sums := s.zeros(unroll)
	c.while(unroll*s.width-1, unroll*s.width, func() {
		for v := range width(unroll) {
			s.fma(sums[v], s.load(c.at(x, v*s.width)), c.at(y, v*s.width))
		}
	}, func() {
		for half := unroll / 2; half > 0; half /= 2 {
			for v := range half {
				s.add(sums[v], sums[v], sums[v+half])
			}
		}
	})
	return sums[0]
}

// moments runs down a few columns at a time, with their sums in registers.
func (s isa) moments() {
	s.begin("moments")
	first, second, wData, vData := base("first"), base("second"), base("w"), base("v")
	m := loadMatrix("m")
	s.sweep(length("first"), func(c cursor, w width, count int) {
		sums, squares := s.zeros(count), s.zeros(count)
		row := GP64()
		LEAQ(c.at(m.data, 0), row)
		i := newCursor(length("w"))
		i.whole(1, func() {
			wi, vi := s.broadcast(i.at(wData, 0)), s.broadcast(i.at(vData, 0))
			for v := range count {
				x := w.load(Mem{Base: row, Disp: v * w.bytes()})
				w.fma(sums[v], wi, x)
				w.mul(x, x, x)
				w.fma(squares[v], vi, x)
			}
			if count == unroll {
				prefetch(row, count*w.bytes())
			}
			ADDQ(m.stride, row)
		})
		for v := range width(count) {
			w.store(c.at(first, v*w), sums[v])
			w.store(c.at(second, v*w), squares[v])
		}
	})
	end()
}

func (s isa) scaleRows() {
	s.begin("scaleRows")
	dst, m, w := loadMatrix("dst"), loadMatrix("m"), base("w")
	repeat(length("w"), func() {
		s.scaleRow(dst.data, m.data, s.broadcast(Mem{Base: w}), m.cols)
		ADDQ(dst.stride, dst.data)
		ADDQ(m.stride, m.data)
		ADDQ(U8(8), w)
	})
	end()
}

// scaleRow emits dst = factor*src for padded rows.
func (s isa) scaleRow(dst, src Register, factor VecVirtual, cols Op) {
	c := newCursor(cols)
	c.padded(s.width, func() {
		x := s.register()
		s.mul(x, factor, c.at(src, 0))
		s.store(c.at(dst, 0), x)
	})
}
