package quad

import "math"

// Adaptive integrates f from the first to the last of the increasing breaks.
// It halves the worst panel until the estimated error is below relTol·|value|
// or absTol, or it runs out of work: the caller must look at absErr. f is never
// called at a break. If f returns NaN, the value is NaN.
func Adaptive(f func(float64) float64, breaks []float64, relTol, absTol float64) (value, absErr float64) {
	panels := make([]panel, 0, len(breaks)+16)
	for i := 1; i < len(breaks); i++ {
		if breaks[i] > breaks[i-1] {
			panels = append(panels, integrate(f, breaks[i-1], breaks[i]))
		}
	}
	for splits := 0; ; splits++ {
		worst := 0
		value, absErr = 0, 0
		for i, p := range panels {
			value += p.value
			absErr += p.err
			if p.err > panels[worst].err {
				worst = i
			}
		}
		if splits == maxSplits || !(absErr > max(relTol*math.Abs(value), absTol)) {
			return value, absErr + 4e-16*math.Abs(value)
		}
		p := panels[worst]
		middle := p.from + (p.to-p.from)/2
		panels[worst] = integrate(f, p.from, middle)
		panels = append(panels, integrate(f, middle, p.to))
	}
}

// maxSplits bounds the work on an integrand that never settles.
const maxSplits = 1000

// The 21-point Kronrod rule and the 10-point Gauss rule inside it, as
// tabulated in QUADPACK (Piessens and others, 1983). Gauss nodes have odd indices.
var (
	nodes = [10]float64{
		0.995657163025808080735527280689003, 0.973906528517171720077964012084452,
		0.930157491355708226001207180059508, 0.865063366688984510732096688423493,
		0.780817726586416897063717578345042, 0.679409568299024406234327365114874,
		0.562757134668604683339000099272694, 0.433395394129247190799265943165784,
		0.294392862701460198131126603103866, 0.148874338981631210884826001129720,
	}
	kronrod = [11]float64{
		0.011694638867371874278064396062192, 0.032558162307964727478818972459390,
		0.054755896574351996031381300244580, 0.075039674810919952767043140916190,
		0.093125454583697605535065465083366, 0.109387158802297641899210590325805,
		0.123491976262065851077958109585166, 0.134709217311473325928054001771707,
		0.142775938577060080797094273138717, 0.147739104901338491374841515972068,
		0.149445554002916905664936468389821,
	}
	gauss = [5]float64{
		0.066671344308688137593568809893332, 0.149451349150580593145776339657697,
		0.219086362515982043995534934228163, 0.269266719309996355091226921569469,
		0.295524224714752870173815619188769,
	}
)

type panel struct{ from, to, value, err float64 }

func integrate(f func(float64) float64, from, to float64) panel {
	half := (to - from) / 2
	middle := from + half
	centre := f(middle)
	fine, coarse, size := kronrod[10]*centre, 0.0, kronrod[10]*math.Abs(centre)
	for i, x := range nodes {
		left, right := f(middle-half*x), f(middle+half*x)
		fine += kronrod[i] * (left + right)
		size += kronrod[i] * (math.Abs(left) + math.Abs(right))
		if i%2 == 1 {
			coarse += gauss[i/2] * (left + right)
		}
	}
	// The difference measures the coarse rule. Where it is tiny the integrand
	// is smooth and the fine rule is far better still.
	err := math.Abs(fine - coarse)
	if size > 0 {
		err *= min(1, 3000*math.Sqrt(err/size))
	}
	return panel{from, to, half * fine, half * err}
}
