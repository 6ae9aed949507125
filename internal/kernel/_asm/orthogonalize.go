package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// largestGroup is the most rows that are made orthogonal to each other, as in package kernel.
const largestGroup = 64

const scalar = width(1)

// gramSchmidt emits the whole factorization. It is a quadratic number of short
// steps, and as separate calls they would cost several times as much.
func (s isa) gramSchmidt() {
	s.begin("gramSchmidt")
	z, norm2 := loadMatrix("z"), base("norm2")
	e := elimination{isa: s, q: z.data, stride: z.stride, rows: GP64(), overlaps: GP64()}
	stack := AllocLocal(8*largestGroup + 16)
	left, cols := stack.Offset(8*largestGroup), stack.Offset(8*largestGroup+8)
	MOVQ(copyOf(z.cols), cols)
	MOVQ(copyOf(z.rows), left)
	e.cols = cols

	Comment("Record the squared lengths to come")
	row, length2 := copyOf(e.q), copyOf(norm2)
	repeat(left, func() {
		sum, c := s.zero(), newCursor(cols)
		c.padded(s.width, func() {
			x := s.load(c.at(row, 0))
			s.fma(sum, x, x)
		})
		s.total(sum)
		wanted := scalar.load(address(Param("added")))
		scalar.fma(wanted, sum, address(Param("kept")))
		scalar.store(Mem{Base: length2}, wanted)
		ADDQ(e.stride, row)
		ADDQ(U8(8), length2)
	})

	group, pivot := newLabel("group"), newLabel("pivot")
	place(group)
	MOVQ(address(Param("group")), e.rows)
	CMPQ(e.rows, left)
	CMOVQGT(left, e.rows)
	SUBQ(e.rows, left)
	LEAQ(stack, e.overlaps)
	e.pass(nil)

	place(pivot)
	Comment("A row of which nothing is left counts as zero")
	remains, original := scalar.load(Mem{Base: e.overlaps}), scalar.load(Mem{Base: norm2})
	floor, inverse := scalar.load(address(Param("absolute"))), s.zero()
	scalar.fma(floor, original, address(Param("relative")))
	VUCOMISD(floor.AsX(), remains.AsX())
	unless(JLS, func() { // also taken for NaN
		VMOVQ(copyOf(U64(math.Float64bits(1))), inverse.AsX())
		VDIVSD(remains.AsX(), inverse.AsX(), inverse.AsX())
	})
	ADDQ(U8(8), e.overlaps)
	DECQ(e.rows)
	unless(JZ, func() { e.pass(s.broadcast(inverse)) })

	Comment("Give it its length")
	scalar.mul(original, original, inverse)
	VSQRTSD(original.AsX(), original.AsX(), original.AsX())
	s.scaleRow(e.q, e.q, s.broadcast(original), cols)
	ADDQ(e.stride, e.q)
	ADDQ(U8(8), norm2)
	TESTQ(e.rows, e.rows)
	JNZ(pivot)
	CMPQ(left, U8(0))
	JG(group)
	end()
}

// An elimination is the state of Gram-Schmidt within a group.
type elimination struct {
	isa
	q, stride Register // the pivot row
	cols      Mem
	rows      Register // how many the pass covers
	overlaps  Register // their dot products with the pivot
}

// pass removes the pivot from the rows below it, given the inverse of its squared length.
// While their elements are at hand, it finds their overlaps with the next pivot, which is
// the first of them. With a nil inverse it only finds the overlaps of the rows from q on with q.
func (e elimination) pass(inverse VecVirtual) {
	row, c := copyOf(e.q), newCursor(e.rows)
	if inverse != nil {
		ADDQ(e.stride, row)
	}
	step := func(rows width) func() {
		return func() {
			e.tile(row, int(rows), c.at(e.overlaps, 0), inverse)
			LEAQ(Mem{Base: row, Index: e.stride, Scale: uint8(rows)}, row)
		}
	}
	c.whole(4, step(4))
	c.once(2, step(2))
	c.once(1, step(1))
}

// tile is a pass over one, two or four rows.
func (e elimination) tile(first Register, rows int, overlaps Mem, inverse VecVirtual) {
	q, pairs := copyOf(e.q), []Register{copyOf(first)}
	if rows > 2 {
		pairs = append(pairs, GP64())
		LEAQ(Mem{Base: first, Index: e.stride, Scale: 2}, pairs[1])
	}
	either := func(from Register, second bool) Mem {
		if second {
			return Mem{Base: from, Index: e.stride, Scale: 1}
		}
		return Mem{Base: from}
	}
	var shares []VecVirtual
	for r := 0; r < rows && inverse != nil; r++ {
		shares = append(shares, e.broadcast(overlaps.Offset(8*r)))
		e.mul(shares[r], shares[r], inverse)
	}

	sums, left, loop := e.zeros(rows), copyOf(e.cols), newLabel("loop")
	place(loop)
	pivot := e.load(Mem{Base: q})
	next := pivot
	for r, sum := range sums {
		at := either(pairs[r/2], r%2 == 1)
		x := e.load(at)
		if inverse != nil {
			VFNMADD231PD(pivot, shares[r], x)
			e.store(at, x)
		}
		if inverse != nil && r == 0 {
			next = e.load(either(q, true)) // only now, for it may be this very row
		}
		e.fma(sum, x, next)
	}
	for _, pointer := range append(pairs, q) {
		ADDQ(U8(e.bytes()), pointer)
	}
	SUBQ(U8(e.width), left)
	JG(loop)

	if rows == 1 {
		e.total(sums[0])
		scalar.store(overlaps, sums[0])
	}
	for r := 0; r+1 < rows; r += 2 {
		width(2).store(overlaps.Offset(8*r), e.totals(sums[r], sums[r+1]))
	}
}
