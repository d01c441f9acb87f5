package transport

import (
	"math"
	"math/big"
	"math/bits"
)

// A mass is a signed 128-bit integer. Masses are whole numbers so that a plan
// meets its marginals exactly: a rounding error of mass, sent a long way, could
// outweigh the whole cost of two clouds that nearly coincide.
type mass struct {
	hi int64
	lo uint64
}

// massBits is the size of a side's total mass. The bits above it leave room for
// the reservoir and the sign.
const massBits = 122

func (m mass) plus(n mass) mass {
	lo, carry := bits.Add64(m.lo, n.lo, 0)
	hi, _ := bits.Add64(uint64(m.hi), uint64(n.hi), carry)
	return mass{int64(hi), lo}
}

func (m mass) minus(n mass) mass {
	lo, borrow := bits.Sub64(m.lo, n.lo, 0)
	hi, _ := bits.Sub64(uint64(m.hi), uint64(n.hi), borrow)
	return mass{int64(hi), lo}
}

func (m mass) less(n mass) bool { return m.minus(n).hi < 0 }

func (m mass) isZero() bool { return uint64(m.hi)|m.lo == 0 }

func lesser(m, n mass) mass {
	if n.less(m) {
		return n
	}
	return m
}

// float rounds m, which must not be negative.
func (m mass) float() float64 {
	return float64(m.hi)*0x1p64 + (float64(int64(m.lo>>11))*0x1p11 + float64(int64(m.lo&(1<<11-1))))
}

// massOf is x rounded up to a whole number, for 0 ≤ x < 2^127.
func massOf(x float64) mass {
	hi := math.Floor(x * 0x1p-64)
	return mass{int64(hi), uint64(math.Ceil(x - hi*0x1p64))}
}

func (m mass) big() *big.Int {
	z := big.NewInt(m.hi)
	return z.Lsh(z, 64).Add(z, new(big.Int).SetUint64(m.lo))
}

func massOfBig(z *big.Int) mass {
	lo := new(big.Int).And(z, new(big.Int).SetUint64(math.MaxUint64))
	return mass{new(big.Int).Rsh(z, 64).Int64(), lo.Uint64()}
}

// times returns the upper and lower 128 bits of m·n, for m, n ≥ 0.
func (m mass) times(n mass) (upper, lower mass) {
	h0, l0 := bits.Mul64(m.lo, n.lo)
	h1, l1 := bits.Mul64(uint64(m.hi), n.lo)
	h2, l2 := bits.Mul64(m.lo, uint64(n.hi))
	h3, l3 := bits.Mul64(uint64(m.hi), uint64(n.hi))
	middle := mass{int64(h1), l1}.plus(mass{int64(h2), l2}).plus(mass{lo: h0})
	return mass{int64(h3), l3}.plus(mass{lo: uint64(middle.hi)}), mass{int64(middle.lo), l0}
}

// shifted is m divided by 2^k and rounded down, for m ≥ 0 and k < 128.
func (m mass) shifted(k uint) mass {
	if k >= 64 {
		return mass{lo: uint64(m.hi) >> (k - 64)}
	}
	return mass{m.hi >> k, m.lo>>k | uint64(m.hi)<<(64-k)}
}

func (m mass) trailingZeros() uint {
	if m.lo != 0 {
		return uint(bits.TrailingZeros64(m.lo))
	}
	return 64 + uint(bits.TrailingZeros64(uint64(m.hi)))
}
