package kernel

// Rotate is a Givens rotation: it sets u = cos*u + sin*v and v = cos*v - sin*u.
func Rotate(u, v []float64, cos, sin float64) {
	for j, b := range v[:len(u)] {
		a := u[j]
		u[j], v[j] = cos*a+sin*b, cos*b-sin*a
	}
}
