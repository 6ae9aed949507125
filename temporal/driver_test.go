package temporal

import "testing"

func TestPartIDs(t *testing.T) {
	j, points := job{TaskQueue: "q", Objective: "f"}, [][]float64{{1, 2}, {3, 4}}
	id := partID("b", 0, j, points)
	for what, other := range map[string]string{
		"batch":     partID("c", 0, j, points),
		"index":     partID("b", 1, j, points),
		"queue":     partID("b", 0, job{TaskQueue: "r", Objective: "f"}, points),
		"objective": partID("b", 0, job{TaskQueue: "q", Objective: "g"}, points),
		"point":     partID("b", 0, j, [][]float64{{1, 2}, {3, 5}}),
	} {
		if other == id {
			t.Errorf("another %s has the same ID", what)
		}
	}
	j.Attempts = 7
	if partID("b", 0, j, points) != id {
		t.Error("a resume with other options would lose its values")
	}
}
