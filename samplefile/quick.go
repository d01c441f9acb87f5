package samplefile

import (
	"math"
	"math/big"
	"math/bits"
	"sync"
)

// This file reads the rows that programs write, plain numbers between single
// delimiters, in one pass. It declines all else, and never differs from the
// scanner with strconv.ParseFloat, which takes three times as long.

// quickRow reads a number for each place in row from the line at the start of
// text. It returns the length of the line with its end, or 0 to decline.
func quickRow(row []float64, text string, delimiter byte, tens *powersOfTen) int {
	at := 0
	for j := range row {
		for delimiter == ' ' && at < len(text) && text[at] == ' ' {
			at++
		}
		quoted := at < len(text) && text[at] == '"'
		if quoted {
			at++
		}
		row[j], at = quickNumber(text, at, tens)
		if at < 0 || quoted && text[at] != '"' {
			return 0
		}
		if quoted {
			at++
		}
		if j < len(row)-1 {
			if text[at] != delimiter {
				return 0
			}
			at++
		}
	}
	if text[at] == '\r' {
		at++
	}
	if text[at] != '\n' {
		return 0
	}
	return at + 1
}

// quickNumber reads the number at text[at:], and returns its end, or -1 to decline.
// At least three bytes of text follow that end.
func quickNumber(text string, at int, tens *powersOfTen) (x float64, end int) {
	const (
		mostDigits = 19 // fit in a uint64
		lookAhead  = 48 // beyond all that is read below
	)
	if len(text)-at < lookAhead {
		return 0, -1
	}
	s := text[at : at+lookAhead]
	var sign, digits uint64
	i := 0
	if s[0] == '-' {
		sign, i = 1<<63, 1
	}
	start := i
	for ; i <= mostDigits && s[i]-'0' < 10; i++ {
		digits = 10*digits + uint64(s[i]-'0')
	}
	count, exponent := i-start, 0
	if count == 0 || count > mostDigits {
		return 0, -1
	}
	if s[i] == '.' {
		i++
		start = i
		if digits == 0 { // leading zeros take no room
			for count = 0; i < 8 && s[i] == '0'; {
				i++
			}
		}
		for n := 8; n == 8 && count <= mostDigits; i += n {
			var value uint64
			value, n = leadingDigits(s[i:])
			digits, count = digits*smallTens[n]+value, count+n
		}
		exponent = start - i
	}
	if count > mostDigits {
		return 0, -1
	}
	if s[i]|0x20 == 'e' {
		power, n := leadingDigits(s[i+2:])
		if n == 0 || n > 3 || s[i+1] != '-' && s[i+1] != '+' {
			return 0, -1
		}
		exponent += int(power) * (',' - int(s[i+1])) // the comma lies between + and -
		i += 2 + n
	}
	magnitude, ok := tens.times(digits, exponent)
	if !ok {
		return 0, -1
	}
	return math.Float64frombits(sign | magnitude), at + i
}

var smallTens = [9]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// leadingDigits returns the value and the number of the digits that start the
// first eight bytes of s, which it handles together as one word.
func leadingDigits(s string) (value uint64, n int) {
	const each = 0x0101010101010101
	_ = s[7]
	word := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
	word ^= '0' * each
	n = bits.TrailingZeros64((word|(word+(0x80-10)*each))&(0x80*each)) / 8 // the first byte above 9
	word <<= 64 - 8*uint(n)
	word = (10*word + word>>8) & 0x00ff00ff00ff00ff // pairs of digits
	word = (100*word + word>>16) & 0x0000ffff0000ffff
	return (10000*word + word>>32) & 0xffffffff, n
}

// powersOfTen holds 10^q, for q from leastPower up, as its first 64 bits and the
// power of two that they stand before. Times 19 digits, each is a normal float64.
type powersOfTen [mostPower - leastPower + 1]struct {
	mantissa uint64
	exponent int
}

const leastPower, mostPower = -307, 288

var allPowersOfTen = sync.OnceValue(func() *powersOfTen {
	var tens powersOfTen
	one, power := big.NewFloat(1), big.NewFloat(1).SetPrec(1024) // exact throughout
	cut := new(big.Float).SetPrec(64).SetMode(big.ToZero)
	for q := 0; q <= -leastPower; q++ {
		for _, q := range []int{q, -q} {
			cut.Set(power)
			if q < 0 {
				cut.Quo(one, power)
			}
			if q <= mostPower {
				ten := &tens[q-leastPower]
				ten.exponent = cut.MantExp(nil) - 64
				ten.mantissa, _ = cut.SetMantExp(cut, -ten.exponent).Uint64()
			}
		}
		power.Mul(power, big.NewFloat(10))
	}
	return &tens
})

// times returns the bits of the float64 nearest to digits × 10^q, by the first
// step of Eisel and Lemire's method. The high word of the product is short of the
// truth by less than 2, so it decides the rounding unless it is that near a tie.
func (tens *powersOfTen) times(digits uint64, q int) (uint64, bool) {
	if digits == 0 || q < leastPower || q > mostPower {
		return 0, digits == 0
	}
	ten, shift := &tens[q-leastPower], bits.LeadingZeros64(digits)
	product, _ := bits.Mul64(digits<<(shift&63), ten.mantissa)
	spare := 10 + product>>63 // bits beyond a float64's 53
	half := uint64(1) << (spare - 1)
	if (product&(2*half-1))-(half-1) <= 1 {
		return 0, false
	}
	// The mantissa's leading bit, and any carry from rounding, add to the exponent.
	const bias = 1023 + 52 - 1
	exponent := uint64(bias+ten.exponent+64-shift) + spare
	return exponent<<52 + (product>>(spare-1)+1)>>1, true
}
