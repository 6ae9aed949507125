package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// normalRows emits eight pairs at a time. It has no AVX-512 form, being a small part of a
// generation as it is.
func normalRows() {
	avx2.begin("normalRows")
	c := constants{Dereference(Param("table"))}
	halves := two(VPBROADCASTQ, address(Param("key")))
	counter, key := two(VMOVSLDUP, halves), two(VMOVSHDUP, halves)
	VPADDD(c.at("counters"), counter, counter)
	out := newRowWriter(c)

	loop := newLabel("loop")
	place(loop)
	radial, angular := c.hash(counter, key), c.hash(three(VPADDD, c.at("step"), counter), key)
	VPADDD(c.at("advance"), counter, counter)

	// The angle covers half of the circle, and the sign of the radius the other half.
	r := three(VXORPS, three(VANDPS, c.at("signBit"), angular), c.radius(radial))
	a := three(VMULPS, c.at("angle"), two(VCVTDQ2PS, three(VPSLLD, U8(1), angular)))
	a2 := three(VMULPS, a, a)
	x := three(VMULPS, r, c.series("cos", 7, a2))
	y := three(VMULPS, three(VMULPS, r, a), c.series("sin", 6, a2))

	first, second := three(VUNPCKLPS, y, x), three(VUNPCKHPS, y, x)
	out.write(first)
	out.write(second)
	for _, v := range []VecVirtual{first, second} {
		VEXTRACTF128(U8(1), v, v.AsX())
		out.write(v)
	}
	JMP(loop)
	place(out.done)
	end()
}

// two and three emit an instruction whose result goes to a new register.
func two(instruction func(...Op), x Op) VecVirtual {
	result := YMM()
	instruction(x, result)
	return result
}

func three(instruction func(...Op), y, x Op) VecVirtual {
	result := YMM()
	instruction(y, x, result)
	return result
}

type constants struct{ table gotypes.Component }

func (c constants) at(name string) Mem { return address(c.table.Field(name).Index(0)) }

func (c constants) entry(name string, i int) Mem {
	return address(c.table.Field(name).Index(i).Index(0))
}

func (c constants) hash(counter, key VecVirtual) VecVirtual {
	x := counter
	for round, shift := range []U8{17, 11, 15} {
		shifted := three(VPSRLD, shift, x)
		if round == 1 {
			VXORPS(key, x, x)
		}
		x = three(VPMULLD, c.entry("hash", round), three(VXORPS, shifted, x))
	}
	return three(VXORPS, three(VPSRLD, U8(14), x), x)
}

// radius takes 31 of the bits as u·2³¹, and splits that into m·2ᵉ.
func (c constants) radius(bits VecVirtual) VecVirtual {
	u := two(VCVTDQ2PS, three(VORPS, c.at("lowBit"), three(VPSRLD, U8(1), bits)))
	split := three(VPSUBD, c.at("rootHalf"), u)
	m := three(VPADDD, c.at("rootHalf"), three(VANDPS, c.at("mask"), split))
	e := two(VCVTDQ2PS, three(VPSUBD, c.at("exponent"), three(VPSRAD, U8(23), split)))
	t := three(VDIVPS, three(VADDPS, c.at("one"), m), three(VSUBPS, c.at("one"), m))
	square := three(VMULPS, c.at("lnQuarter"), e)
	VFMADD231PS(t, c.series("log", 5, three(VMULPS, t, t)), square)
	return two(VSQRTPS, square)
}

// series evaluates a polynomial by Horner's rule.
func (c constants) series(name string, terms int, x VecVirtual) VecVirtual {
	sum := two(VMOVUPS, c.entry(name, 0))
	for i := 1; i < terms; i++ {
		VFMADD213PS(c.entry(name, i), x, sum)
	}
	return sum
}

// A rowWriter fills the rows of the argument m, four numbers at a time.
type rowWriter struct {
	m              matrix
	at, left, rows Register
	mask           VecVirtual // of the last four in a row
	done           LabelRef
}

func newRowWriter(c constants) rowWriter {
	m := loadMatrix("m")
	w := rowWriter{m: m, at: copyOf(m.data), left: copyOf(m.cols), rows: copyOf(m.rows), done: newLabel("done")}
	spare, window := copyOf(m.cols), c.at("keep")
	NEGQ(spare)
	ANDQ(U8(3), spare)
	window.Index, window.Scale = spare, 8
	w.mask = avx2.load(window)
	return w
}

// write stores the low four numbers of v, and jumps to done after the last.
func (w rowWriter) write(v VecVirtual) {
	wide, next := two(VCVTPS2PD, v.AsX()), newLabel("next")
	SUBQ(U8(4), w.left)
	unless(JLE, func() {
		avx2.store(Mem{Base: w.at}, wide)
		ADDQ(U8(avx2.bytes()), w.at)
		JMP(next)
	})
	avx2.store(Mem{Base: w.at}, three(VANDPD, w.mask, wide))
	DECQ(w.rows)
	JZ(w.done)
	ADDQ(w.m.stride, w.m.data)
	MOVQ(w.m.data, w.at)
	MOVQ(w.m.cols, w.left)
	place(next)
}
