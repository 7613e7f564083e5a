package text

import (
	"math"
	"strconv"
)

// floatLiteral is a floating-point token. The format is the letter after "0x", or 0 for a double.
type floatLiteral struct {
	format byte
	lo, hi uint64
}

// parseFloatLiteral reads the current token without moving past it.
func (l *lexer) parseFloatLiteral() floatLiteral {
	if len(l.text) < 3 || l.text[1] != 'x' {
		value, _ := strconv.ParseFloat(l.text, 64) // the lexer checked the syntax, and overflow gives infinity
		return floatLiteral{lo: math.Float64bits(value)}
	}
	hex := func(s string, bits int) uint64 {
		value, err := strconv.ParseUint("0"+s, 16, bits)
		if err != nil || len(l.text) == 3 && l.text[2] > 'F' && l.text[2] < 'a' {
			l.fail("invalid hexadecimal floating-point constant")
		}
		return value
	}
	switch format, rest := l.text[2], l.text[3:]; format {
	case 'H', 'R':
		return floatLiteral{format: format, lo: hex(rest, 16)}
	case 'K':
		split := min(4, len(rest))
		return floatLiteral{format, hex(rest[split:], 64), hex(rest[:split], 16)}
	case 'L', 'M':
		if len(rest) < 16 {
			return floatLiteral{format, 0, hex(rest, 64)}
		}
		return floatLiteral{format, hex(rest[:16], 64), hex(rest[16:], 64)}
	}
	return floatLiteral{lo: hex(l.text[2:], 64)}
}

// narrowDouble converts the bits of a double to a smaller IEEE format, if no information is lost.
func narrowDouble(double uint64, exponentBits, fractionBits int) (bits uint64, exact bool) {
	sign := double >> 63 << (exponentBits + fractionBits)
	exponent, fraction := int(double>>52&0x7ff), double&(1<<52-1)
	top, dropped := 1<<exponentBits-1, 52-fractionBits
	switch narrow := exponent - 1023 + top/2; {
	case exponent == 0:
		return sign, fraction == 0
	case exponent == 0x7ff:
		exponent = top
	case narrow >= top:
		return 0, false
	case narrow <= 0:
		exponent, fraction, dropped = 0, fraction|1<<52, min(dropped+1-narrow, 63)
	default:
		exponent = narrow
	}
	return sign | uint64(exponent)<<fractionBits | fraction>>dropped, fraction&(1<<dropped-1) == 0
}
