package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// tileVectors is the width of the multiply tile. With three vectors of b and
// one broadcast from a, 4 × 3 sums fill the 16 registers of AVX2, and 8 × 3
// nearly fill the 32 of AVX-512.
const tileVectors = 3

// A product holds the corners of the current tile and the strides, in bytes.
type product struct {
	c, a, b                Register
	cRow, aRow, aCol, bRow Register
	aRow3                  Register // 3*aRow, which no addressing mode provides
	reach                  Register // the rows of b that matter to the columns before the tile
}

// strip emits a row of tiles. Every shape of tile has its own code, so that an
// edge costs only its share and the small matrices, which are all edge, are fast.
func (s isa) strip() {
	s.begin("strip")
	p := loadProduct()
	cols := value(Param("cols"))
	for rows := s.tileRows; rows > 0; rows-- {
		if rows == 1 {
			s.tiles(p, rows, cols)
			break
		}
		CMPQ(address(Param("rows")), U8(rows))
		unless(JNE, func() { s.tiles(p, rows, cols) })
	}
}

func loadProduct() product {
	fields := Dereference(Param("p"))
	p := product{
		c:     value(fields.Field("c").Base()),
		a:     value(fields.Field("a").Base()),
		b:     value(fields.Field("b").Base()),
		cRow:  inBytes(fields.Field("cRow")),
		aRow:  inBytes(fields.Field("aRow")),
		aCol:  inBytes(fields.Field("aCol")),
		bRow:  inBytes(fields.Field("bRow")),
		aRow3: GP64(),
	}
	LEAQ(Mem{Base: p.aRow, Index: p.aRow, Scale: 2}, p.aRow3)

	advance := func(pointer Register, index gotypes.Component, stride Register) {
		offset := value(index)
		IMULQ(stride, offset)
		ADDQ(offset, pointer)
	}
	advance(p.c, Param("i"), p.cRow)
	advance(p.a, Param("i"), p.aRow)
	advance(p.a, Param("k"), p.aCol)
	advance(p.b, Param("k"), p.bRow)
	j := inBytes(Param("j"))
	ADDQ(j, p.c)
	ADDQ(j, p.b)

	p.reach = copyOf(address(Param("depth")))
	CMPB(address(fields.Field("upperB")), U8(0))
	unless(JEQ, func() {
		MOVQ(address(Param("j")), p.reach)
		SUBQ(address(Param("k")), p.reach)
	})
	return p
}

// tiles emits full tiles from left to right, a narrower one if need be, and
// the return.
func (s isa) tiles(p product, rows int, cols Register) {
	CMPQ(cols, U8((tileVectors-1)*s.width))
	unless(JLE, func() {
		loop := newLabel("tiles")
		place(loop)
		s.tile(p, rows, tileVectors)
		ADDQ(U32(tileVectors*s.bytes()), p.b)
		ADDQ(U32(tileVectors*s.bytes()), p.c)
		SUBQ(U8(tileVectors*s.width), cols)
		CMPQ(cols, U8((tileVectors-1)*s.width))
		JG(loop)
	})
	for vectors := tileVectors - 1; vectors > 0; vectors-- {
		CMPQ(cols, U8((vectors-1)*int(s.width)))
		unless(JLE, func() {
			s.tile(p, rows, vectors)
			end()
		})
	}
	end()
}

// tile emits one block of c, whose sums stay in registers throughout.
func (s isa) tile(p product, rows, vectors int) {
	Commentf("Tile of %d × %d", rows, vectors*int(s.width))
	sums := make([][]VecVirtual, rows)
	for r := range sums {
		sums[r] = s.zeros(vectors)
	}

	// One pointer into a reaches four rows.
	a := []Register{copyOf(p.a)}
	if rows > 4 {
		a = append(a, GP64())
		LEAQ(Mem{Base: p.a, Index: p.aRow, Scale: 4}, a[1])
	}
	element := func(r int) Mem {
		from := a[r/4]
		return [...]Mem{
			{Base: from},
			{Base: from, Index: p.aRow, Scale: 1},
			{Base: from, Index: p.aRow, Scale: 2},
			{Base: from, Index: p.aRow3, Scale: 1},
		}[r%4]
	}

	ADDQ(U8(vectors*int(s.width)), p.reach)
	b, depth := copyOf(p.b), copyOf(address(Param("depth")))
	CMPQ(depth, p.reach)
	CMOVQGT(p.reach, depth)
	repeat(depth, func() {
		row := make([]VecVirtual, vectors)
		for v := range row {
			row[v] = s.load(Mem{Base: b, Disp: v * s.bytes()})
		}
		if vectors == tileVectors {
			prefetch(b, vectors*s.bytes())
		}
		for r := range rows {
			x := s.broadcast(element(r))
			for v := range row {
				s.fma(sums[r][v], x, row[v])
			}
		}
		for _, from := range a {
			ADDQ(p.aCol, from)
		}
		ADDQ(p.bRow, b)
	})

	overTile := func(visit func(sum VecVirtual, c Mem)) {
		c := copyOf(p.c)
		for r := range rows {
			if r > 0 {
				ADDQ(p.cRow, c)
			}
			for v, sum := range sums[r] {
				visit(sum, Mem{Base: c, Disp: v * s.bytes()})
			}
		}
	}
	// Doubling the bits of beta drops the sign, so that -0 counts as zero.
	bits := copyOf(address(Param("beta")))
	ADDQ(bits, bits)
	unless(JZ, func() {
		beta := s.broadcast(address(Param("beta")))
		overTile(func(sum VecVirtual, c Mem) { s.fma(sum, beta, c) })
	})
	overTile(func(sum VecVirtual, c Mem) { s.store(c, sum) })
}
