package gateway

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"skillshub/internal/adapter/postgres"
)

// hashParams ignores what a client's retry may change: the order of keys, and how strings and numbers are spelled.
// Every digit counts. The params have been validated.
func hashParams(params []byte) []byte {
	sum := sha256.New()
	tokens := jsontext.NewDecoder(bytes.NewBuffer(canonical(params, jsontext.CanonicalizeRawFloats(false))))
	for text := []byte(nil); ; {
		token, err := tokens.ReadToken()
		if err != nil {
			return sum.Sum(nil)
		}
		value := token.String()
		if token.Kind() == '0' {
			value = normalNumber(value)
		}
		// No text holds the byte 0xff, since it is UTF-8.
		text = append(append(text[:0], 0xff, byte(token.Kind())), value...)
		sum.Write(text)
	}
}

// roundedHash reads fractions as float64. It is all that earlier releases store and compare.
func roundedHash(params []byte) []byte {
	sum := sha256.Sum256(canonical(params, jsontext.CanonicalizeRawFloats(true)))
	return sum[:]
}

func sameParams(first *postgres.Claimed, repeat postgres.Claim) bool {
	if first.ExactHash == nil {
		return bytes.Equal(first.ParamsHash, repeat.ParamsHash)
	}
	return bytes.Equal(first.ExactHash, repeat.ExactHash)
}

func canonical(params []byte, floats jsontext.Options) []byte {
	value := jsontext.Value(slices.Clone(params))
	_ = value.Canonicalize(jsontext.CanonicalizeRawInts(false), floats) // on an error it is left as it was
	return value
}

// normalNumber spells equal numbers alike: 150, 150.0 and 1.5E2 all give "15e1".
func normalNumber(number string) string {
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	exponent, _ := strconv.Atoi(power) // validation bounds it, and with none it is 0
	unsigned, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	exponent += len(digits) - len(significant) - len(fraction)
	if negative {
		significant = "-" + significant
	}
	return significant + "e" + strconv.Itoa(exponent)
}
