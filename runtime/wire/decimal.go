package wire

import (
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// decimal is a JSON number without its sign, as digits × 10^exponent. The
// digits have no zero at either end, so equal numbers have equal decimals.
type decimal struct {
	digits   string
	exponent int64
}

func parseDecimal(s string) decimal {
	s = strings.TrimPrefix(s, "-")
	var exponent int64
	if e := max(strings.IndexByte(s, 'e'), strings.IndexByte(s, 'E')); e >= 0 {
		// For an exponent beyond 48 bits ParseInt returns the nearest limit, which is
		// still far outside every type's range and leaves room for the sum below.
		exponent, _ = strconv.ParseInt(s[e+1:], 10, 48)
		s = s[:e]
	}
	before, after, _ := strings.Cut(s, ".")
	digits := strings.TrimLeft(before+after, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return decimal{}
	}
	return decimal{significant, exponent + int64(len(digits)-len(significant)-len(after))}
}

// isMultipleOf reports whether n is a whole multiple of step, which must not be zero.
func (n decimal) isMultipleOf(step decimal) bool {
	if n.digits == "" {
		return true
	}
	zeros := n.exponent - step.exponent
	if zeros < 0 {
		return false
	}
	rest, err := strconv.ParseUint(n.digits, 10, 64)
	divisor, stepErr := strconv.ParseUint(step.digits, 10, 64)
	if err != nil || stepErr != nil {
		whole, _ := new(big.Int).SetString(n.digits+strings.Repeat("0", int(zeros)), 10)
		wideDivisor, _ := new(big.Int).SetString(step.digits, 10)
		return whole.Rem(whole, wideDivisor).Sign() == 0
	}
	// Multiply by ten for each zero, keeping only the remainder. A zero helps only by adding the
	// factors 2 and 5. The divisor has fewer of those than it has bits, so more zeros change nothing.
	for range min(zeros, int64(bits.Len64(divisor))) {
		high, low := bits.Mul64(rest, 10)
		rest = bits.Rem64(high, low, divisor)
	}
	return rest%divisor == 0
}
