package cmaes_test

import (
	"fmt"
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/testfn"
)

// BenchmarkAskTell reports the time of an evaluation, with an objective that
// costs next to nothing. The bench module compares with other libraries.
func BenchmarkAskTell(b *testing.B) {
	for _, setting := range []struct {
		name   string
		option cmaes.Option
	}{{"default", cmaes.WithSeed(1)}, {"classic", cmaes.WithClassic()}} {
		for _, n := range []int{2, 10, 40, 100, 200, 1000} {
			b.Run(fmt.Sprintf("%s/n=%d", setting.name, n), func(b *testing.B) {
				var o *cmaes.Optimizer
				var values []float64
				evaluations := 0
				for b.Loop() {
					if o == nil || o.Done() {
						var err error
						o, err = cmaes.New(testfn.Filled(n, 3), 2, cmaes.WithSeed(1), setting.option)
						if err != nil {
							b.Fatal(err)
						}
					}
					values = values[:0]
					for _, x := range o.Ask() {
						values = append(values, testfn.Sphere(x[:min(n, 10)]))
					}
					if err := o.Tell(values); err != nil {
						b.Fatal(err)
					}
					evaluations += len(values)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(evaluations), "ns/evaluation")
			})
		}
	}
}
