package v1

import (
	"encoding/binary"
	"errors"
	"math"
)

// A reader takes little-endian 64-bit words from the front of data. After its first
// error it yields zeros and allocates nothing, so callers check only at the end.
type reader struct {
	data []byte
	err  error
}

// check fails the reading unless ok holds, and reports whether all is well.
func (r *reader) check(ok bool, what string) bool {
	if !ok && r.err == nil {
		r.err = errors.New(what)
	}
	return r.err == nil
}

// holds checks that count items of size bytes are left. It divides, since the
// product could overflow.
func (r *reader) holds(count, size int) bool {
	return r.check(count <= len(r.data)/size, "the data ends too early")
}

func (r *reader) word() uint64 {
	if !r.holds(1, 8) {
		return 0
	}
	word := binary.LittleEndian.Uint64(r.data)
	r.data = r.data[8:]
	return word
}

func (r *reader) between(low, high int) int {
	v := int64(r.word())
	if !r.check(v >= int64(low) && v <= int64(high), "a count or index is out of range") {
		return 0
	}
	return int(v)
}

func (r *reader) count() int     { return r.between(0, math.MaxInt) }
func (r *reader) flag() bool     { return r.between(0, 1) == 1 }
func (r *reader) float() float64 { return math.Float64frombits(r.word()) }

// blob reads a length and that many bytes, which are not padded to a word.
func (r *reader) blob() []byte {
	length := r.count()
	if !r.holds(length, 1) {
		return nil
	}
	blob := append([]byte(nil), r.data[:length]...)
	r.data = r.data[length:]
	return blob
}

// repeat reads count elements, each of which takes at least so many words.
func repeat[T any](r *reader, count, words int, element func() T) []T {
	if count == 0 || !r.holds(count, 8*words) {
		return nil
	}
	elements := make([]T, count)
	for i := range elements {
		elements[i] = element()
	}
	return elements
}

// list is repeat with the count read first.
func list[T any](r *reader, words int, element func() T) []T {
	return repeat(r, r.count(), words, element)
}

func optional[T any](r *reader, value func() T) Optional[T] {
	if !r.flag() {
		return Optional[T]{}
	}
	return Optional[T]{Value: value(), Set: true}
}

func (r *reader) floats(n int) []float64 { return repeat(r, n, 1, r.float) }
func (r *reader) vector() []float64      { return list(r, 1, r.float) }
func (r *reader) vectors() [][]float64   { return list(r, 1, r.vector) }
func (r *reader) counts() []int          { return list(r, 1, r.count) }

// matrix needs columns to be positive.
func (r *reader) matrix(rows, columns int) [][]float64 {
	return repeat(r, rows, columns, func() []float64 { return r.floats(columns) })
}

// triangle reads the upper triangle of an n×n matrix.
func (r *reader) triangle(n int) [][]float64 {
	row := 0
	return repeat(r, n, (n+1)/2, func() []float64 {
		values := make([]float64, n)
		for column := row; column < n; column++ {
			values[column] = r.float()
		}
		row++
		return values
	})
}
