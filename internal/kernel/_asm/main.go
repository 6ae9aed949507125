// The generator writes the amd64 primitives of package kernel, once for each
// instruction set. What they compute is defined in ../portable.go, and their
// signatures are read from ../dispatch_amd64.go.
//
// It is a module of its own so that users of the library do not depend on avo.
package main

import (
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
)

//go:generate go run . -out kernel_amd64.s -pkg kernel

func main() {
	// Loading the package from its own module saves this one from requiring it.
	if err := os.Chdir(".."); err != nil {
		log.Fatal(err)
	}
	Package(".")
	ConstraintExpr("!purego")
	for _, set := range []isa{avx2, avx512} {
		set.strip()
		set.dotTile()
		set.gramSchmidt()
		set.scaleRows()
		set.moments()
		set.affine()
		set.affineRows()
		set.bend()
		set.axpby()
		set.dot()
	}
	avx2.countBelow()
	normalRows()
	Generate()
}
