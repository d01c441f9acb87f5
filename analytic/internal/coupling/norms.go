package coupling

import "math"

// lengthSq returns the squared Euclidean norm. Lengths are kept as squares throughout.
func lengthSq(x []float64) (sum float64) {
	for _, v := range x {
		sum += v * v
	}
	return sum
}

// distanceSq takes the shorter vector to end in zeros.
func distanceSq(x, y []float64) (sum float64) {
	if len(x) > len(y) {
		x, y = y, x
	}
	for k, v := range x {
		sum += (v - y[k]) * (v - y[k])
	}
	return sum + lengthSq(y[len(x):])
}

// power returns a length to the given order, from its square.
func power(square, order float64) float64 {
	switch order {
	case 0:
		return 1
	case 1:
		return math.Sqrt(square)
	case 1.5:
		root := math.Sqrt(square)
		return root * math.Sqrt(root)
	case 2:
		return square
	case 3:
		return square * math.Sqrt(square)
	case 4:
		return square * square
	}
	return math.Exp(order / 2 * math.Log(square))
}

func powerSum(x []float64, order float64) (sum float64) {
	for _, v := range x {
		sum += power(v*v, order)
	}
	return sum
}

// curvature returns a length to the power order − 2, from its square. A small
// displacement at that distance changes the cost by about this times its square.
func curvature(square, order float64) float64 {
	if order == 2 {
		return 1
	}
	if square == 0 {
		return 0
	}
	return power(square, order) / square
}
