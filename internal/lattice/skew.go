package lattice

import "github.com/cmaes/cmaes/internal/num"

const (
	maxSkews    = 12
	skewDamping = 0.01 // keeps the moves short where a rough model has a level direction
	skewGain    = 0.02 // the share of the breadth that a skew must take off, for another to follow
)

// skew replaces the discrete axes by the joint moves that the model finds cheapest. Steps
// across a valley are so costly that a small error in them hides its floor. These lie more
// along it, so the next model is better, and its moves lie more along it still.
func (s *State) skew() {
	m := s.fit(s.Centre, s.Axes, true, skewDamping)
	clear(m.y) // the moves depend on the curvature alone
	var skews [][]float64
	for _, z := range s.onGrid(m).reduced(true).moves {
		skew, _ := s.follow(m, make([]float64, len(s.Centre)), z)
		skews = append(skews, skew)
	}
	for i, k := range m.free[m.continuous:] {
		s.Axes[k].Skew = skews[i]
	}
	s.Skews++
	s.Breadth = s.breadth()
}

func (s *State) isSkewDue() bool {
	return s.Misled && s.Skews < maxSkews && (s.Breadth == 0 || s.breadth() < (1-skewGain)*s.Breadth)
}

// breadth returns the effect of all steps on the grid together.
func (s *State) breadth() (sum float64) {
	for _, a := range s.Axes {
		if a.Discrete && num.IsFinite(a.effect()) {
			sum += a.effect()
		}
	}
	return sum
}
