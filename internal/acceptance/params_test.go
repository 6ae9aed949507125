package acceptance_test

import (
	"testing"

	"github.com/cmaes/cmaes"
)

func TestParamsCanBeOverridden(t *testing.T) {
	options := []cmaes.Option{
		cmaes.WithSeed(1), cmaes.WithTarget(1e-10), cmaes.WithPopulation(50), cmaes.WithParents(25),
		cmaes.WithLearningRates(0.01, 0.8), cmaes.WithDamping(2), cmaes.WithCumulation(0.4, 0.3),
	}
	p := mustNew(t, filled(5, 1), 1, options...).Params()
	wantSame(t,
		[]float64{float64(p.Lambda), float64(p.Mu), p.C1, p.CMu, p.DSigma, p.CSigma, p.CC},
		[]float64{50, 25, 0.01, 0.8, 2, 0.4, 0.3})
	wantSolved(t, minimize(t, sphere, filled(5, 1), 1, options...), 1e-10, 10_000)

	p = mustNew(t, filled(2, 1), 1, cmaes.WithClassic(), cmaes.WithWeights([]float64{6, 2})).Params()
	wantNear(t, append(p.Weights, p.MuEff), []float64{0.75, 0.25, 0, 0, 0, 0, 1.6}, 1e-15)
}

func TestEveryPopulationWorks(t *testing.T) {
	for _, lambda := range []int{2, 3, 4, 5, 65, 400} {
		for _, setting := range []cmaes.Option{cmaes.WithClassic(), cmaes.WithMaxEvaluations(1e6)} {
			res := minimize(t, sphereAt(1), filled(4, 0), 1, cmaes.WithSeed(1), cmaes.WithPopulation(lambda), setting)
			wantSolved(t, res, 1e-15, 30_000+200*lambda) // an attempt may follow a tiny population's run
		}
	}
}
