// Package kernel is the dense linear algebra behind the optimizer: the few
// operations that a generation needs, fast from two variables to a million.
//
// Matrices are row-major and padded to whole vectors. Only [NewMatrix] and
// products large enough to be shared among cores allocate. Shapes that do not
// fit are programming errors and panic. Unless a function says otherwise, its
// outputs must not overlap its inputs.
//
// The package has two layers. Drivers check shapes and do the tiling, the
// triangles and the cache blocking; all processors share them. They call a
// handful of primitives, which portable.go defines in Go and which the
// generator in _asm provides for AVX2 and AVX-512. On arm64, the primitive
// behind the matrix products is NEON assembly and the others stay in Go. The
// widest path that the processor supports is chosen at start-up.
// GODEBUG=cpu.avx512f=off rules out AVX-512, and the purego build tag rules out
// all assembly.
//
// Each path is deterministic, but the paths differ from one another in
// rounding, because they sum in different orders and only some fuse
// multiplication with addition.
package kernel
